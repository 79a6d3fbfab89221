import type { Command } from "commander";
import type { ExploreOptions } from "../../commands/common/options.ts";
import {
  coverageFlags,
  examples,
  list,
  milliseconds,
  optionsOf,
  type SharedFlags,
  shard,
  sharedFlags,
  wholeNumber,
} from "../flags.ts";

interface ExploreFlags
  extends SharedFlags,
    Pick<
      ExploreOptions,
      "tools" | "excludeTools" | "writes" | "seed" | "fresh" | "fixture" | "runs" | "save" | "shard"
    > {
  budget?: number;
  timeout?: number;
}

const seed = (text: string): number | "random" => (text === "random" ? text : wholeNumber(0)(text));

export function addExplore(program: Command): void {
  const command = program
    .command("explore")
    .description("generate inputs from the tools' schemas, and report each disagreement as a case")
    .argument("[specs...]", "specs whose inputs to vary first (default: the registry's specs, else specs/, else none)");
  coverageFlags(sharedFlags(command))
    .option(
      "-t, --tools <names...>",
      "only these tools, by name or glob; an exact name is called even if it writes",
      list,
    )
    .option("--exclude-tools <names...>", "not these tools, by name or glob", list)
    .option("--writes", "also call the tools that are not read-only")
    .option("--shard <k/n>", "the k-th of n equal parts of the tools; merge joins them", shard)
    .option("--against <git:ref>", "compare with an earlier commit too")
    .option("--seed <n>", 'the same seed gives the same inputs; "random" draws one (default: 1)', seed)
    .option("--fresh", "ignore what the last run has learnt")
    .option("--fixture <dir>", "begin each sandbox as a copy of this folder")
    .option("--runs <n>", "inputs for each tool (default: 200)", wholeNumber(1))
    .option("--budget <time>", "for everything after the build, such as 90s or 5m (default: 60s)", milliseconds)
    .option("--timeout <ms>", "for one call (default: by how long the tool takes, and at least 3s)", milliseconds)
    .option("--save <file>", "add the findings to this spec")
    .addHelpText(
      "after",
      examples("mcp-rigor explore -i python rust", "mcp-rigor explore --writes --runs 1000 --save specs/explored.yaml"),
    )
    .action(async (specs: string[], { budget: budgetMs, timeout: timeoutMs, ...flags }: ExploreFlags) => {
      const options = { ...optionsOf(flags), specs, budgetMs, timeoutMs };
      const [{ present }, { runExplore }] = await Promise.all([
        import("../present.ts"),
        import("../../commands/explore/explore.ts"),
      ]);
      await present(flags, (hooks) => runExplore({ ...options, ...hooks }));
    });
}
