import type { Command } from "commander";
import { examples, list, optionsOf, outputFlags, type SharedFlags, verdictFlags } from "../flags.ts";

export function addMerge(program: Command): void {
  const command = program
    .command("merge")
    .description("join the results of several jobs into one matrix")
    .argument("<files...>", "each job's results.json, or its folder")
    .option("-i, --implementations <ids...>", "the implementations that must be there", list)
    .option("--config <file>", "take the reference and the baseline from this registry, and not from the jobs");
  outputFlags(verdictFlags(command))
    .addHelpText("after", examples("mcp-rigor merge jobs/*/results.json -i typescript python go rust"))
    .action(async (files: string[], flags: SharedFlags) => {
      const [{ present }, { runMerge }] = await Promise.all([
        import("../present.ts"),
        import("../../commands/merge/merge.ts"),
      ]);
      await present(flags, (hooks) => runMerge({ ...optionsOf(flags), ...hooks, files }));
    });
}
