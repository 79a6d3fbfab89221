// Every name here is a promise to users. test/library/exports.test.ts pins them, and docs/library.md explains them.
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
export { ExactNumber, type Json } from "./json/value.ts";
export type { Answer } from "./model/answer.ts";
export { type Diagnostic, UsageError } from "./model/diagnostic.ts";
export type { Reporter, RunEvent } from "./model/event.ts";
export type {
  CaseResult,
  CellResult,
  CheckResult,
  Difference,
  ImplementationResult,
  RunResult,
  SurfaceResult,
} from "./model/result.ts";
export type { CompareRules } from "./model/rules.ts";
export type { RpcMessage, Serve, ServerTransport } from "./model/serve.ts";
export { type ConformanceOptions, runConformance } from "./run/conformance.ts";
export { runDiff } from "./run/diff.ts";
export { runExplore } from "./run/explore.ts";
export { type ListedImplementation, type ListedTool, listImplementations, listTools } from "./run/listings.ts";
export { runMatrix } from "./run/matrix.ts";
export { runMerge } from "./run/merge.ts";
export type { ExploreOptions, MatrixOptions, MergeOptions, ProjectOptions, ReportOptions } from "./run/options.ts";
export { runReport } from "./run/report.ts";
export { runValidate, type ValidateOptions } from "./run/validate.ts";
