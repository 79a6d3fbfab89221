import type { JsonObject } from "../base/json/value.ts";

/** The four lists: the method, the key of its items, and the key that names an item. */
export const LISTS = [
  { kind: "tool", method: "tools/list", key: "tools", identity: "name", capability: "tools" },
  { kind: "resource", method: "resources/list", key: "resources", identity: "uri", capability: "resources" },
  {
    kind: "template",
    method: "resources/templates/list",
    key: "resourceTemplates",
    identity: "uriTemplate",
    capability: "resources",
  },
  { kind: "prompt", method: "prompts/list", key: "prompts", identity: "name", capability: "prompts" },
] as const;

export type List = (typeof LISTS)[number];
export type SurfaceKind = "server" | List["kind"];

export function listOf(method: string): List | undefined {
  return LISTS.find((list) => list.method === method);
}

/** The path in a list's result of a place in one of its items. */
export function pathInList({ key, identity }: List, name: string, path: string): string {
  return `$.${key}[?(@.${identity} == ${JSON.stringify(name)})]${path.slice(1)}`;
}

/** What a server lists, all pages joined. Tools have the names that the specs use. */
export type Surface = Record<List["key"], JsonObject[]> & {
  capabilities: JsonObject;
  instructions?: string;
  /** The lists that are otherwise for a client with every capability. Absent where no such client has asked. */
  capable?: Partial<Record<List["key"], JsonObject[]>>;
};
