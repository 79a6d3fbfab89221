import { entriesOf, isObject, type Json, type JsonObject, member } from "../../base/json/value.ts";
import type { Implementation } from "../../model/implementation.ts";
import { columnsOf, idFrom } from "../implementation.ts";
import { Document } from "../read/document.ts";
import { openDocument } from "../read/open.ts";
import type { LoadOptions } from "../read/text-file.ts";
import { folderOfHostFile, HOST_OF_BARE_MAP, type Host, hostByKeys, hostByName } from "./hosts.ts";
import { entryOfServer } from "./server.ts";
import { HostValues } from "./values.ts";
import type { HostFile } from "./variables.ts";

const REGISTRY_KEYS = ["implementations", "reference", "specs", "baseline", "compare"];

/** Undefined where the file is not a host's. Rejects with a `UsageError` where it cannot be read. */
export async function readHostFile(path: string, options: LoadOptions): Promise<Implementation[] | undefined> {
  return hostColumns(await openDocument(path, options), options);
}

/** The columns of a host's file, each with its own problems. Undefined where the file is not a host's. */
export async function hostColumns(document: Document, options: LoadOptions): Promise<Implementation[] | undefined> {
  const found = findServers(document, options.cwd);
  if (!found) return undefined;
  const { cwd } = options;
  const { folder, isHidden } = folderOfHostFile(document.origin.path ?? `${cwd}/.`);
  const file: HostFile = {
    host: found.host,
    content: document.parsed.value,
    folder,
    workspace: isHidden ? folder : cwd,
    cwd,
  };
  const holders = new Map(found.maps.flatMap((map) => entriesOf(map).map(([name]) => [name, map] as const)));

  const columns: Implementation[] = [];
  for (const [name, holder] of holders) {
    let id = idFrom(name);
    const isTaken = (): boolean => columns.some((column) => column.id === id) || (id !== name && holders.has(id));
    for (let count = 2; isTaken(); count++) id = `${idFrom(name)}-${count}`;
    columns.push(await columnOf({ id, name, holder }, document, file, options));
  }
  return columns;
}

/** The maps of servers. Where a name stands in two, the later one counts. */
function findServers({ parsed, origin }: Document, cwd: string): { host: Host; maps: JsonObject[] } | undefined {
  const content = parsed.value;
  if (!isObject(content) || content.implementations !== undefined) return undefined;
  // Claude Code's own file also has servers for each project.
  const local = member(member(content.projects, cwd), "mcpServers");
  const keyed = hostByKeys(content, origin.path);
  if (keyed) return { host: keyed.host, maps: [keyed.servers, local].filter(isObject) };
  if (REGISTRY_KEYS.some((key) => key in content)) return undefined;
  if (isBareMap(content)) return { host: HOST_OF_BARE_MAP, maps: [withoutSchemaKey(content)] };
  const host = hostByName(origin.path);
  return host && { host, maps: [local].filter(isObject) };
}

function isBareMap(content: JsonObject): boolean {
  const isServer = (value: Json): boolean => ["command", "url"].some((key) => typeof member(value, key) === "string");
  const values = Object.values(withoutSchemaKey(content));
  return values.every(isObject) && values.some(isServer);
}

function withoutSchemaKey(content: JsonObject): JsonObject {
  if (content.$schema === undefined) return content;
  return Object.fromEntries(entriesOf(content).filter(([key]) => key !== "$schema"));
}

async function columnOf(
  { id, name, holder }: { id: string; name: string; holder: JsonObject },
  { parsed, origin }: Document,
  file: HostFile,
  options: LoadOptions,
): Promise<Implementation> {
  const written = holder[name];
  const server = isObject(written) ? written : {};
  // The entry is checked as a registry's would be, and its problems are shown at the host's own keys.
  const offsetOf = (inner: object, key?: string | number): number | undefined =>
    parsed.offsetOf?.(inner, key) ?? parsed.offsetOf?.(server, key) ?? parsed.offsetOf?.(holder, name);
  const view = new Document({ value: null, offsetOf }, { cwd: options.cwd, text: origin.text });
  const { entry, isTransportGuessed } = await entryOfServer(name, server, new HostValues(view, file), options);
  const named = { ...entry, name: id === name ? undefined : name };
  if (server !== written)
    view.report(named, undefined, `The server "${name}" must be a map.`, 'Give it "command" or "url".');
  const [column] = columnsOf(view, named, id) as [Implementation];
  // A line of a host's file may hold a secret.
  const problems = view.problems.map(({ sourceLine: _, ...problem }) => problem);
  const listsEnvironment = Array.isArray(column.inheritEnv) && file.host.passesOn !== "none";
  return { ...column, hostEntry: { problems, listsEnvironment }, ...(isTransportGuessed && { isTransportGuessed }) };
}
