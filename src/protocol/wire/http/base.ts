import { parseJson } from "../../../base/json/parse.ts";
import { isNumber, member } from "../../../base/json/value.ts";
import type { Reply } from "../../../model/session.ts";
import { within } from "../../../process/wait.ts";
import { blameExit, crashOf, type Target } from "../target.ts";
import type { Delivery, Fault, Receiver, Wire, WireContext } from "../transport.ts";
import { HttpClient } from "./client.ts";
import { faultOf } from "./failure.ts";
import type { HttpResponse } from "./response.ts";

/** How long closing waits for each of its last messages. */
export const FAREWELL_MS = 400;

/** What both HTTP transports share: each message is a POST of its own. */
export abstract class HttpTransport implements Wire {
  protected readonly client: HttpClient;
  protected readonly target: Target;
  protected readonly context: WireContext;
  protected readonly receiver: Receiver;
  protected readonly closing = new AbortController();
  readonly #undelivered = new Set<Promise<void>>();

  constructor(target: Target, context: WireContext, receiver: Receiver) {
    this.client = new HttpClient(target, context);
    this.target = target;
    this.context = context;
    this.receiver = receiver;
    void target.child?.exited.then((exit) => this.lose(crashOf(exit)));
  }

  send(text: string, delivery: Delivery = unwatched()): void {
    const controller = new AbortController();
    delivery.abort = () => controller.abort();
    const posted = this.post(text, delivery, controller).catch(async (error) => {
      if (!delivery.settled) delivery.end(await blameExit(this.target, faultOf(error)));
    });
    if (delivery.awaitsReply) return;
    this.#undelivered.add(posted);
    void posted.then(() => this.#undelivered.delete(posted));
  }

  async close(): Promise<void> {
    if (!this.closing.signal.aborted) {
      this.closing.abort();
      // A cancellation may still be on its way.
      await within(FAREWELL_MS, Promise.all(this.#undelivered));
      await this.farewell?.();
    }
    this.client.close();
  }

  protected abstract post(text: string, delivery: Delivery, controller: AbortController): Promise<void>;

  protected farewell?(): Promise<void>;

  protected lose(why: Fault): void {
    if (this.closing.signal.aborted) return;
    this.closing.abort();
    this.receiver.closed(why);
  }

  /** Reads an error status. A JSON-RPC error in its body can only be meant for this message, whatever its id. */
  protected async refused(response: HttpResponse, delivery?: Delivery): Promise<Reply> {
    let body = "";
    try {
      if (response.isEventStream) await response.events({ event: ({ data }) => (body = data || body) });
      else body = (await response.text()).text;
      if (body) delivery?.note?.(body);
      const message = parseJson(body, this.context.limits.nesting);
      const error = member(message, "error");
      if (error && member(message, "jsonrpc") === "2.0" && isNumber(member(error, "code"))) {
        return { kind: "error", error, httpStatus: response.status };
      }
    } catch {
      // The status says enough where the body is broken, or is not JSON.
    }
    return response.refusal(body);
  }
}

function unwatched(): Delivery {
  return { awaitsReply: false, repeatable: false, settled: false, end: () => {} };
}
