// What people and other programs do to a store.

import { posix } from "node:path";
import { escapePlaceholders, SANDBOX } from "../../base/json/placeholders.ts";
import { jsonEquals } from "../../base/json/stringify.ts";
import { entriesOf, type Json, type JsonObject, keysOf, objectFrom, omit, withMember } from "../../base/json/value.ts";
import { type Records, recordsOfText } from "./formats.ts";
import { recordsOfDatabase } from "./rows.ts";
import { type Edit, labelOf, type StoreVariation, type VariedEntry, type VariedFiles } from "./varied.ts";

export type Plain = NonNullable<StoreVariation["plain"]>;

/** Edits of one sort go in one store, since a server that takes one of them mostly takes the others. */
export const SORTS = ["layout", "missing", "odd", "alone"] as const;
type Sort = (typeof SORTS)[number];

const DATE = /\b\d{4}-\d\d-\d\d/;
const MOST_FIELDS = 8;
/** A server that keeps its last ten backups deletes nothing among fewer files. */
const UNRELATED_IN_A_FOLDER = 12;
const [REVERSED, DUPLICATE, FOLDER] = ["its records in another order", "a record twice", "a folder in its place"];

const ofText =
  (change: (text: string) => string) =>
  (value: Json): Json =>
    typeof value === "string" ? change(value) : value;
const ofNumber =
  (change: (number: number) => Json) =>
  (value: Json): Json =>
    typeof value === "number" ? change(value) : value;
const ofWord = (change: (word: string) => string) => ofText((text) => text.replace(/^[a-z]{3,}$/i, change));

/** `isForEach` field, or else for the first that it changes. Without a value, the field is left out. */
const OF_A_FIELD: Record<
  string,
  { sort: Sort; isForEach?: true; change(value: Json, isPart?: true): Json | undefined }
> = {
  "two spaces in a text": { sort: "layout", change: ofWord((word) => `${word}  more`) },
  "CRLF in a text": { sort: "layout", change: ofText((text) => text.replace(/(?<!\r)\n/g, "\r\n")) },
  "a part missing": { sort: "missing", isForEach: true, change: () => undefined },
  "an empty part": { sort: "missing", change: ofWord(() => "") },
  "a null": {
    sort: "missing",
    change: (value, isPart) => (isPart || ofWord(() => "")(value) === value ? value : null),
  },
  "a null for a number": { sort: "missing", change: ofNumber(() => null) },
  "a zero": { sort: "odd", change: ofNumber(() => 0) },
  "a date that is no date": { sort: "odd", change: ofText((text) => text.replace(DATE, "2024-02-30")) },
  "a date in another form": { sort: "odd", change: ofText((text) => text.replace(DATE, "2024-1-5")) },
  "letters beyond ASCII": { sort: "odd", change: ofWord((word) => `É${word}😀`) },
  "a number as a text": { sort: "odd", change: ofNumber(String) },
  "a number out of turn": { sort: "odd", change: ofNumber((number) => number + 40) },
  "another letter case": {
    sort: "odd",
    change: ofText((text) => (/^\W*[A-Z]+\W*$/.test(text) ? text.toLowerCase() : text)),
  },
};

const withParts = (fields: JsonObject, change: (part: Json, at: number) => Json): JsonObject =>
  objectFrom(entriesOf(fields).map(([name, part], at) => [name, change(part, at)]));

const OF_A_RECORD: Record<string, { sort: Sort; change(fields: JsonObject, isOfLines?: true): JsonObject }> = {
  "a space after each part": {
    sort: "layout",
    change: (fields, isOfLines) => (isOfLines ? withParts(fields, (part) => `${part} `) : fields),
  },
  "an indented line": {
    sort: "layout",
    change: (fields, isOfLines) => (isOfLines ? withParts(fields, (part, at) => (at ? part : `  ${part}`)) : fields),
  },
  "an unknown field": { sort: "odd", change: (fields) => withMember(fields, "extra", "extra:1") },
  "its fields in another order": { sort: "odd", change: (fields) => objectFrom(entriesOf(fields).reverse()) },
};

/** In the order in which they are made. */
const OF_THE_TEXT: Record<string, { sort: Sort; change(text: string): string }> = {
  "blank lines": { sort: "layout", change: (text) => text.replace(/(?<!^---)\n/, "\n\n \n") },
  "no final newline": { sort: "layout", change: (text) => text.replace(/\n$/, "") },
  "a final newline": { sort: "layout", change: (text) => text.replace(/(?<!\n)$/, "\n") },
  "CRLF line ends": { sort: "layout", change: (text) => text.replace(/\r?\n/g, "\r\n") },
  "a byte order mark": { sort: "alone", change: (text) => `\uFEFF${text}` },
  "its end cut off": { sort: "alone", change: (text) => text.trimEnd().replace(/(?<!^).{1,3}$/u, "") },
  "nothing in it": { sort: "alone", change: () => "" },
  "only a brace in it": { sort: "alone", change: () => "{" },
};

/** These mean the same whatever the format. */
export const DAMAGES: Edit[] = ["nothing in it", "only a brace in it", FOLDER].map((name) => ({ name }));

export function recordsOf(name: string, plain: Plain): Records {
  return "text" in plain ? recordsOfText(name, plain.text) : recordsOfDatabase(plain.database);
}

