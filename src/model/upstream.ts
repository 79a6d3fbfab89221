import type { Json, JsonObject } from "../base/json/value.ts";
import type { BuildStep } from "./command.ts";

/** The name of the upstream that plain `${upstream}` gives without a declaration. */
export const DEFAULT_UPSTREAM = "default";

/** What an upstream answers. Its texts may hold placeholders. */
export type UpstreamReply = {
  /** Default: 200. */
  status?: number;
  headers?: Record<string, string>;
  json?: Json;
  /** How `json` is written, if not as JSON. */
  as?: "xml" | "event";
  text?: string;
  base64?: string;
  delayMs?: number;
  /** Closes the connection without an answer. */
  drop?: boolean;
};

/** A reply as it goes on the wire. */
export interface HttpReply {
  status: number;
  headers: Record<string, string | number | string[] | undefined>;
  body: Uint8Array | string;
}

export type Route = {
  /** Such as `GET /issues/*`, or `*` for every request. */
  match: string;
  /** They are used in order, and the last repeats. */
  replies: UpstreamReply[];
  /** The only upstream that it is for. */
  upstream?: string;
};

/** A stand-in for an HTTP API that the servers call. */
export interface Upstream {
  name: string;
  routes: Route[];
  /** The OpenAPI document that answers what no route matches. */
  openapi?: JsonObject;
  /** The user's own mock, which answers what no route matches. It listens on `${port}`. */
  command?: BuildStep;
  /** The absolute paths that its routes and its OpenAPI document were read from. */
  files?: string[];
  /** Names whose requests are caught, for a server whose base URL cannot be set. `*.` stands for any subdomain. */
  hosts: string[];
  /** A call that changes nothing, and shows that a server's requests to `hosts` are caught. */
  probe?: { name: string; arguments?: JsonObject };
}

/** A request that a server made to an upstream, without what its HTTP library chose. */
export type SentRequest = {
  upstream: string;
  /** Of a request to a fixed host, where it is not `https`. */
  scheme?: "http";
  /** Likewise, where it is not the scheme's own. */
  port?: number;
  method: string;
  path: string;
  /** A name that stands several times has the list of its values. */
  query: JsonObject;
  /** By name in lower case. */
  headers: Record<string, string>;
  /** Absent where it is empty. */
  body?: Json;
};

/** Whether a placeholder is `${upstream}` or `${upstream.NAME}`. */
export function isUpstreamPlaceholder(placeholder: string): boolean {
  return placeholder === "upstream" || placeholder.startsWith("upstream.");
}

/** The name that such a placeholder stands for. Plain `${upstream}` is the only upstream, where there is just one. */
export function upstreamNameOf(placeholder: string, upstreams: readonly { name: string }[]): string {
  if (placeholder !== "upstream") return placeholder.slice("upstream.".length);
  return (upstreams.length === 1 && upstreams[0]?.name) || DEFAULT_UPSTREAM;
}

/** Parts a route's `match`. Undefined where it is not `METHOD /path?query with field=value`, some of that, or `*`. */
export function partsOfMatch(match: string): Record<"method" | "path" | "query" | "body", string> | undefined {
  const [, method = "*", path, query = "", body = ""] =
    /^(?:([A-Za-z-]+|\*) +)?(\*+|\/[^?]*?)(?:\?(.*?))?(?: with (\w+=\S+))?$/.exec(match.trim()) ?? [];
  if (path === undefined) return undefined;
  return { method: method.toUpperCase(), path: path[0] === "*" ? "**" : path, query, body };
}

/** An upstream could not do its part, so nothing that the server did meanwhile says anything. */
export class UpstreamError extends Error {
  constructor(name: string, cause: string) {
    super(`The upstream "${name}" failed: ${cause}.`);
  }
}

/** Such an upstream answers `{}` to every request. */
export function hasNoReplies({ routes, openapi, command }: Upstream): boolean {
  return routes.length === 0 && !openapi && !command;
}
