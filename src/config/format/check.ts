import type { ErrorObject } from "ajv";
import type { PathKey } from "../../base/json/path.ts";
import { isObject, type Json } from "../../base/json/value.ts";
import { baseline, registry, routes, spec } from "../generated/validators.ts";
import type { Document } from "../read/document.ts";
import { explainKey, explainMissing, explainValue } from "./explain.ts";
import { type Format, type Rule, tidy } from "./tidy.ts";

type CheckedMembers = Record<PathKey, Json | undefined>;

/**
 * Reports what breaks the format's schema, and takes it out, so that the rest can still be checked for other problems.
 * After a problem, a required key may be absent and a list may have gaps.
 */
export function checkFormat<T>(document: Document, format: Format): Partial<T> {
  const { value, doubts = [] } = document.parsed;
  if (!isObject(value)) {
    document.report(Object(value), undefined, `This is not a ${format}.`, 'It is a map that begins with "version: 1".');
    return {};
  }
  tidy(document, format);
  for (const { holder, key, message, fix } of doubts) {
    if (Number.isNaN((holder as CheckedMembers)[key])) document.report(holder, key, message, fix);
  }
  const validate = { registry, spec, baseline, routes }[format] as { (value: Json): boolean; errors?: ErrorObject[] };
  if (!validate(value)) reportErrors(document, validate.errors ?? []);
  return value as Partial<T>;
}

function reportErrors(document: Document, errors: ErrorObject[]): void {
  const refused: [CheckedMembers, PathKey][] = [];
  for (const error of errors) {
    const { keyword, params, data, parentSchema, instancePath } = error;
    if (keyword === "if" || keyword === "required") continue;
    if (keyword === "additionalProperties") {
      const key = params.additionalProperty;
      document.report(data as CheckedMembers, key, ...explainKey(key, parentSchema as Rule), "key");
      refused.push([data as CheckedMembers, key]);
      continue;
    }
    const [holder, key, name] = locate(document.parsed.value, instancePath);
    if (!Number.isNaN(data)) document.report(holder, key, ...explainValue(name, error));
    refused.push([holder, key]);
  }
  for (const { keyword, params, data, parentSchema } of errors) {
    if (keyword !== "required") continue;
    document.reportLack(data as CheckedMembers, ...explainMissing(params.missingProperty, parentSchema as Rule));
  }
  for (const [holder, key] of refused) delete holder[key];
}

function locate(root: Json, pointer: string): [holder: CheckedMembers, key: PathKey, name: string] {
  const keys = pointer
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  const last = keys.pop() as string;
  const holder = keys.reduce((parent, key) => parent[key] as CheckedMembers, root as CheckedMembers);
  return Array.isArray(holder) ? [holder, Number(last), `An item of "${keys.at(-1)}"`] : [holder, last, `"${last}"`];
}
