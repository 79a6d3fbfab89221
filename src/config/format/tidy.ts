import baseline from "../../../schemas/baseline.schema.json" with { type: "json" };
import registry from "../../../schemas/registry.schema.json" with { type: "json" };
import spec from "../../../schemas/spec.schema.json" with { type: "json" };
import { spelling, toDouble } from "../../base/json/number.ts";
import type { PathKey } from "../../base/json/path.ts";
import { isNumber, isObject, type Json, typeOf } from "../../base/json/value.ts";
import type { Document } from "../read/document.ts";

/** The keywords that our own schemas use. */
export interface Rule {
  $ref?: string;
  type?: string | string[];
  enum?: Json[];
  /** Only on a map for which one placeholder may stand. */
  pattern?: string;
  if?: { type: string };
  then?: Rule;
  else?: Rule;
  items?: Rule;
  properties?: Record<string, Rule>;
  additionalProperties?: Rule | boolean;
  description?: string;
}

export const SCHEMAS = { registry, spec, baseline, routes: registry.definitions.routesFile } as Record<
  "registry" | "spec" | "baseline" | "routes",
  Rule
>;
export type Format = keyof typeof SCHEMAS;

const DEFINITIONS = Object.entries({ ...registry.definitions, ...spec.definitions }) as [string, Rule][];
const REFERENCES = new Map(
  DEFINITIONS.flatMap(([name, rule]) =>
    ["", "registry.schema.json"].map((file) => [`${file}#/definitions/${name}`, rule]),
  ),
);

export function resolved(rule: Rule): Rule {
  return rule.$ref === undefined ? rule : (REFERENCES.get(rule.$ref) as Rule);
}

type Members = Record<PathKey, Json | undefined>;

/**
 * Gives values the type that their place calls for, where only one reading is possible: `8080` in `args` is text, and
 * an empty `input:` is absent. Data such as a tool's input has no rule, so it stays as it was written.
 */
export function tidy(document: Document, format: Format): void {
  const visitMembers = (value: Json, { items, properties, additionalProperties }: Rule): void => {
    const members = value as Members;
    if (Array.isArray(value)) {
      if (items) for (let index = 0; index < value.length; index++) visit(members, index, items);
    } else if (properties) {
      for (const key in members) {
        const rule = Object.hasOwn(properties, key) ? resolved(properties[key] as Rule) : undefined;
        if (rule && members[key] === null && allows(rule, "null")) delete members[key];
        else if (rule) visit(members, key, rule);
      }
    } else if (typeof additionalProperties === "object") {
      for (const key in members) visit(members, key, additionalProperties);
    }
  };
  const visit = (holder: Members, key: PathKey, written: Rule): void => {
    const value = holder[key] as Json;
    const rule = resolved(written);
    if (rule.if) visit(holder, key, (typeOf(value) === rule.if.type ? rule.then : rule.else) as Rule);
    else if (Array.isArray(value) || isObject(value)) visitMembers(value, rule);
    else if (typeof value === "string") holder[key] = fromText(value, rule);
    else if (value === null) holder[key] = rule.enum?.includes("null") ? "null" : null;
    else if (isText(rule)) {
      holder[key] = document.parsed.written?.(holder, key) ?? (isNumber(value) ? spelling(value) : String(value));
    } else if (isNumber(value) && (rule.type || rule.enum)) holder[key] = toDouble(value);
  };
  if (isObject(document.parsed.value)) visitMembers(document.parsed.value, SCHEMAS[format]);
}

function allows({ type }: Rule, name: string): boolean {
  return typeof type === "string" ? type === name : (type?.includes(name) ?? false);
}

/** The schemas let editors accept a number or a boolean wherever it is read as text. */
export function isText(rule: Rule): boolean {
  return allows(rule, "string") && allows(rule, "number") && allows(rule, "boolean");
}

function fromText(text: string, rule: Rule): Json {
  if (isText(rule)) return text;
  if (allows(rule, "boolean") || rule.enum?.includes(true)) {
    if (/^(true|yes|on)$/i.test(text)) return true;
    if (/^(false|no|off)$/i.test(text)) return false;
  }
  const takesNumber = allows(rule, "integer") || allows(rule, "number") || rule.enum?.includes(1);
  return takesNumber && /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(text) ? Number(text) : text;
}
