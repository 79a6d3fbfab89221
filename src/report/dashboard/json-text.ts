import { stringifyJson } from "../../json/stringify.ts";
import { ExactNumber } from "../../json/value.ts";

/** The text of `stringifyJson`, by the faster native writer wherever that gives the same. */
export function jsonText(value: unknown): string {
  return isFragile(value) ? stringifyJson(value) : JSON.stringify(value ?? null);
}

// JSON.stringify would round an exact number, and move a key that begins with a digit.
function isFragile(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (value instanceof ExactNumber) return true;
  if (Array.isArray(value)) return value.some(isFragile);
  for (const key in value) {
    if (key.charCodeAt(0) <= 0x39 || isFragile((value as Record<string, unknown>)[key])) return true;
  }
  return false;
}
