import { posix } from "node:path";
import { SANDBOX, withRow } from "../../base/json/placeholders.ts";
import { entriesOf, isObject, type Json, type JsonObject, member, objectFrom } from "../../base/json/value.ts";
import { childShape, formOf, type Shape } from "../../json-schema/read/form.ts";
import type { Case, SandboxEntry } from "../../model/case.ts";
import type { CompareRules } from "../../model/rules.ts";
import type { Input } from "./input.ts";

// Every variation of a case writes its files again.
const LARGEST_FILE = 64 * 1024;

/** The inputs of a tool's own cases. One with other steps is passed over, since those may call any tool. */
export function seedsOf(cases: readonly Case[], shape: Shape): Input[] {
  // Invalid inputs are made from the first, and show little if it is refused anyway.
  const isUnsure = ({ steps }: Case): number => Number(steps[0]?.expect.status === "any");
  const surestFirst = cases.toSorted((a, b) => isUnsure(a) - isUnsure(b));
  return surestFirst.flatMap(({ steps, skip, files, fixture, variables = {} }): Input[] => {
    const [step, ...others] = steps;
    if (step?.action.kind !== "request" || others.length > 0 || skip !== undefined) return [];
    if (step.expect.status === "error" || !Object.values(files ?? {}).every(isTame)) return [];
    const written = withRow(step.action.params?.arguments ?? {}, variables);
    if (!isObject(written)) return [];
    const filled = files && (withRow(files as Json, variables) as Input["files"]);
    return [{ arguments: inSandbox(written, shape) as JsonObject, files: filled, fixture, compare: step.compare }];
  });
}

/** A varied path could follow a link out of the sandbox. */
export function isTame(entry: SandboxEntry): boolean {
  if (entry.kind === "symlink") return !/^[./\\]*$|^[/\\]|^[a-z]:|\.\.|\$\{/i.test(entry.target);
  return entry.kind !== "text" || entry.text.length * (entry.repeat ?? 1) <= LARGEST_FILE;
}

/** A relative path starts wherever the server chooses, so it is moved into the sandbox. */
function inSandbox(value: Json, shape: Shape): Json {
  const form = formOf(shape, value);
  if (!form) return value;
  if (Array.isArray(value)) return value.map((item, at) => inSandbox(item, childShape(form, at)));
  if (isObject(value)) {
    return objectFrom(entriesOf(value).map(([name, item]) => [name, inSandbox(item, childShape(form, name))]));
  }
  const isRelative = typeof value === "string" && !value.startsWith("${") && !posix.isAbsolute(value);
  return form.role === "path" && isRelative ? `${SANDBOX}/${value}` : value;
}

/** The rules that all of a tool's cases have, which are those of the tool and its file. */
export function commonRules(cases: readonly Case[]): CompareRules | undefined {
  const [first = {}, ...others] = cases.map(({ compare = {} }) => compare as JsonObject);
  const same = (a: Json | undefined, b: Json): boolean => JSON.stringify(a) === JSON.stringify(b);
  const shared = (block: JsonObject, rest: (Json | undefined)[]): [string, Json][] =>
    Object.entries(block).flatMap(([key, value]): [string, Json][] => {
      const theirs = rest.map((other) => member(other, key));
      if (!Array.isArray(value) && !isObject(value))
        return theirs.every((one) => same(one, value)) ? [[key, value]] : [];
      const kept = Array.isArray(value)
        ? value.filter((item) => theirs.every((list) => Array.isArray(list) && list.some((one) => same(one, item))))
        : Object.fromEntries(shared(value, theirs));
      return Object.keys(kept).length > 0 ? [[key, kept]] : [];
    });
  const entries = shared(first, others);
  return entries.length > 0 ? (Object.fromEntries(entries) as CompareRules) : undefined;
}
