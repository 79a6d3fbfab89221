// Stand-ins for the HTTP APIs that a server calls. Each session has its own, on loopback, and they record what they
// are sent. This folder is loaded only by a run that has an upstream.

import { setImmediate as nextTurn } from "node:timers/promises";
import type { Lookup } from "../../base/json/placeholders.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { clip } from "../../base/text/clip.ts";
import { LimitError } from "../../model/limits.ts";
import type { Diagnosis, Frame, StartAdditions } from "../../model/session.ts";
import {
  DEFAULT_UPSTREAM,
  isUpstreamPlaceholder,
  type Route,
  type SentRequest,
  type Upstream,
  type UpstreamReply,
  upstreamNameOf,
} from "../../model/upstream.ts";
import { pause, within } from "../../process/wait.ts";
import type { RunContext, UpstreamsHost } from "../context.ts";
import type { HostProxy } from "./hosts.ts";
import { NewConnections } from "./new-connections.ts";
import { inFixedOrder } from "./request.ts";
import { RouteTable } from "./routes.ts";
import { type UpstreamOwner, UpstreamServer } from "./server.ts";

/** How long a request that has begun to arrive is waited for, once its step has its answer. */
const ARRIVAL_MS = 1000;
const LINGER_MS = 50;
/** A server need not wait for what it sends at its start, so its first start is watched for this long. */
const FIRST_START_MS = 500;
const POLL_MS = 5;

/** How many requests each server sent at its first start. */
const startupCounts = new WeakMap<UpstreamsHost, number>();
/** The first few requests of each server that nothing had a reply for. */
const unmatched = new WeakMap<UpstreamsHost, Set<string>>();
const MOST_NAMED = 5;
const LONGEST_PATH = 200;

/** The upstreams of one session. */
export class SessionUpstreams implements UpstreamOwner {
  readonly context: RunContext;
  readonly newConnections = new NewConnections();
  /** What the server sent while it started. */
  startup: SentRequest[] = [];
  readonly #host: UpstreamsHost;
  readonly #servers: UpstreamServer[];
  readonly #registryRoutes: RouteTable;
  readonly #arriving = new Set<Promise<unknown>>();
  #specRoutes: RouteTable;
  #proxy: HostProxy | undefined;
  #sent: SentRequest[] = [];
  #failure: Error | undefined;
  #onFrame: ((frame: Frame) => void) | undefined;

  /** Rejects with a `StartError`, and then leaves nothing running. */
  static async start(declared: readonly Upstream[], host: UpstreamsHost): Promise<SessionUpstreams> {
    const upstreams = new SessionUpstreams(declared, host);
    try {
      await upstreams.#start();
      return upstreams;
    } catch (error) {
      await upstreams.close();
      throw error;
    }
  }

