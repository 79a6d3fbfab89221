// Tokens that are known by their form, whatever stands around them.

import { rules } from "@secretlint/secretlint-rule-preset-recommend";

type Range = [start: number, end: number];

/** These read files or comments, or look for what `in-text.ts` finds by its name. */
const OTHER_RULES = /-(?:aws|gcp|filter-comments|basicauth|database-connection-string|privatekey)$/;

/** What secretlint lacks, or knows only at today's exact length. */
const MORE_FORMS = [
  /(?<![\w-])eyJ[\w-]{8,}(?:\.[\w-]*){1,3}\.[\w-]+/g,
  /(?<![\w-])(?:sk-|gh[pousr]_|github_pat_|glpat-|AIza|ya29\.|pypi-)(?=[\w-]{0,40}[A-Za-z\d]{12})[\w-]{20,}/g,
  /\bA[KS]IA[A-Z\d]{16}\b/g,
  /(?<=\/bot)\d{6,12}:[\w-]{30,}/g,
];
const PRIVATE_KEY =
  /(?<=-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[rn]){0,8})[\w+/](?:[\w+/=\s:,]|-(?!-)|\\[rn/]){30,16000}(?<!\\)[\w+/=]/g;
const WORD = /(?<![\w.+/=:-])[\w.+/=:-]{20,}/g;
/** Every form begins like this. The rules are too slow to run on each id and digest. */
const PREFIX = /(?<![A-Za-z])(?:[a-z]{2,6}[_.-]|SG\.|A[KS]IA|AIza|eyJ|dapi|ya29|bot\d)/;
/** As in `get-resource-links` and `http://json-schema.org/draft-07`. Few runs then pay for compiling the rules. */
const PLAIN_WORDS = /^(?:(?:[a-z]{1,13}|\d{1,4})(?:[_./:-]+|$))+$/;
/** A longer word is a file in base64. */
const LONGEST_WORD = 16_384;

let matches: Range[] = [];
const context = { createTranslator: () => () => "", report: ({ range }: { range: Range }) => matches.push(range) };
const scanners = rules
  .filter(({ meta }) => !OTHER_RULES.test(meta.id))
  .map((rule) => rule.create(context as never, {}));

export function knownTokensIn(text: string): Range[] {
  const found: Range[] = [];
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (word.length > LONGEST_WORD || !PREFIX.test(word) || PLAIN_WORDS.test(word)) continue;
    matches = MORE_FORMS.flatMap((form) => rangesOf(form, word));
    for (const { file } of scanners) file?.({ content: word, filePath: "", ext: "" } as never);
    for (const [start, end] of matches) found.push([index + start, index + end]);
  }
  return text.includes("PRIVATE KEY") ? found.concat(rangesOf(PRIVATE_KEY, text)) : found;
}

function rangesOf(form: RegExp, text: string): Range[] {
  return [...text.matchAll(form)].map(({ 0: { length }, index }) => [index, index + length]);
}
