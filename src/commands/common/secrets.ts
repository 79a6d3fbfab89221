import { type Lookup, placeholderNames } from "../../base/json/placeholders.ts";
import type { Json } from "../../base/json/value.ts";
import type { Case, Specs } from "../../model/case.ts";
import { type Diagnostic, type SourcePlace, UsageError } from "../../model/diagnostic.ts";
import type { Implementation, Registry } from "../../model/implementation.ts";
import type { Limits } from "../../model/limits.ts";
import { findInCase } from "../../secrets/inputs.ts";
import { Redactor } from "../../secrets/redactor.ts";
import { SecretFinder } from "../../secrets/secrets.ts";

export const lookupEnvironment: Lookup = (name) => (name.startsWith("env.") ? process.env[name.slice(4)] : undefined);

/** It knows the secrets of every entry, selected or not, so that jobs split by implementation redact alike. */
export function redactorFor({ registry, limits }: { registry: Registry; limits: Limits }, specs?: Specs): Redactor {
  const finder = new SecretFinder(process.env);
  for (const implementation of [...registry.implementations, ...(specs?.targets ?? [])])
    finder.implementation(implementation);
  finder.registry(registry);
  for (const { name } of specs?.environment ?? []) finder.variable(name);
  for (const testCase of specs?.cases ?? []) findInCase(finder, testCase);
  const patterns = registry.redact.flatMap((entry) => (typeof entry === "string" ? [] : entry.pattern));
  return new Redactor(finder.secrets, patterns, limits.checkMs);
}

/** Refuses to start where a selected implementation or case needs a variable that is not set. */
export function checkEnvironment(columns: readonly Implementation[], specs?: Specs, cases: readonly Case[] = []): void {
  const problems = new Map<string, Diagnostic>();
  const check = (user: string, value: unknown, place: SourcePlace | undefined): void => {
    for (const name of placeholderNames(JSON.parse(JSON.stringify(value)) as Json)) {
      if (!name.startsWith("env.") || lookupEnvironment(name) !== undefined || problems.has(name)) continue;
      const message = `${user} needs the environment variable ${name.slice(4)}, which is not set.`;
      problems.set(name, { message, fix: "Set it, or leave that out of the run.", place });
    }
  };
  for (const { id, command, args, env, url, headers, oauth, build, source } of columns) {
    check(id, [command, args, env, url, headers, oauth, build], source);
  }
  if (specs?.environment.some(({ name }) => process.env[name] === undefined)) {
    for (const { id, skip, steps, files, variables, source } of cases) {
      if (skip === undefined) check(`"${id}"`, [steps, files, variables], source);
    }
  }
  if (problems.size > 0) throw new UsageError([...problems.values()]);
}
