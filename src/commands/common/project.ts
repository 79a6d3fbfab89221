import { dirname, resolve } from "node:path";
import { suggest } from "../../base/text/words.ts";
import { emptyRegistry, findRegistry, loadRegistry } from "../../config/registry.ts";
import { implementationFromFlag } from "../../config/server-flag.ts";
import { loadSpecs } from "../../config/specs.ts";
import { withUpstreams } from "../../config/upstreams.ts";
import type { Specs } from "../../model/case.ts";
import { type Diagnostic, UsageError } from "../../model/diagnostic.ts";
import type { Implementation, Registry } from "../../model/implementation.ts";
import { DEFAULT_LIMITS, type Limits } from "../../model/limits.ts";
import { checkOptions } from "./check-options.ts";
import { withConnected } from "./connected.ts";
import type { MatrixOptions, ProjectOptions } from "./options.ts";
import { redactorFor } from "./secrets.ts";

/** The registry of a run, with what the options add to it. */
export interface Project {
  cwd: string;
  registry: Registry;
  limits: Limits;
  notes?: string[];
}

export const NO_REGISTRY: Diagnostic = {
  message: "There is no registry here: neither mcp-rigor.yaml nor configs/implementations.yaml.",
  fix: 'Run `mcp-rigor init`, name one with --config FILE, or name servers with --server "ID=COMMAND".',
};

export async function loadProject(options: ProjectOptions): Promise<Project> {
  checkOptions(options);
  const cwd = resolve(options.cwd ?? ".");
  const flagged = (options.servers ?? []).map((text) => implementationFromFlag(text, cwd));
  const twice = flagged.find(({ id }, at) => flagged.findIndex((other) => other.id === id) < at);
  if (twice)
    throw new UsageError({ message: `--server names "${twice.id}" twice.`, fix: "Give each an id of its own." });
  const isFlagged = (id: string): boolean => flagged.some((one) => one.id === id);
  const connected = Object.keys(options.connect ?? {});
  const isGiven = (id: string): boolean => isFlagged(id) || connected.includes(id);
  const standsAlone = flagged.length > 0 && (options.implementations ?? []).every(isGiven);
  const source = options.config ?? (standsAlone ? undefined : findRegistry(cwd));
  const loaded = source === undefined ? emptyRegistry() : await loadRegistry(source, { cwd, limits: options.limits });
  const entries = [...loaded.implementations.filter(({ entryId }) => !isFlagged(entryId)), ...flagged];
  const implementations = withConnected(entries, connected, cwd).map((column) =>
    withUpstreams(column, loaded.upstreams),
  );
  const limits = { ...DEFAULT_LIMITS, ...loaded.limits, ...options.limits };
  return { cwd, registry: { ...loaded, implementations }, limits };
}

export function loadProjectSpecs(
  project: Project,
  sources: MatrixOptions["specs"],
  beforeLongRead?: () => Promise<void>,
): Promise<Specs> {
  const { cwd, registry, limits } = project;
  return loadSpecs(sources?.length ? sources : (registry.specs ?? ["specs"]), { cwd, limits, beforeLongRead }).catch(
    (error) => {
      // It quotes the spec's lines, which may hold what the registry calls secret.
      throw error instanceof UsageError ? new UsageError(redactorFor(project).seal(error.diagnostics)) : error;
    },
  );
}

/** The columns that `wanted` names, even disabled ones, or else every enabled one. One that is named is not optional. */
export function selectColumns(all: readonly Implementation[], wanted: readonly string[] | undefined): Implementation[] {
  if (all.length === 0) throw new UsageError(NO_REGISTRY);
  const isNamed = ({ id, entryId }: Implementation, name: string): boolean => id === name || entryId === name;
  const unknown = (wanted ?? []).filter((name) => !all.some((column) => isNamed(column, name)));
  if (unknown.length > 0) {
    const ids = all.flatMap(({ id, entryId }) => [entryId, id]);
    throw new UsageError(
      unknown.map((name) => ({ message: `There is no implementation "${name}".`, fix: suggest(name, ids) })),
    );
  }
  const selected = wanted
    ? all
        .filter((column) => wanted.some((name) => isNamed(column, name)))
        .map((column) => ({ ...column, optional: false }))
    : all.filter(({ enabled }) => enabled);
  if (selected.length > 0) return selected;
  throw new UsageError({ message: "No implementation is selected.", fix: "Enable one, or name one with -i." });
}

export function serversOf({ registry }: Project): Implementation[] {
  return registry.implementations.filter(({ role }) => role === "server");
}

/** The option's reference must be among `ids`. The registry's is kept even where it is not, for a later `merge`. */
export function referenceOf(
  wanted: string | undefined,
  fallback: string | undefined,
  ids: readonly string[],
): string | undefined {
  if (wanted === undefined || ids.includes(wanted)) return wanted ?? fallback;
  throw new UsageError({
    message: `The reference "${wanted}" is not among the implementations.`,
    fix: suggest(wanted, ids),
  });
}

/** Where `--update-baseline` writes when nothing names a baseline. */
export function defaultBaselineOf({ cwd, registry }: Project): string {
  return resolve(cwd, dirname(registry.file ?? "."), "baseline.yaml");
}
