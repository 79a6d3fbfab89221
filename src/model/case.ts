import type { Json, JsonObject } from "../base/json/value.ts";
import type { SourcePlace } from "./diagnostic.ts";
import type { ArgumentHints, Implementation } from "./implementation.ts";
import type { Revision } from "./revision.ts";
import type { CompareRules } from "./rules.ts";
import type { ScriptedInput, Subscription } from "./session.ts";
import type { Route } from "./upstream.ts";

/** `scratch` is `test` with a scratch home and a copy of the server's project. */
export type Isolation = "test" | "shared" | "scratch";

/** Every check that is present must hold. Strings may hold placeholders. */
export interface Matcher {
  path: string;
  equals?: Json;
  notEquals?: Json;
  exists?: boolean;
  type?: "null" | "boolean" | "string" | "number" | "integer" | "array" | "object";
  contains?: Json;
  /** Of a string in code points, or of an array or object in members. */
  length?: number | { min?: number; max?: number };
  matches?: string;
  schema?: Json;
  source?: SourcePlace;
}

export interface BlockExpectation {
  type?: string;
  text?: string;
  textPattern?: string;
  minLength?: number;
  maxLength?: number;
  mimeType?: string;
  source?: SourcePlace;
}

export interface FileExpectation {
  exists?: boolean;
  text?: string;
  base64?: string;
  matches?: string;
  size?: number;
  executable?: boolean;
  source?: SourcePlace;
}

export interface Expectation {
  /** `any` is success, an error or a question that has no answer. `input_required` stops the request at the server's first question. */
  status: "success" | "error" | "any" | "input_required" | "cancelled";
  /** `message` (equal) and `matches` (a pattern) read the error's message, or the text of an `isError` result. */
  error?: { code?: number; message?: string; matches?: string };
  /** Every block of the result, in order. */
  content?: BlockExpectation[];
  /** On the result; on a JSON-RPC error object where there is no result; on `params` for a `wait` step. */
  json?: Matcher[];
  /** On the array of `{ method, params }` that the server asked for. */
  asked?: Matcher[];
  /** On the array of the `params` of this request's progress notifications. It makes the request ask for progress. */
  progress?: Matcher[];
  /** On the array of the `params` of log notifications during this step. It makes the request ask for logs. */
  logs?: Matcher[];
  /** On the array of the requests that the server made to its upstreams during this step. */
  sent?: Matcher[];
  httpStatus?: number;
  /** On the sandbox once this step has ended. */
  files?: Record<string, FileExpectation>;
  source?: SourcePlace;
}

export type Action =
  | {
      /** A tool call is the request `tools/call`. */
      kind: "request";
      method: string;
      params?: JsonObject;
      /** Follow `nextCursor` and join the pages. */
      allPages?: boolean;
      logLevel?: string;
      /** Cancel after this long, or after this many progress notifications. */
      cancel?: { afterMs?: number; afterProgress?: number };
    }
  | { kind: "notify"; method: string; params?: JsonObject }
  /** Ends the server, and starts it again on what it has left. */
  | { kind: "restart" }
  | { kind: "subscribe"; subscription: Subscription }
  /** Takes the first queued or coming notification whose `params` contain the given ones. */
  | { kind: "wait"; method: string; params?: JsonObject };

export interface Capture {
  name: string;
  path: string;
  /** The value is this pattern's first group, in the text at `path`. */
  pattern?: string;
  /** The text is read as a number. */
  type?: "number";
  /** The value differs by implementation, and is masked wherever it comes back. */
  opaque: boolean;
}

export interface Step {
  name?: string;
  phase: "setup" | "test" | "teardown";
  action: Action;
  /** It is sent without waiting for the answer to the step before it. A spec writes such steps under `together`. */
  withPrevious?: true;
  expect: Expectation;
  timeoutMs?: number;
  /** Under `notifications: kinds`, it hardly waits for late ones. For a first look, and never in a spec. */
  isHurried?: boolean;
  captures?: Capture[];
  /** Null removes a header. */
  headers?: Record<string, string | null>;
  respond?: ScriptedInput;
  /** They come before the case's routes, while this step lasts. */
  upstream?: Route[];
  /** The sum of the file's, the tool's, the case's and the step's blocks. */
  compare?: CompareRules;
  source?: SourcePlace;
}

/** The steps in their order, with those that are sent together in one list. */
export function groupsOf(steps: readonly Step[]): Step[][] {
  const groups: Step[][] = [];
  for (const step of steps) {
    const previous = step.withPrevious && groups.at(-1);
    if (previous) previous.push(step);
    else groups.push([step]);
  }
  return groups;
}

export type SandboxEntry =
  | { kind: "text"; text: string; repeat?: number; executable?: boolean }
  | { kind: "bytes"; base64: string; executable?: boolean }
  | { kind: "symlink"; target: string }
  | { kind: "directory" }
  | { kind: "git"; git: GitRepository };

/** What a `.git` folder holds. In `files` and `staged`, a text is a file's new content, and null removes the file. */
export interface GitRepository {
  /** The oldest first. Each follows the last one of its branch, or of `main` for a new branch. */
  commits?: { message: string; branch?: string; tag?: string; files?: Record<string, string | null> }[];
  /** A branch, or a tag for a detached HEAD. By default `main`. */
  head?: string;
  staged?: Record<string, string | null>;
  /** The branch of a merge that has yet to be committed. */
  merging?: string;
}

export interface Case {
  /** `TOOL/NAME`, or `SUITE/NAME` for a test. */
  id: string;
  name: string;
  /** Set for a tool case. */
  tool?: string;
  /** Set for a test. */
  suite?: string;
  category?: string;
  description?: string;
  isolation: Isolation;
  /** Setup steps, then the test's, then teardown steps. */
  steps: Step[];
  /** By relative path, which never leaves the sandbox. */
  files?: Record<string, SandboxEntry>;
  /** The absolute path of a tree to copy in before `files`. */
  fixture?: string;
  /** The row of `each`, as placeholder values. They may hold `${sandbox}` and `${env.NAME}` themselves. */
  variables?: JsonObject;
  /** The reason, where the case is skipped everywhere. */
  skip?: string;
  /** Entry ids or column ids. */
  skipFor?: string[];
  onlyFor?: string[];
  requires?: { capabilities?: string[]; protocolVersions?: Revision[]; transports?: Implementation["transport"][] };
  /** What the client declares, beyond what the steps' `respond` implies. */
  clientCapabilities?: JsonObject;
  /** The server is started with these, over its entry's own. */
  env?: Record<string, string>;
  /** The case's routes, then the tool's, then the file's. They come before the registry's. */
  upstream?: Route[];
  /** The id of the file's own `target`, which is then the only column that the case runs on. */
  target?: string;
  /** The sum of the file's, the tool's and the case's blocks. It governs the files left in the sandbox. */
  compare?: CompareRules;
  source?: SourcePlace;
}

/** Everything that a set of spec files holds. */
export interface Specs {
  cases: Case[];
  /** The files' own `target`s, each with a unique id. */
  targets: Implementation[];
  /** Every tool that a spec names, with or without cases. */
  tools: { name: string; category?: string; description?: string }[];
  explore: ArgumentHints;
  /** Absolute. */
  files: string[];
  /** Each `${env.NAME}` that the specs use, where it first stands. */
  environment: { name: string; source?: SourcePlace }[];
}
