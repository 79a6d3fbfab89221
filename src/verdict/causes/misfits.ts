// How an input breaks a tool's schema.

import type { PathKey } from "../../base/json/path-syntax.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { entriesOf, isObject, type Json, typeOf } from "../../base/json/value.ts";
import { childShape, fits, formOf, type Shape } from "../../json-schema/read/form.ts";

/** The first way in which an input breaks a tool's schema. */
export interface Misfit {
  kind: "null" | "type" | "value" | "missing" | "unknown";
  keys: PathKey[];
  /** Such as "null for a list". */
  words: string;
  /** Such as `number for boolean`. */
  types?: string;
  /** The type that the value can be read as, as 1 can as true. */
  readAs?: string;
  /** Of an unknown argument: the schema rules it out. */
  isForbidden?: boolean;
}

export const TYPE_NAMES: Record<string, string> = {
  array: "a list",
  object: "an object",
  string: "a text",
  number: "a number",
  integer: "a whole number",
  boolean: "true or false",
  null: "null",
};

/** What a lax validator turns into each type. */
const READS_AS: Record<string, RegExp> = {
  boolean: /^(?:[01]|true|false|yes|no|on|off)$/i,
  integer: /^(?:-?\d+|true|false)$/,
  number: /^(?:-?\d+(?:\.\d+)?|true|false)$/,
};

export function misfitIn(input: Json, shape: Shape | undefined, wording: string): Misfit | undefined {
  // Many schemas allow other arguments, or do not say. Then only the refusal's own words show that one was at fault.
  const isAtFault = ({ kind, keys, isForbidden }: Misfit): boolean =>
    kind !== "unknown" || isForbidden === true || wording.includes(`${keys.at(-1)}"`);
  return shape && misfitsIn(input, shape, []).find(isAtFault);
}

export function breaksToo({ kind, keys }: Misfit, input: Json | undefined, shape: Shape | undefined): boolean {
  const misfits = shape ? misfitsIn(input ?? {}, shape, []) : [];
  return misfits.some((other) => other.kind === kind && other.keys.join() === keys.join());
}

function misfitsIn(value: Json, shape: Shape, keys: PathKey[]): Misfit[] {
  // What a placeholder stands for is not known here.
  if (typeof value === "string" && value.includes("${")) return [];
  const form = formOf(shape, value);
  if (!form) {
    const type = shape.forms[0]?.type ?? "";
    const [words, types] = [`${TYPE_NAMES[typeOf(value)]} for ${TYPE_NAMES[type]}`, `${typeOf(value)} for ${type}`];
    const readAs = READS_AS[type]?.test(typeof value === "string" ? value : stringifyJson(value))
      ? type.replace("integer", "number")
      : undefined;
    if (value === null) return TYPE_NAMES[type] ? [{ kind: "null", keys, words }] : [];
    return TYPE_NAMES[type] ? [{ kind: "type", keys, words, types, readAs }] : [];
  }
  if (isObject(value)) {
    const present = entriesOf(value).flatMap(([name, item]) => {
      if (form.properties.has(name) || form.keys) return misfitsIn(item, childShape(form, name), [...keys, name]);
      const isForbidden = form.rest.forms.length === 0;
      return { kind: "unknown" as const, keys: [...keys, name], words: "an unknown argument", isForbidden };
    });
    const missing = form.required
      .filter((name) => !Object.hasOwn(value, name))
      .map((name): Misfit => ({ kind: "missing", keys: [...keys, name], words: "a call without a required argument" }));
    return [...missing, ...present];
  }
  const below = Array.isArray(value)
    ? value.flatMap((item, at) => misfitsIn(item, childShape(form, at), [...keys, at]))
    : [];
  const isAllowed = fits({ ...form, role: undefined }, value);
  return isAllowed ? below : [{ kind: "value", keys, words: "a value that the schema rules out" }, ...below];
}
