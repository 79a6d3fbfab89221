import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { escapePlaceholders } from "../base/json/placeholders.ts";
import { suggest } from "../base/text/words.ts";
import type { Implementation, Registry } from "../model/implementation.ts";
import { checkFormat } from "./format/check.ts";
import { hostColumns, readHostFile } from "./hosts/file.ts";
import { restoreSecrets, separateSecrets } from "./hosts/secrets.ts";
import { columnsOf, ENVIRONMENT_ONLY, pathAt } from "./implementation.ts";
import type { ImplementationInput, RegistryInput } from "./input.ts";
import { type Document, throwProblems } from "./read/document.ts";
import { openDocument } from "./read/open.ts";
import type { LoadOptions } from "./read/text-file.ts";
import { findPack, PACK } from "./spec/packs.ts";
import { upstreamsOf } from "./upstreams.ts";
import { addHints, checkPattern, checkPlaceholders, rulesOf, withoutExtensions, withoutUndefined } from "./values.ts";

type WrittenRegistry = Partial<RegistryInput>;

const DEFAULT_FILES = ["mcp-rigor", "configs/implementations"].flatMap((name) =>
  ["yaml", "yml", "json"].map((ending) => `${name}.${ending}`),
);

/** The absolute path of the folder's registry. A module is never found, as it would be run. */
export function findRegistry(cwd: string): string | undefined {
  return DEFAULT_FILES.map((file) => resolve(cwd, file)).find((path) => existsSync(path));
}

export function emptyRegistry(): Registry {
  return { implementations: [], limits: {}, redact: [], explore: {} };
}

/** Reads a registry, a host's file, a module or an object. Rejects with one `UsageError` for all its problems. */
export async function loadRegistry(source: string | RegistryInput, options: LoadOptions): Promise<Registry> {
  const document = await openDocument(source, options);
  const servers = await hostColumns(document, options);
  const registry = servers
    ? hostRegistry(document, servers)
    : await registryOf(document, checkFormat<RegistryInput>(document, "registry"), options);
  throwProblems(document.problems);
  return withoutUndefined({ file: document.origin.text?.file, ...registry });
}

/** A host's file is refused only where none of the servers that the host would start can be used. */
function hostRegistry(document: Document, implementations: Implementation[]): Registry {
  if (implementations.length === 0) {
    const fix = "Add one to it, or name another file.";
    document.report(Object(document.parsed.value), undefined, "This host's file lists no servers.", fix);
  }
  const problems = implementations.filter(({ enabled }) => enabled).map(({ hostEntry }) => hostEntry?.problems ?? []);
  if (problems.every(({ length }) => length > 0)) document.problems.push(...problems.flat());
  return { ...emptyRegistry(), implementations };
}

async function registryOf(document: Document, input: WrittenRegistry, options: LoadOptions): Promise<Registry> {
  const { implementations, secrets } = await implementationsOf(document, input, options);
  const { redact = [] } = input;
  redact.forEach((secret, index) => {
    if (typeof secret === "string") checkPlaceholders(document, redact, index, ENVIRONMENT_ONLY);
    else checkPattern(document, secret, "pattern", secret.pattern ?? "");
  });
  checkPlaceholders(document, input, "explore", { known: ["sandbox"] });
  return {
    implementations,
    upstreams: input.upstreams && (await upstreamsOf(document, input.upstreams, options)),
    reference: referenceOf(document, input, implementations),
    specs: specsOf(document, input),
    baseline: pathAt(document, input, "baseline"),
    compare: rulesOf(document, input.compare),
    limits: withoutExtensions(input.limits ?? {}),
    redact: [...redact, ...secrets.map(escapePlaceholders)],
    explore: addHints({}, input.explore),
  };
}

async function implementationsOf(
  document: Document,
  input: WrittenRegistry,
  options: LoadOptions,
): Promise<{ implementations: Implementation[]; secrets: string[] }> {
  const implementations: Implementation[] = [];
  const secrets: string[] = [];
  for (const entry of (input.implementations ?? []).filter(Boolean)) {
    const { id = "" } = entry;
    if (id && implementations.some(({ entryId }) => entryId === id)) {
      document.report(entry, "id", `Duplicate id "${id}".`, "Give each entry an id of its own.");
    }
    const values = await secretsOf(document, entry, options);
    secrets.push(...values.values());
    for (const column of columnsOf(document, entry, id)) {
      const restored = restoreSecrets(column, values);
      implementations.push(isDeepStrictEqual(restored, column) ? column : { ...restored, hasHostSecrets: true });
    }
  }
  return { implementations, secrets };
}

/** A host file that holds secrets is seldom committed, so it may be absent. Then the environment has to give them. */
async function secretsOf(
  document: Document,
  entry: ImplementationInput,
  options: LoadOptions,
): Promise<Map<string, string>> {
  const path = pathAt(document, entry, "secretsFrom");
  if (path === undefined || !existsSync(path)) return new Map();
  const servers = (await readHostFile(path, options)) ?? [];
  const server = servers.find(({ id, name = id }) => id === entry.id || name === entry.name);
  return server ? separateSecrets(server, servers).values : new Map();
}

function referenceOf(document: Document, input: WrittenRegistry, columns: Implementation[]): string | undefined {
  const { reference } = input;
  if (reference === undefined) return undefined;
  const ids = columns.filter(({ id, entryId }) => id === reference || entryId === reference).map(({ id }) => id);
  if (ids.length === 0) {
    const all = columns.map(({ id }) => id);
    document.report(input, "reference", `The reference "${reference}" is not an id.`, suggest(reference, all));
  } else if (new Set(ids).size > 1) {
    document.report(input, "reference", `"${reference}" has several revisions.`, `Choose from: ${ids.join(", ")}.`);
  }
  return ids[0];
}

function specsOf(document: Document, input: WrittenRegistry): string[] | undefined {
  const { specs } = input;
  const sourceAt = (holder: object, key: string | number, source: string): string => {
    if (!source.startsWith(PACK)) return pathAt(document, holder, key) as string;
    // A pack that is not installed is a problem only for a command that reads specs.
    return findPack(source, document.folder) ?? source;
  };
  if (typeof specs === "string") return [sourceAt(input, "specs", specs)];
  return specs?.map((source, index) => sourceAt(specs, index, source));
}
