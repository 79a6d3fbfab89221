import type { Column } from "../engine/column.ts";
import type { RunContext } from "../engine/context.ts";
import type { Specs } from "../model/case.ts";
import type { Shard } from "../model/exploration.ts";
import type { ArgumentHints } from "../model/implementation.ts";
import type { CompareRules } from "../model/rules.ts";
import type { ToolSelection } from "./select.ts";

export interface ExploreSetup {
  /** Started, or failed to. */
  columns: readonly Column[];
  context: RunContext;
  specs: Pick<Specs, "cases" | "tools">;
  hints: ArgumentHints;
  /** The registry's. */
  compare?: CompareRules;
  selection: ToolSelection;
  /** A finding that a baseline excuses must not stand for others that only look like it. */
  hasBaseline: boolean;
  /** The share of the tools that this job takes. */
  shard?: Shard;
  seed: number;
  runs: number;
  budgetMs: number;
  timeoutMs?: number;
}
