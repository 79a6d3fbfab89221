import type { PathKey } from "../../base/json/path.ts";
import { jsonEquals } from "../../base/json/stringify.ts";
import { isObject, type Json, member } from "../../base/json/value.ts";
import { childShape, formOf, type Shape } from "../../json-schema/read/form.ts";

/** An enum or a flag of an input. Each setting may have code, and so bugs, of its own. */
export interface Switch {
  at: PathKey[];
  /** Its place, without indexes. */
  name: string;
  /** It is absent or at its default; without a default, false or the first member. */
  isPlain: boolean;
  others: Json[];
}

export function switchesOf(value: Json | undefined, shape: Shape, at: PathKey[] = []): Switch[] {
  const settings = shape.forms.flatMap(({ members, type }) => members ?? (type === "boolean" ? [false, true] : []));
  const isSwitch = shape.forms.every(({ members, type }) => members || type === "boolean" || type === "null");
  if (isSwitch && settings.length > 1) {
    const name = at.filter((key) => typeof key === "string").join(".");
    const usual = shape.forms[0]?.suggestions.at(-1) ?? settings[0];
    const others = settings.filter((setting) => !jsonEquals(setting, value ?? usual));
    return [{ at, name, isPlain: value === undefined || jsonEquals(value, usual), others }];
  }
  const form = value === undefined ? undefined : formOf(shape, value);
  if (!form) return [];
  if (Array.isArray(value))
    return value.flatMap((item, index) => switchesOf(item, childShape(form, index), [...at, index]));
  if (!isObject(value)) return [];
  return [...form.properties].flatMap(([key, child]) => switchesOf(member(value, key), child, [...at, key]));
}
