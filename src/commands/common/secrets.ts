import { variablesIn } from "../../base/json/placeholders.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import type { Json } from "../../base/json/value.ts";
import type { Case, Specs } from "../../model/case.ts";
import { type Diagnostic, type SourcePlace, UsageError } from "../../model/diagnostic.ts";
import type { Implementation, Registry } from "../../model/implementation.ts";
import type { Limits } from "../../model/limits.ts";
import { findInCase } from "../../secrets/inputs.ts";
import { Redactor } from "../../secrets/redactor.ts";
import { SecretFinder } from "../../secrets/secrets.ts";

/** It knows the secrets of every entry, selected or not, so that jobs split by implementation redact alike. */
export function redactorFor({ registry, limits }: { registry: Registry; limits: Limits }, specs?: Specs): Redactor {
  const finder = new SecretFinder(process.env);
  for (const implementation of [...registry.implementations, ...(specs?.targets ?? [])])
    finder.implementation(implementation);
  finder.registry(registry);
  for (const { name } of specs?.environment ?? []) finder.variable(name);
  const plain = (specs?.cases ?? []).flatMap((testCase) => findInCase(finder, testCase));
  const patterns = registry.redact.flatMap((entry) => (typeof entry === "string" ? [] : entry.pattern));
  const { secrets } = finder;
  const ids = [...registry.implementations, ...(specs?.targets ?? [])].flatMap(({ id, entryId }) => [id, entryId]);
  const others = secrets.length > 0 ? namesIn(registry, specs) : [];
  const redactor = new Redactor(secrets, patterns, limits.checkMs, { ids, others });
  redactor.madeUp(plain);
  return redactor;
}

function namesIn(registry: Registry, specs?: Specs): string[] {
  const cases = specs?.cases ?? [];
  const rules = new Set([registry.compare, ...cases.flatMap(({ steps }) => steps.map(({ compare }) => compare))]);
  return [...cases.map(({ id }) => id), ...[...rules].map((block) => stringifyJson(block))];
}

/**
 * Refuses to start where a selected implementation or case needs a variable that is not set. An entry of a host's file
 * that cannot be used fails on its own, unless that leaves nothing to run.
 */
export function checkEnvironment(columns: readonly Implementation[], specs?: Specs, cases: readonly Case[] = []): void {
  const isAnyUsable = columns.some((column) => environmentProblemsOf(column).length === 0);
  const named = new Set<string>();
  const problems = columns
    .filter(({ hostEntry }) => !(hostEntry && isAnyUsable))
    .flatMap((column) => environmentProblemsOf(column, named));
  if (specs?.environment.some(({ name }) => process.env[name] === undefined)) {
    for (const { id, skip, steps, files, variables, upstream, source } of cases) {
      if (skip === undefined)
        problems.push(...unsetVariables(`"${id}"`, [steps, files, variables, upstream], source, named));
    }
  }
  if (problems.length > 0) throw new UsageError(problems);
}

/** Why an implementation cannot be started here. Variables in `named` have been reported already. */
export function environmentProblemsOf(column: Implementation, named = new Set<string>()): Diagnostic[] {
  const { id, command, args, env, url, headers, oauth, build, reset, observe, source, hostEntry } = column;
  const mocks = column.upstreams?.map(({ routes, command }) => [routes, command]);
  const unset = unsetVariables(
    id,
    [command, args, env, url, headers, oauth, build, reset, observe, mocks],
    source,
    named,
  );
  return [...(hostEntry?.problems ?? []), ...unset];
}

function unsetVariables(
  user: string,
  value: unknown,
  place: SourcePlace | undefined,
  named: Set<string>,
): Diagnostic[] {
  return variablesIn(JSON.parse(JSON.stringify(value)) as Json).flatMap((name) => {
    if (process.env[name] !== undefined || named.has(name)) return [];
    named.add(name);
    const message = `${user} needs the environment variable ${name}, which is not set.`;
    return { message, fix: "Set it, or leave that out of the run.", place };
  });
}
