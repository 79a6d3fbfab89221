import type { Command } from "commander";
import { examples, optionsOf, type SharedFlags, sharedFlags } from "../flags.ts";

export function addDiff(program: Command): void {
  sharedFlags(program.command("diff").description("compare what the servers list; needs no specs"))
    .addHelpText(
      "after",
      examples("mcp-rigor diff -i go rust", 'mcp-rigor diff --server "old=node old.js" --server "new=./server"'),
    )
    .action(async (flags: SharedFlags) => {
      const [{ present }, { runDiff }] = await Promise.all([
        import("../present.ts"),
        import("../../commands/diff/diff.ts"),
      ]);
      await present(flags, (hooks) => runDiff({ ...optionsOf(flags), ...hooks }));
    });
}
