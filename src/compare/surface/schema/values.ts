import { isInteger, numberFrom } from "../../../base/json/number.ts";
import { canonicalJson } from "../../../base/json/stringify.ts";
import { type Json, type JsonType, typeOf } from "../../../base/json/value.ts";

/** Which values of one type are allowed. A set holds canonical JSON texts. */
export type Range = "all" | "integers" | ReadonlySet<string>;

/** What `type`, `enum` and `const` allow between them. A type that is not a key is refused. */
export type Values = ReadonlyMap<JsonType, Range>;

export const TYPES: readonly JsonType[] = ["string", "number", "boolean", "object", "array", "null"];
export const ALL_VALUES: Values = new Map(TYPES.map((type) => [type, "all"]));
export const NO_VALUES: Values = new Map();

const SIZE_OF_TYPE: Partial<Record<JsonType, number>> = { null: 1, boolean: 2 };

function valuesFrom(rangeOf: (type: JsonType) => Range | undefined): Values {
  const values = new Map<JsonType, Range>();
  for (const type of TYPES) {
    const range = rangeOf(type);
    if (typeof range === "string") values.set(type, range);
    else if (range?.size) values.set(type, range.size === SIZE_OF_TYPE[type] ? "all" : range);
  }
  return values;
}

/** Undefined where a name is not a type. */
export function valuesOfTypes(names: readonly Json[]): Values | undefined {
  if (!names.every((name) => name === "integer" || TYPES.includes(name as JsonType))) return undefined;
  return valuesFrom((type) => {
    if (names.includes(type)) return "all";
    return type === "number" && names.includes("integer") ? "integers" : undefined;
  });
}

export function valuesAmong(members: readonly Json[]): Values {
  return valuesFrom((type) => new Set(members.filter((value) => typeOf(value) === type).map(canonicalJson)));
}

function holds(range: Range, text: string): boolean {
  if (typeof range !== "string") return range.has(text);
  return range === "all" || isInteger(numberFrom(text));
}

function isIntegral(type: JsonType, range: Range): boolean {
  if (typeof range === "string") return range === "integers";
  return type === "number" && [...range].every((text) => holds("integers", text));
}

export function commonValues(a: Values, b: Values): Values {
  return valuesFrom((type) => {
    const [x, y] = [a.get(type), b.get(type)];
    if (!x || !y) return undefined;
    if (typeof x !== "string") return new Set([...x].filter((text) => holds(y, text)));
    if (typeof y !== "string") return new Set([...y].filter((text) => holds(x, text)));
    return x === "all" ? y : x;
  });
}

/** Exact where no type has both a set and `integers`; else it allows more than the parts do. */
export function joinedValues(parts: readonly Values[]): Values {
  return valuesFrom((type) => {
    const ranges = parts.flatMap((values) => values.get(type) ?? []);
    if (ranges.every((range) => typeof range !== "string")) return new Set(ranges.flatMap((range) => [...range]));
    return ranges.every((range) => isIntegral(type, range)) ? "integers" : "all";
  });
}

/** The types alone, without their members. */
export function widened(values: Values): Values {
  return valuesFrom((type) => {
    const range = values.get(type);
    return range && (isIntegral(type, range) ? "integers" : "all");
  });
}

export function withNull(values: Values, allowed: boolean): Values {
  return valuesFrom((type) => (type === "null" ? (allowed ? "all" : undefined) : values.get(type)));
}

/** A number may be an integer. */
export function typesOf(values: Values): string[] {
  return [...values].flatMap(([type, range]) =>
    type !== "number" ? type : isIntegral(type, range) ? "integer" : ["integer", type],
  );
}

export function typeText(values: Values): string {
  const names = [...values].map(([type, range]) => (isIntegral(type, range) ? "integer" : type));
  if (names.length === TYPES.length && !names.includes("integer")) return "any";
  return names.join(" or ") || "nothing";
}

/** In a fixed order. Null is a type here, never a member. */
export function membersOf(values: Values): string[] {
  return [...values.values()].flatMap((range) => (typeof range === "string" ? [] : [...range].sort()));
}

/** A stored difference has only the `typeText` of each side. This is that of the same types but for null. */
export function typeTextWithoutNull(text: string): string {
  return text.replace(/ or null$/, "");
}
