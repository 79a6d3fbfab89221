import { isUtf8 } from "node:buffer";
import { type Json, type JsonObject, objectFrom } from "../../base/json/value.ts";

const ESCAPES = /(?:%[\da-f]{2})+/gi;

/** One spelling for a path. Only the escapes that change its meaning stay, such as `%2F` inside a segment. */
export function plainPath(path: string): string {
  return decode(path, (text) => text.replace(/[%/?#]/g, encodeURIComponent));
}

/** The fields of a query or a form. */
export function fieldsIn(text: string): JsonObject {
  const plain = (part: string): string => decode(part.replaceAll("+", " "));
  const pairs = text.split("&").filter(Boolean);
  return fieldsByName(
    pairs.map((pair) => {
      const [name = "", value = ""] = pair.split(/=(.*)/s);
      return [plain(name), plain(value)];
    }),
  );
}

/** The order of different names says nothing. A name that repeats gets the list of its values, in their order. */
export function fieldsByName(fields: [string, Json][]): JsonObject {
  const values = new Map<string, Json[]>();
  for (const [name, value] of fields) values.get(name)?.push(value) ?? values.set(name, [value]);
  const sorted = [...values].sort(([a], [b]) => (a < b ? -1 : 1));
  return objectFrom(sorted.map(([name, all]) => [name, all.length === 1 ? (all[0] as Json) : all]));
}

// Bytes that are not UTF-8 keep their escapes, so that two such values cannot become one.
function decode(text: string, escapeAgain = (decoded: string): string => decoded): string {
  return text.replace(ESCAPES, (escapes) => {
    const bytes = Buffer.from(escapes.replaceAll("%", ""), "hex");
    return isUtf8(bytes) ? escapeAgain(bytes.toString()) : escapes.toUpperCase();
  });
}
