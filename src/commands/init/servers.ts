import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { attempt } from "../../base/attempt.ts";
import { parseJson } from "../../base/json/parse.ts";
import { canonicalJson } from "../../base/json/stringify.ts";
import { ownServers, readHostFile } from "../../config/hosts/file.ts";
import { HOST_FILES, OWN_FILES } from "../../config/hosts/hosts.ts";
import { separateSecrets } from "../../config/hosts/secrets.ts";
import { type LoadOptions, shownPath } from "../../config/read/text-file.ts";
import { type Diagnostic, UsageError } from "../../model/diagnostic.ts";
import type { Implementation } from "../../model/implementation.ts";

/** A server that the new registry will hold. */
export interface Found {
  /** As it is started now. */
  server: Implementation;
  /** As it is written. */
  column: Implementation;
  secrets: Map<string, string>;
  hostFile?: string;
}

export interface ServerSearch {
  found: Found[];
  problems: Diagnostic[];
  notes: string[];
}

export function fromFlags(servers: Implementation[]): ServerSearch {
  return { found: servers.map((server) => foundOf(server)), problems: [], notes: [] };
}

/** The servers of these host files. One that cannot be read costs itself and no other. */
export async function fromHostFiles(files: string[], options: LoadOptions): Promise<ServerSearch> {
  const search: ServerSearch = { found: [], problems: [], notes: [] };
  for (const file of files) {
    const hostFile = shownPath(resolve(options.cwd, file), options.cwd);
    const servers = await readHostFile(file, options).catch((error) => {
      if (!(error instanceof UsageError)) throw error;
      search.problems.push(...error.diagnostics);
    });
    for (const server of servers ?? []) {
      const problems = server.hostEntry?.problems ?? [];
      const earlier = search.found.find((other) => other.server.id === server.id);
      if (earlier) {
        if (startOf(earlier.server) === startOf(server)) continue;
        search.notes.push(`${hostFile} has another "${server.id}". The one in ${earlier.hostFile} is used.`);
      } else if (problems.length === 0) search.found.push({ ...foundOf(server, servers ?? []), hostFile });
      else if (server.enabled) search.problems.push(...problems);
    }
  }
  // A line of a host's file may hold a secret.
  return { ...search, problems: search.problems.map(({ sourceLine: _, ...problem }) => problem) };
}

export function hostFilesIn(cwd: string): string[] {
  const isOwn = (file: string): unknown =>
    attempt(() => ownServers(parseJson(readFileSync(resolve(cwd, file), "utf8"))));
  return [...HOST_FILES.filter((file) => existsSync(resolve(cwd, file))), ...OWN_FILES.filter(isOwn)];
}

function foundOf(server: Implementation, siblings?: Implementation[]): Found {
  const { column, values } = separateSecrets(server, siblings);
  return { server, column, secrets: values };
}

function startOf({ command = "", args, url = "" }: Implementation): string {
  return canonicalJson([command, args, url]);
}
