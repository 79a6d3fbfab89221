import type { IncomingMessage } from "node:http";
import { clip } from "../../../base/text/clip.ts";
import type { Limits } from "../../../model/limits.ts";
import type { Reply } from "../../../model/session.ts";
import { decode } from "../framing.ts";
import { type Flaw, fault, tooLarge } from "../transport.ts";
import { EventReader, type EventSink } from "./events.ts";
import { DROPPED, ExchangeError } from "./failure.ts";

const EXCERPT_LENGTH = 200;

/** A response whose body is still to come. Call one of `text`, `events` and `discard`. */
export class HttpResponse {
  readonly status: number;
  /** By lower-case name. */
  readonly headers: Record<string, string>;
  /** Lower-case, without parameters. */
  readonly mediaType: string;
  readonly #body: IncomingMessage;
  readonly #limits: Limits;

  constructor(body: IncomingMessage, limits: Limits) {
    this.#body = body.on("error", () => {});
    this.#limits = limits;
    this.status = body.statusCode ?? 0;
    this.headers = Object.fromEntries(Object.entries(body.headers).map(([name, value]) => [name, String(value)]));
    this.mediaType = (this.headers["content-type"] ?? "").replace(/;.*/s, "").trim().toLowerCase();
  }

  get ok(): boolean {
    return this.status >= 200 && this.status < 300;
  }

  get isEventStream(): boolean {
    return this.mediaType === "text/event-stream";
  }

  /** Rejects with an `ExchangeError`. */
  async text(): Promise<{ text: string; flaw?: Flaw }> {
    const chunks: Buffer[] = [];
    let bytes = 0;
    await this.#read((chunk) => {
      chunks.push(chunk);
      bytes += chunk.length;
      return bytes <= this.#limits.messageBytes;
    });
    return new Promise((resolve) => decode(Buffer.concat(chunks), (text, flaw) => resolve({ text, flaw })));
  }

  /** Settles when the stream ends. Rejects with an `ExchangeError` if it breaks. */
  events(sink: EventSink): Promise<void> {
    const reader = new EventReader(this.#limits.messageBytes, sink);
    return this.#read((chunk) => reader.push(chunk));
  }

  discard(): void {
    // A body that has all arrived is read, so that its connection can be used again.
    if (this.#body.complete) this.#body.resume();
    else this.#body.destroy();
  }

  /** The status and the start of the body, in one line. */
  refusal(body: string): Reply {
    const status = `HTTP ${this.status} ${this.#body.statusMessage ?? ""}`.trim();
    const detail = this.headers.location ? `to ${this.headers.location}` : body.trim();
    const excerpt = clip(detail, EXCERPT_LENGTH).replace(/\s*[\r\n]\s*/g, " ");
    return { kind: "http", httpStatus: this.status, message: excerpt ? `${status}: ${excerpt}` : status };
  }

  #read(accepts: (chunk: Buffer) => boolean): Promise<void> {
    const body = this.#body;
    return new Promise((resolve, reject) => {
      const closed = (): void => {
        if (body.readableEnded) resolve();
        else reject(new ExchangeError(fault("connection", DROPPED)));
      };
      if (body.destroyed) return closed();
      body.once("close", closed).on("data", (chunk: Buffer) => {
        if (accepts(chunk)) return;
        reject(new ExchangeError(tooLarge(this.#limits)));
        body.destroy();
      });
    });
  }
}
