// The connection that checks use. Unlike a session, it can send what a client should not.

import { jsonEquals, stringifyJson } from "../../base/json/stringify.ts";
import type { Json, JsonObject } from "../../base/json/value.ts";
import { clipStart } from "../../base/text/clip.ts";
import type { Implementation } from "../../model/implementation.ts";
import { onAbort, setDeadline } from "../../process/wait.ts";
import { ERROR_CODES } from "../../protocol/session/envelope.ts";
import { HttpClient, type HttpRequest, POST_HEADERS } from "../../protocol/wire/http/client.ts";
import { openTransport } from "../../protocol/wire/open.ts";
import { blameExit, type Target } from "../../protocol/wire/target.ts";
import {
  type Fault,
  type Flaw,
  type HeaderChanges,
  limitFault,
  type Wire,
  type WireContext,
} from "../../protocol/wire/transport.ts";
import { Exchange, frameOf, type Heard, isResponse } from "./exchange.ts";
import { carry, type HttpListener } from "./http.ts";
import { messagesIn } from "./read.ts";

const LAST_WORDS_LENGTH = 600;

/** A connection that sends any text and forgives nothing: it keeps all that it hears, for the checks to judge. */
export class Link {
  readonly target: Target;
  readonly exchanges: Exchange[] = [];
  readonly heard: Heard[] = [];
  /** Sent with every HTTP request: the session's id and revision. */
  readonly headers: HeaderChanges = {};
  /** Why nothing more can be sent. */
  lost: string | undefined;
  /** Something that a client should not send has been sent, or is about to be. */
  provoked = false;
  /** The server may still be busy with something that was given up. */
  stalled = false;
  /** With a handshake, the server's own requests get answers, and a stream that it closes early is resumed. */
  hasHandshake = false;
  readonly #context: WireContext;
  readonly #waiters = new Set<() => void>();
  #stream: Wire | undefined;
  #client: HttpClient | undefined;

