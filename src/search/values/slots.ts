import type { PathKey } from "../../base/json/path.ts";
import { isObject, type Json, type JsonObject, member } from "../../base/json/value.ts";
import { childShape, type Form, fits, formOf, type Shape } from "../../json-schema/read/form.ts";
import { formatNamed } from "../../json-schema/values/formats.ts";
import { DEEPEST, ordinaryOf } from "../../json-schema/values/ordinary.ts";

/** A place in given arguments where a text, a number or a flag stands, or could. */
export interface Slot {
  at: PathKey[];
  form: Form;
  /** Undefined where it is left out. */
  value: Json | undefined;
  /** The arguments with another value there. */
  with(value: Json): JsonObject;
}

const MOST_SLOTS = 60;

/** Those that are filled come first. Of a list, only the last item counts. */
export function slotsOf(root: JsonObject, shape: Shape): Slot[] {
  const slots = [...slotsBelow(root, shape, [], (value) => value as JsonObject)];
  return slots.sort((a, b) => Number(a.value === undefined) - Number(b.value === undefined)).slice(0, MOST_SLOTS);
}

function* slotsBelow(value: Json | undefined, shape: Shape, at: PathKey[], put: Slot["with"]): Generator<Slot> {
  const isAbsent = value === undefined || value === null;
  const form = isAbsent ? shape.forms.find(({ type }) => type !== "null") : formOf(shape, value);
  if (!form || at.length > (isAbsent ? DEEPEST - 1 : 2 * DEEPEST)) return;
  if (form.members || (form.type !== "array" && form.type !== "object")) {
    yield { at, form, value: value ?? undefined, with: put };
  } else if (form.type === "array") {
    const list = Array.isArray(value) ? value : [];
    const last = Math.max(0, list.length - 1);
    yield* slotsBelow(list[last], childShape(form, last), [...at, last], (item) => put([...list.slice(0, last), item]));
  } else {
    const object = isObject(value) ? value : ordinaryOf(form, 0, DEEPEST - 1);
    if (!isObject(object)) return;
    for (const [name, child] of form.properties) {
      yield* slotsBelow(member(value, name), child, [...at, name], (item) => put({ ...object, [name]: item }));
    }
  }
}

export function takesFreeText({ form: { type, members, role, format } }: Slot): boolean {
  return type === "string" && !members && !role && !formatNamed(format);
}

/** The arguments with each of the values that the slot allows. */
export function* filled(slot: Slot, values: Iterable<Json>): Generator<JsonObject> {
  for (const value of values) if (value !== slot.value && fits(slot.form, value)) yield slot.with(value);
}

/** The same arguments with every list cut to its first item, since one bad item often spoils a call. */
export function withSingleItems(value: Json): Json {
  if (Array.isArray(value)) return value.slice(0, 1).map(withSingleItems);
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, withSingleItems(item)]));
}
