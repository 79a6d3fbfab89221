import { stringifyJson } from "../../base/json/stringify.ts";
import { type Json, type JsonObject, member } from "../../base/json/value.ts";
import { RUNNER } from "../../model/package.ts";
import { isStateless, type Revision } from "../../model/revision.ts";
import type { MirroredHeaders } from "../../protocol/session/headers.ts";
import { statelessMeta, withMeta } from "../../protocol/session/meta.ts";
import { asksNothing, RETRY_PAUSE_MS } from "../../protocol/session/script.ts";
import { SESSION_HEADER } from "../../protocol/wire/http/client.ts";
import type { HeaderChanges } from "../../protocol/wire/transport.ts";
import { type Exchange, type Heard, isResponse } from "./exchange.ts";
import { isOpen, type Link } from "./link.ts";

export interface CallOptions {
  id?: Json;
  headers?: HeaderChanges;
  /** Send `params` as they are, without the `_meta` of a stateless revision. */
  bare?: boolean;
  timeoutMs?: number;
}

export interface CallSettings {
  revision: Revision;
  timeoutMs: number;
  /** A request that the server must be able to answer at any time. */
  plainMethod: string;
  inputRounds: number;
  mirrored: MirroredHeaders;
}

/** How long a reply may trail the answer to a later request and still be heard. */
export const GRACE_MS = 150;

/** Speaks one revision over a link. It declares no client capabilities. */
export class Caller {
  readonly link: Link;
  readonly #callSettings: CallSettings;
  // Above the ids that checks choose for themselves.
  #lastId = 100;

  constructor(link: Link, callSettings: CallSettings) {
    this.link = link;
    this.#callSettings = callSettings;
    link.hasHandshake = !isStateless(callSettings.revision);
  }

  /** A request as it would be sent, with its exchange, for a check that sends it in its own way. */
  prepare(method: string, own?: JsonObject, options: CallOptions = {}): { exchange: Exchange; text: string } {
    const { revision } = this.#callSettings;
    const id = options.id ?? ++this.#lastId;
    const params = isStateless(revision) && !options.bare ? withMeta(own, statelessMeta(revision, {})) : own;
    const text = stringifyJson({ jsonrpc: "2.0", id, method, ...(params && { params }) });
    return { exchange: this.link.begin(method, id, params), text };
  }

  start(method: string, params?: JsonObject, options: CallOptions = {}): Exchange {
    const { exchange, text } = this.prepare(method, params, options);
    return this.link.send(exchange, text, { ...this.#headers(method, params), ...options.headers });
  }

  async finish(exchange: Exchange, timeoutMs = this.#callSettings.timeoutMs): Promise<Exchange> {
    if (!(await this.link.until(() => !isOpen(exchange), timeoutMs))) {
      exchange.failure ??= `None came within ${Math.max(timeoutMs, this.#callSettings.timeoutMs)} ms.`;
    }
    if (!exchange.response && !exchange.excused && !exchange.refusedByStatus) this.link.stalled = true;
    return exchange;
  }

  async request(method: string, params?: JsonObject, options: CallOptions = {}): Promise<Exchange> {
    return this.retried(await this.finish(this.start(method, params, options), options.timeoutMs), options);
  }

  /** Repeats a request for as long as the server only says to come back, and gives the last exchange. */
  async retried(first: Exchange, options: CallOptions = {}): Promise<Exchange> {
    let exchange = first;
    for (let round = 0; round < this.#callSettings.inputRounds && asksNothing(exchange.result); round++) {
      await this.link.until(() => false, RETRY_PAUSE_MS);
      const params = { ...first.params, requestState: member(exchange.result, "requestState") ?? null };
      exchange = await this.finish(this.start(first.label, params, options), options.timeoutMs);
    }
    return exchange;
  }

  plain(options?: CallOptions, params?: JsonObject): Promise<Exchange> {
    return this.request(this.#callSettings.plainMethod, params, options);
  }

  notify(method: string, params?: JsonObject): Promise<Exchange> {
    const text = stringifyJson({ jsonrpc: "2.0", method, ...(params && { params }) });
    return this.write(this.link.begin(method), text, method);
  }

  /** Sends text that may draw nothing, and over HTTP waits for its status. */
  async write(exchange: Exchange, text: string, method = this.#callSettings.plainMethod): Promise<Exchange> {
    this.link.send(exchange, text, this.#headers(method, undefined));
    if (this.link.isStreamableHttp) await this.link.until(() => !isOpen(exchange), this.#callSettings.timeoutMs);
    return exchange;
  }

  /** Gives up a request in the way of the revision and transport. */
  async cancel(exchange: Exchange): Promise<Exchange | undefined> {
    exchange.excused = true;
    if (!isStateless(this.#callSettings.revision) || !this.link.isStreamableHttp) {
      return this.notify("notifications/cancelled", { requestId: exchange.id ?? null });
    }
    exchange.aborter.abort();
    return undefined;
  }

  /** Sends something, then a plain request to learn that it has been read. Gives the response that it drew, if any. */
  async draw(send: () => Promise<Exchange>): Promise<{ sent: Exchange; drawn?: Heard; next: Exchange }> {
    const from = this.link.heard.length;
    const sent = await send();
    const next = await this.plain();
    const isDrawn = (heard: Heard): boolean => isResponse(heard) && (heard.exchange ?? sent) === sent;
    const drawn = (): Heard | undefined => this.link.heard.slice(from).find(isDrawn);
    if (!this.link.isStreamableHttp) await this.link.until(() => drawn() !== undefined, GRACE_MS);
    sent.response ??= drawn()?.message;
    sent.frames.push(...(drawn()?.frames ?? []));
    return { sent, drawn: drawn(), next };
  }

  /** Sends `initialize`, as a client from before 2026-07-28 would, and takes up the session that it opens. */
  async initialize(protocolVersion: string, timeoutMs: number): Promise<Exchange> {
    const params = { protocolVersion, capabilities: {}, clientInfo: RUNNER };
    const { exchange, text } = this.prepare("initialize", params, { bare: true });
    await this.finish(this.link.send(exchange, text), timeoutMs);
    const session = exchange.http?.headers[SESSION_HEADER];
    if (session) this.link.headers[SESSION_HEADER] = session;
    const agreed = member(exchange.result, "protocolVersion");
    if (agreed === this.#callSettings.revision) this.link.headers["mcp-protocol-version"] = agreed;
    return exchange;
  }

  /** Makes an HTTP request without a body, and waits for its status. */
  async http(
    method: "GET" | "DELETE",
    headers?: HeaderChanges,
    timeoutMs = this.#callSettings.timeoutMs,
  ): Promise<Exchange> {
    const exchange = this.link.begin(method);
    this.link.http(exchange, { method, headers: { accept: "text/event-stream", ...headers } });
    await this.link.until(() => exchange.http !== undefined || exchange.ended, timeoutMs);
    return exchange;
  }

  #headers(method: string, params: JsonObject | undefined): HeaderChanges {
    const { revision, mirrored } = this.#callSettings;
    return isStateless(revision) ? mirrored.of(revision, method, params) : {};
  }
}
