import http from "node:http";
import { unescape as percentDecode } from "node:querystring";
import { RUNNER } from "../../../model/package.ts";
import { onAbort } from "../../../process/wait.ts";
import type { Target } from "../target.ts";
import { fault, type HeaderChanges, type WireContext } from "../transport.ts";
import { ExchangeError, networkError } from "./failure.ts";
import { failIfProxyRefuses, proxyFor } from "./proxy.ts";
import { HttpResponse } from "./response.ts";

/** What every POST of a message carries. */
export const POST_HEADERS = { accept: "application/json, text/event-stream", "content-type": "application/json" };

export interface HttpRequest {
  method: string;
  /** By default the target's. */
  url?: URL;
  /** Over the target's own. */
  headers?: HeaderChanges;
  body?: string | Uint8Array;
  /** Ends the exchange at any point. It is the caller's deadline: there is no other. */
  signal?: AbortSignal;
  /** It may be sent again if a kept connection turns out to be closed. */
  repeatable?: boolean;
  note?: (text: string) => void;
}

type Headers = Map<string, string>;

export const SESSION_HEADER = "mcp-session-id";

const MOST_REDIRECTS = 5;
const MOST_CHALLENGES = 2;
// Shorter than servers keep an idle connection, so that a call is not written to one that is closing.
const IDLE_MS = 1500;
const KEPT = { keepAlive: true, timeout: IDLE_MS };
const PUBLIC_HEADER = /^(accept|content-type|user-agent|last-event-id|mcp-(protocol-version|method|name|param-.*))$/;

const RESTED = new Error("The connection was given up before anything was written to it.");
const lastUses = new WeakMap<object, number>();

/** Makes exchanges with one target, over connections that it keeps. */
export class HttpClient {
  readonly url: URL;
  readonly #headers: Headers = new Map([["user-agent", `${RUNNER.name}/${RUNNER.version}`]]);
  readonly #context: WireContext;
  readonly #agents = new Map<string, http.Agent>();
  #sessionOrigin: string | undefined;
  #closed = false;

