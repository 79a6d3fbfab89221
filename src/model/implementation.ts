import type { JsonObject } from "../base/json/value.ts";
import type { BuildStep } from "./command.ts";
import type { Diagnostic, SourcePlace } from "./diagnostic.ts";
import type { Limits } from "./limits.ts";
import type { Revision } from "./revision.ts";
import type { CompareRules } from "./rules.ts";
import type { Upstream } from "./upstream.ts";

export type Transport = "stdio" | "streamable-http" | "sse";

export interface OAuthSettings {
  grant: "authorization-code" | "client-credentials";
  clientId?: string;
  clientSecret?: string;
  scope?: string;
  /** The only authorization server that may be used. */
  issuer?: string;
}

/**
 * One column of the matrix. Commands, arguments, `env`, `url`, `headers` and `oauth` still hold their
 * `${env.NAME}`, `${sandbox}` and `${port}`, which are filled in at each start.
 */
export interface Implementation {
  /** The entry's id, or `ID@REVISION` where `protocol` lists several. */
  id: string;
  entryId: string;
  name?: string;
  language?: string;
  role: "server" | "client";
  enabled: boolean;
  optional: boolean;
  /** Absolute. */
  cwd: string;
  /** A `cwd` that was written as `${sandbox}` or a folder in it. Only the server starts there. */
  sandboxCwd?: string;
  build?: BuildStep;
  /** Runs before each fresh session, for state outside the sandbox. The sessions then run one at a time. */
  reset?: BuildStep;
  /** By name, commands that run after each cell. The JSON that they print is part of its answer. */
  observe?: Record<string, BuildStep>;
  /** Those that it names or that catch fixed hosts. Absent where there are none. */
  upstreams?: Upstream[];
  command?: string;
  args: string[];
  env: Record<string, string>;
  inheritEnv: boolean | string[];
  url?: string;
  headers: Record<string, string>;
  oauth?: OAuthSettings;
  transport: Transport;
  /** Nothing named the transport at `url`, so the server is asked before a run. */
  isTransportGuessed?: boolean;
  framing: "newline" | "content-length";
  protocol: Revision | "auto";
  startupTimeoutMs: number;
  expectedCategories?: string[];
  expectedToolCount?: number;
  /** From the name in the specs to this server's name. */
  toolNames: Record<string, string>;
  /** By the tool's name in the specs: from an argument's name there to this server's. */
  argumentNames?: Record<string, Record<string, string>>;
  /** Present in a column that `--against git:REF` added. */
  earlier?: Earlier;
  /** Where the runner watches it, as under `--coverage`, gives the environment to start it with. */
  instrument?(env: Record<string, string>): Record<string, string>;
  /** Globs under `cwd` that `--watch` follows. */
  watch?: string[];
  /** Its data may be changed, so `explore --writes` may call any tool. */
  disposable?: boolean;
  /** The host's file of `secretsFrom` gave it a secret. */
  hasHostSecrets?: boolean;
  source?: SourcePlace;
  /** Present where it was read from a host's file. */
  hostEntry?: HostEntry;
}

/** Where an entry runs as it was at an earlier commit. */
export interface Earlier {
  /** The id of today's column. */
  of: string;
  ref: string;
  commit: string;
  /** The repository's folder, and that of the commit's copy. */
  root: string;
  copy: string;
  /** The builds to try in turn. Undefined stands for none. */
  builds: (BuildStep | undefined)[];
  /** What to add to the entry, should it not build or start. */
  fix: string;
}

export interface HostEntry {
  /** Why it cannot be used. That costs the file's other entries nothing. */
  problems: Diagnostic[];
  /** `inheritEnv` was worked out from this machine's variables, so it does not belong in a registry. */
  listsEnvironment: boolean;
}

/** For `explore`: tool, then argument, then a JSON Schema that narrows it. A pinned value is `{ const }`. */
export type ArgumentHints = Record<string, Record<string, JsonObject>>;

export interface Registry {
  /** As it is shown to the user. Absent where nothing was read from a file. */
  file?: string;
  implementations: Implementation[];
  upstreams?: Upstream[];
  reference?: string;
  /** Absolute files, folders or globs. */
  specs?: string[];
  /** Absolute. */
  baseline?: string;
  compare?: CompareRules;
  limits: Partial<Limits>;
  /** More secrets: texts (which may hold `${env.NAME}`) and patterns. */
  redact: (string | { pattern: string })[];
  explore: ArgumentHints;
}
