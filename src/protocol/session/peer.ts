import { stringifyJson } from "../../base/json/stringify.ts";
import type { Json, JsonObject } from "../../base/json/value.ts";
import type { Frame, Message, Reply, RequestOptions, Warning } from "../../model/session.ts";
import { onAbort, setDeadline } from "../../process/wait.ts";
import type { Target } from "../wire/target.ts";
import { type Fault, fault, type Wire, type WireContext } from "../wire/transport.ts";
import { type Outgoing, PendingRequest } from "./call.ts";
import { encode } from "./envelope.ts";
import { Inbox } from "./inbox.ts";

/** What differs by revision in the way that a peer behaves. */
export interface RevisionBehaviour {
  /** The server sent a request, over the exchange of `origin` if there is one. */
  asked(id: Json, question: Message, origin: PendingRequest | undefined): void;
  /** Whether giving up a request is said in a notification. */
  announcesCancellation: boolean;
  allowsBatches?: boolean;
  callEnded?(call: PendingRequest): void;
}

export const CANCELLED = fault("cancelled", "The request was cancelled.");

const COURTESY_MS = 5000;

/** Our end of a JSON-RPC connection: what was sent, what is awaited, and until when. */
export class Peer {
  readonly target: Target;
  readonly context: WireContext;
  readonly inbox: Inbox;
  readonly pending = new Map<number, PendingRequest>();
  /** Requests that were given up, and may still be answered. */
  readonly abandoned = new Set<number>();
  /** Those who want frames while they have no request in flight. */
  readonly watchers = new Set<RequestOptions>();
  readonly listeners = new Set<(notification: Message) => void>();
  wasAskedForRoots = false;
  transport!: Wire;
  behaviour: RevisionBehaviour | undefined;
  /** Why nothing more can be sent. */
  lost: Fault | undefined;
  /** Hears of each warning first, with what the server wrote. True keeps it from the report. */
  intercept: ((code: string, written?: string) => boolean) | undefined;
  #lastWarning: Warning | undefined;
  #lastId = 0;
  #closed: Promise<void> | undefined;

  constructor(target: Target, context: WireContext) {
    this.target = target;
    this.context = context;
    this.inbox = new Inbox(context);
  }

  request(outgoing: Outgoing, options: RequestOptions): PendingRequest {
    return this.#send(new PendingRequest(++this.#lastId, outgoing, options, this.#ended), outgoing);
  }

  notify(outgoing: Outgoing, options: RequestOptions): Promise<Reply> {
    return this.#send(new PendingRequest(undefined, outgoing, options, this.#ended), outgoing).reply;
  }

  /** Answers a request of the server's, on behalf of the call that led to it. */
  respond(id: Json, body: JsonObject, call?: PendingRequest): void {
    const text = stringifyJson({ jsonrpc: "2.0", id, ...body });
    if (!call) this.trace("sent", text);
    this.#transmit(new PendingRequest(undefined, { method: "" }, courtesy(call), this.#ended), text);
  }

  /** Gives up a request, and tells the server in the way of its revision and transport. */
  cancel(call: PendingRequest, reply: Reply): void {
    if (call.settled) return;
    if (call.id !== undefined) {
      this.abandoned.add(call.id);
      if (this.behaviour?.announcesCancellation) {
        const reason = reply.kind === "fault" ? reply.reason : reply.kind;
        const params = JSON.stringify({ requestId: call.id, reason });
        void this.notify({ method: "notifications/cancelled", params }, courtesy(call));
      }
    }
    call.end(reply);
    call.abort?.();
  }

  wasSent(id: number): boolean {
    return Number.isInteger(id) && id > 0 && id <= this.#lastId;
  }

  /** Shows a frame to its call, or to everyone if it belongs to none. */
  trace(direction: Frame["direction"], text: string, owner?: PendingRequest): void {
    if (owner && !owner.settled) {
      owner.trace(direction, text);
      return;
    }
    const sinks = new Set<RequestOptions["onFrame"]>();
    for (const { options } of this.pending.values()) sinks.add(options.onFrame);
    for (const { onFrame } of this.watchers) sinks.add(onFrame);
    for (const sink of sinks) sink?.({ atMs: performance.now(), direction, text });
  }

  warn(code: string, message: string, written?: string): void {
    if (this.intercept?.(code, written)) return;
    const warning = { code, message };
    this.#lastWarning = warning;
    this.context.warn(warning);
  }

  /** The transport has ended: every wait fails now, and what is left of the server is stopped. */
  lose(why: Fault): void {
    if (this.lost) return;
    this.trace("note", why.message);
    this.#fail(why);
    void this.close(false);
  }

  /** `patient` lets a server on stdio leave by itself first. */
  close(patient: boolean): Promise<void> {
    if (!this.lost) this.#fail(fault("cancelled", "The session was closed."));
    this.#closed ??= this.transport.close().then(() => this.target.child?.stop(patient && !this.target.url));
    return this.#closed;
  }

  #fail(why: Fault): void {
    this.lost = why;
    for (const call of [...this.pending.values()]) {
      call.end(why);
      call.abort?.();
    }
    this.inbox.close(why);
  }

  #send(call: PendingRequest, { method, params, deadline }: Outgoing): PendingRequest {
    this.#transmit(call, encode(call.id, method, params), deadline);
    return call;
  }

  #transmit(call: PendingRequest, text: string, deadline?: number): void {
    const { timeoutMs, signal } = call.options;
    if (this.lost || signal?.aborted) {
      call.end(this.lost ?? CANCELLED);
      return;
    }
    if (call.id !== undefined) this.pending.set(call.id, call);
    const earlierWarning = this.#lastWarning;
    call.clearDeadline = setDeadline(deadline === undefined ? timeoutMs : deadline - performance.now(), () => {
      const clue = this.#lastWarning === earlierWarning ? "" : ` Meanwhile: ${this.#lastWarning?.message}`;
      this.cancel(call, fault("timeout", `No answer to ${call.method} within ${timeoutMs} ms.${clue}`));
    });
    if (signal) call.forgetSignal = onAbort(signal, () => this.cancel(call, CANCELLED));
    call.trace("sent", text);
    this.transport.send(text, call);
  }

  readonly #ended = (call: PendingRequest): void => {
    if (call.id !== undefined && this.pending.delete(call.id)) this.behaviour?.callEnded?.(call);
  };
}

function courtesy(call: PendingRequest | undefined): RequestOptions {
  return { timeoutMs: COURTESY_MS, headers: call?.options.headers, onFrame: call?.options.onFrame };
}
