import { createParser, type EventSourceParser } from "eventsource-parser";
import { decodeFrame } from "../framing.ts";
import type { Flaw } from "../transport.ts";

export interface ServerEvent {
  type: string;
  id?: string;
  data: string;
  flaw?: Flaw;
}

/** An event with no data only gives the stream an id to resume from. */
export function carriesMessage({ type, data }: ServerEvent): boolean {
  return type === "message" && data !== "";
}

export interface EventSink {
  event(event: ServerEvent): void;
  retry?(ms: number): void;
}

const FIELD_NAME_BYTES = "data: ".length;
const BOM = "\xef\xbb\xbf";

/** Cuts a byte stream into server-sent events. */
export class EventReader {
  readonly #parser: EventSourceParser;
  /** The first bytes, for as long as they may be a byte order mark. */
  #start: string | undefined = "";
  #afterCarriageReturn = false;
  #overflowed = false;

  constructor(limitBytes: number, sink: EventSink) {
    this.#parser = createParser({
      maxBufferSize: limitBytes + FIELD_NAME_BYTES,
      onEvent: ({ event: type = "message", id, data }) => {
        this.#overflowed ||= data.length > limitBytes;
        if (!this.#overflowed)
          decodeFrame(Buffer.from(data, "latin1"), (data, flaw) => sink.event({ type, id, data, flaw }));
      },
      onRetry: (ms) => sink.retry?.(ms),
      onError: ({ type }) => {
        this.#overflowed ||= type === "max-buffer-size-exceeded";
      },
    });
  }

  /** False once an event is past the limit. */
  push(chunk: Buffer): boolean {
    if (this.#overflowed || chunk.length === 0) return !this.#overflowed;
    // A character for each byte: sizes are then in bytes, and each event's UTF-8 can be checked on its own.
    const text = this.#withoutMark(chunk.toString("latin1", this.#afterCarriageReturn && chunk[0] === 0x0a ? 1 : 0));
    // The parser would hold back a line that ends in CR until more came.
    this.#afterCarriageReturn = text.endsWith("\r");
    this.#parser.feed(text.replace(/\r\n?/g, "\n"));
    return !this.#overflowed;
  }

  #withoutMark(text: string): string {
    if (this.#start === undefined) return text;
    const start = this.#start + text;
    this.#start = BOM.startsWith(start) ? start : undefined;
    if (this.#start !== undefined) return "";
    return start.startsWith(BOM) ? start.slice(BOM.length) : start;
  }
}
