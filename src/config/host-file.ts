import { entriesOf, isObject, type Json, type JsonObject, member } from "../base/json/value.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import type { Implementation } from "../model/implementation.ts";
import { HostServer } from "./host-server.ts";
import { columnsOf, idFrom } from "./implementation.ts";
import { Document } from "./read/document.ts";
import { openDocument } from "./read/open.ts";
import type { LoadOptions } from "./read/text-file.ts";

/** Where hosts keep their servers, from a project's folder. */
export const HOST_FILES = [
  ".mcp.json",
  ".vscode/mcp.json",
  ".cursor/mcp.json",
  ".gemini/settings.json",
  ".codex/config.toml",
];

/** The servers by name, if this is a host's file. */
export function hostServers({ parsed: { value } }: Document): JsonObject | undefined {
  if (member(value, "implementations") !== undefined) return undefined;
  const places = [["mcpServers"], ["servers"], ["mcp", "servers"], ["mcp_servers"]];
  return places.map((keys) => keys.reduce<Json | undefined>(member, value)).find(isObject);
}

export interface HostEntry {
  column: Implementation;
  problems: Diagnostic[];
}

/** Keys that mean something only to the host are passed over. Each server has its own problems. */
export async function hostEntries(document: Document, servers: JsonObject, options: LoadOptions): Promise<HostEntry[]> {
  const entries: HostEntry[] = [];
  if (Object.keys(servers).length === 0) document.report(servers, undefined, "The file lists no servers.", "Add one.");
  for (const [name, server] of entriesOf(servers)) {
    if (!isObject(server)) {
      document.report(servers, name, `The server "${name}" must be a map.`, 'Give it "command" or "url".');
      continue;
    }
    let id = idFrom(name);
    const isTaken = (): boolean =>
      entries.some(({ column }) => column.id === id) || (id !== name && Object.hasOwn(servers, id));
    for (let count = 2; isTaken(); count++) id = `${idFrom(name)}-${count}`;
    // The entry is checked as a registry's would be, and its problems are shown at the host's own keys.
    const view = new Document(
      { value: null, offsetOf: (holder, key) => offsetIn(document, server, holder, key) },
      { cwd: options.cwd, text: document.origin.text },
    );
    const entry = await new HostServer(view, server, document, options).entry();
    const [column] = columnsOf(view, { ...entry, name: id === name ? undefined : name }, id);
    entries.push({ column: column as Implementation, problems: view.problems });
  }
  return entries;
}

/** Undefined where the file is not a host's. Rejects with a `UsageError` where it cannot be read. */
export async function readHostFile(path: string, options: LoadOptions): Promise<HostEntry[] | undefined> {
  const document = await openDocument(path, options);
  const servers = hostServers(document);
  return servers && hostEntries(document, servers, options);
}

function offsetIn({ parsed }: Document, server: JsonObject, holder: object, key?: string | number): number | undefined {
  return parsed.offsetOf?.(holder, key) ?? parsed.offsetOf?.(server, key);
}
