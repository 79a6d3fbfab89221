// The shapes that each revision gives its messages. This file has the rules that the others combine.

import { attempt } from "../../base/attempt.ts";
import { isInteger, toDouble } from "../../base/json/number.ts";
import { formatPath, type PathKey, type PathRoot } from "../../base/json/path.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { isNumber, isObject, type Json, type JsonObject, keysOf, member, typeOf } from "../../base/json/value.ts";
import { clip } from "../../base/text/clip.ts";
import type { Revision } from "../../model/revision.ts";

interface ShapeFault {
  keys: PathKey[];
  text: string;
}

/** Gives what is wrong with a value. Paths are built on the way out, so a sound value costs no allocation. */
export type ShapeRule = (value: Json) => readonly ShapeFault[];

/** A key that ends in `?` is optional. `false` stands for a field that the revision does not have. */
export type Fields = Record<string, ShapeRule | false>;

const NONE: readonly ShapeFault[] = [];
const MOST_PROBLEMS = 10;

export interface ShapeProblem {
  keys: PathKey[];
  path: string;
  /** The path, and what is wrong there. */
  message: string;
}

export function shapeProblemsOf(rule: ShapeRule, value: Json, root: PathRoot = "$"): ShapeProblem[] {
  return rule(value)
    .slice(0, MOST_PROBLEMS)
    .map(({ keys, text }) => {
      const path = formatPath(root, keys);
      return { keys, path, message: `${path} ${text}` };
    });
}

export function perRevision<T>(build: (revision: Revision) => T): (revision: Revision) => T {
  const built: Partial<Record<Revision, T>> = {};
  return (revision) => (built[revision] ??= build(revision));
}

export function refuse(text: string): ShapeRule {
  return () => [{ keys: [], text }];
}

function mismatch(value: Json, wanted: string): ShapeFault[] {
  const type = typeOf(value);
  const found = type === "array" || type === "object" ? `an ${type}` : stringifyJson(clipText(value));
  return [{ keys: [], text: `must be ${wanted}, not ${found}` }];
}

function clipText(value: Json): Json {
  return typeof value === "string" ? clip(value, 40) : value;
}

function below(key: PathKey, faults: readonly ShapeFault[], earlier: readonly ShapeFault[]): readonly ShapeFault[] {
  if (faults.length === 0 || earlier.length >= MOST_PROBLEMS) return earlier;
  return [...earlier, ...faults.map(({ keys, text }) => ({ keys: [key, ...keys], text }))];
}

export function must(wanted: string, holds: (value: Json) => boolean): ShapeRule {
  return (value) => (holds(value) ? NONE : mismatch(value, wanted));
}

export function isWhole(value: Json): boolean {
  return isNumber(value) && isInteger(value);
}

/** By the test of the official clients, which allows line breaks and needs no padding. */
function isBase64(text: Json): boolean {
  return attempt(() => atob(text as string)) !== undefined;
}

export const anything: ShapeRule = () => NONE;
export const string = must("a string", (value) => typeof value === "string");
export const base64 = both(string, must("Base64", isBase64));
export const boolean = must("true or false", (value) => typeof value === "boolean");
export const number = must("a number", isNumber);
export const integer = must("an integer", isWhole);
export const anyObject = must("an object", isObject);
export const identifier = must("a string or an integer", (value) => typeof value === "string" || isWhole(value));
export const naturalNumber = must(
  "an integer of 0 or more",
  (value) => isNumber(value) && isInteger(value) && toDouble(value) >= 0,
);
export const fraction = must(
  "a number from 0 to 1",
  (value) => isNumber(value) && toDouble(value) >= 0 && toDouble(value) <= 1,
);

export function literal(...words: string[]): ShapeRule {
  const quoted = words.map((word) => `"${word}"`);
  const wanted = quoted.length > 1 ? `${quoted.slice(0, -1).join(", ")} or ${quoted.at(-1)}` : quoted.join("");
  return must(wanted, (value) => typeof value === "string" && words.includes(value));
}

export function arrayOf(item: ShapeRule, most: number = Number.POSITIVE_INFINITY): ShapeRule {
  return (value) => {
    if (!Array.isArray(value)) return mismatch(value, "an array");
    if (value.length > most) return [{ keys: [], text: `must have at most ${most} items, not ${value.length}` }];
    return value.reduce<readonly ShapeFault[]>((faults, entry, index) => below(index, item(entry), faults), NONE);
  };
}

export const strings = arrayOf(string);

export function recordOf(item: ShapeRule): ShapeRule {
  return (value) =>
    isObject(value)
      ? keysOf(value).reduce((faults, key) => below(key, item(value[key] as Json), faults), NONE)
      : mismatch(value, "an object");
}

const MISSING: readonly ShapeFault[] = [{ keys: [], text: "is missing" }];

/** Every revision lets an object have more fields than it names. */
export function object(fields: Fields): ShapeRule {
  const known = Object.entries(fields).flatMap(([name, rule]) =>
    rule ? [{ key: name.replace(/\?$/, ""), absent: name.endsWith("?") ? NONE : MISSING, rule }] : [],
  );
  return (value) => {
    if (!isObject(value)) return mismatch(value, "an object");
    let faults = NONE;
    for (const { key, absent, rule } of known) {
      const field = value[key];
      faults = below(key, field === undefined ? absent : rule(field), faults);
    }
    return faults;
  };
}

/** An object whose rule depends on what it holds. */
export function depending(choose: (value: JsonObject) => ShapeRule): ShapeRule {
  return (value) => (isObject(value) ? choose(value)(value) : mismatch(value, "an object"));
}

/** An object whose field `key` names its rule. */
export function tagged(key: string, variants: Fields): ShapeRule {
  const rules = new Map<Json | undefined, ShapeRule | false>(Object.entries(variants));
  const unknownTag = object({ [key]: literal(...Object.keys(variants).filter((tag) => variants[tag])) });
  return depending((value) => rules.get(member(value, key)) || unknownTag);
}

/** Where no rule holds, the faults are those of the nearest one. */
export function either(first: ShapeRule, ...others: ShapeRule[]): ShapeRule {
  return (value) => {
    let nearest = first(value);
    for (const rule of others) {
      if (nearest.length === 0) break;
      const faults = rule(value);
      if (faults.length < nearest.length) nearest = faults;
    }
    return nearest;
  };
}

/** The second rule is asked only about values that meet the first. */
export function both(first: ShapeRule, second: ShapeRule): ShapeRule {
  return (value) => {
    const faults = first(value);
    return faults.length > 0 ? faults : second(value);
  };
}

export function oneOrMany(item: ShapeRule): ShapeRule {
  const many = arrayOf(item);
  return (value) => (Array.isArray(value) ? many(value) : item(value));
}
