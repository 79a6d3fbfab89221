import { digestOf } from "../base/text/digest.ts";
import { patternOf, TimeLimitError } from "../base/text/pattern.ts";
import { FOUND, NAMELESS_REDACTION, REDACTION_MARK, REDACTION_MARKS } from "../model/redacted.ts";
import { type Decoding, decodingsOf } from "./decodings.ts";
import { Dictionary, type Span } from "./dictionary.ts";
import type { Secret } from "./secrets.ts";
import { spellingsOf } from "./spellings.ts";

const NAMELESS = "";
const TOO_SLOW = `${NAMELESS_REDACTION} (all of a text on which a redact pattern took longer than limits.checkMs)`;
/** As in a URL, in JSON, in the JSON of a frame. */
const MOST_LAYERS = 3;
const LONGEST_KEY = 80;
const ESCAPED = ".escaped";

export function redactionMarkOf(name: string): string {
  return name === NAMELESS ? NAMELESS_REDACTION : `${REDACTION_MARK}${name.replace(/[^\w.-]/g, "_")}]`;
}

/** Finds what nobody named. `layers` have been undone to get the text. */
export type FindMore = (text: string, layers: readonly Decoding[], endsAtMark: boolean) => Span[];

/** Takes secrets and the matches of patterns out of one text. */
export class Scrubber {
  readonly dictionary = new Dictionary();
  readonly patterns: readonly string[];
  readonly #limitMs: number;
  /** The names of the secrets that a key or a placeholder may spell by chance. */
  readonly #words = new Set<string>();
  /** One text is redacted several times in a run, and should cost the time limit once. */
  readonly #tooSlow = new Set<string>();

  constructor(patterns: readonly string[], limitMs: number) {
    this.patterns = patterns;
    this.#limitMs = limitMs;
  }

  get isIdle(): boolean {
    return this.dictionary.isEmpty && this.patterns.length === 0;
  }

  add({ name, value }: Secret, isWord = false): void {
    for (const [text, suffix] of spellingsOf(value)) this.dictionary.add(text, name + suffix);
    if (isWord) this.#words.add(name);
  }

  /** The marks of an earlier pass stay as they are. */
  scrub(text: string, more?: FindMore): string {
    let [safe, copied] = ["", 0];
    for (const { start, end, name } of this.spansIn(text, more)) {
      safe +=
        text.slice(copied, start) +
        (isNumberInJson(text, start, end) ? `"${redactionMarkOf(name)}"` : redactionMarkOf(name));
      copied = end;
    }
    if (copied === 0) return text;
    return this.#isTooSlow(text) ? TOO_SLOW : safe + text.slice(copied);
  }

  /** What must be replaced, from left to right. That is the whole of a text on which a pattern takes too long. */
  spansIn(text: string, more?: FindMore): Span[] {
    if (this.isIdle && !more) return [];
    try {
      if (!this.#isTooSlow(text)) return this.#spansBetweenMarks(text, more);
    } catch (error) {
      if (!(error instanceof TimeLimitError)) throw error;
      this.#tooSlow.add(digestOf(text));
    }
    return [{ start: 0, end: text.length, name: NAMELESS }];
  }

  #isTooSlow(text: string): boolean {
    return this.#tooSlow.size > 0 && this.#tooSlow.has(digestOf(text));
  }

  #spansBetweenMarks(text: string, more?: FindMore): Span[] {
    const spans: Span[] = [];
    let from = 0;
    const marks = text.includes(REDACTION_MARK) ? [...text.matchAll(REDACTION_MARKS)] : [];
    for (const mark of [...marks, undefined]) {
      const piece = text.slice(from, mark?.index);
      const findMore = (part: string, layers: Decoding[]): Span[] => more?.(part, layers, mark !== undefined) ?? [];
      for (const { start, end, name } of withOverlapsJoined(this.#find(piece, [], new Map(), findMore))) {
        spans.push({ start: from + start, end: from + end, name });
      }
      from += piece.length + (mark?.[0].length ?? 0);
    }
    return spans;
  }

  /** `layers` have been undone to get this text. `seen` has each decoded text, with the fewest layers that gave it. */
  #find(
    text: string,
    layers: Decoding[],
    seen: Map<string, number>,
    more: (text: string, layers: Decoding[]) => Span[],
  ): Span[] {
    const suffix = suffixFor(layers);
    const spans = this.dictionary
      .find(text)
      .filter((span) => !(this.#words.has(span.name) && isInKeyOrPlaceholder(text, span)))
      .map((span) => ({ ...span, name: span.name + suffix }));
    for (const pattern of this.patterns) {
      for (const [start, end] of patternOf(pattern).spans(text, this.#limitMs))
        spans.push({ start, end, name: NAMELESS });
    }
    // A fingerprint says that two texts are the same, which those in an unusual escaping may not be.
    for (const span of more(text, layers))
      spans.push({ ...span, name: suffix === ESCAPED ? FOUND : span.name + suffix });
    if (layers.length === MOST_LAYERS) return spans;

    for (const decoding of decodingsOf(text)) {
      if ((seen.get(decoding.text) ?? MOST_LAYERS) <= layers.length) continue;
      seen.set(decoding.text, layers.length);
      for (const { start, end, name } of this.#find(decoding.text, [...layers, decoding], seen, more)) {
        spans.push({ start: decoding.originalOffset(start, "start"), end: decoding.originalOffset(end, "end"), name });
      }
    }
    return spans;
  }
}

/** JSON's escapes read as the same text, so they keep a secret's name. */
function suffixFor(layers: Decoding[]): string {
  if (layers.some(({ encoding }) => encoding !== "json")) return ESCAPED;
  return layers.length > 1 ? ".json" : "";
}

/** A mark in its place needs quotes, or the text would no longer be JSON. */
function isNumberInJson(text: string, start: number, end: number): boolean {
  return /[^\\]": ?$/.test(text.slice(Math.max(0, start - 4), start)) && /^\d+[,}\s]$/.test(text.slice(start, end + 1));
}

function isInKeyOrPlaceholder(text: string, { start, end }: Span): boolean {
  const before = text.slice(Math.max(0, start - LONGEST_KEY), start);
  const after = text.slice(end, end + LONGEST_KEY);
  const isInKey = /"[\w.-]*$/.test(before) && /^[\w.-]*\\*"\s*:/.test(after);
  return isInKey || (/\$\{[\w.-]*$/.test(before) && /^[\w.-]*\}/.test(after));
}

/** Spans that overlap become one, which keeps a name only where that secret covers it all. */
function withOverlapsJoined(spans: Span[]): Span[] {
  const apart: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = apart.at(-1);
    if (span.start >= span.end) continue;
    if (!last || span.start >= last.end) apart.push(span);
    else if (span.end > last.end) Object.assign(last, { end: span.end, name: NAMELESS });
  }
  return apart;
}