  constructor(target: Target, context: WireContext) {
    const { url, headers } = addressOf(target);
    this.url = url;
    this.#context = context;
    change(this.#headers, headers);
  }

  /** Gives the response once its headers are in. It follows redirects. Rejects with an `ExchangeError`. */
  async exchange(request: HttpRequest): Promise<HttpResponse> {
    const chosen = Object.keys(request.headers ?? {}).some((name) => name.toLowerCase() === "authorization");
    const authorization = chosen ? undefined : this.#context.authorization;
    for (let challenges = 0; ; challenges++) {
      const token = await authorization?.token(this.url);
      const headers = change(new Map(this.#headers), token ? { authorization: `Bearer ${token}` } : {});
      const response = await this.#follow(request, change(headers, request.headers ?? {}));
      const { status } = response;
      if ((status !== 401 && status !== 403) || challenges === MOST_CHALLENGES) return response;
      const challenge = { status, headers: response.headers, token };
      const again = await authorization?.challenged(challenge, this.url).catch((error: unknown) => {
        response.discard();
        throw error;
      });
      if (!again) return response;
      response.discard();
    }
  }

  /** Ends every exchange and connection. */
  close(): void {
    this.#closed = true;
    for (const agent of this.#agents.values()) agent.destroy();
  }

  async #follow(request: HttpRequest, headers: Headers): Promise<HttpResponse> {
    let url = request.url ?? this.url;
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const response = await this.#send(request, url, this.#headersFor(url, headers));
      if (response.headers[SESSION_HEADER]) this.#sessionOrigin ??= url.origin;
      const next = redirection(request.method, response, url);
      if (!next) return response;
      response.discard();
      url = next;
    }
    throw new ExchangeError(fault("connection", `The server redirected more than ${MOST_REDIRECTS} times.`));
  }

  // Any header that the user gave may be a credential, so another origin gets only the protocol's own.
  #headersFor({ origin }: URL, headers: Headers): Headers {
    if (origin === this.url.origin) return headers;
    const allowed = (name: string): boolean =>
      PUBLIC_HEADER.test(name) || (name === SESSION_HEADER && origin === this.#sessionOrigin);
    return new Map([...headers].filter(([name]) => allowed(name)));
  }

  async #agentFor({ protocol }: URL, Agent: typeof http.Agent, proxy: URL | undefined): Promise<http.Agent> {
    const tunnels = proxy && (await import("https-proxy-agent"));
    const route = proxy?.href ?? protocol;
    const agent = this.#agents.get(route) ?? (tunnels ? new tunnels.HttpsProxyAgent(proxy, KEPT) : new Agent(KEPT));
    this.#agents.set(route, agent);
    return agent;
  }

  async #send(request: HttpRequest, url: URL, headers: Headers): Promise<HttpResponse> {
    const { method, body, signal, note } = request;
    const library = url.protocol === "https:" ? (await import("node:https")).default : http;
    const proxy = proxyFor(url);
    const agent = await this.#agentFor(url, library.Agent, proxy);
    if (this.#closed || signal?.aborted) throw new ExchangeError(fault("cancelled", "The exchange was cancelled."));
    note?.(describe(method, url, headers));
    let outgoing: http.ClientRequest | undefined;
    try {
      const response = await new Promise<HttpResponse>((resolve, reject) => {
        outgoing = library.request(url, { method, agent, headers: Object.fromEntries(headers) });
        outgoing.once("socket", (socket) => {
          if (hasRested(socket)) outgoing?.destroy(RESTED);
        });
        if (proxy) failIfProxyRefuses(outgoing, proxy, reject);
        outgoing.on("response", (incoming) => resolve(new HttpResponse(incoming, this.#context.limits)));
        if (signal) {
          const forget = onAbort(signal, () => outgoing?.destroy());
          outgoing.once("close", forget);
        }
        outgoing.on("error", reject).end(body);
      });
      note?.(`HTTP ${response.status} ${response.mediaType}`.trim());
      return response;
    } catch (error) {
      const stale = outgoing?.reusedSocket && /^(ECONNRESET|EPIPE)$/.test((error as NodeJS.ErrnoException).code ?? "");
      if (error === RESTED || (stale && request.repeatable)) return this.#send(request, url, headers);
      throw error instanceof ExchangeError ? error : networkError(error, url, proxy);
    }
  }
}

/** A target's URL and headers, with any credentials moved from the one to the other. Names are in lower case. */
export function addressOf(target: Target): { url: URL; headers: Record<string, string> } {
  const url = new URL(target.url as URL);
  const headers: Headers = new Map();
  if (url.username || url.password) {
    const credentials = Buffer.from(percentDecode(`${url.username}:${url.password}`));
    headers.set("authorization", `Basic ${credentials.toString("base64")}`);
    url.username = url.password = "";
  }
  return { url, headers: Object.fromEntries(change(headers, target.headers)) };
}

// The agent's idle timer is late when the runner has been kept busy, and by then the server may have closed its end.
function hasRested(socket: object): boolean {
  const now = performance.now();
  const lastUse = lastUses.get(socket) ?? now;
  lastUses.set(socket, now);
  return now - lastUse > IDLE_MS;
}

function change(headers: Headers, changes: HeaderChanges): Headers {
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) headers.delete(name.toLowerCase());
    else headers.set(name.toLowerCase(), value);
  }
  return headers;
}

// After 301, 302 or 303 a host would turn a POST into a GET and lose the message, so those are reported instead.
function redirection(method: string, { status, headers: { location } }: HttpResponse, from: URL): URL | undefined {
  const followed = status === 307 || status === 308 || (method === "GET" && status >= 301 && status <= 303);
  if (!followed || !location || !URL.canParse(location, from.href)) return undefined;
  const url = new URL(location, from);
  return /^https?:$/.test(url.protocol) ? url : undefined;
}

function describe(method: string, url: URL, headers: Headers): string {
  const shown = [...headers].filter(([name]) => /^(mcp-(protocol-version|method|name)|last-event-id)$/.test(name));
  return [`${method} ${url.origin}${url.pathname}`, ...shown.map(([name, value]) => `${name}: ${value}`)].join("; ");
}
