// Masks for the tokens in which the repeats of one text differ, such as a time, a counter or an address.

import { escapePattern } from "../../base/text/pattern.ts";
import { applyMasks } from "../../compare/answers/masks.ts";
import type { Mask } from "../../model/rules.ts";

type LinePair = [string, string];

const MOST_PATTERNS = 5;
export const NUMBER_TOKEN = String.raw`\d+(?:[.:-]\d+)*`;
const LONGEST_START = 200;
const LAST_WORDS = /(?:\p{L}+[^\p{L}\d]{1,4}){2,3}$/u;
/** Two random words in base 64 may have as many of these by chance. */
const IN_A_RANDOM_WORD = /^[-+/=]*$/;

/** From the finest to the coarsest. A way of splitting serves where it gives both lines as many tokens. */
const SPLITS = [
  { token: /0x[\da-f]+|(?!\d+\.\d)(?=[a-f]*\d)[\da-f]{6,}\b|\d+(?:[.:-]\d+)*|[\p{L}_]+|./giu },
  { token: /[\p{L}\d_]+|./gu, pattern: String.raw`[\p{L}\d_]+` },
  { token: /[^\s"',;()<>[\]{}]+|./gu, pattern: String.raw`[^\s"',;()<>\[\]{}]+` },
];

/** Undefined where the lines differ in more than a few tokens, or have nothing steady around them. */
export function masksForTokens(pairs: readonly LinePair[], limitMs: number): Mask[] | undefined {
  const named = (["uuid", "timestamp"] as const).filter((mask) => {
    const found = (line: string): string => applyMasks(line, [mask], limitMs);
    return pairs.some(
      ([a, b]) =>
        found(a) !== a &&
        found(a)
          .split(`<${mask}>`)
          .reduce((rest, part) => rest.replace(part, ""), a) !==
          found(b)
            .split(`<${mask}>`)
            .reduce((rest, part) => rest.replace(part, ""), b),
    );
  });
  const left = pairs.filter((pair) => differs(under(named, pair, limitMs)));
  // The word before a token keeps its mask narrow. Where each line has another word there, the punctuation must do.
  for (const withWord of [true, false]) {
    const patterns = new Set(left.flatMap((pair) => patternsFor(under(named, pair, limitMs), withWord)));
    if (patterns.size > MOST_PATTERNS) continue;
    const masks = [...named, ...[...patterns].map((pattern) => ({ pattern }))];
    if (masks.length > 0 && !left.some((pair) => differs(under(masks, pair, limitMs)))) return masks;
  }
  return undefined;
}

/** Masks the rest of a line that begins steadily, such as a refusal that goes on to list a set. */
export function masksAfterSteadyStart(pairs: readonly LinePair[], limitMs: number): Mask[] | undefined {
  const starts = new Set(pairs.map(steadyStartOf));
  if (starts.has(undefined) || starts.size > MOST_PATTERNS) return undefined;
  const masks = [...starts].map((start = "") => ({ pattern: `(?<=${escapePattern(start)}).+` }));
  return pairs.some((pair) => differs(under(masks, pair, limitMs))) ? undefined : masks;
}

/** The last words of what both lines begin with. Items may agree by chance, so it ends before a list that has begun. */
function steadyStartOf([a, b]: LinePair): string | undefined {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  const shared = a.slice(Math.max(0, length - LONGEST_START), length);
  const start = /^.*(?:[{[(]|: )/su.exec(shared)?.[0] ?? shared;
  return LAST_WORDS.exec(start)?.[0];
}

/** Masks whole lines by their numbers, from 1, for a text in which they have nothing steady. */
export function masksForLines(lines: readonly number[]): Mask[] | undefined {
  const distinct = [...new Set(lines)];
  if (distinct.length === 0 || distinct.length > MOST_PATTERNS) return undefined;
  return distinct.map((line) => ({
    pattern: line === 1 ? "^.+" : String.raw`(?<=\n)(?<=^(?:.*\r?\n){${line - 1}}).+`,
  }));
}

function under(masks: Mask[], lines: LinePair, limitMs: number): LinePair {
  return lines.map((line) => applyMasks(line, masks, limitMs)) as LinePair;
}

function differs([a, b]: LinePair): boolean {
  return a !== b;
}

function patternsFor([a, b]: LinePair, withWord: boolean): string[] {
  for (const { token, pattern } of SPLITS) {
    const [left, right] = [a.match(token) ?? [], b.match(token) ?? []];
    if (left.length !== right.length) continue;
    const shapes = left.map((own, at) => (own === right[at] ? "" : (shapeOf(own, right[at] as string) ?? pattern)));
    const steady = left.filter((_, at) => shapes[at] === "").join("");
    if (shapes.includes(undefined) || (pattern ? IN_A_RANDOM_WORD.test(steady) : steady === "")) continue;
    const written = shapes.map((shape, at) => shape || escapePattern(left[at] as string));
    const isWord = (at: number): boolean => /[\p{L}\d]/u.test(left[at] ?? "");
    return shapes.flatMap((shape, at) => {
      if (!shape) return [];
      // Up to the nearest word on that side, or to the line's edge.
      const context = (step: 1 | -1, wanted: boolean): string => {
        let end = at + step;
        while (end >= 0 && end < left.length && !isWord(end)) end += step;
        const edge = end < 0 ? "^" : end >= left.length ? "$" : wanted ? written[end] : "";
        return step < 0 ? edge + written.slice(end + 1, at).join("") : written.slice(at + 1, end).join("") + edge;
      };
      const before = context(-1, withWord);
      const after = withWord && !before.startsWith("^") ? "" : context(1, true);
      const flags = before.startsWith("^") || after.endsWith("$") ? "(?m)" : "";
      return `${flags}${before && `(?<=${before})`}${shape}${after && `(?=${after})`}`;
    });
  }
  return [];
}

function shapeOf(a: string, b: string): string | undefined {
  return [NUMBER_TOKEN, "0x[0-9a-fA-F]+", "[0-9a-fA-F]{6,}"].find((shape) =>
    [a, b].every((token) => new RegExp(`^${shape}$`).test(token)),
  );
}