/** The edits of a sort that change this store, spread over its records. */
export function editsOf(name: string, plain: Plain, sort: Sort): Edit[] {
  const { records, isOfLines } = recordsOf(name, plain);
  const edits: Edit[] = [];
  function place(edit: Edit, changes: (fields: JsonObject) => boolean): boolean {
    const load = (at: number): number => edits.filter(({ record }) => record === at).length;
    const fitting = [...records.keys()].filter((at) => changes(records[at] as JsonObject));
    const [record] = fitting.sort((a, b) => load(a) - load(b));
    return record !== undefined && edits.push({ ...edit, record }) > 0;
  }
  const ofSort = <T extends { sort: Sort }>(table: Record<string, T>): [string, T][] =>
    Object.entries(table).filter(([, one]) => one.sort === sort);

  // The last fields are less often what a record is known by.
  const fields = [...new Set(records.flatMap(keysOf))].slice(0, MOST_FIELDS).reverse();
  for (const [name, { change, isForEach }] of ofSort(OF_A_FIELD)) {
    for (const field of fields) {
      const changes = ({ [field]: value }: JsonObject) => value !== undefined && change(value, isOfLines) !== value;
      if (place({ name, field }, changes) && !isForEach) break;
    }
  }
  for (const [name, { change }] of ofSort(OF_A_RECORD))
    place({ name }, (one) => !jsonEquals(change(one, isOfLines), one));
  if (!("text" in plain)) return sort === "alone" ? DAMAGES : edits;
  if (sort === "odd" && records.length > 1) edits.push({ name: DUPLICATE, record: 0 }, { name: REVERSED });
  for (const [name, { change }] of ofSort(OF_THE_TEXT)) if (change(plain.text) !== plain.text) edits.push({ name });
  return sort === "alone" ? [...edits, { name: FOLDER }] : edits;
}

export function variedEntry(name: string, variation: StoreVariation & { plain: Plain }): VariedEntry {
  const { plain, edits, without = [] } = variation;
  const has = (wanted: string): boolean => edits.some((edit) => edit.name === wanted);
  if (has(FOLDER)) return { kind: "directory", variation };
  const isRewritten = without.length > 0 || has(REVERSED) || edits.some(({ record }) => record !== undefined);
  const written = isRewritten ? withEditedRecords(recordsOf(name, plain), variation) : undefined;
  const ofText = Object.entries(OF_THE_TEXT).filter(([edit]) => has(edit));
  if ("database" in plain && ofText.length === 0)
    return { kind: "bytes", base64: written ?? plain.database, variation };
  const text = ofText.reduce((now, [, { change }]) => change(now), "text" in plain ? (written ?? plain.text) : "");
  return { kind: "text", text: text.split(SANDBOX).map(escapePlaceholders).join(SANDBOX), variation };
}

function withEditedRecords({ records, isOfLines, write }: Records, { edits, without = [] }: StoreVariation): string {
  const edited = (fields: JsonObject, { name, field }: Edit): JsonObject => {
    if (field === undefined) return OF_A_RECORD[name]?.change(fields, isOfLines) ?? fields;
    const value = fields[field] === undefined ? undefined : OF_A_FIELD[name]?.change(fields[field], isOfLines);
    return value === undefined ? omit(fields, field) : withMember(fields, field, value);
  };
  const all = records.flatMap((fields, at) => {
    const own = edits.filter(({ record }) => record === at);
    const record = { at, fields: own.reduce(edited, fields) };
    return without.includes(at) ? [] : own.some(({ name }) => name === DUPLICATE) ? [record, record] : [record];
  });
  return write(edits.some(({ name }) => name === REVERSED) ? all.reverse() : all);
}

/** Files that are none of the server's business, beside its stores and in the folders that it makes. */
export function unrelatedFilesNear(stores: readonly string[], folders: readonly string[]): VariedFiles {
  const beside = stores.slice(0, 1).flatMap((store) => {
    const { dir, ext } = posix.parse(store);
    return [`${store}.orig`, `${store}~`, ...[`other${ext}`, ".other"].map((name) => posix.join(dir, name))];
  });
  const inside = folders.flatMap((file) => {
    const { dir, ext } = posix.parse(file);
    const ending = /^\.[a-z]+$/.test(ext) ? ext : "";
    const many = Array.from({ length: UNRELATED_IN_A_FOLDER }, (_, at) => `${dir}/other-${at + 1}${ending}`);
    return [`${dir}/README`, `${dir}/other/README`, ...many];
  });
  const entry: VariedEntry = { kind: "text", text: "keep\n", variation: { edits: [{ name: "other files near it" }] } };
  return Object.fromEntries([...beside, ...inside].map((name) => [name, entry]));
}

/** The files with only these of their oddities. */
export function withOddities(files: VariedFiles, kept: readonly string[]): VariedFiles {
  const entries = Object.entries(files).flatMap(([name, entry]) => {
    const { variation } = entry;
    if (!variation) return [[name, entry]];
    const [{ plain }, edits] = [variation, variation.edits.filter((edit) => kept.includes(labelOf(edit)))];
    if (plain) return [[name, variedEntry(name, { ...variation, plain, edits })]];
    return edits.length > 0 ? [[name, entry]] : [];
  });
  return Object.fromEntries(entries);
}
