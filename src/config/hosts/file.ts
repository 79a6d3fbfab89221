import { entriesOf, isObject, type Json, type JsonObject, member } from "../../base/json/value.ts";
import type { Implementation } from "../../model/implementation.ts";
import { columnsOf, idFrom } from "../implementation.ts";
import type { ImplementationInput } from "../input.ts";
import { Document } from "../read/document.ts";
import { openDocument } from "../read/open.ts";
import type { LoadOptions } from "../read/text-file.ts";
import { entryOfBundle, isBundle } from "./bundle.ts";
import { folderOfHostFile, HOST_OF_BARE_MAP, type Host, hostByKeys, hostByName, NO_HOST } from "./hosts.ts";
import { entryOfPublished, publishedServers } from "./published.ts";
import { entryOfServer } from "./server.ts";
import { HostValues } from "./values.ts";
import type { HostFile } from "./variables.ts";

/** One server of a file. `read` takes the place of a host's way to read it. */
interface Listed {
  name: string;
  written: Json | undefined;
  holder?: JsonObject;
  read?(server: JsonObject, values: HostValues): Partial<ImplementationInput>;
}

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
  const names = found.servers.map(({ name }) => name);
  const columns: Implementation[] = [];
  for (const server of found.servers) {
    const { name } = server;
    let id = idFrom(name);
    const isTaken = (): boolean => columns.some((column) => column.id === id) || (id !== name && names.includes(id));
    for (let count = 2; isTaken(); count++) id = `${idFrom(name)}-${count}`;
    columns.push(await columnOf(id, server, document, file, options));
  }
  return columns;
}

function findServers({ parsed, origin }: Document, cwd: string): { host: Host; servers: Listed[] } | undefined {
  const content = parsed.value;
  if (!isObject(content) || content.implementations !== undefined) return undefined;
  // Claude Code's own file also has servers for each project.
  const local = member(member(content.projects, cwd), "mcpServers");
  const keyed = hostByKeys(content, origin.path);
  if (keyed) return { host: keyed.host, servers: listedIn(keyed.servers, local) };
  if (REGISTRY_KEYS.some((key) => key in content)) return undefined;
  const own = ownServers(content);
  if (own) return { host: NO_HOST, servers: own };
  if (isBareMap(content)) return { host: HOST_OF_BARE_MAP, servers: listedIn(withoutSchemaKey(content)) };
  const host = hostByName(origin.path);
  return host && { host, servers: listedIn(local) };
}

/** Where a name stands in two maps, the later one counts. */
function listedIn(...maps: (Json | undefined)[]): Listed[] {
  const all = maps
    .filter(isObject)
    .flatMap((holder) => entriesOf(holder).map(([name, written]) => ({ name, written, holder })));
  return [...new Map(all.map((server) => [server.name, server])).values()];
}

/** The servers of a bundle's `manifest.json` or of a `server.json`. */
export function ownServers(content: Json): Listed[] | undefined {
  if (!isObject(content)) return undefined;
  if (isBundle(content))
    return [{ name: String(content.name ?? "server"), written: content.server, read: entryOfBundle }];
  return publishedServers(content)?.map(([name, written]) => ({ name, written, read: entryOfPublished }));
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
  id: string,
  { name, written, holder, read }: Listed,
  { parsed, origin }: Document,
  file: HostFile,
  options: LoadOptions,
): Promise<Implementation> {
  const server = isObject(written) ? written : {};
  // The entry is checked as a registry's would be, and its problems are shown at the host's own keys.
  const offsetOf = (inner: object, key?: string | number): number | undefined =>
    parsed.offsetOf?.(inner, key) ??
    parsed.offsetOf?.(server, key) ??
    (holder ? parsed.offsetOf?.(holder, name) : parsed.offsetOf?.(server));
  const view = new Document({ value: null, offsetOf }, { cwd: options.cwd, text: origin.text });
  const values = new HostValues(view, file);
  const { entry, isTransportGuessed } = read
    ? { entry: read(server, values), isTransportGuessed: false }
    : await entryOfServer(name, server, values, options);
  const named = { ...entry, name: id === name ? undefined : name };
  if (server !== written)
    view.report(named, undefined, `The server "${name}" must be a map.`, 'Give it "command" or "url".');
  const [column] = columnsOf(view, named, id) as [Implementation];
  // A line of a host's file may hold a secret.
  const problems = view.problems.map(({ sourceLine: _, ...problem }) => problem);
  const listsEnvironment = Array.isArray(column.inheritEnv) && file.host.passesOn !== "none";
  return { ...column, hostEntry: { problems, listsEnvironment }, ...(isTransportGuessed && { isTransportGuessed }) };
}
