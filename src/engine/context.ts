import type { IncomingMessage } from "node:http";
import type { Lookup } from "../base/json/placeholders.ts";
import type { Isolation } from "../model/case.ts";
import type { RunEvent } from "../model/event.ts";
import type { Limits } from "../model/limits.ts";
import type { Frame, Warning } from "../model/session.ts";
import type { HttpReply, SentRequest } from "../model/upstream.ts";
import type { Redactor } from "../secrets/redactor.ts";
import type { Scratch } from "./scratch.ts";

/** What every part of one run shares. */
export interface RunContext {
  limits: Limits;
  /** Gives `env.NAME`. */
  lookup: Lookup;
  signal: AbortSignal;
  redactor: Redactor;
  scratch: Scratch;
  /** The registry's `compare.notifications`. */
  comparesNotifications?: boolean | "kinds";
  emit(event: RunEvent): void;
  /** Runs a start-up once there is a core for it, so that none times out from crowding. */
  starting<T>(start: () => Promise<T>): Promise<T>;
}

/** What the upstreams need of their column. */
export interface UpstreamsHost {
  readonly context: RunContext;
  warn(warning: Warning): void;
  /** The names of the upstreams that any of its sessions has called. */
  readonly calledUpstreams: Set<string>;
  /** Only `record` has these. */
  readonly realUpstreams?: ReadonlyMap<string, RealUpstream>;
}

/** Answers in a stand-in's place, whose address is `origin`. Undefined drops the connection. */
export type RealUpstream = (
  request: SentRequest,
  message: IncomingMessage,
  body: Buffer,
  origin: string,
) => Promise<HttpReply | undefined>;

/** How cells are run. */
export interface CellSettings {
  /** For steps that set no limit of their own. */
  timeoutMs: number;
  /** Overrides the specs. */
  isolation?: Isolation;
  parallelTests?: number;
  repeat: number;
  retries: number;
  /** Stores a cell's frames, and gives the file's name. */
  trace?(implementation: string, caseId: string, frames: Frame[]): Promise<string | undefined>;
}

export const DEFAULT_TIMEOUT_MS = 30_000;
