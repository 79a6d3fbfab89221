import { clipStart, LONGEST_UNCUTTABLE } from "../base/text/clip.ts";

/** The end of a stream of any length. */
export class Tail {
  readonly #limit: number;
  readonly #chunks: Buffer[] = [];
  #bytes = 0;
  /** It is asked for before and after every cell. */
  #text: string | undefined;

  constructor(limitBytes: number) {
    this.#limit = limitBytes;
  }

  push(chunk: Buffer): void {
    this.#text = undefined;
    this.#chunks.push(chunk);
    this.#bytes += chunk.length;
    // More than the limit stays, to show that something was cut, and whether that was inside a secret.
    const keep = this.#limit + LONGEST_UNCUTTABLE;
    if (this.#bytes <= 2 * keep) return;
    const kept = Buffer.from(Buffer.concat(this.#chunks.splice(0)).subarray(-keep));
    this.#chunks.push(kept);
    this.#bytes = kept.length;
  }

  text(): string {
    this.#text ??= this.#decode();
    return this.#text;
  }

  #decode(): string {
    const bytes = Buffer.concat(this.#chunks);
    if (bytes.length <= this.#limit) return bytes.toString();
    let start = bytes.length - this.#limit;
    while (((bytes[start] ?? 0) & 0xc0) === 0x80) start++;
    return clipStart(bytes.toString(), bytes.toString("utf8", start).length);
  }
}
