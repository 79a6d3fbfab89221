import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { canonicalJson } from "../../base/json/stringify.ts";
import type { Limits } from "../../model/limits.ts";
import { byText } from "../../model/sides.ts";
import type { SentRequest } from "../../model/upstream.ts";
import { bodyOf, plainContentType } from "./body.ts";
import { fieldsIn, plainPath } from "./url.ts";

/** Headers about the connection, which go no further than its other end. */
const CONNECTION_HEADERS =
  /^(?:(?:proxy-)?connection|keep-alive|te|upgrade|http2-settings|expect|transfer-encoding|content-length)$/;

const LIBRARY_HEADERS = /^(?:host|accept-encoding|sec-fetch-.*)$/;
/** The names that runtimes and HTTP libraries give themselves in a `User-Agent`. */
const LIBRARY_AGENTS =
  /^(?:$|(?:node(?:-fetch|-superagent)?|undici|axios|got|needle|bun|deno|python(?:-[\w-]+)?|aiohttp|pycurl|go-http-client|go-resty|fasthttp|reqwest|ureq|isahc|attohttpc|java(?:-http-client)?|okhttp|apache-http\w*client|reactornetty|ktor[ -]client|restsharp|ruby|faraday|guzzlehttp|symfony|curl|dart)(?:[/ ]|$))/i;
const TRACE_HEADERS =
  /^(?:traceparent|tracestate|baggage|b3|x-b3-.*|sentry-trace|uber-trace-id|x-amzn-trace-id|x-cloud-trace-context|x-datadog-.*)$/;

/** What libraries send where the caller set nothing. */
const LIBRARY_DEFAULTS = new Set([
  "accept: */*",
  // axios
  "accept: application/json, text/plain, */*",
  // Java's HttpURLConnection
  "accept: text/html, image/gif, image/jpeg, *; q=.2, */*; q=.2",
  "accept: text/html, image/gif, image/jpeg, */*; q=0.2",
  "accept-language: *",
]);

export function withoutConnection({ headers }: IncomingMessage): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !CONNECTION_HEADERS.test(name)));
}

/** The path and query, as they were sent. A request to a proxy has the whole URL. */
export function targetOf({ url = "/" }: IncomingMessage): string {
  return url.replace(/^https?:\/\/[^/?]*\/?/i, "/");
}

/** What a request means, the same from every HTTP library. */
export function sentRequestOf(upstream: string, message: IncomingMessage, bytes: Buffer, limits: Limits): SentRequest {
  const [path = "", query = ""] = targetOf(message).split(/\?(.*)/s);
  const request: SentRequest = {
    upstream,
    method: message.method ?? "GET",
    path: plainPath(path),
    query: fieldsIn(query),
    headers: headersOf(message, bytes.length > 0),
  };
  if (bytes.length > 0) request.body = bodyOf(bytes, message.headers, limits);
  return request;
}

/** For requests whose order is a matter of chance. What may hold an id or a time decides last. */
export function inFixedOrder(requests: SentRequest[]): SentRequest[] {
  const order = (one: SentRequest): string =>
    canonicalJson([one.upstream, one.method, one.path, one.query, one.body ?? null, one]);
  return requests.sort((a, b) => byText(order(a), order(b)));
}

function headersOf({ headersDistinct }: IncomingMessage, hasBody: boolean): Record<string, string> {
  const kept: [string, string][] = [];
  for (const name of Object.keys(headersDistinct).sort()) {
    const value = headersDistinct[name]?.join(", ") ?? "";
    const isTheLibrarys =
      [CONNECTION_HEADERS, LIBRARY_HEADERS, TRACE_HEADERS].some((names) => names.test(name)) ||
      LIBRARY_DEFAULTS.has(`${name}: ${value}`) ||
      (name === "user-agent" && LIBRARY_AGENTS.test(value));
    if (isTheLibrarys) continue;
    if (name !== "content-type") kept.push([name, value]);
    // Without a body, some libraries add a type and others take the caller's away.
    else if (hasBody) kept.push([name, plainContentType(value)]);
  }
  return Object.fromEntries(kept);
}
