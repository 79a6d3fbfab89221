import type { PathKey } from "../base/json/path.ts";
import type { Json, JsonObject, JsonType } from "../base/json/value.ts";
import type { Revision } from "./revision.ts";
import type { SentRequest } from "./upstream.ts";

export type Outcome =
  "success" | "tool-error" | "protocol-error" | "http-error" | "input-required" | "cancelled" | "unknown";

export type StepAnswer = {
  /** The method that was called or awaited. */
  method: string;
  outcome: Outcome;
  result?: Json;
  /** The JSON-RPC error, or `{ code, message }` made of an HTTP status. */
  error?: Json;
  asked?: JsonObject[];
  /** Present where the server has an upstream. Steps that are sent together have theirs on the last. */
  sent?: SentRequest[];
  /** The `params` of these notifications, under `compare.notifications`. */
  progress?: JsonObject[];
  logs?: JsonObject[];
};

export type FileState = {
  kind: "file" | "directory" | "symlink" | "other";
  executable?: boolean;
  /** Of a UTF-8 file. */
  text?: string;
  /** Of a file that is not text, or is too large to read as text. */
  bytes?: number;
  digest?: string;
  target?: string;
  /** Of a SQLite file. */
  database?: Database;
};

export type Database = {
  /** By table, its rows in the order of its primary key. */
  tables?: Record<string, JsonObject[]>;
  /** By table, the names of its columns. */
  columns?: Record<string, string[]>;
  /** Why there are no rows, as the end of a sentence such as "The database is damaged". */
  unread?: string;
};

/** What is left to compare of a value that was captured as opaque. */
export type OpaqueCapture = {
  name: string;
  /** From 1. */
  step: number;
  path: string;
  type: JsonType;
};

/** What a cell got back, with its sandbox's path and its opaque captures put back as placeholders. */
export type Answer = {
  /** Kept only where it changes how an error code reads. */
  revision?: Revision;
  /** Null for a step that did not run. */
  steps: (StepAnswer | null)[];
  /** By relative path with `/`. */
  files?: Record<string, FileState>;
  /** What each of the entry's `observe` commands printed after the cell. */
  observed?: JsonObject;
  opaque?: OpaqueCapture[];
  cuts?: Cut[];
};

/** A place in a stored answer where only the start of the value's text is left. */
export type Cut = {
  /** From the answer, such as `["steps", 0, "result", "content", 0, "text"]`. */
  at: PathKey[];
  length: number;
  /** What the value was, such as `string` or `object in text`. */
  type: string;
  /** Of the whole value, as comparison reads it. */
  digest: string;
  /** A digest of the `compare` rules that reached into the value when `digest` was taken. */
  rules: string;
};
