// Decides whether `--writes` could reach a user's real data.

import { placeholderNames, variableNamed } from "../../base/json/placeholders.ts";
import { type JsonObject, member } from "../../base/json/value.ts";
import { some } from "../../base/text/words.ts";
import { separateSecrets } from "../../config/hosts/secrets.ts";
import { type Diagnostic, UsageError } from "../../model/diagnostic.ts";
import type { Implementation } from "../../model/implementation.ts";
import { isCredentialName, SecretFinder } from "../../secrets/secrets.ts";

const DISPOSABLE = 'If its data may be changed, give its entry "disposable: true".';
const MOST_NAMED = 3;

/** Whether real data may lie behind an entry. */
function isLive(implementation: Implementation): boolean {
  return !implementation.disposable && whyLive(implementation) !== undefined;
}

export function readOnlyHint({ annotations }: JsonObject): unknown {
  return member(annotations, "readOnlyHint");
}

/**
 * One server's word that a tool only reads counts for its ports, unless one denies it or has real data at stake.
 * `entries` are what each of the implementations lists for the tool.
 */
export function whyItMayWrite(implementations: Implementation[], entries: JsonObject[]): string | undefined {
  const hints = entries.map(readOnlyHint);
  if (!hints.includes(true)) return "not marked readOnlyHint";
  const doubters = implementations.filter((implementation, at) =>
    hints[at] === undefined ? isLive(implementation) : hints[at] !== true,
  );
  return doubters.length > 0 ? `not marked readOnlyHint by ${doubters.map(({ id }) => id).join(", ")}` : undefined;
}

/** Throws unless every entry keeps what `tools` write away from real data. */
export function refuseUnsafeWrites(implementations: readonly Implementation[], tools: readonly string[]): void {
  const start = `--writes would call ${some(tools, MOST_NAMED)}`;

  const problems = implementations.flatMap((implementation): Diagnostic[] => {
    const { id, disposable, source: place } = implementation;
    if (disposable) return [];
    const live = whyLive(implementation);
    if (live) return [{ message: `${start} on ${id}, which ${live.reason}.`, fix: `${live.fix} ${DISPOSABLE}`, place }];
    if (showsWhereWritesGo(implementation)) return [];
    const fix = `Point its store at \${sandbox} or its API at \${upstream}, or give it a "reset" command. ${DISPOSABLE}`;
    return [{ message: `${start}, but nothing shows where ${id} writes.`, fix, place }];
  });
  if (problems.length > 0) throw new UsageError(problems);
}

function showsWhereWritesGo(implementation: Implementation): boolean {
  const { reset, upstreams } = implementation;
  return reset !== undefined || upstreams !== undefined || placeholdersOf(implementation).includes("sandbox");
}

function placeholdersOf({ command = "", args, sandboxCwd = "", env, url = "", headers }: Implementation): string[] {
  return placeholderNames([command, args, sandboxCwd, env, url, headers]);
}

function whyLive(implementation: Implementation): { reason: string; fix: string } | undefined {
  const madeUp = "Write a made-up token in its place, and point the server at ${upstream}.";
  if (implementation.command === undefined) {
    return { reason: "is only a url", fix: 'Start a copy of your own with "command".' };
  }
  if (implementation.oauth) return { reason: "signs in with OAuth", fix: madeUp };
  const isHostedWithSecrets = implementation.hostEntry && separateSecrets(implementation).values.size > 0;
  if (implementation.hasHostSecrets || isHostedWithSecrets)
    return { reason: "takes a credential from a host's file", fix: madeUp };
  const variable = credentialVariable(implementation);
  return variable ? { reason: `takes a credential from the environment variable ${variable}`, fix: madeUp } : undefined;
}

function credentialVariable(implementation: Implementation): string | undefined {
  const { inheritEnv, env } = implementation;
  const named = placeholdersOf(implementation).flatMap((name) => variableNamed(name) ?? []);
  const inherited = (inheritEnv === true ? Object.keys(process.env) : inheritEnv || []).filter(
    (name) => process.env[name] && name !== "PWD" && !Object.hasOwn(env, name),
  );
  return (
    [...named, ...inherited].find((name) => isCredentialName(name) || holdsCredential(process.env[name] ?? "")) ??
    named.find((name) => standsForCredential(name, implementation))
  );
}

/** As a database's URL with a password does. */
function holdsCredential(value: string): boolean {
  const finder = new SecretFinder({});
  finder.commandLine([value]);
  return finder.secrets.length > 0;
}

/** A variable of any name is a credential after `--token`, in `Authorization` and the like. */
function standsForCredential(name: string, implementation: Implementation): boolean {
  // Long enough to count as a credential, and too short to count as any other secret.
  const mark = "\0\0\0\0";
  const finder = new SecretFinder({ [name]: mark });
  finder.implementation({ ...implementation, inheritEnv: false, build: undefined });
  return finder.secrets.some(({ value }) => value.includes(mark));
}
