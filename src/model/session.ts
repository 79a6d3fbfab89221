import type { Lookup } from "../base/json/placeholders.ts";
import type { Json, JsonObject } from "../base/json/value.ts";
import type { Command } from "./command.ts";
import type { Revision } from "./revision.ts";

/** One message as it crossed the wire, or a line of context such as an HTTP status or a process exit. */
export interface Frame {
  /** From `performance.now()`. */
  atMs: number;
  direction: "sent" | "received" | "note";
  text: string;
}

/** A fault of an implementation that costs no cell. The same `code` is reported once, with a count. */
export interface Warning {
  code: string;
  message: string;
  count?: number;
}

/** Why an implementation could not be built, started or reached. */
export interface Diagnosis {
  stage: "build" | "start" | "connect" | "run";
  message: string;
  fix?: string;
  /** What was run, as a shell line, or the URL. */
  command?: string;
  cwd?: string;
  exitCode?: number;
  signal?: string;
  stderr?: string;
  /** The system would not run the command at all. */
  notRun?: boolean;
  /** The program that would build or run it is not installed, so an `optional` entry may be skipped. */
  toolchainMissing?: boolean;
}

export class StartError extends Error {
  override readonly name = "StartError";
  readonly diagnosis: Diagnosis;

  constructor(diagnosis: Diagnosis) {
    super(diagnosis.message);
    this.diagnosis = diagnosis;
  }
}

export interface Message {
  method: string;
  params?: JsonObject;
}

/** The client's results for what a server may ask, used in order. The last one repeats. */
export interface ScriptedInput {
  elicitation?: JsonObject[];
  sampling?: JsonObject[];
  roots?: JsonObject[];
}

export interface Subscription {
  resources?: string[];
  listChanged?: ("tools" | "prompts" | "resources")[];
}

export type FaultReason =
  | "timeout"
  /** The server exited with this request in flight, or before it could be sent. */
  | "crash"
  | "connection"
  | "limit"
  /** The reply is not a JSON-RPC response, or a list's cursors never end. */
  | "protocol"
  /** The caller's signal ended the request. */
  | "cancelled";

export type Reply = (
  | { kind: "result"; result: Json }
  | { kind: "error"; error: Json }
  /** An HTTP error status with no JSON-RPC error for this request in its body. */
  | { kind: "http"; httpStatus: number; message: string }
  /** The server asked for something that `respond` has no answer to, in either era. */
  | { kind: "input-required"; result?: Json }
  | { kind: "fault"; reason: FaultReason; message: string; fix?: string }
) & {
  httpStatus?: number;
  /** What the server asked for on the way, in order, in either era. */
  asked?: Message[];
};

export interface RequestOptions {
  /** For the whole request, with all its rounds. At the deadline the server is told to cancel. */
  timeoutMs: number;
  /** Aborting tells the server to cancel. */
  signal?: AbortSignal;
  /** Null removes a header. Ignored on stdio. */
  headers?: Record<string, string | null>;
  respond?: ScriptedInput;
  /** Gives an `input_required` result as it is, even one that only says to come back. */
  firstRoundOnly?: boolean;
  /** A question that `respond` has no answer to is refused, and the request goes on, as with a client that cannot answer. */
  refusesUnscripted?: boolean;
  /** Gives a task's handle as it is, in place of its result. */
  leavesTask?: boolean;
  /** Its presence makes the request carry a progress token. */
  onProgress?: (params: JsonObject) => void;
  /** Asks for log notifications, in the way of the session's revision. */
  logLevel?: string;
  onLog?: (params: JsonObject) => void;
  /** The frames of this request, and any that belong to no request while it runs. */
  onFrame?: (frame: Frame) => void;
}

export interface ServerDescription {
  protocolVersion: Revision;
  capabilities: JsonObject;
  serverInfo?: JsonObject;
  instructions?: string;
}

/** A connection to one server, the same for every transport and revision. No method rejects. */
export interface Session {
  readonly server: ServerDescription;
  /** False once the server has exited or the connection cannot be used again. */
  readonly alive: boolean;
  /** Of the process that was started for it. */
  readonly pid?: number;
  request(method: string, params: JsonObject | undefined, options: RequestOptions): Promise<Reply>;
  /** An empty result means that it was delivered. */
  notify(method: string, params: JsonObject | undefined, options: RequestOptions): Promise<Reply>;
  /** An empty result, in either era, means that all of it is in force. It lasts until `reset`. */
  subscribe(subscription: Subscription, options: RequestOptions): Promise<Reply>;
  /** Takes the first queued or coming notification that `accepts`. The result is its `params`. */
  waitFor(accepts: (notification: Message) => boolean, options: RequestOptions): Promise<Reply>;
  /** Hears of every notification, until the function that it gives is called. */
  listen(listener: (notification: Message) => void): () => void;
  /** Whether the server has asked for the client's roots. */
  readonly wasAskedForRoots: boolean;
  /** Ends subscriptions and empties the queue of notifications, between the cells of a shared session. */
  reset(): Promise<void>;
  /** Whether the server still answers anything, asked after a timeout. */
  responds(): Promise<boolean>;
  /** A bounded tail: of all of it, or of what came after a `stderrPosition`. */
  stderr(since?: number): string;
  stderrPosition(): number;
  /** Ends the session and every process that it started. It may be called twice. */
  close(): Promise<void>;
}

/** What one start of a server gets beyond its entry. */
export interface StartAdditions {
  /** Gives `${upstream}` and `${upstream.NAME}`. */
  lookup: Lookup;
  /** Gives its whole environment, from what that would otherwise be. */
  env?(own: Record<string, string>): Record<string, string>;
  /** Has the last word on how it is started. */
  move?(command: Command): Command;
}

export interface OpenOptions {
  additions?: StartAdditions;
  /** The value of `${sandbox}` in the registry. */
  sandbox: string;
  clientCapabilities: JsonObject;
  /** The result of a `roots/list` that belongs to no request, as at start-up. By default there are no roots. */
  roots?: JsonObject;
  /** The frames of the start-up. */
  onFrame?: (frame: Frame) => void;
}

/** Opens sessions to one implementation, and remembers what it learns of it (its revision) from one to the next. */
export interface Connector {
  /** Rejects with a `StartError`, and then leaves nothing running. */
  open(options: OpenOptions): Promise<Session>;
}
