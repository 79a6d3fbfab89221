// Reads a store of any common format as a list of records, and writes it again with others.

import { extname } from "node:path";
import { parse as parseYaml, stringify as stringifyYaml } from "yaml";
import { attempt } from "../../base/attempt.ts";
import { embeddedJson } from "../../base/json/parse.ts";
import { childrenOf, withValueAt } from "../../base/json/places.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { entriesOf, isObject, type Json, type JsonObject, objectFrom } from "../../base/json/value.ts";

/** The parts of a line are its fields, by their place or their column's heading. */
export interface StoreRecord {
  fields: JsonObject;
  /** Which record of the store it was. A copy has the same. */
  at: number;
}

export interface Records<Written = string> {
  records: JsonObject[];
  /** Its fields are all texts, and are known by their order. */
  isOfLines?: true;
  write(records: StoreRecord[]): Written;
}

const FRONT_MATTER = /^---\n(.*?\n)(---\n.*)$/s;
const SEPARATORS: Record<string, string> = { ".csv": ",", ".tsv": "\t" };

export function recordsOfText(name: string, text: string): Records {
  const json = embeddedJson(text);
  const lines = text.split(/\r?\n/).filter(Boolean);
  const end = text.endsWith("\n") ? "\n" : "";
  const objects = lines.map(embeddedJson);
  const hasJsonLines = lines.length > 1 || /\.(jsonl|ndjson)$/.test(name);
  if (hasJsonLines && objects.every(isObject)) {
    return { records: objects, write: (some) => some.map(({ fields }) => stringifyJson(fields)).join("\n") + end };
  }
  const indent = /^ +/m.exec(text)?.[0].length;
  if (json !== undefined) return recordsIn(json, (value) => stringifyJson(value, indent) + end);

  const [, head, body] = FRONT_MATTER.exec(text) ?? [];
  const source = head ?? (/\.ya?ml$/.test(name) ? text : "");
  const yaml: Json | undefined = attempt(() => parseYaml(source, { logLevel: "error" }));
  if (head && isObject(yaml)) return asOneRecord(yaml, (value) => `---\n${stringifyYaml(value)}${body}`);
  if (isObject(yaml) || Array.isArray(yaml)) return recordsIn(yaml, (value) => stringifyYaml(value));
  return recordsOfLines(lines, SEPARATORS[extname(name)], end);
}

function recordsOfLines(lines: string[], ofColumns: string | undefined, end: string): Records {
  const separator = ofColumns ?? ["\t", "|", ";"].find((one) => lines.every((line) => line.includes(one))) ?? " ";
  const partsOf = (line: string): string[] =>
    line.split(ofColumns ? new RegExp(`${separator}(?=(?:[^"]*"[^"]*")*[^"]*$)`) : separator);
  const heading = lines.slice(0, ofColumns ? 1 : 0);
  const names = heading.flatMap(partsOf);
  const recordOf = (line: string): JsonObject =>
    objectFrom(partsOf(line).map((part, at) => [names[at] ?? `part ${at + 1}`, part]));
  const lineOf = ({ fields }: StoreRecord): string =>
    entriesOf(fields)
      .map(([, part]) => part)
      .join(separator);
  return {
    records: lines.slice(heading.length).map(recordOf),
    isOfLines: true,
    write: (some) => [...heading, ...some.map(lineOf)].join("\n") + end,
  };
}

/** They are the members of the list or map that holds most objects, the outermost of equals. */
function recordsIn(root: Json, spell: (value: Json) => string): Records {
  const holders = [{ value: root, spell }];
  for (const { value, spell: outer } of holders) {
    for (const [key, item] of childrenOf(value)) {
      const put = (other: Json): Json => withValueAt(value, [key], other) as Json;
      if (childrenOf(item).length > 0) holders.push({ value: item, spell: (other) => outer(put(other)) });
    }
  }
  const countOf = ({ value }: { value: Json }): number =>
    childrenOf(value).every(([, item]) => isObject(item)) ? childrenOf(value).length : 0;
  const best = holders.reduce((most, one) => (countOf(one) > countOf(most) ? one : most));
  if (countOf(best) === 0) return isObject(root) ? asOneRecord(root, spell) : { records: [], write: () => spell(root) };
  const members = childrenOf(best.value);
  return {
    records: members.map(([, item]) => item as JsonObject),
    write: (some) =>
      best.spell(
        Array.isArray(best.value)
          ? some.map(({ fields }) => fields)
          : objectFrom(some.map(({ at, fields }) => [String(members[at]?.[0] ?? ""), fields])),
      ),
  };
}

function asOneRecord(record: JsonObject, spell: (value: Json) => string): Records {
  return { records: [record], write: ([first]) => spell(first?.fields ?? {}) };
}
