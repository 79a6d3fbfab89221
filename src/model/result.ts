import type { Json, JsonObject } from "../base/json/value.ts";
import type { Answer } from "./answer.ts";
import type { Acceptance, Baseline } from "./baseline.ts";
import type { Step } from "./case.ts";
import type { Coverage } from "./coverage.ts";
import type { SourcePlace } from "./diagnostic.ts";
import type { Exploration } from "./exploration.ts";
import type { Gap } from "./gap.ts";
import type { Transport } from "./implementation.ts";
import type { Revision } from "./revision.ts";
import type { CompareRules } from "./rules.ts";
import type { Diagnosis, Frame, Warning } from "./session.ts";
import type { Surface, SurfaceKind } from "./surface.ts";

export const RESULT_SCHEMA_VERSION = 1;

export type CellStatus = "passed" | "failed" | "error" | "skipped";
export type Parity = "agree" | "diverge" | "not-compared";

export type CellReason =
  // failed
  | "expectation"
  | "missing-tool"
  | "shape"
  | "output-schema"
  | "input-required"
  | "teardown"
  // error
  | "crash"
  | "lost"
  | "timeout"
  | "connection"
  | "limit"
  | "protocol"
  | "sandbox"
  | "upstream"
  | "observe"
  | "not-started"
  | "given-up"
  // skipped
  | "skip"
  | "not-for-implementation"
  | "category"
  | "requires"
  | "toolchain-missing"
  | "not-recorded"
  | "new-tool"
  | "bail"
  | "interrupted";

/** One expectation that did not hold. */
export interface Mismatch {
  /** What was checked, such as `$.content[0].text`. A baseline pins it, so unlike `message` its spelling never changes. */
  subject: string;
  message: string;
  /** JSON text, cut for display. */
  expected?: string;
  actual?: string;
  /** Lines that begin with `-` (expected), `+` (actual), a space or `@@`. */
  diff?: string;
  source?: SourcePlace;
}

export interface StepResult {
  status: CellStatus;
  durationMs: number;
  mismatches?: Mismatch[];
}

export type Failure = Pick<CellResult, "status" | "reason" | "message" | "steps">;

export interface CellResult {
  status: CellStatus;
  reason?: CellReason;
  message?: string;
  known?: true;
  /** It passed only on a retry, or its repeats disagree. */
  flaky?: true;
  /** How it failed in other repeats, once for each reason. It is known only if all of these are too. */
  otherFailures?: Failure[];
  /** The sum of its steps, without start-up. */
  durationMs: number;
  /** In the order of the case's steps. Empty where the cell did not run. */
  steps: StepResult[];
  /** A key of `RunResult.answers`. */
  answer?: string;
  /** Where `--repeat` found the server to disagree with itself. */
  noise?: { step?: number; path: string; values: string[]; rule?: CompareRules }[];
  /** Kept where the cell did not pass or its case diverges. */
  stderr?: string;
  /** By name, the short values that it captured. Kept like `stderr`. */
  captured?: JsonObject;
  /** The file that `--trace` wrote, relative to the output folder. */
  trace?: string;
}

export type DifferenceKind =
  /** Success against an error, or one kind or code of error against another. */
  | "outcome"
  | "presence"
  | "type"
  | "value"
  | "length"
  | "order"
  | "key-order"
  /** A server disagrees with itself here. */
  | "noise"
  /** Stands for the differences past the most that one case lists. */
  | "more"
  /** Comparing needs a value that was cut or redacted. */
  | "undecided"
  // Only in surfaces and the results of list methods:
  | "required"
  | "enum"
  | "default"
  | "constraint"
  | "metadata";

export interface Side {
  implementations: string[];
  /** One line: JSON text, `(absent)`, or words such as `error -32602`. A long one is cut and ends with its digest. */
  value: string;
}

/** One line of a text, or one item of a list or a value in it, at which two sides part. */
export interface Piece {
  kind: DifferenceKind;
  /** An item has its index on the first side, or on the other where the first lacks it. */
  path: string;
  /** From 1, in a text of several lines. Counted like the index. */
  line?: number;
  /** Of the first side and of the other, written like `Side.value`. For an order, the first two that stand apart. */
  values: [string, string];
  /** Of two lines that differ, what each has and the other lacks. */
  words?: [string, string];
  /** The index of the other side in `sides`, where it is not 1. */
  side?: number;
}