  static async open(implementation: Implementation, target: Target, context: WireContext): Promise<Link> {
    const link = new Link(target, context);
    if (implementation.transport === "streamable-http") link.reconnect();
    else {
      link.#stream = await openTransport(implementation, target, context, {
        frame: (text, flaw) => link.#hear(text, flaw),
        closed: ({ message }) => link.#lose(message),
      });
    }
    return link;
  }

  private constructor(target: Target, context: WireContext) {
    this.target = target;
    this.#context = context;
  }

  /** Each message has an HTTP exchange of its own. */
  get isStreamableHttp(): boolean {
    return !this.#stream;
  }

  /** Drops every HTTP connection, so that the next request makes a new one. */
  reconnect(): void {
    this.#client?.close();
    this.#client = new HttpClient(this.target, this.#context);
  }

  /** Notes that something is about to be sent, so that its response can be told from others. */
  begin(label: string, id?: Json, params?: JsonObject): Exchange {
    const exchange = new Exchange(label, id, params, this.provoked);
    this.exchanges.push(exchange);
    if (this.lost) this.#end(exchange, this.lost);
    return exchange;
  }

  send(exchange: Exchange, text: string, headers?: HeaderChanges): Exchange {
    exchange.record("sent", text);
    if (this.#stream) this.#stream.send(text);
    else this.http(exchange, { method: "POST", body: text, headers: { ...POST_HEADERS, ...headers } });
    return exchange;
  }

  http(exchange: Exchange, request: HttpRequest): Exchange {
    this.#client ??= new HttpClient(this.target, this.#context);
    const headers = { ...this.headers, ...request.headers };
    const listener: HttpListener = {
      frame: (text, flaw) => this.#hear(text, flaw, exchange),
      changed: this.#changed,
      mayResume: this.hasHandshake,
      // A response with the wrong id ends the wait too, so that it is judged for what it is.
      isAnswered: () => this.heard.some((heard) => heard.exchange === exchange && isResponse(heard)),
    };
    void carry(this.#client, { ...request, headers }, exchange, listener).then(async (broken) => {
      if (broken && !this.lost) await this.#broke(broken);
      this.#end(exchange);
    });
    return exchange;
  }

  /** Whether the condition came to hold in time. It is tried whenever anything is heard or ends. */
  until(holds: () => boolean, ms: number): Promise<boolean> {
    const { signal } = this.#context;
    if (holds() || this.lost || signal.aborted) return Promise.resolve(holds());
    return new Promise((resolve) => {
      const end = (): void => {
        clear();
        forget();
        this.#waiters.delete(look);
        resolve(holds());
      };
      const look = (): void => {
        if (this.lost || holds()) end();
      };
      const clear = setDeadline(ms, end);
      const forget = onAbort(signal, end);
      this.#waiters.add(look);
    });
  }

  async close(): Promise<void> {
    this.lost ??= "The connection was closed.";
    this.#client?.close();
    await this.#stream?.close();
  }

  #hear(text: string, flaw?: Flaw, origin?: Exchange): void {
    if (this.lost) return;
    const { limits } = this.#context;
    const messages = this.heard.length >= limits.notifications ? "notifications" : messagesIn(text, flaw, limits);
    if (typeof messages === "string") {
      for (const exchange of this.exchanges.filter(isOpen)) exchange.excused = true;
      this.#lose(limitFault("The server sent more than the runner reads.", messages, limits).message);
      return;
    }
    const frame = frameOf("received", text);
    for (const message of messages) {
      const exchange = message && message.method === undefined ? this.#answer(message, origin) : origin;
      // What belongs to no exchange may be why an open one gets no response.
      const open = exchange ? [exchange] : this.exchanges.filter((each) => each.id !== undefined && isOpen(each));
      for (const { frames } of open) frames.push(frame);
      const frames = [...(exchange?.frames.slice(0, 1) ?? []), frame];
      this.heard.push({ frames, text, flaw, message, exchange, provoked: this.provoked });
      if (message?.method !== undefined && message.id !== undefined) this.#answerServer(message);
    }
    this.#changed();
  }

  #answer(response: JsonObject, origin: Exchange | undefined): Exchange | undefined {
    const anonymous = (response.id ?? null) === null;
    // On its own HTTP exchange, an error without an id can only be for that request.
    const exchange = anonymous ? origin : this.exchanges.find(({ id }) => jsonEquals(id, response.id));
    if (exchange) exchange.response ??= response;
    // A transport refuses before it reads the id, and some make one up.
    else if (origin?.refusedByStatus) origin.response ??= response;
    return exchange ?? origin;
  }

  #answerServer({ id, method }: JsonObject): void {
    if (!this.hasHandshake) return;
    const error = { code: ERROR_CODES.methodNotFound, message: "Method not found" };
    const body = method === "ping" ? { result: {} } : { error };
    this.send(this.begin("a response"), stringifyJson({ jsonrpc: "2.0", id, ...body }));
  }

  /** The server may have died of this exchange, which must not be held against the next one. */
  async #broke(fault: Fault): Promise<void> {
    this.stalled = true;
    const { reason, message } = await blameExit(this.target, fault);
    if (reason === "crash") this.#lose(message);
  }

  #lose(why: string): void {
    if (this.lost) return;
    this.lost = why;
    const { child } = this.target;
    const lastWords = child?.exit && clipStart(child.tail().trim(), LAST_WORDS_LENGTH);
    const note = lastWords ? [frameOf("note", `stderr: ${lastWords}`)] : [];
    for (const exchange of this.exchanges.filter(isOpen)) {
      exchange.frames.push(...note);
      exchange.failure = why;
      this.#end(exchange);
    }
    this.#changed();
  }

  #end(exchange: Exchange, failure?: string): void {
    exchange.ended = true;
    exchange.failure ??= failure;
    this.#changed();
  }

  readonly #changed = (): void => {
    for (const look of [...this.#waiters]) look();
  };
}

export function isOpen({ response, ended }: Exchange): boolean {
  return !response && !ended;
}
