import { canonicalNumber } from "./number.ts";
import { ExactNumber, type Json, type JsonObject, keysOf } from "./value.ts";

/** Like `JSON.stringify`, but keeps the digits of exact numbers and the written order of keys. */
export function stringifyJson(value: unknown, indent = 0): string {
  return write(value, false, " ".repeat(indent), indent > 0 ? "\n" : "");
}

/** The same text for values that differ only in key order or the spelling of numbers. */
export function canonicalJson(value: unknown): string {
  return write(value, true, "", "");
}

export function jsonEquals(a: Json | undefined, b: Json | undefined): boolean {
  return a === b || (a !== undefined && b !== undefined && canonicalJson(a) === canonicalJson(b));
}

function write(value: unknown, canonical: boolean, step: string, newline: string): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "null";
  if (value instanceof ExactNumber) return canonical ? canonicalNumber(value) : value.text;
  const inner = newline + step;
  let body = "";
  if (Array.isArray(value)) {
    for (const item of value) body += (body ? "," : "") + inner + write(item, canonical, step, inner);
    return body ? `[${body}${newline}]` : "[]";
  }
  const object = value as JsonObject;
  for (const key of canonical ? Object.keys(object).sort() : keysOf(object)) {
    if (object[key] === undefined) continue;
    body += `${body ? "," : ""}${inner}${JSON.stringify(key)}:${step && " "}${write(object[key], canonical, step, inner)}`;
  }
  return body ? `{${body}${newline}}` : "{}";
}
