import type { BlockExpectation, GitRepository, Isolation, Matcher } from "../model/case.ts";
import type { OAuthSettings, Transport } from "../model/implementation.ts";
import type { Limits } from "../model/limits.ts";
import type { Revision } from "../model/revision.ts";
import type { CompareRules } from "../model/rules.ts";
import type { Subscription } from "../model/session.ts";

/** Milliseconds, or a time such as `500ms`, `5s`, `2m` or `1h`. */
export type Duration = number | string;
/** JSON data. A `bigint` keeps its digits. */
export type DataInput = Record<string, unknown>;
type OneOrMany<T> = T | T[];

export interface TimeoutInput {
  timeoutMs?: Duration;
  timeout?: Duration;
}

export interface BuildInput extends TimeoutInput {
  command: string;
  args?: string[];
  cwd?: string;
  env?: Record<string, string>;
}

/** How to start or reach a server. It needs `command`, `url` or both. */
export interface TargetInput {
  id?: string;
  name?: string;
  language?: string;
  cwd?: string;
  build?: string | BuildInput;
  reset?: string | BuildInput;
  observe?: Record<string, string | BuildInput>;
  command?: string;
  args?: string[];
  env?: Record<string, string>;
  inheritEnv?: boolean | string[];
  url?: string;
  headers?: Record<string, string>;
  oauth?: boolean | Partial<OAuthSettings>;
  transport?: Transport;
  framing?: "newline" | "content-length";
  protocol?: "auto" | OneOrMany<Revision>;
  startupTimeout?: Duration;
  toolNames?: Record<string, string>;
  /** By tool, from an argument's name in the specs to its name on this server. */
  argumentNames?: Record<string, Record<string, string>>;
}

export interface ImplementationInput extends TargetInput {
  id: string;
  role?: "server" | "client";
  enabled?: boolean;
  optional?: boolean;
  expectedCategories?: string[];
  expectedToolCount?: number;
  watch?: string[];
  secretsFrom?: string;
  disposable?: boolean;
}

export interface ReplyInput {
  status?: number;
  headers?: Record<string, string>;
  json?: unknown;
  as?: "xml" | "event";
  text?: string;
  base64?: string;
  delayMs?: Duration;
  drop?: boolean;
}

/** It has `reply` or `replies`. */
export interface RouteInput {
  match: string;
  reply?: ReplyInput;
  replies?: ReplyInput[];
  upstream?: string;
}

export interface UpstreamInput {
  /** The routes, or the path of a file of them. */
  routes?: RouteInput[] | string;
  openapi?: string;
  command?: string | BuildInput;
  hosts?: string[];
  probe?: string | { name: string; arguments?: DataInput };
}

export interface RegistryInput {
  version?: 1;
  reference?: string;
  specs?: OneOrMany<string>;
  baseline?: string;
  implementations: ImplementationInput[];
  upstreams?: Record<string, UpstreamInput>;
  compare?: CompareRules;
  limits?: Partial<Limits>;
  redact?: (string | { pattern: string })[];
  /** Tool, then argument, then a JSON Schema that narrows it or a value that pins it. */
  explore?: Record<string, DataInput>;
}

export interface MatcherInput extends Pick<Matcher, "exists" | "type" | "length" | "matches"> {
  path?: string;
  equals?: unknown;
  notEquals?: unknown;
  contains?: unknown;
  schema?: DataInput | boolean;
}

export interface ExpectationInput {
  success?: boolean | "any";
  status?: "success" | "error" | "any" | "input_required" | "cancelled";
  error?: { code?: number; message?: string; matches?: string };
  errorPattern?: string;
  content?: Omit<BlockExpectation, "source">[];
  json?: OneOrMany<MatcherInput>;
  asked?: OneOrMany<MatcherInput>;
  progress?: OneOrMany<MatcherInput>;
  logs?: OneOrMany<MatcherInput>;
  sent?: OneOrMany<MatcherInput>;
  httpStatus?: number;
  files?: Record<
    string,
    string | { exists?: boolean; text?: string; base64?: string; matches?: string; size?: number; executable?: boolean }
  >;
}

/** What a request takes, in a step or a tool case. */
export interface CallInput extends TimeoutInput {
  respond?: Partial<Record<"elicitation" | "sampling" | "roots", OneOrMany<DataInput>>>;
  headers?: Record<string, string | null>;
  logLevel?: "debug" | "info" | "notice" | "warning" | "error" | "critical" | "alert" | "emergency";
  cancel?: { afterMs?: Duration; afterProgress?: number };
}

/** It has one of `tool`, `request`, `notify`, `subscribe`, `wait`, `restart` and `together`. */
export interface StepInput extends CallInput {
  name?: string;
  tool?: { name: string; arguments?: DataInput | string };
  request?: { method: string; params?: DataInput; allPages?: boolean };
  notify?: { method: string; params?: DataInput };
  subscribe?: Subscription;
  wait?: { method: string; params?: DataInput };
  restart?: true;
  together?: StepInput[];
  upstream?: RouteInput[];
  assert?: ExpectationInput;
  capture?: Record<string, string | { path: string; pattern?: string; type?: "number"; opaque?: boolean }>;
  compare?: CompareRules;
}

/** What a file passes on to its tools and tests, and a tool to its cases. */
export interface SettingsInput {
  description?: string;
  category?: string;
  isolation?: Isolation;
  requires?: { capabilities?: string[]; protocolVersions?: Revision[]; transports?: Transport[] };
  skip?: string | boolean;
  skipFor?: string[];
  onlyFor?: string[];
  clientCapabilities?: DataInput;
  env?: Record<string, string>;
  setup?: StepInput[];
  teardown?: StepInput[];
  upstream?: RouteInput[];
  compare?: CompareRules;
}

/** It has one of `text`, `base64`, `symlink` and `directory`. */
export interface FileInput {
  text?: string;
  repeat?: number;
  base64?: string;
  executable?: boolean;
  symlink?: string;
  directory?: true;
  git?: GitRepository;
}

export interface CaseInput extends SettingsInput, TimeoutInput {
  name: string;
  files?: Record<string, string | FileInput>;
  fixture?: string;
  each?: DataInput[];
}

export interface ToolCaseInput extends CaseInput, CallInput {
  input?: DataInput | string;
  expect?: ExpectationInput;
}

export interface TestInput extends CaseInput {
  suite?: string;
  steps: StepInput[];
}

export interface ToolInput extends SettingsInput, TimeoutInput {
  name: string;
  explore?: DataInput;
  testCases?: ToolCaseInput[];
}

export interface SpecInput extends SettingsInput {
  version?: 1;
  name?: string;
  defaults?: TimeoutInput;
  target?: TargetInput;
  explore?: Record<string, DataInput>;
  tools?: ToolInput[];
  tests?: TestInput[];
}

/** Gives a registry module its types. */
export function defineConfig(registry: RegistryInput): RegistryInput {
  return registry;
}

/** Gives a spec module its types. */
export function defineSpecs(spec: SpecInput): SpecInput;
export function defineSpecs(specs: SpecInput[]): SpecInput[];
export function defineSpecs(specs: OneOrMany<SpecInput>): OneOrMany<SpecInput> {
  return specs;
}
