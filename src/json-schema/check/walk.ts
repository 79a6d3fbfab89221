import type { PathKey } from "../../base/json/path.ts";
import { entriesOf, isObject, type Json, type JsonObject, objectFrom } from "../../base/json/value.ts";

const HOLD_SCHEMAS = new Set([
  "additionalItems",
  "additionalProperties",
  "allOf",
  "anyOf",
  "contains",
  "contentSchema",
  "else",
  "if",
  "items",
  "not",
  "oneOf",
  "prefixItems",
  "propertyNames",
  "then",
  "unevaluatedItems",
  "unevaluatedProperties",
]);

const NAME_SCHEMAS = new Set([
  "$defs",
  "definitions",
  "dependencies",
  "dependentSchemas",
  "patternProperties",
  "properties",
]);

/** Rewrites the subschemas one level down. Names of properties and data such as `default` are never taken for schemas. */
export function mapSubschemas(schema: JsonObject, change: (subschema: JsonObject) => Json): JsonObject {
  const one = (value: Json): Json => (isObject(value) ? change(value) : value);
  const rewrite = (keyword: string, value: Json): Json => {
    if (HOLD_SCHEMAS.has(keyword)) return Array.isArray(value) ? value.map(one) : one(value);
    if (!NAME_SCHEMAS.has(keyword) || !isObject(value)) return value;
    return objectFrom(entriesOf(value).map(([name, item]) => [name, one(item)]));
  };
  return objectFrom(entriesOf(schema).map(([keyword, value]) => [keyword, rewrite(keyword, value)]));
}

/** Rewrites a schema and all its subschemas, parents first. */
export function mapSchemas(schema: Json, change: (schema: JsonObject) => JsonObject): Json {
  return isObject(schema) ? mapSubschemas(change(schema), (subschema) => mapSchemas(subschema, change)) : schema;
}

export interface Subschema {
  /** `true` and `false` count as `{}`. */
  schema: JsonObject;
  /** Its path from the root. */
  keys: PathKey[];
  /** The keywords among `keys`, without the names of properties. */
  keywords: string[];
}

/** A schema and all its subschemas, parents first. */
export function subschemasOf(root: JsonObject): Subschema[] {
  const found: Subschema[] = [];
  const visit = (schema: Json, keys: PathKey[], keywords: string[]): void => {
    if (typeof schema === "boolean") found.push({ schema: {}, keys, keywords });
    if (!isObject(schema)) return;
    found.push({ schema, keys, keywords });
    for (const [keyword, value] of entriesOf(schema)) {
      const below = (item: Json, ...key: PathKey[]): void =>
        visit(item, [...keys, keyword, ...key], [...keywords, keyword]);
      if (NAME_SCHEMAS.has(keyword) && isObject(value)) for (const [name, item] of entriesOf(value)) below(item, name);
      if (!HOLD_SCHEMAS.has(keyword)) continue;
      if (Array.isArray(value)) for (const [index, item] of value.entries()) below(item, index);
      else below(value);
    }
  };
  visit(root, [], []);
  return found;
}

/** The keys of a JSON Pointer. */
export function pointerKeys(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
}

export function childAt(value: Json | undefined, key: string): Json | undefined {
  if (Array.isArray(value)) return /^(0|[1-9]\d*)$/.test(key) ? value[Number(key)] : undefined;
  return isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}
