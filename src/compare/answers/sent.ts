// Requests to upstreams, as comparison reads them.

import { embeddedJson } from "../../base/json/parse.ts";
import type { PathKey } from "../../base/json/path.ts";
import { isObject, type Json, type JsonObject, member } from "../../base/json/value.ts";
import { byText } from "../../model/sides.ts";
import type { SentRequest } from "../../model/upstream.ts";
import { type Container, childOf, container, type Node, textOf } from "./node.ts";

const GRAPHQL_TOKEN = /"""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*"|#.*|-?\d[\w.+-]*|\w+|\.\.\.|[^\s,]/g;
/** Other languages for queries begin with a brace too, as in `{job="api"}`. */
const GRAPHQL = /^(?:(?:query|mutation|subscription|fragment) [^{]*)?\{ (?:\.\.\.|\w+) [\w({:@}.].*(?<=\})$/s;

/** One spelling for what an API takes for the same. */
export function plainRequest(request: SentRequest): SentRequest {
  const plain = { ...request, query: withPlainQuery(request.query) as JsonObject };
  // Its text names the server and its version, which a port need not share.
  if (member(request.headers, "user-agent")) plain.headers = { ...request.headers, "user-agent": "(its own)" };
  if (request.body !== undefined) plain.body = plainBody(request.body, request);
  return plain;
}

function plainBody(body: Json, { path, headers }: SentRequest): Json {
  const text = member(body, "invalidJson") ?? body;
  const isCalledLines = /ndjson|jsonl|json-?lines/.test(String(member(headers, "content-type")));
  if (typeof text !== "string") {
    return isCalledLines ? [body] : Array.isArray(body) ? body.map(withPlainQuery) : withPlainQuery(body);
  }
  const lines = text.split("\n").flatMap((line) => (line.trim() ? [embeddedJson(line)] : []));
  // Elasticsearch refuses these without the end of their last line.
  const isCutShort = /\/_(?:bulk|msearch)$/.test(path) && !text.endsWith("\n");
  if (lines.length > 0 && !lines.includes(undefined) && !isCutShort) return lines as Json[];
  return (text === body && plainGraphql(text)) || body;
}

function withPlainQuery(fields: Json): Json {
  if (!isObject(fields)) return fields;
  const query = typeof fields.query === "string" && plainGraphql(fields.query);
  if (!query) return fields;
  // In a URL or a form, the variables are the text of their JSON.
  const variables = typeof fields.variables === "string" && embeddedJson(fields.variables);
  return { ...fields, query, ...(variables && { variables }) };
}

/** Undefined for any other text. */
function plainGraphql(text: string): string | undefined {
  if (!text.includes("}")) return undefined;
  const plain = (text.match(GRAPHQL_TOKEN) ?? []).filter((token) => token[0] !== "#").join(" ");
  return GRAPHQL.test(plain) ? plain.replace(/^query \{/, "{") : undefined;
}

export function isRead(request: Node | undefined): boolean {
  return ["GET", "HEAD"].includes(textOf(childOf(request, "method")) ?? "");
}

type Request = [index: PathKey, node: Node];

/** Requests that only read may come in any order, up to the next one that writes. Each keeps its index. */
export function withReadsSorted(sent: Container): Container {
  const runs: Request[][] = [[]];
  for (const request of sent.children) {
    if (isRead(request[1])) runs.at(-1)?.push(request);
    else runs.push([request], []);
  }
  // The path comes first, so that a request keeps its place where only a header differs.
  const order = ([, node]: Request): string =>
    `${["upstream", "path", "query"].map((key) => childOf(node, key)?.key).join("\n")}\n${node.key}`;
  const sorted = runs.flatMap((run) => run.sort((a, b) => byText(order(a), order(b))));
  return container({ ...sent, children: new Map(sorted) });
}
