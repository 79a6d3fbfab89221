import { canonicalNumber } from "../../base/json/number.ts";
import { entriesOf, isNumber, isObject, type Json, type JsonObject, member } from "../../base/json/value.ts";
import type { Warning } from "../../model/session.ts";
import type { HeaderChanges } from "../wire/transport.ts";
import { META } from "./meta.ts";

interface MirroredArgument {
  header: string;
  path: string[];
}

const ANNOTATION = "x-mcp-header";
const NAME_KEYS = new Map<string, string>([
  ["tools/call", "name"],
  ["prompts/get", "name"],
  ["resources/read", "uri"],
  // Extensions, as the official TypeScript SDK has them.
  ...["get", "update", "cancel"].map((verb) => [`tasks/${verb}`, "taskId"] as const),
  ...["poll", "stream", "subscribe", "unsubscribe"].map((verb) => [`events/${verb}`, "name"] as const),
]);
const TOKEN = /^[!#$%&'*+.^_`|~\w-]+$/;
const MIRRORED_TYPES: Json[] = ["string", "integer", "boolean"];
const VALUE_KEYWORDS = new Set(["const", "default", "enum", "examples"]);

/** The HTTP headers that 2026-07-28 mirrors from a request's body. */
export class MirroredHeaders {
  readonly #tools = new Map<string, MirroredArgument[]>();

  /** Remembers the annotations in a page of `tools/list`. A tool with bad ones stays listed, and mirrors nothing. */
  learn(result: Json, warn: (warning: Warning) => void): void {
    const tools = member(result, "tools");
    for (const tool of Array.isArray(tools) ? tools : []) {
      const name = member(tool, "name");
      if (typeof name !== "string") continue;
      const { mirrored, problem } = readAnnotations(member(tool, "inputSchema"));
      this.#tools.set(name, problem ? [] : mirrored);
      if (problem)
        warn({ code: "invalid-header-annotation", message: `Hosts will drop the tool ${name}: ${problem}.` });
    }
  }

  of(revision: string, method: string, params: JsonObject | undefined): HeaderChanges {
    const version = member(params?._meta, META.protocolVersion);
    const headers: HeaderChanges = {
      "mcp-protocol-version": encodeValue(typeof version === "string" ? version : revision),
      "mcp-method": encodeValue(method),
    };
    const key = NAME_KEYS.get(method);
    const name = key && member(params, key);
    if (typeof name !== "string") return headers;
    headers["mcp-name"] = encodeValue(name);
    for (const { header, path } of (method === "tools/call" && this.#tools.get(name)) || []) {
      const value = path.reduce<Json | undefined>(member, params?.arguments);
      if (isNumber(value)) headers[header] = canonicalNumber(value);
      else if (typeof value === "string" || typeof value === "boolean") headers[header] = encodeValue(String(value));
    }
    return headers;
  }
}

/** The arguments that an input schema asks to have mirrored, and the first rule that it breaks in doing so. */
export function readAnnotations(inputSchema: Json | undefined): { mirrored: MirroredArgument[]; problem?: string } {
  const mirrored: MirroredArgument[] = [];
  let problem: string | undefined;
  // `path` is lost on leaving the chain of `properties`.
  const visit = (schema: Json | undefined, path: string[] | undefined): void => {
    if (Array.isArray(schema)) for (const item of schema) visit(item, undefined);
    if (!isObject(schema)) return;
    for (const [keyword, value] of entriesOf(schema)) {
      if (keyword === ANNOTATION) {
        const header = `mcp-param-${typeof value === "string" ? value.toLowerCase() : ""}`;
        const repeated = mirrored.some((other) => other.header === header);
        problem ??= brokenRule(value, schema, path, repeated);
        mirrored.push({ header, path: path ?? [] });
      } else if (keyword === "properties" && isObject(value)) {
        for (const [name, property] of entriesOf(value)) visit(property, path && [...path, name]);
      } else if (!VALUE_KEYWORDS.has(keyword)) visit(value, undefined);
    }
  };
  visit(inputSchema, []);
  return { mirrored, problem };
}

function brokenRule(name: Json, schema: JsonObject, path: string[] | undefined, repeated: boolean): string | undefined {
  const annotation = `${ANNOTATION} ${JSON.stringify(name)}`;
  if (typeof name !== "string" || !TOKEN.test(name)) return `${annotation} is not a header name`;
  if (!path?.length) return `${annotation} is not reached through "properties" alone`;
  if (repeated) return `${annotation} is used twice`;
  if (Array.isArray(schema.type))
    return `${annotation} is on a list of types, where the official client takes only one`;
  if (MIRRORED_TYPES.includes(schema.type ?? null)) return undefined;
  return `${annotation} is not on a string, an integer or a boolean`;
}

function encodeValue(text: string): string {
  const plain = /^[\x20-\x7e]*$/.test(text) && text.trim() === text && !/^=\?base64\?.*\?=$/.test(text);
  return plain ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
}
