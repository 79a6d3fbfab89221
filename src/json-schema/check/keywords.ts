import type { JsonObject } from "../../base/json/value.ts";
import { DEFAULT_DIALECT, dialectOf, laterKeywords } from "./dialect.ts";
import { mapSchemas } from "./walk.ts";

const KEYWORDS =
  `$schema $id id $ref $defs definitions $anchor $dynamicRef $dynamicAnchor $recursiveRef $recursiveAnchor
  $vocabulary $comment title description default examples deprecated readOnly writeOnly nullable format contentEncoding
  contentMediaType contentSchema type enum const multipleOf minimum maximum exclusiveMinimum exclusiveMaximum minLength
  maxLength pattern items prefixItems additionalItems unevaluatedItems contains minContains maxContains minItems maxItems
  uniqueItems properties patternProperties additionalProperties unevaluatedProperties propertyNames required minProperties
  maxProperties dependencies dependentRequired dependentSchemas allOf anyOf oneOf not if then else`.split(/\s+/);

/** The keys, at any depth, that a validator passes over without a word, and the keywords of the schema's dialect. */
export function unknownKeywords(schema: JsonObject): { keyword: string; known: string[] }[] {
  const later = laterKeywords(dialectOf(schema) ?? DEFAULT_DIALECT);
  const known = KEYWORDS.filter((keyword) => !later.includes(keyword));
  const found = new Set<string>();
  mapSchemas(schema, (each) => {
    for (const key of Object.keys(each)) if (!known.includes(key) && !key.startsWith("x-")) found.add(key);
    return each;
  });
  return [...found].map((keyword) => ({ keyword, known }));
}
