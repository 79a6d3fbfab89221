import { sep } from "node:path";
import { STARTUP_TIMEOUT_MS } from "../../config/implementation.ts";
import type { ImplementationInput, UpstreamInput } from "../../config/input.ts";
import { shownPath } from "../../config/read/text-file.ts";
import { withoutUndefined } from "../../config/values.ts";
import { toYaml } from "../../config/write/yaml.ts";
import type { Implementation } from "../../model/implementation.ts";
import type { Found } from "./servers.ts";

/** The shortest entry that gives this column, with no path that holds only in this checkout. */
export function entryOf(column: Implementation, project: string): ImplementationInput {
  const { id, name, cwd, command, args, env, inheritEnv, url, headers, oauth, transport, startupTimeoutMs } = column;
  const portable = (text: string): string => {
    if (![project + sep, `${project}/`].some((start) => `${text}/`.startsWith(start))) return text;
    const path = shownPath(text, cwd);
    return /^\.\.?(?:\/|$)/.test(path) ? path : `./${path}`;
  };
  const filled = <T extends object>(parts: T): T | undefined => (Object.keys(parts).length > 0 ? parts : undefined);
  return withoutUndefined({
    id,
    name,
    cwd: cwd === project ? undefined : cwd.startsWith(project + sep) ? shownPath(cwd, project) : cwd,
    command: command && portable(command),
    args: filled(args.map(portable)),
    env: filled(Object.fromEntries(Object.entries(env).map(([key, value]) => [key, portable(value)]))),
    inheritEnv: (!column.hostEntry?.listsEnvironment && inheritEnv) || undefined,
    url,
    headers: filled(headers),
    oauth,
    transport: transport === "sse" ? transport : undefined,
    startupTimeout: startupTimeoutMs === STARTUP_TIMEOUT_MS ? undefined : startupTimeoutMs,
  });
}

export interface Discovered {
  /** The ids of the servers that answered. */
  reached: string[];
  toolNames: Map<string, Record<string, string>>;
  specsFolder: string;
  upstreams?: Record<string, UpstreamInput>;
}

/** `implementations` comes last, so that an entry can be appended. */
export function registryText(
  found: Found[],
  { reached, toolNames, specsFolder, upstreams }: Discovered,
  project: string,
): string {
  const implementations = found.map(({ column, secrets, hostFile }) => ({
    ...entryOf(column, project),
    toolNames: toolNames.get(column.id),
    secretsFrom: secrets.size > 0 ? hostFile : undefined,
    enabled: reached.includes(column.id) ? undefined : false,
  }));
  const comments = found.flatMap(({ column }, index): [(string | number)[], string][] => {
    const renamed = "An unrelated server has tools of these names, so the specs call these otherwise.";
    if (toolNames.has(column.id)) return [[["implementations", index, "toolNames"], renamed]];
    if (reached.includes(column.id)) return [];
    const why = column.enabled ? "It could not be started or reached." : "Its host's file disables it.";
    return [[["implementations", index, "enabled"], `${why} Remove the next line to test it.`]];
  });
  return toYaml({ version: 1, specs: [specsFolder], upstreams, implementations }, comments);
}
