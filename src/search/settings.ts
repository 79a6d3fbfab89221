import type { Specs } from "../model/case.ts";
import type { Shard } from "../model/exploration.ts";
import type { ArgumentHints } from "../model/implementation.ts";
import type { CompareRules } from "../model/rules.ts";
import type { ToolSelection } from "./select.ts";

/** What the user asked for. */
export interface ExploreSettings {
  specs: Pick<Specs, "cases" | "tools">;
  hints: ArgumentHints;
  /** The registry's. */
  compare?: CompareRules;
  selection: ToolSelection;
  /** The share of the tools that this job takes. */
  shard?: Shard;
  /** The absolute path of the folder that sandboxes begin as. */
  fixture?: string;
  seed: number;
  runs: number;
  budgetMs: number;
  timeoutMs?: number;
}
