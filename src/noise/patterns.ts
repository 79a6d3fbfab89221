// The pattern of a mask for a token that varies: its shape, and the steady text by which it is found again.

import { escapePattern } from "../base/text/pattern.ts";
import { ANY_TIME } from "../base/text/times.ts";
import { UUID } from "../base/text/uuid.ts";
import { STAND_IN } from "../compare/answers/masks.ts";
import { NUMBER, TIME_UNIT, type VaryingSpan } from "./tokens.ts";

/** Patterns for what stands before and after a token. */
export interface Context {
  before: string;
  after: string;
}

/** Words that a server writes before a value. Any other may have come from the arguments. */
const LEAD_INS = /^(?:id|pid|at|in|as|of|to|is|took|after|port|commit|token|hash|session|request|seed)$/i;
const LAST_WORD = /(\p{L}+)?([^\p{L}\d]*)$/u;
const LABEL = /^[ \t]*(?:[-*] )?"?(?:\p{L}+[ _-]){0,2}\p{L}+"?(?:: ?| ?= ?| #)"?$/u;
const FIRST_WORD = /^([^\p{L}\d]*)(\p{L}+(?![\p{L}\d]))?/u;
const A_TIME = new RegExp(`^${ANY_TIME}$`);
const A_STAND_IN = new RegExp(`^${STAND_IN.source}$`);
const LONGEST_CONTEXT = 200;
/** What a program writes where it has lost a value. */
const NO_VALUE = String.raw`(?!undefined|null\b|None\b|NaN\b)`;

function allFit(shape: string, samples: readonly string[]): boolean {
  const whole = new RegExp(`^(?:${shape})$`, "u");
  return samples.every((sample) => whole.test(sample));
}

export function hasShape(shape: string, sample: string): boolean {
  return allFit(shape, [sample]);
}

/** The narrowest of a few fixed shapes, so that other samples of the same noise give the same one. */
export function shapeOf(samples: readonly string[]): string {
  // An earlier mask was too narrow, and has taken only some of the values.
  const own = samples.filter((sample) => !A_STAND_IN.test(sample));
  if (own.length < samples.length) return `(?:<[^<>]+>|${own.length > 0 ? shapeOf(own) : UUID})`;
  const lengths = samples.map(({ length }) => length);
  const shortest = Math.min(...lengths);
  const count = shortest === Math.max(...lengths) ? `{${shortest}}` : shortest >= 8 ? "{6,}" : "+";
  // Where another side writes its times another way, that still differs.
  if (samples.every(isTime)) return shapeOfTime(samples[0] as string);
  const shapes = [
    UUID,
    NUMBER,
    `-?${NUMBER}`,
    `${NUMBER}${TIME_UNIT}`,
    "0x[0-9a-fA-F]+",
    ...(shortest >= 4 ? [`[0-9a-f]${count}`] : []),
    String.raw`tmp\w{8}`,
    String.raw`${NO_VALUE}[\w\-]${count}`,
    String.raw`${NO_VALUE}[\w+/=.%~\-]${count}`,
    String.raw`${NO_VALUE}\S+`,
  ];
  return shapes.find((shape) => allFit(shape, samples)) ?? ANYTHING;
}

/** Its offset and its unit stay as they are. */
function shapeOfTime(time: string): string {
  return time.replace(/((?<=:\d\d[.\d]* ?)[+-]\d\d:?\d\d$)|(\d+)|([A-Z][a-z]{2,}|[AP]M)|./g, (part, _, digits, name) =>
    name ? "[A-Za-z]+" : !digits ? escapePattern(part) : `\\d${digits.length > 9 ? `{${digits.length}}` : "+"}`,
  );
}

export function isTime(sample: string): boolean {
  return A_TIME.test(sample);
}

export const ANYTHING = ".+";

/** Whether a shape is too rare to be met by chance. */
export function isDistinctive(samples: readonly string[]): boolean {
  return allFit(`${UUID}|0x[0-9a-fA-F]{4,}|[0-9a-f]{12,}|[\\w\\-]{16,}`, samples);
}

export function maskPatternOf({ before, after }: Context, shape: string, byLine = true): string {
  const flags = byLine && (before.startsWith("^") || after.endsWith("$")) ? "(?m)" : "";
  // No part of a longer token is masked.
  const start = before === "^" ? "^" : before ? `(?<=${before})` : String.raw`(?<![\p{L}\d])`;
  const end = after === "$" ? "$" : after ? `(?=${after})` : shape === ANYTHING ? "" : String.raw`(?![\p{L}\d])`;
  return flags + start + shape + end;
}

/**
 * From the likeliest to hold for another input to the narrowest. `sent` has the words of the arguments, in lower case.
 */
export function contextsOf(span: VaryingSpan, sent: ReadonlySet<string>): Context[] {
  // Masks apply in turn, so none may lean on what another has left.
  const before = span.before.slice(-LONGEST_CONTEXT).replace(STAND_IN, "0");
  const after = span.after.slice(0, LONGEST_CONTEXT).replace(STAND_IN, "0");
  const isOwn = (word: string | undefined): word is string => word !== undefined && !sent.has(word.toLowerCase());
  const [lead = "", word, gap = ""] = LAST_WORD.exec(before) ?? [];
  const [, nextGap = "", nextWord] = FIRST_WORD.exec(after) ?? [];
  const isLast = nextGap === after;
  // The end of a word such as `3fa` is not a word.
  const hasWord = isOwn(word) && !/\d$/.test(before.slice(0, before.length - lead.length));
  const literal = (text: string): string => escapePattern(text).replaceAll("\r", "\\r");

  const marks = {
    before: (gap === before ? "^" : "") + literal(gap),
    after: isLast ? `${literal(after)}$` : literal(nextGap.slice(0, 1)),
  };
  const unit = nextWord !== undefined && (nextGap === "" || hasShape(TIME_UNIT, nextWord));
  const withNext = isOwn(nextWord) ? literal(nextGap + nextWord) : marks.after;
  const plain = { before: marks.before, after: unit ? withNext : marks.after };
  const worded = {
    before: hasWord ? String.raw`(?<!\p{L})${literal(lead)}` : marks.before,
    after: unit ? withNext : "",
  };
  const labelled = { ...worded, before: `^${literal(before)}` };
  const general = (part: string): string => (/\d/.test(part) || !isOwn(part) ? String.raw`\S+` : literal(part));
  const wholeLine = { before: `^${before.replace(/[\p{L}\d]+|./gsu, general)}`, after: withNext };
  const bothWords = { before: worded.before, after: withNext };

  const isLabel = LABEL.test(before) && (before.match(/\p{L}+/gu) ?? []).every(isOwn);
  const isNamed = hasWord && (LEAD_INS.test(word) || /^"?(?:[:=_-]| #| =)/.test(gap) || sent.size > 0);
  const standsOut = isDistinctive(span.samples) || unit || gap.trim() !== "";
  const likeliest = (): Context => {
    if (isLabel) return labelled;
    if (isNamed) return worded;
    if (standsOut) return plain;
    return gap === before || !hasWord ? bothWords : worded;
  };
  const isExact = span.before.length <= LONGEST_CONTEXT;
  return [likeliest(), ...(hasWord ? [worded] : []), bothWords, ...(isExact ? [wholeLine] : [])];
}

/** For a token that only its place tells from a steady one. */
export function onLine(context: Context, line: number): Context {
  return { ...context, before: String.raw`${context.before})(?<=(?<![^])(?:.*\r?\n){${line - 1}}.*` };
}
