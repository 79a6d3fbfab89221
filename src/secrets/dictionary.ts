import { ELLIPSIS } from "../base/text/clip.ts";

export interface Span {
  start: number;
  end: number;
  name: string;
}

/** No shorter text, or part of one, is looked for. */
const EDGE = 4;

interface Bucket {
  /** Longest first. */
  lengths: number[];
  texts: string[];
}

/** Finds any of many texts in one pass. A regular expression cannot hold the secrets of a large spec. */
export class Dictionary {
  readonly #names = new Map<string, string>();
  readonly #byStart = new Map<number, Bucket>();
  readonly #byEnd = new Map<number, string[]>();
  readonly #mayStart = new Uint8Array(1 << 16);
  #longest = 0;

  get isEmpty(): boolean {
    return this.#names.size === 0;
  }

  /** A text keeps the first name that it is given. */
  add(text: string, name: string): void {
    if (text.length < EDGE || this.#names.has(text)) return;
    this.#names.set(text, name);
    this.#longest = Math.max(this.#longest, text.length);
    const [start, end] = [hashAt(text, 0), hashAt(text, text.length - EDGE)];
    const bucket = this.#byStart.get(start) ?? { lengths: [], texts: [] };
    bucket.texts.push(text);
    if (!bucket.lengths.includes(text.length)) bucket.lengths = [...bucket.lengths, text.length].sort((a, b) => b - a);
    this.#byStart.set(start, bucket);
    this.#mayStart[start] = 1;
    if (!this.#byEnd.get(end)?.push(text)) this.#byEnd.set(end, [text]);
  }

  nameOf(text: string): string | undefined {
    return this.#names.get(text);
  }

  /** Text that was cut before it came here may also end, or begin, inside one. */
  find(text: string): Span[] {
    if (this.isEmpty) return [];
    const spans = this.#findWhole(text);
    for (let from = 0, cut = text.indexOf(ELLIPSIS); cut !== -1; ) {
      const next = text.indexOf(ELLIPSIS, cut + 1);
      const before = this.#findStartBefore(text, from, cut);
      const after = this.#findEndAfter(text, cut + 1, next === -1 ? text.length : next);
      for (const span of [before, after]) if (span) spans.push(span);
      [from, cut] = [cut + 1, next];
    }
    return spans;
  }

  /** From left to right, the longest at each place. */
  #findWhole(text: string): Span[] {
    const spans: Span[] = [];
    for (let start = 0; start + EDGE <= text.length; start++) {
      const hash = hashAt(text, start);
      if (this.#mayStart[hash] === 0) continue;
      for (const length of this.#byStart.get(hash)?.lengths ?? []) {
        const name = start + length <= text.length ? this.#names.get(text.slice(start, start + length)) : undefined;
        if (name === undefined) continue;
        spans.push({ start, end: start + length, name });
        start += length - 1;
        break;
      }
    }
    return spans;
  }

  /** The start of a text, where it is the last thing between `from` and `end`. */
  #findStartBefore(text: string, from: number, end: number): Span | undefined {
    for (let start = Math.max(from, end - this.#longest); start + EDGE <= end; start++) {
      const whole = this.#byStart.get(hashAt(text, start))?.texts.find((one) => one.startsWith(text.slice(start, end)));
      if (whole) return { start, end, name: this.#names.get(whole) as string };
    }
    return undefined;
  }

  /** The end of a text, where it is the first thing between `start` and `until`. */
  #findEndAfter(text: string, start: number, until: number): Span | undefined {
    for (let end = Math.min(until, start + this.#longest); end - EDGE >= start; end--) {
      const whole = this.#byEnd.get(hashAt(text, end - EDGE))?.find((one) => one.endsWith(text.slice(start, end)));
      if (whole) return { start, end, name: this.#names.get(whole) as string };
    }
    return undefined;
  }
}

function hashAt(text: string, at: number): number {
  let hash = 0;
  for (let next = at; next < at + EDGE; next++) hash = (hash * 31 + text.charCodeAt(next)) & 0xffff;
  return hash;
}
