import { clipStart, LONGEST_UNCUTTABLE } from "../base/text/clip.ts";

/** The end of a stream of any length. */
export class Tail {
  /** The number of bytes that the stream has had. */
  position = 0;
  readonly #limit: number;
  readonly #chunks: Buffer[] = [];
  #bytes = 0;

  constructor(limitBytes: number) {
    this.#limit = limitBytes;
  }

  push(chunk: Buffer): void {
    this.position += chunk.length;
    this.#chunks.push(chunk);
    this.#bytes += chunk.length;
    // More than the limit stays, to show that something was cut, and whether that was inside a secret.
    const keep = this.#limit + LONGEST_UNCUTTABLE;
    if (this.#bytes <= 2 * keep) return;
    const kept = Buffer.from(Buffer.concat(this.#chunks.splice(0)).subarray(-keep));
    this.#chunks.push(kept);
    this.#bytes = kept.length;
  }

  /** What came after the position `since`, as far as the limit allows. */
  text(since = 0): string {
    const wanted = this.position - since;
    if (wanted === 0) return "";
    const bytes = Buffer.concat(this.#chunks);
    let start = bytes.length - Math.min(wanted, this.#limit);
    while (start > 0 && ((bytes[start] ?? 0) & 0xc0) === 0x80) start++;
    const end = bytes.toString("utf8", start);
    return wanted <= this.#limit ? end : clipStart(bytes.toString(), end.length);
  }
}
