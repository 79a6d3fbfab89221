import type { Ajv, AnySchemaObject } from "ajv";
import { compareNumbers, isMultipleOf } from "../../base/json/decimal.ts";
import { isInteger } from "../../base/json/number.ts";
import { canonicalJson, stringifyJson } from "../../base/json/stringify.ts";
import { ExactNumber, isObject, type Json, type JsonNumber, type JsonObject } from "../../base/json/value.ts";
import { clip } from "../../base/text/clip.ts";

// Ajv knows only doubles. It gets a stand-in for each value, and the keywords that read numbers look the original up.
const originals = new WeakMap<object, Json>();

/** Parts without an exact number are shared, not copied. */
function standIn(value: Json): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof ExactNumber) {
    const double = Number(value.text);
    return isInteger(value) || double % 1 ? double : 0.5;
  }
  let copy: Record<string, unknown> | undefined;
  const parts = value as JsonObject;
  for (const key in parts) {
    const part = standIn(parts[key] as Json);
    if (part === parts[key]) continue;
    copy ??= (isObject(value) ? { ...value } : [...value]) as Record<string, unknown>;
    copy[key] = part;
  }
  if (copy) originals.set(copy, value);
  return copy ?? value;
}

export function schemaForAjv(schema: Json): AnySchemaObject {
  return standIn(schema) as AnySchemaObject;
}

interface DataContext {
  parentData: object;
  parentDataProperty: string | number;
}

/** The arguments of a validating function. The value gets a parent, so that a bare number has an original too. */
export function valueForAjv(value: Json): [unknown, never] {
  const parentData = standIn([value]) as unknown[];
  return [parentData[0], { parentData, parentDataProperty: 0 } as never];
}

function originalOf(data: unknown, place: DataContext | undefined): Json {
  if (typeof data === "object" && data !== null) return originals.get(data) ?? (data as Json);
  const parent = typeof data === "number" && place ? originals.get(place.parentData) : undefined;
  return parent && place ? ((parent as JsonObject)[place.parentDataProperty] as Json) : (data as Json);
}

interface ExactKeyword {
  type?: "number" | "array";
  test(operand: Json): (value: Json) => boolean;
  demand(operand: string): string;
}

function numeric(demand: string, holds: (value: JsonNumber, operand: JsonNumber) => boolean): ExactKeyword {
  return {
    type: "number",
    test: (operand) => (value) => holds(value as JsonNumber, operand as JsonNumber),
    demand: (operand) => `must be ${demand} ${operand}`,
  };
}

function among(members: Json[]): (value: Json) => boolean {
  const texts = new Set(members.map(canonicalJson));
  return (value) => texts.has(canonicalJson(value));
}

const KEYWORDS: Record<string, ExactKeyword> = {
  minimum: numeric("at least", (value, bound) => compareNumbers(value, bound) >= 0),
  maximum: numeric("at most", (value, bound) => compareNumbers(value, bound) <= 0),
  exclusiveMinimum: numeric("more than", (value, bound) => compareNumbers(value, bound) > 0),
  exclusiveMaximum: numeric("less than", (value, bound) => compareNumbers(value, bound) < 0),
  multipleOf: numeric("a multiple of", isMultipleOf),
  const: { test: (operand) => among([operand]), demand: (operand) => `must be ${operand}` },
  enum: { test: (operand) => among(operand as Json[]), demand: (operand) => `must be one of ${operand}` },
  uniqueItems: {
    type: "array",
    test: (wanted) => (items) =>
      !wanted || new Set((items as Json[]).map(canonicalJson)).size === (items as Json[]).length,
    demand: () => "must not repeat an item",
  },
};

export function useExactNumbers(ajv: Pick<Ajv, "addKeyword" | "removeKeyword">): void {
  for (const [keyword, { type, test, demand }] of Object.entries(KEYWORDS)) {
    const operandIn = (schema: AnySchemaObject): Json => (originalOf(schema, undefined) as JsonObject)[keyword] as Json;
    ajv.removeKeyword(keyword);
    ajv.addKeyword({
      keyword,
      type,
      errors: false,
      error: { message: ({ parentSchema = {} }) => demand(clip(stringifyJson(operandIn(parentSchema)), 120)) },
      compile(_, schema) {
        const holds = test(operandIn(schema));
        return (data, place) => holds(originalOf(data, place));
      },
    });
  }
}
