import { stringifyJson } from "./stringify.ts";
import { type Json, type JsonObject, mapStrings } from "./value.ts";

/** Gives the value of `${name}`, or undefined for a name that it does not know. */
export type Lookup = (name: string) => Json | undefined;

export class UnknownPlaceholderError extends Error {
  constructor(name: string) {
    super(`\${${name}} has no value; write $\${ for a literal \${`);
  }
}

export const SANDBOX = "${sandbox}";

const PLACEHOLDER = /\$\$\{|\$\{([^{}]*)\}/g;
const WHOLE = /^\$\{([^{}]*)\}$/;

export function placeholderNames(value: Json): string[] {
  const names: string[] = [];
  const note = (text: string): string =>
    expandText(text, (name) => {
      names.push(name);
      return "";
    });
  mapStrings(value, note, note);
  return names;
}

/** The environment variable that a placeholder such as `env.TOKEN` names. */
export function variableNamed(name: string): string | undefined {
  return name.startsWith("env.") ? name.slice("env.".length) : undefined;
}

/** The environment variables that a value's placeholders name. */
export function variablesIn(value: Json): string[] {
  return placeholderNames(value).flatMap((name) => variableNamed(name) ?? []);
}

/** Whether it can be filled in before a run, since its placeholders name only environment variables. */
export function needsOnlyVariables(value: Json): boolean {
  return placeholderNames(value).every((name) => variableNamed(name) !== undefined);
}

/** Makes text safe from expansion. */
export function escapePlaceholders(text: string): string {
  return text.replaceAll("${", () => "$${");
}

/** `quote` is applied to each value put in, for text with a syntax of its own. */
export function expandText(text: string, lookup: Lookup, quote?: (value: string) => string): string {
  if (!text.includes("${")) return text;
  return text.replace(PLACEHOLDER, (_, name: string | undefined) => {
    if (name === undefined) return "${";
    const value = resolve(name, lookup);
    const spelled = typeof value === "string" ? value : stringifyJson(value);
    return quote ? quote(spelled) : spelled;
  });
}

/** A placeholder that is a whole value keeps its JSON type. */
export function expandJson(value: Json, lookup: Lookup): Json {
  const expandKey = (key: string): string => expandText(key, lookup);
  const expandValue = (text: string): Json => {
    const name = text.startsWith("${") ? WHOLE.exec(text)?.[1] : undefined;
    return name === undefined ? expandText(text, lookup) : resolve(name, lookup);
  };
  return mapStrings(value, expandValue, expandKey);
}

/** Fills in a row of `each`, and leaves every other placeholder and escape as it is written. */
export function withRow(value: Json, row: JsonObject): Json {
  const lookup = (name: string): Json => (Object.hasOwn(row, name) ? (row[name] as Json) : `\${${name}}`);
  return mapStrings(value, (text) => {
    if (!placeholderNames(text).some((name) => Object.hasOwn(row, name))) return text;
    const parts = text.split("$${").map((part) => expandJson(part, lookup));
    return parts.length === 1 ? (parts[0] as Json) : parts.join("$${");
  });
}

function resolve(name: string, lookup: Lookup): Json {
  const value = lookup(name);
  if (value === undefined) throw new UnknownPlaceholderError(name);
  return value;
}
