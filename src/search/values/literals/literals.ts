import { escapePlaceholders } from "../../../base/json/placeholders.ts";
import { isHarmless } from "../../../json-schema/values/prose.ts";
import { isCredentialName } from "../../../secrets/secrets.ts";

/** As a spec would write them. Those that the code compares with come first. */
export interface Literals {
  texts: string[];
  numbers: number[];
  /** One text with all that the code replaces, alone and doubled, since `replace` means only the first in some languages. */
  replaced?: string;
}

const MOST = { texts: 120, numbers: 12, replaced: 24 };
const LIKELY_LENGTH = { least: 8, most: 10_000 };
const LONGEST_LINE = 400;
const COMMENT_OR_IMPORT = /^\s*(\/\/|#|\/?\*|import\b|from\b|use\b|package\b)|\brequire\(/;
const QUOTED = /"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'/g;
const SHORT_TEXT = /^[^\s\\]{1,24}( [^\s\\]{1,12})?$/;
const ESCAPED = new Map([..."\n\r\t\\"].map((character) => [JSON.stringify(character).slice(1, -1), character]));
const KEY_LIKE = /(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{12}/i;
const BEFORE_COMPARED =
  /([=!]==?|\bcase|\bin|\b(starts_?with|ends_?with|includes|contains|equals|has|has_?prefix|has_?suffix)\(([\w.]+, )?)\s*[([{]?\s*(["'][^"']*["'],\s*)*$/i;
const BEFORE_REPLACED = /\.replace_?(?:all|n)?\((?:[\w.]+, )?$/i;
const AFTER_COMPARED = /^\s*([=!]==?|=>|in\b|\.equals)/;
const LIMIT =
  /(?:[<>]=?|[=!]==?|\b[A-Z][A-Z_]{2,}(?:: \w+)? =|\b(?:min|max|slice|substring|truncate|take)\((?:[\w.]+, )?|\[:|\.\.)\s*(\d[\d_]{0,11})(?![\w.])/g;

/** Whether a number of the source may well be a limit on the length of a text. */
export function isALength(number: number): boolean {
  return Number.isInteger(number) && number >= LIKELY_LENGTH.least && number <= LIKELY_LENGTH.most;
}

export function literalsIn(sources: readonly string[]): Literals {
  const compared: string[] = [];
  const others: string[] = [];
  const numbers: number[] = [];
  const replaced = new Set<string>();
  const lines = sources
    .flatMap((source) => source.split("\n"))
    .filter((line) => line.length <= LONGEST_LINE && !COMMENT_OR_IMPORT.test(line));

  for (const line of lines) {
    const code = line.replace(QUOTED, '""');
    for (const [, digits = ""] of code.matchAll(LIMIT)) numbers.push(Number(digits.replaceAll("_", "")));
    // What a line says of a password must not be sent, nor shown in a report.
    if (line.match(/\w+/g)?.some(isCredentialName)) continue;
    for (const { 0: whole, 1: double, 2: single, index } of line.matchAll(QUOTED)) {
      const written = double ?? single ?? "";
      // Within a template, `'${name}'` is no value, and it would be read as one of our placeholders.
      const isPlain =
        SHORT_TEXT.test(written) && !KEY_LIKE.test(written) && !written.includes("${") && isHarmless(written);
      const text = isPlain ? written : ESCAPED.get(written);
      if (text === undefined) continue;
      if (BEFORE_REPLACED.test(line.slice(0, index)) && replaced.size < MOST.replaced) replaced.add(text);
      const isCompared =
        BEFORE_COMPARED.test(line.slice(0, index)) || AFTER_COMPARED.test(line.slice(index + whole.length));
      // An ending such as ".wav" names a file that is worth having.
      (isCompared || /^\.\w+$/.test(text) ? compared : others).push(text);
    }
  }
  return {
    texts: [...new Set([...compared, ...others])].slice(0, MOST.texts),
    numbers: [...new Set(numbers)].filter((number) => number > 3).slice(0, MOST.numbers),
    ...(replaced.size > 0 && {
      replaced: escapePlaceholders(`a ${[...replaced, ...[...replaced].map((text) => text + text)].join(" b ")} c`),
    }),
  };
}
