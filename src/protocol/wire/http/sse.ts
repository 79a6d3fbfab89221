import { clip } from "../../../base/text/clip.ts";
import type { Reply } from "../../../model/session.ts";
import { blameExit } from "../target.ts";
import { DELIVERED, type Delivery, fault } from "../transport.ts";
import { HttpTransport } from "./base.ts";
import { carriesMessage } from "./events.ts";
import { faultOf } from "./failure.ts";

/** The HTTP+SSE transport of 2024-11-05: one stream brings every message, and names the URL to post to. */
export class SseTransport extends HttpTransport {
  #endpoint: Promise<URL | Reply> | undefined;

  protected async post(body: string, delivery: Delivery, { signal }: AbortController): Promise<void> {
    const { note, repeatable } = delivery;
    this.#endpoint ??= new Promise((found) => void this.#stream(found, note));
    const url = await this.#endpoint;
    if (!(url instanceof URL)) return delivery.end(url);
    const headers = { "content-type": "application/json", ...delivery.headers };
    const response = await this.client.exchange({ method: "POST", url, headers, body, signal, repeatable, note });
    delivery.httpStatus = response.status;
    if (!response.ok) return delivery.end(await this.refused(response, delivery));
    response.discard();
    if (!delivery.awaitsReply) delivery.end(DELIVERED);
  }

  async #stream(found: (endpoint: URL | Reply) => void, note: Delivery["note"]): Promise<void> {
    let why = fault("connection", "The server ended its event stream.");
    try {
      const response = await this.client.exchange({ method: "GET", headers: { accept: "text/event-stream" }, note });
      if (!response.ok) return found(await this.refused(response));
      if (!response.isEventStream) {
        response.discard();
        return found(fault("protocol", `The server answered GET with "${response.mediaType}", not an event stream.`));
      }
      await response.events({
        event: (event) => {
          if (event.type === "endpoint") found(this.#endpointAt(event.data));
          else if (carriesMessage(event)) this.receiver.frame(event.data, event.flaw);
        },
      });
    } catch (error) {
      why = faultOf(error);
    }
    if (!this.closing.signal.aborted) this.lose(await blameExit(this.target, why));
    found(why);
  }

  #endpointAt(text: string): URL | Reply {
    const base = this.client.url;
    const url = URL.canParse(text, base.href) ? new URL(text, base) : undefined;
    if (url?.origin === base.origin) return url;
    return fault("protocol", `The server's endpoint ${clip(text, 200)} is not on its own origin, ${base.origin}.`);
  }
}
