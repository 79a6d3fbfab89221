import { jsonEquals, stringifyJson } from "../../base/json/stringify.ts";
import { entriesOf, type Json, type JsonObject, member, objectFrom, omit } from "../../base/json/value.ts";
import type { Message, Reply, RequestOptions, ServerDescription, Subscription } from "../../model/session.ts";
import { pause } from "../../process/wait.ts";
import { DELIVERED, fault, type HeaderChanges } from "../wire/transport.ts";
import { BaseSession, notSubscribed } from "./base.ts";
import type { PendingRequest } from "./call.ts";
import { BARE_VERSION_FIX, describeReply, missesVersion } from "./diagnosis.ts";
import { ERROR_CODES, errorCodeOf, ownId } from "./envelope.ts";
import type { MirroredHeaders } from "./headers.ts";
import { META, statelessMeta, withMeta } from "./meta.ts";
import { requestAllPages } from "./pages.ts";
import { CANCELLED, type Peer } from "./peer.ts";
import { asksNothing, RETRY_PAUSE_MS, responsesTo, tooManyRounds } from "./script.ts";

const ACKNOWLEDGED = "notifications/subscriptions/acknowledged";

/** A session of 2026-07-28, where each request says who is asking. */
export class StatelessSession extends BaseSession {
  protected readonly cheapestMethod = "server/discover";
  readonly #meta: JsonObject;
  readonly #metaText: string;
  /** Only over HTTP. */
  readonly #mirrored: MirroredHeaders | undefined;
  #subscriptions: PendingRequest[] = [];

  constructor(peer: Peer, server: ServerDescription, capabilities: JsonObject, mirrored: MirroredHeaders) {
    super(peer, server);
    this.#meta = statelessMeta(server.protocolVersion, capabilities);
    this.#metaText = `"_meta":${stringifyJson(this.#meta)}}`;
    this.#mirrored = peer.target.url && mirrored;
    peer.behaviour = {
      asked: (_, { method }) => {
        peer.warn("server-request", `The server sent the request ${method}; ${server.protocolVersion} allows it none.`);
      },
      // Over HTTP, closing the request's stream says it.
      announcesCancellation: !peer.target.url,
    };
  }

  // Over HTTP a log comes on its request's own stream.
  protected mustRunAlone({ onLog, logLevel }: RequestOptions): boolean {
    return (onLog ?? logLevel) !== undefined && !this.peer.target.url;
  }

