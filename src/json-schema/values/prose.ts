import { parse } from "yaml";
import { attempt } from "../../base/attempt.ts";
import { entriesOf, isObject, type JsonObject, objectFrom } from "../../base/json/value.ts";

// Finds the values that a description or a refusal spells out.

const LONGEST_PROSE = 2000;
const QUOTED =
  /(?<![\p{L}\d])(?:'([^'\n]{1,80})'|"([^"\n]{1,80})"|`([^`\n]{1,120})`|[‘“]([^’”\n]{1,80})[’”])(?![\p{L}\d])/gu;
const LISTED =
  /\b(?:e\.g\.|such as|for example|examples?|like|one of|either|defaults?(?: to| is)?|(?:must be|expected)(?: one of| either| in)?|(?:valid|allowed|supported|available|possible|accepted)(?: \w+)?(?: are| is|(?=:))|options(?: are)?)[:,]?\s+[[(]?([^\n;()[\]]{1,300}?)(?=\.\s|\.?$|[\n;()[\]])/gi;
const ALTERNATIVES =
  /[\w-]{1,30}(?: ?\| ?[\w-]{1,30})+|(?<=[(:] ?)[\w-]{1,30}(?: [\w-]{1,30})?(?:(?:,? or |, )[\w-]{1,30}(?: [\w-]{1,30})?){1,30}(?=\)|\.|$)|(?:[\w-]{1,30},\s+){2,12}or\s+[\w-]{1,30}/g;
const PARTED_BY_SLASHES = /(?<![\w/.-])[a-z]{2,20}(?:\/[a-z]{2,20}){2,}(?![\w/.-])/g;
const RANGE = /\b(?:from|between) (\w{1,3}) (?:to|and) (\w{1,3})\b|(?<![\w-])([A-Z])-([A-Z])(?![\w-])/g;
const BRACED = /\{(?:[^{}]|\{[^{}]*\})*\}/g;
const LAYOUT = /\b(?:YYYY|yyyy|HH|hh|DD|MM)(?:[-/.: T]?(?:YYYY|yyyy|MM|mm|DD|dd|HH|hh|SS|ss|sss))+Z?\b/g;
const FILE_ENDING = /(?<=^|[\s"'`*(,:])\.[a-z][a-z\d]{1,5}(?![\w/\\-])/g;
const FORMAT_OF_A_FILE = /\b[A-Z][A-Z\d]{1,4}(?= (?:file|document)\b)/g;
const NUMBER = /(?<![\w.])-?\d{1,15}(?:\.\d+)?(?!\w)/g;

// A URL, a host, an address or a path from the top may be real. The values of those come from places.ts alone.
const MAY_BE_REAL =
  /:\/\/|\w@\w|\b\d{1,3}(\.\d{1,3}){3}\b|\blocalhost\b|\w\.(com|org|net|io|dev|ai|co|app|gov|edu|local|internal)\b|(^|[\s"'=])(~|[a-z]:)?[/\\]\w|\.\.[/\\]|^(\.\.|~|[/\\])$/i;

/** Whether a text that a server gave us names nothing outside the run. */
export function isHarmless(text: string): boolean {
  return !MAY_BE_REAL.test(text) && !/\p{Cs}/u.test(text);
}

/** Such as `'UTC'`, `one of a, b or c`, `asc|desc`, and a date for `YYYY-MM-DD`. */
export function textsIn(whole: string): string[] {
  const prose = whole.slice(0, LONGEST_PROSE);
  const quoted = [...prose.matchAll(QUOTED)].map((match) => match.slice(1).join(""));
  const lists = [
    ...[...prose.matchAll(LISTED)].map(([, list = ""]) => list),
    ...(prose.match(ALTERNATIVES) ?? []),
    ...(prose.match(PARTED_BY_SLASHES) ?? []).map((list) => list.replaceAll("/", "|")),
    ...[...prose.matchAll(RANGE)].flatMap((match) => match.slice(1).filter(Boolean)),
  ];
  const listed = lists.flatMap(itemsOf);
  const layouts = prose.match(LAYOUT) ?? [];
  const texts = [...(prose.match(BRACED) ?? []).filter(isJson), ...quoted, ...listed, ...layouts];
  return [...new Set(texts.map((text) => text.replace(LAYOUT, filledIn)))].filter(isHarmless);
}

/** An item of two words, such as `In Progress`, counts only among others of one. Otherwise the list is likely a sentence. */
function itemsOf(list: string): string[] {
  const items = list.split(/,?\s+(?:or|and)\s+|,\s*| ?\| ?/).filter((item) => !/^etc\.?$/.test(item));
  const words = items.filter((item) => /^[^\s'"`]{1,60}$/.test(item));
  const pairs = items.filter((item) => /^[\w-]{1,30} [\w-]{1,30}$/.test(item));
  return words.length >= Math.max(2, pairs.length) ? [...words, ...pairs] : words;
}

/** Its examples of objects, in JSON, JavaScript or Python. Each comes first without what is nested in it. */
export function objectsIn(prose: string): JsonObject[] {
  return (prose.slice(0, LONGEST_PROSE).match(BRACED) ?? []).filter(isHarmless).flatMap((text) => {
    // Without quotes or numbers, it only lists the members and their types.
    if (!/:\s*["'\d]/.test(text)) return [];
    const example = attempt(() => parse(text, { logLevel: "error" }));
    if (!isObject(example)) return [];
    return [objectFrom(entriesOf(example).filter(([, value]) => typeof value !== "object")), example];
  });
}

/** Each number that the prose names, which is often a bound, and then its neighbours. */
export function numbersIn(prose: string): number[] {
  const numbers = (prose.slice(0, LONGEST_PROSE).match(NUMBER) ?? []).map(Number);
  return [...new Set([...numbers, ...numbers.flatMap((number) => [number + 1, number - 1])])];
}

/** Such as `.xlsx` in "Supported formats are .xlsx and .csv" or "an XLSX file", but not the end of a file's name. */
export function fileEndingsIn(whole: string): string[] {
  const prose = whole.slice(0, LONGEST_PROSE);
  const named = (prose.match(FORMAT_OF_A_FILE) ?? []).map((format) => `.${format.toLowerCase()}`);
  return [...new Set([...(prose.match(FILE_ENDING) ?? []), ...named])];
}

/** Such as `.md` in "e.g. 'notes/a.md'". */
export function endingsOfExamplesIn(prose: string): string[] {
  return textsIn(prose).flatMap((text) => text.match(/(?<=\w)\.[a-z]{2,4}$/) ?? []);
}

function filledIn(layout: string): string {
  const fields: Record<string, string> = { yyyy: "2024", dd: "15", hh: "10", ss: "30", sss: "500" };
  return layout.replace(/yyyy|sss|mm|dd|hh|ss/gi, (field, at: number) => {
    const isMinute = /hh:?$/i.test(layout.slice(0, at)) || layout[at + 2] === ":";
    return fields[field.toLowerCase()] ?? (isMinute ? "20" : "01");
  });
}

function isJson(text: string): boolean {
  return Boolean(attempt(() => JSON.parse(text)));
}
