import { type JsonObject, member } from "../../base/json/value.ts";
import type { Reply, RequestOptions, ServerDescription, Subscription } from "../../model/session.ts";
import { DELIVERED } from "../wire/transport.ts";
import { BaseSession, HOUSEKEEPING, notSubscribed } from "./base.ts";
import { describeReply } from "./diagnosis.ts";
import { paramsText, withMeta } from "./meta.ts";
import type { Peer } from "./peer.ts";
import { Questions } from "./questions.ts";

/** A session of a revision that begins with `initialize`. */
export class HandshakeSession extends BaseSession {
  protected readonly cheapestMethod = "ping";
  readonly #subscribed = new Set<string>();

  constructor(peer: Peer, server: ServerDescription, roots: JsonObject | undefined) {
    super(peer, server);
    const questions = new Questions(peer, roots);
    peer.behaviour = {
      asked: (id, question, origin) => questions.asked(id, question, origin),
      callEnded: () => questions.attribute(),
      announcesCancellation: true,
      allowsBatches: server.protocolVersion === "2025-03-26",
    };
  }

  protected mustRunAlone({ respond, onLog, logLevel }: RequestOptions): boolean {
    return (respond ?? onLog ?? logLevel) !== undefined;
  }

  protected perform(method: string, params: JsonObject | undefined, options: RequestOptions): Promise<Reply> {
    if (options.logLevel === undefined || !this.server.capabilities.logging) return this.#call(method, params, options);
    return this.#callWithLogs(method, params, options, options.logLevel);
  }

  notify(method: string, params: JsonObject | undefined, options: RequestOptions): Promise<Reply> {
    return this.peer.notify({ method, params: paramsText(params) }, options);
  }

  async subscribe({ resources = [], listChanged = [] }: Subscription, options: RequestOptions): Promise<Reply> {
    if (this.peer.lost) return this.peer.lost;
    const silent = listChanged.filter((list) => member(this.server.capabilities[list], "listChanged") !== true);
    if (silent.length > 0) return notSubscribed(silent);
    const deadline = performance.now() + options.timeoutMs;
    let httpStatus: number | undefined;
    for (const uri of resources) {
      const reply = await this.#call("resources/subscribe", { uri }, options, deadline);
      if (reply.kind !== "result") return reply;
      this.#subscribed.add(uri);
      httpStatus = reply.httpStatus;
    }
    return httpStatus ? { ...DELIVERED, httpStatus } : DELIVERED;
  }

  protected async unsubscribeAll(): Promise<void> {
    const uris = [...this.#subscribed];
    this.#subscribed.clear();
    await Promise.all(uris.map((uri) => this.#call("resources/unsubscribe", { uri }, HOUSEKEEPING)));
  }

  async #callWithLogs(
    method: string,
    params: JsonObject | undefined,
    options: RequestOptions,
    level: string,
  ): Promise<Reply> {
    const { timeoutMs, signal, headers, onFrame } = options;
    const deadline = performance.now() + timeoutMs;
    const reply = await this.#call("logging/setLevel", { level }, { timeoutMs, signal, headers, onFrame });
    if (reply.kind === "fault") return reply;
    if (reply.kind === "error") {
      this.peer.warn("log-level-refused", `The server answered logging/setLevel with ${describeReply(reply)}`);
    }
    return this.#call(method, params, options, deadline);
  }

  #call(method: string, own: JsonObject | undefined, options: RequestOptions, deadline?: number): Promise<Reply> {
    const progressToken = this.progressToken(own, options);
    const params = paramsText(progressToken === undefined ? own : withMeta(own, { progressToken }));
    return this.peer.request({ method, params, progressToken, deadline }, options).reply;
  }
}
