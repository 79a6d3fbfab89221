// Where two versions of one line differ, token by token.

import { sharedEnds } from "../base/text/shared-ends.ts";
import { ANY_TIME } from "../base/text/times.ts";
import { UUID } from "../base/text/uuid.ts";
import { STAND_IN } from "../compare/answers/masks.ts";

type Pair = [string, string];

/** A part of a line that is another in the line's other version. */
export interface VaryingSpan {
  /** The rest of the line, with `0` for each other part that varies. */
  before: string;
  after: string;
  samples: Pair;
}

export const NUMBER = String.raw`\d+(?:\.\d+)?(?:e-\d+)?`;
export const TIME_UNIT = "(?:[nµμum]?s|m?secs?|(?:milli)?seconds?)";

const WHOLE = `${STAND_IN.source}|${UUID}|${ANY_TIME}`;
/** What may be one random token, whatever punctuation it happens to hold, or else one character. */
const CHUNK = new RegExp(String.raw`(?:${WHOLE}|[\p{L}\d_+/=.%~-])+|.`, "gsu");
const TOKEN = new RegExp(
  String.raw`${WHOLE}|(?:\d+\.(?=\d+(?:e-\d+|${TIME_UNIT})?(?![\p{L}\d]|\.\d)))?[\p{L}\d]+|.`,
  "gsu",
);
const AMOUNT = new RegExp(`^(${NUMBER})(${TIME_UNIT}|[kKMG]i?B|px)$`);
const IS_WORD = /[\p{L}\d]/u;
/** Two random texts in base 64 may have the same punctuation by chance, but hardly the same word beside it. */
const SHORTEST_STEADY_WORD = 2;

const LONGEST_READ = 1_000_000;
const KEPT_AROUND = 1000;

/** Empty where too much differs to be read. */
export function spansBetween(a: string, b: string): VaryingSpan[] {
  if (Math.max(a.length, b.length) <= LONGEST_READ) return spansIn(a, b);
  const { start, end } = sharedEnds([a, b]);
  const [left = "", right = ""] = [a, b].map((line) =>
    line.slice(Math.max(0, start - KEPT_AROUND), line.length - end + KEPT_AROUND),
  );
  return Math.max(left.length, right.length) <= LONGEST_READ ? spansIn(left, right) : [];
}

function spansIn(a: string, b: string): VaryingSpan[] {
  const [left, right] = [a.match(CHUNK) ?? [], b.match(CHUNK) ?? []];
  const isOtherWord = (at: number): boolean => left[at] !== right[at] && /^\p{L}+$/u.test(`${left[at]}${right[at]}`);
  // Two sentences may have as many words by chance.
  const isParallel =
    left.length === right.length &&
    left.every((own, at) => own === right[at] || IS_WORD.test(own + right[at])) &&
    !left.some((own, at) => own === " " && isOtherWord(at - 1) && isOtherWord(at + 1));
  const parts = (
    isParallel ? left.flatMap((own, at) => partsOf(own, right[at] as string)) : aroundTheMiddle(left, right)
  ).flatMap(withoutUnit);
  const steady = parts.map(([own, other]) => (own === other ? own : "0")).join("");
  const spans: VaryingSpan[] = [];
  let start = 0;
  for (const samples of parts) {
    const isSteady = samples[0] === samples[1];
    if (!isSteady) spans.push({ before: steady.slice(0, start), after: steady.slice(start + 1), samples });
    start += isSteady ? samples[0].length : 1;
  }
  return spans;
}

function withoutUnit([a, b]: Pair): Pair[] {
  const [[, own = "", unit] = [], [, other = "", otherUnit] = []] = [a, b].map((text) => AMOUNT.exec(text) ?? []);
  return unit && unit === otherUnit
    ? [
        [own, other],
        [unit, unit],
      ]
    : [[a, b]];
}

/** Two chunks, cut at the same places, such as `/tmp/`, the token and `.txt`. */
function partsOf(a: string, b: string): Pair[] {
  if (a === b) return [[a, b]];
  const [left, right] = [a.match(TOKEN) ?? [], b.match(TOKEN) ?? []];
  const isSteady = (word: string, at: number): boolean =>
    word === right[at] && (word.length >= SHORTEST_STEADY_WORD || /\d/.test(word));
  const isAligned = left.length === right.length && left.every((own, at) => IS_WORD.test(own) || own === right[at]);
  // Between two steady words, all is one token, since `x-Yz` may be as random as `xaYz`.
  const steady = isAligned ? left.findIndex(isSteady) : -1;
  if (steady !== -1) {
    const part = (from: number, to?: number): Pair => [left.slice(from, to).join(""), right.slice(from, to).join("")];
    const [from, to] = [Math.max(0, steady - 1), steady + 2];
    return [
      ...partsOf(...part(0, from)),
      ...left.slice(from, to).flatMap((_, at) => [part(from + at, from + at + 1)]),
      ...partsOf(...part(to)),
    ];
  }
  return aroundTheMiddle(
    left,
    right,
    (shared) => shared.some((token) => IS_WORD.test(token)) || shared.join() === "/" || (isAligned && left.length <= 3),
  );
}

/** What both begin with, what lies between, and what both end with. `counts` says whether such an end is no accident. */
function aroundTheMiddle(left: string[], right: string[], counts: (shared: string[]) => boolean = () => true): Pair[] {
  let { start, end } = sharedEnds([left, right], Math.min(left.length, right.length) - 1);
  if (!counts(left.slice(0, start))) start = 0;
  if (!counts(left.slice(left.length - end))) end = 0;
  const cut = (tokens: string[]): string[] =>
    [tokens.slice(0, start), tokens.slice(start, tokens.length - end), tokens.slice(tokens.length - end)].map((part) =>
      part.join(""),
    );
  const other = cut(right);
  return cut(left).map((own, at) => [own, other[at] as string]);
}
