// Texts as lines and as words.

import { sharedEnds } from "../../base/text/shared-ends.ts";

export const WORD = /[\p{L}\p{N}_]+/gu;
const TOKEN = /[\p{L}\p{N}_]+|[ \t]+|./gsu;

const MOST_LINES = 500_000;
const LONGEST_READ = 100_000;
const LONGEST_WORD = 100;

/** Such a text is compared as a whole, since its lines would take many times its memory. */
export function hasTooManyLines(text: string): boolean {
  if (text.length <= MOST_LINES) return false;
  let count = 0;
  for (let at = text.indexOf("\n"); at !== -1 && count <= MOST_LINES; at = text.indexOf("\n", at + 1)) count++;
  return count > MOST_LINES;
}

/** A carriage return stays with its line, so that other line ends show. */
export function linesOf(text: string): string[] {
  return text.split("\n");
}

/** The text with its lines in a fixed order. Line ends stay where they are, and so does an end of the last line. */
export function sortLines(text: string): string {
  const ends = text.match(/\r?\n/g) ?? [];
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === "") lines.pop();
  return lines
    .sort()
    .map((line, at) => line + (ends[at] ?? ""))
    .join("");
}

export function wordsIn(line: string): string[] {
  return line.slice(0, LONGEST_READ).match(WORD) ?? [];
}

/** What each line has that the other lacks, such as `FILE` and `DIR`. Parts that stand apart are joined by a space. */
export function differingWords(a: string, b: string): [string, string] {
  const [left = [], right = []] = aroundTheDifference(a, b).map((part) => part.match(TOKEN) ?? []);
  const { start, end } = sharedEnds([left, right]);
  const [own, others] = [left.slice(start, left.length - end), right.slice(start, right.length - end)];
  return [onlyIn(own, others), onlyIn(others, own)];
}

/** Of two very long lines, only the part from a little before the first difference. */
function aroundTheDifference(a: string, b: string): string[] {
  if (a.length + b.length <= LONGEST_READ) return [a, b];
  const { start } = sharedEnds([a, b]);
  return [a, b].map((line) => line.slice(Math.max(0, start - LONGEST_WORD), start + LONGEST_READ));
}

function onlyIn(tokens: string[], others: string[]): string {
  const counts = new Map<string, number>();
  for (const token of others) counts.set(token, (counts.get(token) ?? 0) + 1);
  let text = "";
  let isApart = false;
  for (const token of tokens) {
    const count = counts.get(token) ?? 0;
    if (count > 0) counts.set(token, count - 1);
    else text += (isApart ? " " : "") + token;
    isApart = count > 0 && text !== "";
  }
  return text;
}
