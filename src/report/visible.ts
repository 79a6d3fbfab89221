import { escapeCharacter } from "../base/text/words.ts";

// Controls, marks that reorder or hide text, halves of surrogate pairs, and what XML cannot hold.
const HIDDEN = /[\p{Cc}\p{Cs}\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\ufffe\uffff]/gu;
const NAMED: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** One line that shows every character. The escapes are JSON's, so JSON text keeps its meaning. */
export function visible(text: string): string {
  return text.replace(HIDDEN, (character) => NAMED[character] ?? escapeCharacter(character));
}

/** CI runners obey `::name::` at the start of a line, and `##[name]` or `##vso[name]` anywhere in it. */
export function defuse(line: string): string {
  return line.replace(/^(\s*):(?=:)/, "$1\\u003a").replace(/#(?=#\w*\[)/g, "\\u0023");
}
