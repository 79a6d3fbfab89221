import { holdsMoreValues, NestingError, parseJson } from "../../base/json/parse.ts";
import { jsonEquals, stringifyJson } from "../../base/json/stringify.ts";
import type { Json, JsonObject } from "../../base/json/value.ts";
import { clip } from "../../base/text/clip.ts";
import { messageOf } from "../../base/text/words.ts";
import type { Message } from "../../model/session.ts";
import { type Delivery, type Fault, type Flaw, fault, limitFault, type Receiver, tooLarge } from "../wire/transport.ts";
import type { PendingRequest } from "./call.ts";
import { blemishOf, glanceAtResponse, isEnvelope, messageFrom, ownId, replyOf } from "./envelope.ts";
import type { Peer } from "./peer.ts";

export const STRAY_OUTPUT = "stray-output";
export const NULL_ID = "null-id";

const BOM = 0xfeff;
// Failing to parse is slow, and a server that logs without end would hold up the others.
const MAY_BE_A_MESSAGE = /^\s*(?:\{|\[\s*[[{])/;
const EXCERPT_LENGTH = 200;
const NOT_UTF8 = "The server sent a message that is not valid UTF-8.";

/** Reads each frame from a server, and hands it to the one call that it is meant for. */
export class Dispatcher implements Receiver {
  readonly #peer: Peer;

  constructor(peer: Peer) {
    this.#peer = peer;
  }

  closed(why: Fault): void {
    this.#peer.lose(why);
  }

  frame(text: string, flaw?: Flaw, delivery?: Delivery): void {
    const origin = delivery as PendingRequest | undefined;
    // Whatever a server says once we have hung up is no fault of its own.
    if (this.#peer.lost) return;
    const { limits } = this.#peer.context;
    if (flaw === "size") this.#unreadable(text, tooLarge(limits), origin, false);
    else if (flaw === "unframed" || !MAY_BE_A_MESSAGE.test(text)) this.#stray(text, origin);
    else if (holdsMoreValues(text, limits.messageValues)) {
      const why = limitFault("The server sent a message with too many values.", "messageValues", limits);
      this.#unreadable(text, why, origin, true);
    } else this.#read(text, flaw, origin);
  }

  #read(text: string, flaw: Flaw | undefined, origin: PendingRequest | undefined): void {
    const peer = this.#peer;
    const marked = text.charCodeAt(0) === BOM;
    let value: Json;
    try {
      value = parseJson(marked ? text.slice(1) : text, peer.context.limits.nesting);
    } catch (error) {
      this.#unparsed(text, error, origin);
      return;
    }
    if (marked) peer.warn("byte-order-mark", "The server began a message with a byte order mark.");
    if (isEnvelope(value)) this.#message(value, text, flaw, origin);
    else if (Array.isArray(value) && value.length > 0 && value.every(isEnvelope)) {
      if (!peer.behaviour?.allowsBatches) peer.warn("batch", "The server sent a batch, which its revision lacks.");
      for (const message of value) this.#message(message, stringifyJson(message), flaw, origin);
    } else this.#stray(text, origin);
  }

  #message(message: JsonObject, text: string, flaw: Flaw | undefined, origin: PendingRequest | undefined): void {
    const { id, method, params } = message;
    if (typeof method !== "string") {
      this.#response(message, text, flaw, origin);
      return;
    }
    if (flaw) this.#peer.warn("invalid-utf8", `${NOT_UTF8} ${excerpt(text)}`);
    if (id === undefined || id === null) this.#notification(messageFrom(method, params), text, origin);
    else this.#request(id, messageFrom(method, params), text, origin);
  }

  #request(id: Json, request: Message, text: string, origin: PendingRequest | undefined): void {
    const peer = this.#peer;
    peer.trace("received", text, origin);
    peer.wasAskedForRoots ||= request.method === "roots/list";
    if (peer.behaviour) peer.behaviour.asked(id, request, origin);
    else if (request.method === "ping") peer.respond(id, { result: {} });
  }

  #response(response: JsonObject, text: string, flaw: Flaw | undefined, origin: PendingRequest | undefined): void {
    const peer = this.#peer;
    // On its own exchange, an error without an id can only be for that request.
    const anonymous = (response.id ?? null) === null && response.error !== undefined;
    const id = anonymous ? origin?.id : ownId(response.id);
    const call = id === undefined || (origin && origin.id !== id) ? undefined : peer.pending.get(id);
    peer.trace("received", text, call ?? origin);
    if (!call) {
      this.#unmatched(id, anonymous, text, origin);
      return;
    }
    const reply = flaw ? fault("protocol", NOT_UTF8) : replyOf(response);
    const blemish = reply.kind === "fault" ? undefined : blemishOf(response);
    if (blemish) peer.warn("bad-envelope", `The server's response to ${call.method} ${blemish}.`);
    call.end(reply);
  }

  #unmatched(id: number | undefined, anonymous: boolean, text: string, origin: PendingRequest | undefined): void {
    const peer = this.#peer;
    if (id !== undefined && peer.abandoned.delete(id)) return;
    if (anonymous) peer.warn(NULL_ID, `The server sent an error with no id: ${excerpt(text)}`);
    else if (id === undefined || !peer.wasSent(id) || (origin && origin.id !== id)) {
      peer.warn("unknown-id", `The server answered an id that it was not sent: ${excerpt(text)}`);
    } else peer.warn("duplicate-response", `The server answered a request twice: ${excerpt(text)}`);
  }

  #notification(notification: Message, text: string, origin: PendingRequest | undefined): void {
    const peer = this.#peer;
    const { method, params = {} } = notification;
    const calls = [...peer.pending.values()].filter((call) => call.method !== "subscriptions/listen");
    const token = method === "notifications/progress" ? params.progressToken : undefined;
    const tracked = token === undefined ? undefined : calls.find((call) => jsonEquals(call.progressToken, token));
    const owner = tracked ?? (origin && calls.includes(origin) ? origin : undefined);
    peer.trace("received", text, owner);
    peer.inbox.add(notification, text.length);
    for (const listener of peer.listeners) listener(notification);
    tracked?.options.onProgress?.(params);
    if (method === "notifications/message") for (const call of owner ? [owner] : calls) call.options.onLog?.(params);
    const flooded = owner ?? (calls.length === 1 ? calls[0] : undefined);
    const { limits } = peer.context;
    if (flooded && ++flooded.notifications > limits.notifications) {
      peer.cancel(flooded, limitFault("The server sent too many notifications.", "notifications", limits));
    }
  }

  #unparsed(text: string, error: unknown, origin: PendingRequest | undefined): void {
    const response = glanceAtResponse(text, true);
    if (error instanceof NestingError && (response || origin || !/"method"/.test(text.slice(0, EXCERPT_LENGTH)))) {
      const why = limitFault("The server sent JSON that is nested too deeply.", "nesting", this.#peer.context.limits);
      this.#unreadable(text, why, origin, true);
    } else if (response && (origin || response.id !== undefined)) {
      // The parser's message quotes a piece of the text, which redaction could not recognise.
      const position = /position \d+/.exec(messageOf(error))?.[0];
      const message = `The server's response is not valid JSON${position ? ` at ${position}` : ""}: ${excerpt(text)}`;
      this.#unreadable(text, fault("protocol", message), origin, true);
    } else this.#stray(text, origin);
  }

  /** Fails the call that a frame was meant for, or all that it may have been meant for. */
  #unreadable(text: string, why: Fault, origin: PendingRequest | undefined, whole: boolean): void {
    const peer = this.#peer;
    const id = origin?.id ?? glanceAtResponse(text, whole)?.id;
    const calls = [...peer.pending.values()].filter((call) => id === undefined || call.id === id);
    peer.trace("received", whole ? text : clip(text, text.length - 1), id === undefined ? undefined : calls[0]);
    if (calls.length === 0) peer.warn("unreadable-message", why.message);
    for (const call of calls) peer.cancel(call, why);
  }

  #stray(text: string, origin: PendingRequest | undefined): void {
    this.#peer.trace("received", text, origin);
    const what = text.trim() === "" ? "a blank line" : excerpt(text);
    this.#peer.warn(STRAY_OUTPUT, `The server wrote something that is not a message: ${what}`, text);
  }
}

function excerpt(text: string): string {
  return clip(text, EXCERPT_LENGTH);
}
