import { isObject, type Json, type JsonObject, member } from "../../base/json/value.ts";
import { refOf, type SchemaDocument } from "../document.ts";

/** Schemas that must all hold, with their references and unions worked out. */
export type Conjunction = JsonObject[];

const MOST_ALTERNATIVES = 64;

/** The ways to satisfy all of `schemas`. They may allow too much, as with `not`: a validator has the last word. */
export function alternativesOf(
  schemas: readonly Json[],
  document: SchemaDocument,
  within: readonly Json[] = [],
): Conjunction[] {
  return product(schemas.map((schema) => waysOf(schema, document, within)));
}

function waysOf(schema: Json, document: SchemaDocument, within: readonly Json[]): Conjunction[] {
  if (schema === false || within.includes(schema)) return [];
  if (!isObject(schema)) return [[]];
  const all = (...parts: Json[]): Conjunction[] => alternativesOf(parts, document, [...within, schema]);
  const factors: Conjunction[][] = [[[schema]]];
  if (typeof refOf(schema) === "string") factors.push(all(document.resolve(schema) ?? false));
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
