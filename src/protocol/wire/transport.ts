import type { Lookup } from "../../base/json/placeholders.ts";
import { type Limits, limitAdvice } from "../../model/limits.ts";
import type { Serve } from "../../model/serve.ts";
import type { FaultReason, Reply, StartAdditions, Warning } from "../../model/session.ts";

/** A 401 or a 403. */
export interface Challenge {
  status: number;
  headers: Record<string, string>;
  /** The token that the refused request carried. */
  token?: string;
}

/** Either method rejects with an `ExchangeError` where a token is needed and none can be had. */
export interface Authorization {
  token(server: URL): Promise<string | undefined>;
  /** True sends the request again. */
  challenged(challenge: Challenge, server: URL): Promise<boolean>;
}

export interface WireContext {
  limits: Limits;
  /** Gives `env.NAME`. */
  lookup: Lookup;
  /** Aborts start-ups. */
  signal: AbortSignal;
  warn(warning: Warning): void;
  authorization?: Authorization;
  /** Takes the place of the entry's command and URL. */
  serve?: Serve;
  additions?: StartAdditions;
}

/** Null removes a header. */
export type HeaderChanges = Record<string, string | null>;

export type Fault = Extract<Reply, { kind: "fault" }>;

/** `encoding`: the bytes were not UTF-8. `unframed`: it stood outside any frame. `size`: this is only its start. */
export type Flaw = "encoding" | "unframed" | "size";

/** One message on its way, and over HTTP the exchange that carries it. */
export interface Delivery {
  readonly awaitsReply: boolean;
  /** Sending it twice does no harm. */
  readonly repeatable: boolean;
  /** Its response may name a session. */
  readonly opensSession?: boolean;
  readonly headers?: HeaderChanges;
  /** Whether its sender has what it waited for, or has given up. */
  readonly settled: boolean;
  /** Takes lines of context, such as an HTTP status. */
  readonly note?: (text: string) => void;
  /** Set by the transport. */
  httpStatus?: number;
  /** Set by the transport, where the delivery has a connection of its own to close. */
  abort?: () => void;
  /** The transport's last word on it: delivered, refused or lost. */
  end(reply: Reply): void;
}

export interface Receiver {
  /** Every frame, well-formed or not, with the delivery whose exchange brought it. */
  frame(text: string, flaw?: Flaw, delivery?: Delivery): void;
  /** Nothing more will come. Called at most once. */
  closed(fault: Fault): void;
}

/** Carries text to one server and back. It knows nothing of JSON-RPC. */
export interface Wire {
  /** Adds framing and nothing else. */
  send(text: string, delivery?: Delivery): void;
  /** Streamable HTTP before 2026-07-28: the revision that a handshake agreed on. */
  agreed?(revision: string): void;
  /** Streamable HTTP before 2026-07-28: opens the stream for messages that belong to no request. */
  listen?(): Promise<void>;
  /** Lets go of the connection. The process, if any, is the target's to stop. */
  close(): Promise<void>;
}

export const DELIVERED: Reply = Object.freeze({ kind: "result", result: Object.freeze({}) });

export function fault(reason: FaultReason, message: string): Fault {
  return { kind: "fault", reason, message };
}

export function limitFault(what: string, name: keyof Limits, limits: Limits): Fault {
  return fault("limit", `${what} ${limitAdvice(name, limits)}`);
}

export function tooLarge(limits: Limits): Fault {
  return limitFault("The server sent a message that is too large.", "messageBytes", limits);
}
