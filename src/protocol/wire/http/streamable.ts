import { member } from "../../../base/json/value.ts";
import { clip } from "../../../base/text/clip.ts";
import { within } from "../../../process/wait.ts";
import { DELIVERED, type Delivery, fault, type HeaderChanges } from "../transport.ts";
import { FAREWELL_MS, HttpTransport } from "./base.ts";
import { POST_HEADERS, SESSION_HEADER } from "./client.ts";
import { carriesMessage } from "./events.ts";
import { faultOf } from "./failure.ts";
import type { HttpResponse } from "./response.ts";
import { ResumableStream } from "./resumable.ts";

const STREAM_HEADERS_MS = 500;
const LINGER_MS = 1000;
const METHOD_NOT_FOUND = -32601;

export class StreamableTransport extends HttpTransport {
  /** The session's id and revision. It stays empty in 2026-07-28, which has no sessions and no resumption. */
  readonly #session: HeaderChanges = {};

  agreed(revision: string): void {
    this.#session["mcp-protocol-version"] = revision;
  }

  async listen(): Promise<void> {
    await within(STREAM_HEADERS_MS, new Promise<void>((opened) => void this.#keepListening(opened)));
  }

  protected async post(body: string, delivery: Delivery, controller: AbortController): Promise<void> {
    const { note, repeatable } = delivery;
    const headers = { ...POST_HEADERS, ...this.#session, ...delivery.headers };
    const { signal } = controller;
    const response = await this.client.exchange({ method: "POST", headers, body, signal, repeatable, note });
    delivery.httpStatus = response.status;
    if (!response.ok) return this.#refuse(response, delivery);
    const sessionId = response.headers[SESSION_HEADER];
    if (sessionId && delivery.opensSession) this.#session[SESSION_HEADER] ??= sessionId;
    if (!delivery.awaitsReply) {
      response.discard();
      return delivery.end(DELIVERED);
    }
    return response.isEventStream ? this.#readStream(response, delivery, controller) : this.#read(response, delivery);
  }

  protected override async farewell(): Promise<void> {
    if (!this.#session[SESSION_HEADER]) return;
    const deleted = this.client.exchange({ method: "DELETE", headers: this.#session, repeatable: true });
    await within(this.target.child ? FAREWELL_MS : 5 * FAREWELL_MS, deleted).catch(() => {});
  }

  async #refuse(response: HttpResponse, delivery: Delivery): Promise<void> {
    const reply = await this.refused(response, delivery);
    const unknownMethod = reply.kind === "error" && member(reply.error, "code") === METHOD_NOT_FOUND;
    delivery.end(reply);
    // With headers of its own, a step may have asked for this 404.
    if (response.status === 404 && this.#session[SESSION_HEADER] && !delivery.headers && !unknownMethod) {
      this.lose(fault("connection", "The server has ended the session (HTTP 404)."));
    }
  }

  async #read(response: HttpResponse, delivery: Delivery): Promise<void> {
    const { text, flaw } = await response.text();
    const { status, mediaType } = response;
    if (text.trim() !== "") this.receiver.frame(text, flaw, delivery);
    if (!delivery.settled) {
      const body = text.trim() === "" ? "an empty body" : `${mediaType || "a body"}: ${clip(text, 200)}`;
      delivery.end(fault("protocol", `The server sent no response to the request, but HTTP ${status} with ${body}`));
    } else if (mediaType !== "application/json") {
      const message = `The server sent a response as "${mediaType}", not as application/json or text/event-stream.`;
      this.context.warn({ code: "media-type", message });
    }
  }

  async #readStream(first: HttpResponse, delivery: Delivery, controller: AbortController): Promise<void> {
    let linger: NodeJS.Timeout | undefined;
    const stream = this.#stream(controller.signal, delivery, () => {
      // A stream that ends by itself leaves its connection for the next request. One that does not is closed.
      if (delivery.settled) linger ??= setTimeout(() => controller.abort(), LINGER_MS).unref();
    });
    const mayResume = Boolean(delivery.opensSession || this.#session["mcp-protocol-version"]);
    await stream.readAnswer(first, () => delivery.settled, mayResume).finally(() => clearTimeout(linger));
  }

  async #keepListening(opened: () => void): Promise<void> {
    const { signal } = this.closing;
    const stream = this.#stream(signal);
    try {
      while (!signal.aborted) {
        const response = await stream.connect();
        opened();
        if (!response.ok || !response.isEventStream) return response.discard();
        await stream.read(response);
        await stream.waitToReconnect();
      }
    } catch (error) {
      const why = faultOf(error);
      if (why.reason === "limit") this.lose(why);
    } finally {
      opened();
    }
  }

  #stream(signal: AbortSignal, delivery?: Delivery, afterEvent?: () => void): ResumableStream {
    const request = { headers: { ...this.#session, ...delivery?.headers }, signal, note: delivery?.note };
    return new ResumableStream(this.client, request, (event) => {
      if (carriesMessage(event)) this.receiver.frame(event.data, event.flaw, delivery);
      afterEvent?.();
    });
  }
}
