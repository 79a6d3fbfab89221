import { isObject, type Json, type JsonObject, member } from "../../base/json/value.ts";
import { childAt, mapSchemas, pointerKeys } from "../check/walk.ts";

/** Schemas that must all hold, with their references and unions worked out. */
export type Conjunction = JsonObject[];

const MOST_ALTERNATIVES = 64;

/** What a `$ref` points to in its own document. Other documents are never fetched. */
export function referent(reference: string, root: Json): Json | undefined {
  if (reference === "#" || reference.startsWith("#/")) {
    return pointerKeys(decoded(reference.slice(1))).reduce<Json | undefined>(childAt, root);
  }
  let named: Json | undefined;
  mapSchemas(root, (schema) => {
    if (schema.$id === reference || (schema.$anchor && `#${schema.$anchor}` === reference)) named ??= schema;
    return schema;
  });
  return named;
}

function decoded(pointer: string): string {
  try {
    return decodeURIComponent(pointer);
  } catch {
    return pointer;
  }
}

/** The ways to satisfy all of `schemas`. They may allow too much, as with `not`: a validator has the last word. */
export function alternativesOf(schemas: readonly Json[], root: Json, within: readonly Json[] = []): Conjunction[] {
  return product(schemas.map((schema) => waysOf(schema, root, within)));
}

function waysOf(schema: Json, root: Json, within: readonly Json[]): Conjunction[] {
  if (schema === false || within.includes(schema)) return [];
  if (!isObject(schema)) return [[]];
  const all = (...parts: Json[]): Conjunction[] => alternativesOf(parts, root, [...within, schema]);
  const factors: Conjunction[][] = [[[schema]]];
  const reference = schema.$ref ?? schema.$dynamicRef ?? schema.$recursiveRef;
  if (typeof reference === "string") factors.push(all(referent(reference, root) ?? false));
  if (Array.isArray(schema.allOf)) factors.push(all(...schema.allOf));
  for (const union of [schema.anyOf, schema.oneOf]) {
    if (Array.isArray(union)) factors.push(union.flatMap((branch) => all(branch)));
  }
  if (schema.if !== undefined) {
    factors.push([...all(schema.if, member(schema, "then") ?? true), ...all(schema.else ?? true)]);
  }
  return product(factors);
}

function product(factors: Conjunction[][]): Conjunction[] {
  return factors.reduce(
    (sofar, ways) => sofar.flatMap((start) => ways.map((way) => [...start, ...way])).slice(0, MOST_ALTERNATIVES),
    [[]],
  );
}
