// What two values differ by, in pieces that can be looked for in another pair.

import { isNumberText } from "../../base/json/number.ts";

/** A word, number, sign or space that one side has more of than the other. */
export interface Token {
  /** It begins with the side that has it, `-` or `+`. */
  text: string;
  /** The scenario sent it, so that another input would have another token in its place. */
  isData: boolean;
}

const LONGEST_READ = 20_000;
const MOST_TOKENS = 200;
const TOKEN = /\d+(?:\.\d+)?(?:e[+-]?\d+)?|\p{L}+|./gsu;

export function tokensIn(text: string): string[] {
  return text.slice(0, LONGEST_READ).match(TOKEN) ?? [];
}

/** In any order, so that a text whose words are only moved has none. */
export function changedTokens(left: string, right: string, isData: (token: string) => boolean): Token[] {
  const counts = new Map<string, number>();
  const [before = "", after = ""] = fromFirstDifference(left, right);
  for (const token of tokensIn(before)) counts.set(token, (counts.get(token) ?? 0) - 1);
  for (const token of tokensIn(after)) counts.set(token, (counts.get(token) ?? 0) + 1);
  const changed = [...counts].filter(([, count]) => count !== 0).slice(0, MOST_TOKENS);
  const isRespelled = ([token, count]: [string, number]): boolean =>
    isNumberText(token) && changed.some(([other, times]) => times * count < 0 && Number(other) === Number(token));
  return changed.map((entry) => ({
    text: `${entry[1] < 0 ? "-" : "+"}${isRespelled(entry) ? "(spelling)" : entry[0]}`,
    isData: !isNumberText(entry[0]) && isData(entry[0]),
  }));
}

function fromFirstDifference(left: string, right: string): string[] {
  let at = 0;
  while (left.length - at > LONGEST_READ && left.slice(at, at + LONGEST_READ) === right.slice(at, at + LONGEST_READ)) {
    at += LONGEST_READ;
  }
  return [left.slice(at), right.slice(at)];
}

/** Whether `known` accounts for each of these tokens: it has the same one, or some number or datum where they have one. */
export function accountsFor(known: readonly Token[], tokens: readonly Token[]): boolean {
  const sortsOf = ({ text, isData }: Token): string[] => {
    const side = text.charAt(0);
    return [text, ...(isData ? [`${side} data`] : []), ...(isNumberText(text.slice(1)) ? [`${side} number`] : [])];
  };
  const sorts = new Set(known.flatMap(sortsOf));
  return tokens.every((token) => sortsOf(token).some((sort) => sorts.has(sort)));
}

/** The words and numbers among them, without the signs round those. */
export function wordsAmong(tokens: readonly Token[]): string[] {
  return tokens.map(({ text }) => text).filter((text) => /[\p{L}\d]/u.test(text));
}
