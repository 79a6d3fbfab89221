import { isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { childShape, type Form, fits, isAlwaysSent, pointsOutside, type Shape } from "../../json-schema/read/form.ts";
import { isConfined } from "../../json-schema/values/places.ts";

const LEADS_OUT = /^(~|[a-z]:)?[/\\]|(^|[/\\])\.\.($|[/\\])|^~$/i;

export interface Guard {
  /** The tool may write, so no free text may read as a way out, in case it is a path under a name that says nothing. */
  writes: boolean;
  /** Addresses that the user wrote in a spec. */
  trusted: ReadonlySet<string>;
}

/** Whether every path stays in the sandbox and every address names no real host, by every reading of the schemas. */
export function isSafe(value: Json, shapes: readonly Shape[], guard: Guard): boolean {
  const forms = shapes.flatMap((shape) => shape.forms);
  if (Array.isArray(value)) {
    const lists = forms.filter(({ type }) => type === "array");
    if (lists.length === 0 && shapes.some(pointsOutside)) return false;
    return value.every((item, at) => isSafe(item, childShapes(lists, at), guard));
  }
  if (isObject(value)) return isSafeObject(value, forms, shapes, guard);
  const roles = forms.flatMap(({ role }) => role ?? []);
  if (typeof value !== "string") return !shapes.some(pointsOutside);
  if (roles.length > 0)
    return roles.every((role) => isConfined(role, value) || (role !== "path" && guard.trusted.has(value)));
  const isFree = forms.every(({ members, format, patterns }) => !members && !format && patterns.length === 0);
  return !(guard.writes && isFree && LEADS_OUT.test(value));
}

function isSafeObject(value: JsonObject, forms: Form[], shapes: readonly Shape[], guard: Guard): boolean {
  const objects = forms.filter(({ type }) => type === "object");
  if (objects.length === 0 && shapes.some(pointsOutside)) return false;
  const lacksPath = (form: Form): boolean =>
    [...form.properties.keys()].some((name) => !Object.hasOwn(value, name) && isAlwaysSent(form, name));
  if (objects.some((form) => lacksPath(form) && fits(form, value))) return false;
  return Object.entries(value).every(([name, item]) => isSafe(item, childShapes(objects, name), guard));
}

function childShapes(forms: Form[], key: string | number): Shape[] {
  return [...new Set(forms.map((form) => childShape(form, key)))];
}