  protected async perform(method: string, params: JsonObject | undefined, options: RequestOptions): Promise<Reply> {
    const { limits } = this.peer.context;
    const deadline = performance.now() + options.timeoutMs;
    const progressToken = this.progressToken(params, options);
    const asked: Message[] = [];
    let reply = await this.#call(method, params, options, progressToken).reply;
    if (errorCodeOf(reply) === ERROR_CODES.headerMismatch && (await this.#relearn(method, params, options, deadline))) {
      reply = await this.#call(method, params, options, progressToken, deadline).reply;
    }
    for (let round = 0; reply.kind === "result" && member(reply.result, "resultType") === "input_required"; round++) {
      const input = inputFor(reply.result, options, asked);
      if (!input) reply = { ...reply, kind: "input-required" };
      else if (round >= limits.inputRounds) reply = tooManyRounds(limits);
      else {
        if (asksNothing(reply.result))
          await pause(Math.min(RETRY_PAUSE_MS, deadline - performance.now()), options.signal);
        const retry = objectFrom([...entriesOf(omit(params ?? {}, "inputResponses", "requestState")), ...input]);
        reply = await this.#call(method, retry, options, progressToken, deadline).reply;
      }
    }
    if (reply.kind === "result" && method === "tools/list") {
      this.#mirrored?.learn(reply.result, ({ code, message }) => this.peer.warn(code, message));
    } else if (reply.kind === "error" && params?._meta === undefined && !options.headers && missesVersion(reply)) {
      this.peer.warn("bare-version", `The server answered ${method} with ${describeReply(reply)} ${BARE_VERSION_FIX}`);
    }
    this.peer.wasAskedForRoots ||= asked.some((question) => question.method === "roots/list");
    return asked.length > 0 ? { ...reply, asked } : reply;
  }

  notify(method: string, params: JsonObject | undefined, options: RequestOptions): Promise<Reply> {
    const headers = this.#headers(method, params, options);
    // A server of both eras takes a first message without the version for one of the older era.
    return this.peer.notify({ method, params: this.#paramsText(params, undefined, undefined), headers }, options);
  }

  async subscribe({ resources = [], listChanged = [] }: Subscription, options: RequestOptions): Promise<Reply> {
    const notifications: JsonObject = Object.fromEntries(listChanged.map((list) => [`${list}ListChanged`, true]));
    if (resources.length > 0) notifications.resourceSubscriptions = resources;
    // The stream outlives this step, and so does not take the step's deadline or signal.
    const lasting = { timeoutMs: Number.POSITIVE_INFINITY, headers: options.headers, onFrame: options.onFrame };
    const call = this.#call("subscriptions/listen", { notifications }, lasting);
    const reply = await this.#acknowledgement(call, options);
    lasting.onFrame = undefined;
    const agreed = reply.kind === "result" ? member(reply.result, "notifications") : undefined;
    const uris = member(agreed, "resourceSubscriptions");
    const refused = [
      ...listChanged.filter((list) => member(agreed, `${list}ListChanged`) !== true),
      ...resources.filter((uri) => !Array.isArray(uris) || !uris.includes(uri)),
    ];
    if (reply.kind !== "result" || refused.length > 0) {
      this.peer.cancel(call, CANCELLED);
      return reply.kind === "result" ? notSubscribed(refused) : reply;
    }
    this.#subscriptions.push(call);
    return call.httpStatus ? { ...DELIVERED, httpStatus: call.httpStatus } : DELIVERED;
  }

  override async close(): Promise<void> {
    for (const call of this.#subscriptions.splice(0)) this.peer.cancel(call, CANCELLED);
    await super.close();
  }

  protected async unsubscribeAll(): Promise<void> {
    if (this.#subscriptions.length === 0) return;
    for (const call of this.#subscriptions.splice(0)) this.peer.cancel(call, CANCELLED);
    // A round trip lets what was already sent for them arrive before the queue is emptied.
    await this.responds();
  }

  /** Lists the tools again, and says whether that changes the headers of a call that was refused for them. */
  async #relearn(
    method: string,
    params: JsonObject | undefined,
    options: RequestOptions,
    deadline: number,
  ): Promise<boolean> {
    if (!this.#mirrored || method !== "tools/call" || options.headers) return false;
    const before = this.#headers(method, params, options);
    const { signal, onFrame } = options;
    const listing = { timeoutMs: Math.max(1, Math.ceil(deadline - performance.now())), signal, onFrame };
    const direct = { request: this.perform.bind(this) };
    await requestAllPages(direct, "tools/list", undefined, listing, this.peer.context.limits);
    return !jsonEquals(before, this.#headers(method, params, options));
  }

  async #acknowledgement(call: PendingRequest, options: RequestOptions): Promise<Reply> {
    const isOurs = ({ method, params }: Message): boolean =>
      method === ACKNOWLEDGED && ownId(member(params?._meta, META.subscriptionId)) === call.id;
    const ended = new AbortController();
    void call.reply.then(() => ended.abort());
    const signal = options.signal ? AbortSignal.any([options.signal, ended.signal]) : ended.signal;
    const acknowledgement = await this.peer.inbox.take(isOurs, { timeoutMs: options.timeoutMs, signal });
    if (acknowledgement.kind === "result") return acknowledgement;
    if (call.settled) {
      const reply = await call.reply;
      return reply.kind === "result" ? fault("protocol", "The subscription ended before it was acknowledged.") : reply;
    }
    if (acknowledgement.kind !== "fault" || acknowledgement.reason !== "timeout") return acknowledgement;
    return fault("timeout", `The subscription was not acknowledged within ${options.timeoutMs} ms.`);
  }

  #call(
    method: string,
    own: JsonObject | undefined,
    options: RequestOptions,
    token?: Json,
    deadline?: number,
  ): PendingRequest {
    const params = this.#paramsText(own, options.logLevel, token);
    const headers = this.#headers(method, own, options);
    return this.peer.request({ method, params, headers, progressToken: token, deadline }, options);
  }

  #paramsText(params: JsonObject | undefined, logLevel: string | undefined, progressToken: Json | undefined): string {
    if (params?._meta === undefined && logLevel === undefined && progressToken === undefined) {
      // The usual `_meta` is longer than most requests, so it is written once.
      const text = stringifyJson(params ?? {});
      return text === "{}" ? `{${this.#metaText}` : `${text.slice(0, -1)},${this.#metaText}`;
    }
    const meta = { ...this.#meta };
    if (logLevel !== undefined) meta[META.logLevel] = logLevel;
    if (progressToken !== undefined) meta.progressToken = progressToken;
    return stringifyJson(withMeta(params, meta));
  }

  #headers(method: string, params: JsonObject | undefined, options: RequestOptions): HeaderChanges | undefined {
    return this.#mirrored && { ...this.#mirrored.of(this.server.protocolVersion, method, params), ...options.headers };
  }
}

/** Records what an `input_required` result asks, and gives what to retry with if the script answers all of it. */
function inputFor(result: Json, options: RequestOptions, asked: Message[]): [string, Json][] | undefined {
  const state = member(result, "requestState");
  const responses = responsesTo(member(result, "inputRequests"), options, asked);
  if (!responses) return undefined;
  const input: [string, Json][] = Object.keys(responses).length > 0 ? [["inputResponses", responses]] : [];
  if (state !== undefined) input.push(["requestState", state]);
  return input.length > 0 ? input : undefined;
}
