import type { JsonType } from "../../../base/json/value.ts";

export const COSMETIC = new Set([
  "title",
  "$schema",
  "$id",
  "$comment",
  "$defs",
  "definitions",
  "$anchor",
  "$dynamicAnchor",
  "$recursiveAnchor",
]);

/** They refuse no value. All but `default` are minor. */
export const NOTES = new Set([
  "default",
  "description",
  "format",
  "examples",
  "example",
  "deprecated",
  "readOnly",
  "writeOnly",
  "contentEncoding",
  "contentMediaType",
  "discriminator",
  "nullable",
]);

/** Their meaning depends on how the rest of the schema is spelled. */
export const SPELLING_SENSITIVE = new Set([
  "unevaluatedProperties",
  "unevaluatedItems",
  "$dynamicRef",
  "$recursiveRef",
]);

export const LOWER_BOUNDS = new Set(["minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"]);
export const UPPER_BOUNDS = new Set(["maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"]);

/** Keywords that compare a value with a plain operand, and the type of that operand. */
export const OPERANDS: ReadonlyMap<string, JsonType> = new Map([
  ...[...LOWER_BOUNDS, ...UPPER_BOUNDS, "multipleOf", "minContains", "maxContains"].map(
    (keyword): [string, JsonType] => [keyword, "number"],
  ),
  ["pattern", "string"],
  ["uniqueItems", "boolean"],
]);

/** As JSON text, the operands that refuse nothing. */
export const IDLE_OPERANDS: ReadonlyMap<string, string> = new Map([
  ["minLength", "0"],
  ["minItems", "0"],
  ["minProperties", "0"],
  ["minContains", "1"],
  ["uniqueItems", "false"],
]);

const BY_TYPE: [JsonType, string[]][] = [
  ["string", ["minLength", "maxLength", "pattern"]],
  ["number", ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"]],
  ["array", ["items", "prefixItems", "contains", "minContains", "maxContains", "minItems", "maxItems", "uniqueItems"]],
  [
    "object",
    [
      "properties",
      "patternProperties",
      "additionalProperties",
      "propertyNames",
      "minProperties",
      "maxProperties",
      "dependentRequired",
      "dependentSchemas",
    ],
  ],
];

/** The one type of value that a keyword says anything about. */
export const TYPE_OF_KEYWORD: ReadonlyMap<string, JsonType> = new Map(
  BY_TYPE.flatMap(([type, keywords]) => keywords.map((keyword): [string, JsonType] => [keyword, type])),
);

/** Each keyword reads those beside it, so it may not be moved next to another schema's. */
export const NEIGHBOURS: ReadonlyMap<string, string[]> = new Map([
  ["additionalProperties", ["properties", "patternProperties"]],
  ["items", ["prefixItems"]],
  ["contains", ["minContains", "maxContains"]],
  ["if", ["then", "else"]],
]);

/** Their subschemas stand in no order. */
export const CHOICES = ["anyOf", "oneOf", "allOf"];
