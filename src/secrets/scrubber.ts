import { ELLIPSIS } from "../base/text/clip.ts";
import { digestOf } from "../base/text/digest.ts";
import { escapePattern, patternOf, TimeLimitError } from "../base/text/pattern.ts";
import { NAMELESS_REDACTION, REDACTION_MARK } from "../model/redacted.ts";
import { Dictionary, type Span } from "./dictionary.ts";
import type { Secret } from "./secrets.ts";
import { spellingsOf } from "./spellings.ts";

const NAMELESS = "";
const MARK = new RegExp(`(${escapePattern(REDACTION_MARK)}[\\w.-]+\\])`);
const TOO_SLOW = `${NAMELESS_REDACTION} (all of a text on which a redact pattern took longer than limits.checkMs)`;

export function markOf(name: string): string {
  return name === NAMELESS ? NAMELESS_REDACTION : `${REDACTION_MARK}${name}]`;
}

/** Takes secrets and the matches of patterns out of one text. */
export class Scrubber {
  readonly dictionary = new Dictionary();
  readonly patterns: readonly string[];
  readonly #limitMs: number;
  /** One text is redacted several times in a run, and should cost the time limit once. */
  readonly #tooSlow = new Set<string>();

  constructor(patterns: readonly string[], limitMs: number) {
    this.patterns = patterns;
    this.#limitMs = limitMs;
  }

  add({ name, value }: Secret): void {
    const plain = name.replace(/[^\w.-]/g, "_");
    for (const [text, suffix] of spellingsOf(value)) this.dictionary.add(text, plain + suffix);
  }

  /** The marks of an earlier pass stay as they are. */
  scrub(text: string): string {
    if (this.#tooSlow.size > 0 && this.#tooSlow.has(digestOf(text))) return TOO_SLOW;
    try {
      if (!text.includes(REDACTION_MARK)) return this.#scrub(text);
      return text
        .split(MARK)
        .map((piece, at) => (at % 2 === 1 ? piece : this.#scrub(piece)))
        .join("");
    } catch (error) {
      if (!(error instanceof TimeLimitError)) throw error;
      this.#tooSlow.add(digestOf(text));
      return TOO_SLOW;
    }
  }

  #scrub(text: string): string {
    const spans = this.dictionary.isEmpty ? [] : this.#secretsIn(text);
    for (const pattern of this.patterns) {
      for (const [start, end] of patternOf(pattern).spans(text, this.#limitMs))
        spans.push({ start, end, name: NAMELESS });
    }
    let [safe, copied] = ["", 0];
    for (const { start, end, name } of joined(spans)) {
      safe += text.slice(copied, start) + markOf(name);
      copied = end;
    }
    return copied === 0 ? text : safe + text.slice(copied);
  }

  /** Text that was cut before it came here may end, or begin, inside a secret. */
  #secretsIn(text: string): Span[] {
    const { dictionary } = this;
    const spans = dictionary.find(text);
    for (let from = 0, cut = text.indexOf(ELLIPSIS); cut !== -1; ) {
      const next = text.indexOf(ELLIPSIS, cut + 1);
      const before = dictionary.findStartBefore(text, from, cut);
      const after = dictionary.findEndAfter(text, cut + 1, next === -1 ? text.length : next);
      for (const span of [before, after]) if (span) spans.push(span);
      [from, cut] = [cut + 1, next];
    }
    return spans;
  }
}

/** Spans that overlap become one, which keeps a name only where that secret covers it all. */
function joined(spans: Span[]): Span[] {
  const apart: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = apart.at(-1);
    if (!last || span.start >= last.end) apart.push(span);
    else if (span.end > last.end) Object.assign(last, { end: span.end, name: NAMELESS });
  }
  return apart;
}