export interface Difference {
  /** From 1. Absent for files and surfaces. */
  step?: number;
  path: string;
  kind: DifferenceKind;
  severity?: "minor";
  /** One sentence, such as "go: `limit` is required, elsewhere optional". */
  message: string;
  sides: Side[];
  /** Whom it counts against. */
  against: string[];
  /** In a surface with two sides: the one that lets a caller do all that the other does, and more. */
  wider?: string[];
  known?: true;
  /** Under `explore`: another case is about this difference, which this one only meets on its way. */
  incidental?: true;
  /** Those of `against` that the baseline does not excuse, where it excuses the others. */
  newFor?: string[];
  /** The item of the surface, such as `tool/read_file`, where this difference of a list is told and excused. */
  repeats?: string;
  /** What the eye would miss: code points that look alike, or where two long texts part. */
  hint?: string;
  /** A text diff from the first side to the second, in the form of `Mismatch.diff`. */
  diff?: string;
  /** What differs inside a text or a list. Of very many, each sort is shown before any is repeated. */
  pieces?: Piece[];
  /** A `compare` block that would settle it. It is proposed, never applied. */
  rule?: CompareRules;
}

/** The baseline entries, by index, that something used, and those that it shows to apply no longer. */
export interface BaselineUse {
  used: number[];
  unused: number[];
}

export interface StepSummary {
  name?: string;
  phase?: Exclude<Step["phase"], "test">;
  withPrevious?: true;
  method: string;
  /** As the spec has them, with placeholders other than those of `each`. Long values are cut. */
  params?: Json;
  compare?: CompareRules;
  /** Under `explore`: the routes that were made up for it, as a spec writes them, cut short. */
  upstream?: string;
}

export interface CaseResult {
  id: string;
  name: string;
  tool?: string;
  suite?: string;
  category?: string;
  source?: SourcePlace;
  steps: StepSummary[];
  compare?: CompareRules;
  /** What its sandbox began with, by path, as a spec writes it. Long texts are cut. */
  files?: JsonObject;
  /** Of everything that is sent or put in the sandbox. `--against` compares only where it is unchanged. */
  inputDigest: string;
  /** `explore` made its input to break the tool's schema. */
  invalidInput?: true;
  parity: Parity;
  /** Every difference is in the baseline. */
  known?: true;
  flaky?: true;
  /** The reference's group first, else the largest. */
  groups: string[][];
  differences: Difference[];
  /** The rules that hid or changed something, such as `ignore $.a` or `mask uuid`. */
  masked?: string[];
  /** A case with its own `target` has no cell in other columns. */
  cells: Record<string, CellResult>;
  baseline?: BaselineUse;
}

export interface SurfaceResult {
  kind: SurfaceKind;
  name: string;
  parity: Parity;
  known?: true;
  /** A breaking difference here fails the run. Others fail only `--strict`. */
  underTest?: true;
  groups: string[][];
  differences: Difference[];
  baseline?: BaselineUse;
}

export interface CheckResult {
  implementation: string;
  id: string;
  level: "must" | "should";
  status: "pass" | "fail" | "capability-skipped" | "not-applicable" | "inconclusive";
  known?: true;
  title?: string;
  /** Such as `2026-07-28/tools`. */
  profile?: string;
  /** The name and version of the outside suite that it comes from. */
  suite?: string;
  /** The section of the specification. */
  url?: string;
  message?: string;
  evidence?: Frame[];
  baseline?: BaselineUse;
}

export interface RouteDigest {
  upstream: string;
  match: string;
  /** Of its replies. */
  digest: string;
}

export interface ImplementationResult {
  id: string;
  name?: string;
  language?: string;
  /** `recorded` is a column that `--against` read from a stored run. */
  status: "ran" | "recorded" | "skipped" | "error";
  /** Why it was skipped, or could not be built, started, reached or kept running. */
  diagnosis?: Diagnosis;
  protocolVersion?: Revision;
  transport: Transport;
  serverInfo?: JsonObject;
  buildMs?: number;
  /** Of its first session. */
  startupMs?: number;
  warnings: Warning[];
  expectedCategories?: string[];
  /** For each of its upstreams, whether it sent a request there. */
  calledUpstreams?: Record<string, boolean>;
  /** In a column that `--against git:REF` added: the id of today's column, and the commit. */
  earlier?: { of: string; commit: string };
  surface?: Surface;
  coverage?: Coverage;
  /** What the registry's upstreams would answer it. A recording holds only while they still do. */
  routes?: RouteDigest[];
  /** Cases that pass and that no difference counts against, of those that ran. Rounded down; known ones are not at parity. */
  parityPercent?: number;
}

