// Every name here is a promise to users. test/package/library/exports.test.ts pins them, and docs/library.md explains them.

export { ExactNumber, type Json } from "./base/json/value.ts";
export type {
  DiffOptions,
  ExploreOptions,
  MatrixOptions,
  MergeOptions,
  ProjectOptions,
  ReportOptions,
} from "./commands/common/options.ts";
export { type ConformanceOptions, runConformance } from "./commands/conformance/conformance.ts";
export { runDiff } from "./commands/diff/diff.ts";
export { runExplore } from "./commands/explore/explore.ts";
export { type ListedImplementation, type ListedTool, listImplementations, listTools } from "./commands/list/list.ts";
export { runMerge } from "./commands/merge/merge.ts";
export { type RecordOptions, type RecordResult, runRecord } from "./commands/record/record.ts";
export { runReport } from "./commands/report/report.ts";
export { runMatrix } from "./commands/test/test.ts";
export { runValidate, type ValidateOptions } from "./commands/validate/validate.ts";
export type {
  ImplementationInput,
  RegistryInput,
  SpecInput,
  StepInput,
  TestInput,
  ToolCaseInput,
  ToolInput,
} from "./config/input.ts";
export { defineConfig, defineSpecs } from "./config/input.ts";
export type { Answer } from "./model/answer.ts";
export { type Diagnostic, UsageError } from "./model/diagnostic.ts";
export type { Reporter, RunEvent } from "./model/event.ts";
export type { Limits } from "./model/limits.ts";
export type {
  CaseResult,
  Cause,
  CellResult,
  CheckResult,
  Difference,
  ImplementationResult,
  RunResult,
  Summary,
  SurfaceResult,
  ToolResult,
} from "./model/result.ts";
export type { CompareRules } from "./model/rules.ts";
export type { RpcMessage, Serve, ServerTransport } from "./model/serve.ts";
