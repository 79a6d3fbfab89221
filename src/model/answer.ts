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
  /** Each kind of notification that came, under `notifications: kinds`. */
  notified?: Record<string, true>;
};

export type FileState = {
  kind: "file" | "directory" | "symlink" | "other";
  executable?: boolean;
  /** Absent where it is what the entry began with, or what any new file gets. */
  access?: Access;
  /** Of a UTF-8 file. */
  text?: string;
  /** Of a file that is not text, or is too large to read as text. */
  bytes?: number;
  digest?: string;
  target?: string;
  /** Of a SQLite file. */
  database?: Database;
  /** Of a ZIP file. */
  archive?: Archive;
};

/** Who can use a file, with the modes of its folders taken into account. */
export type Access = "owner" | "group" | "anyone-reads" | "anyone-writes";

export type Archive = {
  /** By path. XML has each tag on a line of its own. */
  members?: Record<string, FileState>;
  /** Why there are no members, as the end of a sentence. */
  unread?: string;
};

export type Database = {
  /** By table, its rows in the order of its primary key. */
  tables?: Record<string, JsonObject[]>;
  /** By table, the names of its columns. */
  columns?: Record<string, string[]>;
  schema?: {
    /** What belongs to no table, such as the views. */
    database: JsonObject;
    /** By table, its keys, constraints and triggers. */
    tables: Record<string, JsonObject>;
    /** The tables that only lay out an index of what others hold. */
    derived: string[];
  };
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
  /** Set where it has files or an upstream. Version 0.1.0 observed less of those, and did not set it. */
  detailed?: true;
  /** The requests that the cell's server sent while it started, in a fixed order. */
  startup?: SentRequest[];
  /** Null for a step that did not run. */
  steps: (StepAnswer | null)[];
  /** By relative path with `/`. */
  files?: Record<string, FileState>;
  /** What each of the entry's `observe` commands printed after the cell. */
  observed?: JsonObject;
  opaque?: OpaqueCapture[];
  cuts?: Cut[];
  /** Only where it holds what may be the reading of a clock. */
  time?: CallTime;
};

/** When a cell ran, in milliseconds since 1970. */
export type CallTime = {
  /** The start of the whole run. */
  since: number;
  from: number;
  to: number;
  /** How many minutes local time was ahead of UTC. */
  zone: number;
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
