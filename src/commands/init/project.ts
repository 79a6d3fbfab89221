import { resolve } from "node:path";
import { escapePlaceholders } from "../../base/json/placeholders.ts";
import { readHostFile } from "../../config/hosts/file.ts";
import { HOST_FILES, OWN_FILES } from "../../config/hosts/hosts.ts";
import type { RegistryInput } from "../../config/input.ts";
import { shownPath } from "../../config/read/text-file.ts";
import { findRegistry } from "../../config/registry.ts";
import { PACK } from "../../config/spec/packs.ts";
import { type Diagnostic, UsageError } from "../../model/diagnostic.ts";
import type { Implementation } from "../../model/implementation.ts";
import { DEFAULT_LIMITS } from "../../model/limits.ts";
import { lookupEnvironment } from "../../process/environment.ts";
import { withTransportFound } from "../common/columns.ts";
import type { ProjectOptions } from "../common/options.ts";
import { loadProject, selectColumns, serversOf } from "../common/project.ts";
import { environmentProblemsOf } from "../common/secrets.ts";
import { freeSpecsFolder, isFreeFolder } from "./files.ts";
import { entryOf } from "./registry.ts";
import { type Found, fromFlags, fromHostFiles, hostFilesIn, type ServerSearch } from "./servers.ts";

export interface InitOptions extends Pick<ProjectOptions, "cwd" | "servers" | "implementations" | "limits" | "signal"> {
  /** A host's file to take the servers from, or the registry that there is already. */
  config?: string;
  /** Writes a GitHub Actions workflow too. */
  ci?: boolean;
}

/** Where `init` starts from. */
export interface InitStart extends ServerSearch {
  /** The registry that there is already. `found` is then empty. */
  existing?: string;
  /** As they are, or will be, written. */
  columns: Implementation[];
  /** Absent where the project has its specs. */
  specsFolder?: string;
  /** The servers to read the starter specs from. */
  connect?: { config: string | RegistryInput; implementations?: string[] };
}

/** Reads, and starts nothing. Rejects with a `UsageError`. */
export async function startOf(options: InitOptions, cwd: string): Promise<InitStart> {
  const { config, servers, limits, implementations } = options;
  const isHost = config !== undefined && (await readHostFile(config, { cwd, limits })) !== undefined;
  const existing = (isHost ? undefined : config) ?? findRegistry(cwd);
  if (existing !== undefined && (isHost || servers)) {
    const message = `${shownPath(resolve(cwd, existing), cwd)} exists, and init overwrites nothing.`;
    throw new UsageError({ message, fix: "Add the servers to it, or run init in another folder." });
  }
  if (existing !== undefined) return fromRegistry(existing, options, cwd);

  const flagged = fromFlags(serversOf(await loadProject({ cwd, servers, limits })));
  const search = await fromHostFiles(config ? [config] : servers ? [] : hostFilesIn(cwd), { cwd, limits });
  const isFlagged = ({ server }: Found): boolean => flagged.found.some((other) => other.server.id === server.id);
  let found = [...search.found.filter((one) => !isFlagged(one)), ...flagged.found];
  if (found.length === 0) throw new UsageError(search.problems.length > 0 ? search.problems : noServers(config));
  found = await Promise.all(found.map((one) => withItsTransport(one, options)));
  const selected = selectColumns(
    found.map(({ server }) => server),
    implementations,
  );
  if (implementations) found = found.filter(({ server }) => selected.some(({ id }) => id === server.id));
  const problems = [
    ...(implementations ? [] : search.problems),
    ...selected.flatMap((server) => environmentProblemsOf(server)),
  ];
  const ready = selected.filter((server) => environmentProblemsOf(server).length === 0);
  if (ready.length === 0) throw new UsageError(problems);
  const redact = found.flatMap(({ secrets }) => [...secrets.values()].map(escapePlaceholders));
  return {
    found,
    problems,
    notes: search.notes,
    columns: found.map(({ column }) => column),
    specsFolder: freeSpecsFolder(cwd),
    connect: { config: { implementations: ready.map((server) => entryOf(server, cwd)), redact } },
  };
}

function noServers(config: string | undefined): Diagnostic {
  const fix = 'Name one with --server "ID=COMMAND", or a host\'s file with --config FILE.';
  if (config !== undefined) return { message: `${config} lists no servers.`, fix };
  return { message: `No servers are found. These were looked for: ${[...HOST_FILES, ...OWN_FILES].join(", ")}.`, fix };
}

/** A registry names its transport, so a guess is put to the server first. */
async function withItsTransport(found: Found, options: InitOptions): Promise<Found> {
  const { server, column } = found;
  if (!(options.implementations?.includes(server.id) ?? server.enabled)) return found;
  const { limits, signal = new AbortController().signal } = options;
  const context = { limits: { ...DEFAULT_LIMITS, ...limits }, lookup: lookupEnvironment, signal, warn() {} };
  const { transport } = await withTransportFound(server, context);
  return { ...found, server: { ...server, transport }, column: { ...column, transport } };
}

async function fromRegistry(config: string, { limits, implementations }: InitOptions, cwd: string): Promise<InitStart> {
  const project = await loadProject({ cwd, config, limits });
  const [folder = resolve(cwd, "specs"), ...more] = project.registry.specs ?? [];
  const isPlainFolder = !folder.startsWith(PACK) && !/[*?{]|\.\w+$/.test(shownPath(folder, cwd));
  const lacksSpecs = more.length === 0 && isPlainFolder && isFreeFolder(folder);
  return {
    found: [],
    problems: [],
    notes: [],
    existing: project.registry.file,
    columns: serversOf(project).filter(({ enabled }) => enabled),
    ...(lacksSpecs && { specsFolder: shownPath(folder, cwd), connect: { config, implementations } }),
  };
}
