import type { Command } from "commander";
import { examples, optionsOf, type SharedFlags, sharedFlags } from "../flags.ts";

export function addDiff(program: Command): void {
  sharedFlags(program.command("diff").description("compare what the servers list; needs no specs"))
    .option("--against <git:ref|results.json>", "compare with an earlier commit, or with a stored run")
    .addHelpText(
      "after",
      examples(
        "mcp-rigor diff -i go rust",
        "mcp-rigor diff --against git:main",
        'mcp-rigor diff --server "old=node old.js" --server "new=./server"',
      ),
    )
    .action(async (flags: SharedFlags & { against?: string }) => {
      const [{ present }, { runDiff }] = await Promise.all([
        import("../present.ts"),
        import("../../commands/diff/diff.ts"),
      ]);
      await present(flags, (hooks) => runDiff({ ...optionsOf(flags), ...hooks }));
    });
}
