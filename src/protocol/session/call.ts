import type { Json } from "../../base/json/value.ts";
import type { Frame, Message, Reply, RequestOptions } from "../../model/session.ts";
import type { Delivery, HeaderChanges } from "../wire/transport.ts";

export interface Outgoing {
  method: string;
  /** As JSON text. */
  params?: string;
  headers?: HeaderChanges;
  progressToken?: Json;
  /** On the clock of `performance.now()`, where this is one of several messages under one time limit. */
  deadline?: number;
}

/** One message to the server, from its sending until its reply. */
export class PendingRequest implements Delivery {
  /** A notification has none. */
  readonly id: number | undefined;
  readonly method: string;
  readonly headers: HeaderChanges | undefined;
  readonly progressToken: Json | undefined;
  readonly options: RequestOptions;
  readonly note: ((text: string) => void) | undefined;
  readonly reply: Promise<Reply>;
  settled = false;
  httpStatus: number | undefined;
  abort: (() => void) | undefined;
  /** What the server asked while it worked on this request. */
  asked: Message[] | undefined;
  notifications = 0;
  clearDeadline: (() => void) | undefined;
  forgetSignal: (() => void) | undefined;
  readonly #onEnd: (call: PendingRequest) => void;
  #resolve!: (reply: Reply) => void;

  constructor(
    id: number | undefined,
    outgoing: Outgoing,
    options: RequestOptions,
    onEnd: (call: PendingRequest) => void,
  ) {
    this.id = id;
    this.method = outgoing.method;
    this.headers = outgoing.headers ?? options.headers;
    this.progressToken = outgoing.progressToken;
    this.options = options;
    this.note = options.onFrame && ((text) => this.trace("note", text));
    this.#onEnd = onEnd;
    this.reply = new Promise((resolve) => {
      this.#resolve = resolve;
    });
  }

  get awaitsReply(): boolean {
    return this.id !== undefined;
  }

  get repeatable(): boolean {
    return this.method !== "tools/call";
  }

  get opensSession(): boolean {
    return this.method === "initialize";
  }

  trace(direction: Frame["direction"], text: string): void {
    this.options.onFrame?.({ atMs: performance.now(), direction, text });
  }

  end(reply: Reply): void {
    if (this.settled) return;
    this.settled = true;
    this.clearDeadline?.();
    this.forgetSignal?.();
    const { httpStatus, asked } = this;
    this.#resolve(
      httpStatus || asked ? { ...(httpStatus && { httpStatus }), ...reply, ...(asked && { asked }) } : reply,
    );
    this.#onEnd(this);
  }
}
