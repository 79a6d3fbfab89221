import { interleave } from "../../base/iterate.ts";
import type { PathKey } from "../../base/json/path.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { isObject, type Json, type JsonObject, member, typeOf } from "../../base/json/value.ts";
import {
  childShape,
  type Form,
  fits,
  formOf,
  hasType,
  pointsOutside,
  type Shape,
} from "../../json-schema/read/form.ts";
import { formatNamed } from "../../json-schema/values/formats.ts";
import { DEEPEST, MOST_ITEMS, ordinary, ordinaryList } from "../../json-schema/values/ordinary.ts";
import type { Breach } from "./input.ts";

export const UNKNOWN_MEMBER = "unknown member";
export const MALFORMED = "malformed";

// What lenient parsers take for each type, and then what none should.
const WRONG_TYPES: Record<Form["type"], Json[]> = {
  string: [null, 1, false, ["a"]],
  integer: [null, "1", 1.5, true, ""],
  number: [null, "1", true, ""],
  boolean: [null, "true", 1, 0, ""],
  array: [null, "a", "[]", {}],
  object: [null, "{}", []],
  null: [],
};

/** Ways to break the schema in one place of valid arguments. A path or an address is left alone. */
export function breachesOf(shape: Shape, valid: JsonObject): Iterable<Breach> {
  return breachesBelow(shape, valid, []);
}

function* breachesBelow(shape: Shape, value: Json | undefined, at: PathKey[]): Generator<Breach> {
  const form = value === undefined ? undefined : formOf(shape, value);
  if (!form || at.length >= DEEPEST) return;
  if (Array.isArray(value) && value.length > 0) yield* breachesAt(childShape(form, 0), value[0], [...at, 0], false);
  if (!isObject(value)) return;
  if (!form.keys) yield { at: [...at, "unexpected"], kind: UNKNOWN_MEMBER, value: 1 };
  yield* interleave(
    [...form.properties].map(([name, child]) =>
      breachesAt(child, member(value, name), [...at, name], form.required.includes(name)),
    ),
  );
}

function* breachesAt(shape: Shape, value: Json | undefined, at: PathKey[], isRequired: boolean): Generator<Breach> {
  if (pointsOutside(shape)) return;
  if (isRequired) yield { at, kind: "missing" };
  const form = formOf(shape, value ?? ordinary(shape) ?? null);
  if (!form) return;
  const wrongTypes = WRONG_TYPES[form.type]
    .filter((wrong) => !shape.forms.some((other) => hasType(other, wrong)))
    .map(
      (wrong): Breach => ({ at, kind: wrong === null ? "null" : `${typeOf(wrong)} for ${form.type}`, value: wrong }),
    );
  const outside = outOfBounds(form).flatMap(([kind, wrong]): Breach[] =>
    wrong === undefined || (kind !== "repeated items" && fits(form, wrong)) ? [] : [{ at, kind, value: wrong }],
  );
  // Some hosts send a list or an object so, and some SDKs read it.
  if (/array|object/.test(form.type) && !shape.forms.some(({ type }) => type === "string")) {
    yield { at, kind: `JSON text for ${form.type}`, value: stringifyJson(value ?? ordinary(shape)) };
  }
  yield* interleave([outside, wrongTypes, breachesBelow(shape, value, at)]);
}

function outOfBounds(form: Form): [string, Json | undefined][] {
  const { type, members, min, max, excluded, step, format, patterns } = form;
  const sized = (make: (size: number) => Json | undefined): [string, Json | undefined][] => [
    ["too short", min > 0 && min <= MOST_ITEMS ? make(min - 1) : undefined],
    ["too long", max < MOST_ITEMS * 100 ? make(max + 1) : undefined],
  ];
  if (members) {
    const [first] = members;
    const others = typeof first === "string" ? ["other", first.toUpperCase(), ""] : [-99];
    return type === "null" || type === "boolean" ? [] : others.map((other) => ["not in the enum", other]);
  }
  if (type === "integer" || type === "number") {
    const past = (bound: number, by: number): number | undefined =>
      Number.isSafeInteger(Math.round(bound + by)) ? (excluded.includes(bound) ? bound : bound + by) : undefined;
    return [
      ["below the minimum", past(min, -1)],
      ["above the maximum", past(max, 1)],
      ["not a multiple", step && (type === "integer" ? step + 1 : step * 1.5)],
    ];
  }
  if (type === "array") {
    const one = form.unique ? ordinaryList(form, Math.max(1, min)) : undefined;
    return [...sized((length) => ordinaryList(form, length)), ["repeated items", one && [...one, ...one.slice(0, 1)]]];
  }
  if (type !== "string") return [];
  const usual = ordinary({ forms: [form] });
  const unmatched = patterns.length > 0 ? ["!", `${usual}\n`, `!${usual}`, String(usual).replace(/\d/, "٣")] : [];
  return [
    ...sized((length) => "a".repeat(length)),
    ...unmatched.map((text): [string, Json] => ["against the pattern", text]),
    ...(formatNamed(format)?.malformed ?? []).map((text): [string, Json] => [MALFORMED, text]),
  ];
}
