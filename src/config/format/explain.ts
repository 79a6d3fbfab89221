import type { ErrorObject } from "ajv";
import { stringifyJson } from "../../base/json/stringify.ts";
import { type Json, typeOf } from "../../base/json/value.ts";
import { clip } from "../../base/text/clip.ts";
import { closest, suggest } from "../../base/text/words.ts";
import { isText, type Rule, resolved } from "./tidy.ts";

type Explanation = [message: string, fix: string];

/** Keys that people take for one another, though they are not spelt alike. */
const LOOK_ALIKES = [
  ["expect", "assert", "expected", "asserts"],
  ["input", "arguments", "args", "params"],
  ["testCases", "cases", "tests"],
  ["implementations", "servers"],
  ["startupTimeout", "timeout", "timeoutMs"],
  ["matches", "textPattern", "pattern", "regex"],
  ["env", "environment"],
  ["command", "cmd"],
  ["cwd", "workingDirectory", "dir"],
  ["transport", "type"],
  ["protocol", "protocolVersion"],
  ["afterMs", "after"],
];

export function explainKey(key: string, { properties = {} }: Rule): Explanation {
  const message = `Unknown key "${clip(key, 80)}".`;
  const known = Object.keys(properties).filter((name) => name !== "$schema");
  if (key === "disabled" && known.includes("enabled")) return [message, "Write enabled: false."];
  const meant = LOOK_ALIKES.find((keys) => keys.includes(key))?.find((other) => known.includes(other));
  if (meant) return [message, `Did you mean "${meant}"?`];
  const owners = known.filter((name) => Object.hasOwn(resolved(properties[name] as Rule).properties ?? {}, key));
  const slip = closest(key, known);
  const isPlainSlip = slip?.toLowerCase().startsWith(key.toLowerCase());
  return [message, owners.length > 0 && !isPlainSlip ? `It belongs under "${owners[0]}".` : suggest(key, known)];
}

export function explainMissing(key: string, { properties = {} }: Rule): Explanation {
  return [`"${key}" is missing.`, `Add it. ${properties[key]?.description ?? ""}`.trim()];
}

const TYPE_NAMES: Record<string, string> = {
  string: "text",
  number: "a number",
  integer: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a map",
  null: "empty",
};

export function explainValue(name: string, { keyword, params, data, parentSchema }: ErrorObject): Explanation {
  const rule = parentSchema as Rule;
  const shown = clip(stringifyJson(data), 60);
  if (keyword === "type" || keyword === "pattern") return explainType(name, data as Json, rule);
  if (keyword === "enum") {
    const choices = (rule.enum ?? []).map(String);
    if (data === "http" && choices.includes("sse")) return [`${name} cannot be ${shown}.`, "Write streamable-http."];
    // One revision is always a near miss of another.
    const misspelt = typeof data === "string" && !/^\d/.test(data);
    return [`${name} cannot be ${shown}.`, misspelt ? suggest(data, choices) : `Choose from: ${choices.join(", ")}.`];
  }
  if (keyword === "minimum" || keyword === "maximum") {
    return [`${name} cannot be ${shown}.`, `Write ${params.limit} or ${keyword === "minimum" ? "more" : "less"}.`];
  }
  return [`${name} is empty.`, `Fill it in. ${rule.description ?? ""}`.trim()];
}

export const DURATION_FIX = "Write milliseconds, or a time such as 500ms, 5s or 2m.";

function isDuration({ type }: Rule): boolean {
  return String(type) === "number,string";
}

function explainType(name: string, value: Json, rule: Rule): Explanation {
  const unnamed = isText(rule) ? ["null", "number", "boolean"] : rule.pattern ? ["null", "string"] : ["null"];
  const types = [rule.type ?? []].flat().filter((type) => !unnamed.includes(type));
  const wanted = types.map((type) => TYPE_NAMES[type]).join(" or ");
  const found = typeof value === "object" ? TYPE_NAMES[typeOf(value)] : clip(stringifyJson(value), 60);
  const message = `${name} must be ${wanted}, but is ${found}.`;
  if (isDuration(rule)) return [`${name} must be a time, but is ${found}.`, DURATION_FIX];
  if (value === null) return [message, types.includes("string") ? 'Fill it in; "" is empty text.' : "Fill it in."];
  if (name === '"command"') return [message, 'Put the program in "command" and the rest in "args".'];
  if (types.includes("array")) return [message, 'Write [a, b], or begin each item with "- ".'];
  if (types.includes("string")) return [message, "Put it in quotes if it is text."];
  return [message, types.includes("object") ? "Write it as key: value pairs." : `Write ${wanted}.`];
}
