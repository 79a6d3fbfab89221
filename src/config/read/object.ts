import { numberFrom } from "../../base/json/number.ts";
import { formatPath, type PathKey } from "../../base/json/path.ts";
import { ExactNumber, type Json, type JsonObject, keysOf, objectFrom } from "../../base/json/value.ts";
import { type Diagnostic, UsageError } from "../../model/diagnostic.ts";
import { type Limits, limitAdvice } from "../../model/limits.ts";

/** A copy of a caller's object as JSON, without its undefined members. Throws a `UsageError`. */
export function jsonFrom(root: unknown, limits: Limits, label = ""): Json {
  const problems: Diagnostic[] = [];
  const keys: PathKey[] = [];
  const copyMember = (key: PathKey, value: unknown): Json => {
    keys.push(key);
    const copied = copy(value);
    keys.pop();
    return copied;
  };
  const copy = (value: unknown): Json => {
    if (value === null || typeof value === "string" || typeof value === "boolean") return value;
    if (Number.isFinite(value) || value instanceof ExactNumber) return value as Json;
    if (typeof value === "bigint") return numberFrom(String(value));
    if (keys.length >= limits.nesting) {
      const message = `${label}${formatPath("$", keys.slice(0, 6))} holds itself, or is nested too deeply.`;
      throw new UsageError({ message, fix: limitAdvice("nesting", limits) });
    }
    if (Array.isArray(value)) return Array.from(value, (item, index) => copyMember(index, item));
    const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
    if (kind === "Object") {
      const object = value as JsonObject;
      const present = keysOf(object).filter((key) => object[key] !== undefined);
      return objectFrom(present.map((key) => [key, copyMember(key, object[key])]));
    }
    problems.push({
      message: `${label}${formatPath("$", keys)} is not JSON: ${kind === "Number" ? value : kind}.`,
      fix: "Use plain objects, arrays, texts, numbers, booleans and null. A pattern is a text.",
    });
    return null;
  };
  const value = copy(root);
  if (problems.length > 0) throw new UsageError(problems);
  return value;
}
