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

/** Of each line, all from the first word that differs to the last, such as `FILE` and `DIR`. */
export function differingWords(a: string, b: string): [string, string] {
  const both = aroundTheDifference(a, b).map((part) => part.match(TOKEN) ?? []);
  const { start, end } = sharedEnds(both);
  return both.map((tokens) => tokens.slice(start, tokens.length - end).join("")) as [string, string];
}

/** Of two very long lines, only the part from a little before the first difference. */
function aroundTheDifference(a: string, b: string): string[] {
  if (a.length + b.length <= LONGEST_READ) return [a, b];
  const { start } = sharedEnds([a, b]);
  return [a, b].map((line) => line.slice(Math.max(0, start - LONGEST_WORD), start + LONGEST_READ));
}

/** The parts of a line such as `Size: 3` or `<size>3</size>`. */
export function labelled(line: string): { label: string; value: string } | undefined {
  const [, label, value = ""] =
    /^<\/?([\w:.-]{1,40})(.*)$/.exec(line) ?? /^\W*(\p{L}[\p{L} _-]{0,30}?)["*]* *[:=](.*)$/u.exec(line) ?? [];
  return label ? { label, value } : undefined;
}
