// What the search reads in a text of SQL: whether it is safe, what sets it apart, and what is a step plainer.

import type { Json, JsonObject } from "../../base/json/value.ts";
import type { Form } from "../../json-schema/read/form.ts";

const PLAINEST = "SELECT 1";
const VERB = /^(?:\s|--.*\n|\()*(select|with|values|explain|insert|update|delete|create|alter|drop)\b/i;
const REACHES_OUTSIDE = [
  /(^|;)(\s|--.*\n)*(copy|attach|install|load|export|import|vacuum|call|do)\s/i,
  /\b(read_\w+|\w+_scan|glob|\w*file|load_extension|pg_(read|ls|stat_file)\w*|lo_(im|ex)port|dblink\w*)\s*\(/i,
  /\b(from|join)\s+('|"[^"]*[./])|\binto\s+(out|dump)file\b|\bcreate\s+(extension|server|secret|subscription)\b/i,
];
/** A server may have code of its own for each. */
const FEATURES =
  /\b(null|blob|bytea|date|time|timestamp|interval|uuid|json|decimal|real|double|true|false|array|join|group|limit|returning|view|index)\b/gi;
const TEXT_TRAITS: [string, RegExp][] = [
  ["lower case", /^\W*[a-z]/],
  ["leading space", /^\s/],
  ["comment", /--|\/\*/],
  ["semicolon", /;/],
  ["batch", /;\s*\w/],
  ["condition", /\bwhere\b/i],
  ["text", /'/],
  ["bytes", /\bx'/i],
  ["beyond ASCII", /\P{ASCII}/u],
  ["fraction", /\d[.e]\d/],
  ["big number", /\d{16}/],
  ["same name twice", /\bAS (\w+),.*\bAS \1\b/],
];

export function mayTakeSql({ type, name }: Form): boolean {
  return type === "string" && /\b(sql|statements?|query|queries)\b/.test(name);
}

export function isStatement(value: Json, form: Form): boolean {
  return typeof value === "string" && mayTakeSql(form) && verbOf(value) !== undefined;
}

/** In capitals. Undefined for a text that is no statement. */
export function verbOf(text: string): string | undefined {
  return VERB.exec(text)?.[1]?.toUpperCase();
}

/** Whether the arguments are a single `SELECT`, as a tool that runs any statement may be given. */
export function onlySelects(given: JsonObject): boolean {
  return Object.values(given).some((one) => typeof one === "string" && verbOf(one) === "SELECT" && !/;\s*\w/.test(one));
}

/** Whether it may touch a file, a host or a program. A description or a server's source may spell such a statement out. */
export function reachesOutside(text: string): boolean {
  return REACHES_OUTSIDE.some((pattern) => pattern.test(text));
}

export function traitsOfStatement(text: string): string[] {
  const words = [verbOf(text) ?? "", ...(text.match(FEATURES) ?? [])].map((word) => word.toUpperCase());
  const traits = TEXT_TRAITS.flatMap(([trait, pattern]) => (pattern.test(text) ? trait : []));
  return [...words.filter((word) => word !== "SELECT"), ...traits];
}

/** Cutting out letters would only give errors of syntax, so it cuts statements, clauses and rows. */
export function* smallerStatements(text: string): Generator<string> {
  if (text === PLAINEST) return;
  yield PLAINEST;
  const statements = text.split(/;\s+/);
  if (statements.length > 1) yield* statements;
  const cuts = [/^\s+|--.*\n|\/\*.*?\*\/ ?|;\s*$/g, /(?<=VALUES \(.*\)), \(.*\)$/s, / RETURNING .*/];
  for (const cut of cuts) if (text.match(cut)) yield text.replace(cut, "");
}
