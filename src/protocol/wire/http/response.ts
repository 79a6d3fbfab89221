import type { IncomingMessage } from "node:http";
import { pipeline, type Readable, type Transform } from "node:stream";
import { constants, createBrotliDecompress, createUnzip } from "node:zlib";
import { clip } from "../../../base/text/clip.ts";
import type { Limits } from "../../../model/limits.ts";
import type { Reply } from "../../../model/session.ts";
import { decodeFrame } from "../framing.ts";
import { type Fault, type Flaw, fault, tooLarge } from "../transport.ts";
import { EventReader, type EventSink } from "./events.ts";
import { DROPPED, ExchangeError } from "./failure.ts";

const EXCERPT_LENGTH = 200;
const MOST_ENCODINGS = 5;

// As `fetch` does, they take a body that is empty or lacks its trailer.
const unzip = (): Transform => createUnzip({ finishFlush: constants.Z_SYNC_FLUSH });
const DECODERS = new Map<string, () => Transform>([
  ["gzip", unzip],
  ["x-gzip", unzip],
  ["deflate", unzip],
  ["br", () => createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH })],
]);

/** The body without its `Content-Encoding`. A client that names no encoding has accepted any. */
export function decodedBody(body: IncomingMessage): Readable {
  const encodings = (body.headers["content-encoding"] ?? "").toLowerCase().split(",").slice(-MOST_ENCODINGS);
  return encodings.reduceRight<Readable>((stream, encoding) => {
    const decoder = DECODERS.get(encoding.trim());
    return decoder ? pipeline(stream, decoder(), () => {}) : stream;
  }, body);
}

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
    return new Promise((resolve) => decodeFrame(Buffer.concat(chunks), (text, flaw) => resolve({ text, flaw })));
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

  #faultOf(error: NodeJS.ErrnoException | null): Fault {
    const isFromZlib = /^(Z_|ERR__ERROR_)/.test(error?.code ?? "");
    if (!isFromZlib) return fault("connection", DROPPED);
    return fault("protocol", `The body is not in its Content-Encoding, ${this.headers["content-encoding"]}.`);
  }

  #read(accepts: (chunk: Buffer) => boolean): Promise<void> {
    if (this.#body.destroyed) return Promise.reject(new ExchangeError(fault("connection", DROPPED)));
    const body = decodedBody(this.#body);
    return new Promise((resolve, reject) => {
      const closed = (): void => {
        if (body.readableEnded) resolve();
        else reject(new ExchangeError(this.#faultOf(body.errored)));
      };
      body.once("close", closed).on("data", (chunk: Buffer) => {
        if (accepts(chunk)) return;
        reject(new ExchangeError(tooLarge(this.#limits)));
        body.destroy();
      });
    });
  }
}