  private constructor(declared: readonly Upstream[], host: UpstreamsHost) {
    this.context = host.context;
    this.#host = host;
    this.#servers = declared.map(
      (upstream) => new UpstreamServer(upstream, this, host.realUpstreams?.get(upstream.name)),
    );
    const routes = declared.flatMap(({ name, routes }) => routes.map((route) => ({ ...route, upstream: name })));
    this.#registryRoutes = new RouteTable(routes, (name) => this.lookup(name) ?? host.context.lookup(name));
    this.#specRoutes = new RouteTable([], this.lookup);
  }

  /** Asked at each launch. The search for its revision may launch a server twice, and only the last launch counts. */
  readonly env: StartAdditions["env"] = (own) => {
    this.#sent = [];
    this.#registryRoutes.rewind();
    return this.#proxy?.env(own) ?? own;
  };

  /** Gives `upstream` and `upstream.NAME`. */
  readonly lookup: Lookup = (placeholder) => {
    if (!isUpstreamPlaceholder(placeholder)) return undefined;
    const name = upstreamNameOf(
      placeholder,
      this.#servers.map(({ upstream }) => upstream),
    );
    return this.#servers.find(({ upstream }) => upstream.name === name)?.origin;
  };

  /** Each address, with the placeholder that stands for it in an answer. */
  get addresses(): [origin: string, standIn: string][] {
    return this.#servers.map(({ origin, upstream: { name } }) => [
      origin,
      name === DEFAULT_UPSTREAM ? "${upstream}" : `\${upstream.${name}}`,
    ]);
  }

  /** A cell's routes begin at their first replies, and read its placeholders. */
  beginCell(routes: readonly Route[], lookup: Lookup, onFrame?: (frame: Frame) => void): void {
    this.#specRoutes = new RouteTable(routes, lookup);
    this.#onFrame = onFrame;
  }

  /** These come before the registry's, until others are set. */
  setRoutes(routes: readonly Route[]): void {
    this.#specRoutes.routes = routes;
  }

  /** Waits for the requests that are on their way. With `lingers`, it also waits a moment for more. */
  async settle({ lingers = false } = {}): Promise<void> {
    const deadline = performance.now() + ARRIVAL_MS;
    let count: number;
    do {
      count = this.#sent.length;
      await (lingers ? pause(LINGER_MS) : nextTurn());
      await this.newConnections.awaitRequests();
      if (this.#arriving.size > 0) await within(ARRIVAL_MS, Promise.allSettled(this.#arriving));
    } while (this.#sent.length > count && performance.now() < deadline);
  }

  /** The requests since it was last asked. Throws an `UpstreamError` or a `LimitError` where they are not all known. */
  take(): SentRequest[] {
    const sent = this.#sent;
    const failure = this.#failure ?? this.#servers.find((server) => server.failure)?.failure;
    this.#sent = [];
    this.#failure = undefined;
    if (failure) throw failure;
    return sent;
  }

  /** Waits for as many requests as the server's first start made, so that none of them falls to a step by chance. */
  async awaitStartup(): Promise<void> {
    const { signal } = this.context;
    const due = startupCounts.get(this.#host);
    const deadline = performance.now() + (due === undefined ? FIRST_START_MS : FIRST_START_MS + ARRIVAL_MS);
    while (this.#sent.length < (due ?? Infinity) && performance.now() < deadline && !signal.aborted) {
      await pause(POLL_MS, signal);
    }
    await this.settle({ lingers: due === undefined && this.#sent.length > 0 });
    this.startup = inFixedOrder(this.#sent.splice(0));
    if (due === undefined) startupCounts.set(this.#host, this.startup.length);
  }

  /** For a server that has not started. Many check their key or their API's version first. */
  explainFailedStart(diagnosis: Diagnosis): void {
    const { method, path } = this.#sent.at(-1) ?? {};
    if (path === undefined) return;
    diagnosis.fix = `As it started, it asked its API for ${method} ${clip(path, LONGEST_PATH)}. If it needs more of that reply, add a route for it under the registry's \`upstream\`.`;
  }

  /** False once a mock has gone. */
  get alive(): boolean {
    return this.#servers.every(({ failure }) => !failure);
  }

  async close(): Promise<void> {
    await this.settle();
    this.#proxy?.close();
    await Promise.all(this.#servers.map((server) => server.close()));
  }

  async receive(arriving: Promise<SentRequest>): Promise<[SentRequest, UpstreamReply | undefined]> {
    this.#arriving.add(arriving);
    const request = await arriving.finally(() => this.#arriving.delete(arriving));
    const { limits } = this.context;
    this.#host.calledUpstreams.add(request.upstream);
    if (this.#sent.length >= limits.upstreamRequests) {
      throw new LimitError(
        "The server sent too many requests to its upstreams in one step.",
        "upstreamRequests",
        limits,
      );
    }
    this.#sent.push(request);
    this.trace(() => `upstream ${request.upstream} is sent: ${stringifyJson(request)}`);
    return [request, this.#specRoutes.replyTo(request) ?? this.#registryRoutes.replyTo(request)];
  }

  noteUnmatched({ upstream, method, path }: SentRequest): void {
    const named = unmatched.get(this.#host) ?? new Set();
    const request = `${method} ${clip(path, LONGEST_PATH)}`;
    if (named.size < MOST_NAMED) unmatched.set(this.#host, named.add(request));
    if (!named.has(request)) return;
    const message = `The upstream "${upstream}" has no reply for ${request}, and answered 404. Add a route for it.`;
    this.#host.warn({ code: `unmatched-request/${request}`, message });
  }

  fail(error: Error): void {
    this.#failure ??= error;
  }

  trace(text: () => string): void {
    this.#onFrame?.({ atMs: performance.now(), direction: "note", text: text() });
  }

  async #start(): Promise<void> {
    for (const server of this.#servers) await server.start();
    if (this.#servers.every(({ upstream }) => upstream.hosts.length === 0)) return;
    const { HostProxy } = await import("./hosts.ts");
    this.#proxy = await HostProxy.start(this.#servers, this.#host);
    this.#proxy.listener.on("connection", (socket) => this.newConnections.add(socket));
  }
}
