import { isUtf8 } from "node:buffer";
import type { Implementation } from "../../model/implementation.ts";
import type { Flaw } from "./transport.ts";

export type Framing = Implementation["framing"];
export type FrameSink = (text: string, flaw?: Flaw) => void;

const LF = 0x0a;
const CR = 0x0d;
const HEAD_BYTES = 200;
const NOTHING = Buffer.alloc(0);

export function frame(text: string, framing: Framing): string {
  return framing === "newline" ? `${text}\n` : `Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`;
}

/** Decodes bytes, and tells a U+FFFD that was sent from one that stands for bad bytes. */
export function decodeFrame(bytes: Buffer, sink: FrameSink, start = 0, end = bytes.length): void {
  const text = bytes.toString("utf8", start, end);
  sink(text, text.includes("\uFFFD") && !isUtf8(bytes.subarray(start, end)) ? "encoding" : undefined);
}

/** Cuts a byte stream into frames, in linear time. After a frame past the limit it reads no more. */
export class FrameReader {
  readonly #limit: number;
  readonly #sink: FrameSink;
  readonly #onLine: FrameSink;
  #parts: Buffer[] = [];
  #held = 0;
  #announced: number | undefined;
  #bodyBytes: number | undefined;
  #overflowed = false;

  constructor(framing: Framing, limitBytes: number, sink: FrameSink) {
    this.#limit = limitBytes;
    this.#sink = sink;
    this.#onLine = framing === "newline" ? sink : (line) => this.#header(line);
  }

  push(chunk: Buffer): void {
    for (let at = 0; at < chunk.length && !this.#overflowed; ) {
      at = this.#bodyBytes === undefined ? this.#readLine(chunk, at) : this.#readBody(chunk, at, this.#bodyBytes);
    }
  }

  /** Hands over what the stream ended in the middle of. */
  end(): void {
    if (this.#held > 0) this.#sink(this.#take(NOTHING).toString(), "unframed");
  }

  #readLine(chunk: Buffer, start: number): number {
    const newline = chunk.indexOf(LF, start);
    const end = newline === -1 ? chunk.length : newline;
    if (this.#held + end - start > this.#limit) this.#overflow(chunk.subarray(start, end));
    else if (newline === -1) this.#hold(chunk.subarray(start));
    else if (this.#held === 0) this.#line(chunk, start, end);
    else {
      const line = this.#take(chunk.subarray(start, end));
      this.#line(line, 0, line.length);
    }
    return end + 1;
  }

  #line(bytes: Buffer, start: number, end: number): void {
    decodeFrame(bytes, this.#onLine, start, end > start && bytes[end - 1] === CR ? end - 1 : end);
  }

  #header(line: string): void {
    const length = /^content-length:\s*(\d+)\s*$/i.exec(line)?.[1];
    if (length !== undefined) this.#announced = Number(length);
    else if (line === "" && this.#announced !== undefined) this.#beginBody(this.#announced);
    else if (line !== "" && !/^content-type:/i.test(line)) this.#sink(line, "unframed");
  }

  #beginBody(length: number): void {
    this.#announced = undefined;
    if (length > this.#limit) this.#overflow(NOTHING);
    else this.#bodyBytes = length;
  }

  #readBody(chunk: Buffer, start: number, length: number): number {
    const end = start + length - this.#held;
    if (end > chunk.length) this.#hold(chunk.subarray(start));
    else {
      this.#bodyBytes = undefined;
      decodeFrame(this.#take(chunk.subarray(start, end)), this.#sink);
    }
    return end;
  }

  #hold(part: Buffer): void {
    this.#parts.push(part);
    this.#held += part.length;
  }

  #take(last: Buffer, length = this.#held + last.length): Buffer {
    const bytes = Buffer.concat([...this.#parts, last], length);
    this.#parts = [];
    this.#held = 0;
    return bytes;
  }

  #overflow(last: Buffer): void {
    this.#overflowed = true;
    this.#sink(this.#take(last, Math.min(HEAD_BYTES, this.#limit, this.#held + last.length)).toString(), "size");
  }
}