/** How much a cause matters, the worst first. */
export const HARMS = ["loss", "outcome", "value", "shape", "habit", "wording"] as const;
export type Harm = (typeof HARMS)[number];

/** One thing that some implementations do differently, with all the cases that show it. */
export interface Cause {
  /** Such as "go accepts null for a list, in 7 tools". */
  summary: string;
  kind: DifferenceKind;
  harm?: Harm;
  /** With `[*]` for indexes that vary. */
  path: string;
  against: string[];
  /** The tools, prompts or methods whose answers show it. */
  tools?: string[];
  /** Case ids, in spec order. */
  cases: string[];
  /** The id of the smallest case, and the index of this cause's difference in it. */
  example: {
    case: string;
    difference: number;
    /** Where the cause is one line or item of that difference, or the object around it. */
    shown?: { path: string; line?: number; sides: Side[] };
  };
  /** The differences between tools' schemas that it is the effect of, each by its index in that tool's item of the surface. */
  listed?: { tool: string; difference: number }[];
  /** What `mcp-rigor accept` writes to the baseline. */
  accept?: { implementations: string[]; cause: Acceptance[] };
  /** It was checked to settle this cause and no other. */
  rule?: CompareRules;
  known?: true;
}

export type ToolState = "parity" | "known" | "differs" | "missing" | "untested";

/** A row of the parity table: a tool, or a suite of tests. */
export interface ToolResult {
  name: string;
  kind: "tool" | "suite";
  category?: string;
  /** Zero for a tool that a server lists and no spec covers. */
  cases: number;
  parity: Parity;
  known?: true;
  /** Cases that diverge, known ones included. */
  diverging: number;
  implementations: Record<string, Record<CellStatus, number> & { state: ToolState; differing: number }>;
}

export interface Summary {
  cases: number;
  cells: number;
  passed: number;
  failed: number;
  errors: number;
  skipped: number;
  agree: number;
  diverge: number;
  notCompared: number;
  /** Of the failed or erring cells, and of the diverging cases, those that the baseline excuses. */
  knownFailures: number;
  knownDivergences: number;
  flaky: number;
  warnings: number;
}

/** What a run found out. Every verdict in `RunResult` follows from it. */
export interface RunRecord {
  command: "test" | "diff" | "validate" | "explore" | "conformance" | "merge";
  startedAt: string;
  durationMs: number;
  strict: boolean;
  /** In percent. */
  minCoverage?: number;
  reference?: string;
  /** The signal's name, or `abort`. */
  interrupted?: string;
  /** It saw only some of what the baseline may be about, so an entry with `*` cannot be stale. */
  partial?: boolean;
  /** The start of a command that runs these specs again; `--case ID` completes it. */
  rerun?: string[];
  /** The shell script that stands for `rerun`, where that is long. */
  rerunScript?: string;
  selection?: {
    /** Of every selected case, before sharding. Jobs can be merged only where it is equal. */
    digest: string;
    cases: number;
    /** A filter left some of the specs' cases out. */
    filtered: boolean;
    /** `positions` are the places of this shard's cases among all selected ones. */
    shard?: { index: number; count: number; positions: number[] };
    /** The input digest of the case for a shared session's files, which a run without such files does not list. */
    sharedInput?: string;
    /** The tools that the selected cases call, and all that the specs name. */
    toolsUnderTest: string[];
    toolsInSpecs: string[];
    /** The registry's columns in its order, selected or not. */
    columns: string[];
  };
  implementations: ImplementationResult[];
  cases: CaseResult[];
  surface: SurfaceResult[];
  checks: CheckResult[];
  /** Each distinct answer once. */
  answers: Record<string, Answer>;
  baseline?: Baseline;
  exploration?: Exploration;
  /** A command names here the gaps that the rest of its record does not show. */
  gaps?: Gap[];
  /** Advice for the reader. It changes no verdict. */
  notes: string[];
}

export interface RunResult extends RunRecord {
  schemaVersion: typeof RESULT_SCHEMA_VERSION;
  runner: { name: string; version: string };
  status: "passed" | "inconclusive" | "failed" | "error" | "interrupted";
  exitCode: number;
  /** Each reason that the run is not green, as a short sentence. Empty exactly when `exitCode` is 0. */
  problems: string[];
  /** All that the run set out to compare, and did not. */
  gaps: Gap[];
  summary: Summary;
  tools: ToolResult[];
  /** New ones first, then the most harmful, then the largest. */
  causes: Cause[];
  /** Indexes into `baseline.entries`. */
  stale: number[];
}
