import type { Command } from "commander";
import { examples, outputFlags, type SharedFlags } from "../flags.ts";

export function addReport(program: Command): void {
  const command = program
    .command("report")
    .description("render stored results again, with badges; several runs give a history")
    .argument("<files...>", "results.json files; the latest is reported, with its own exit code");
  outputFlags(command)
    .addHelpText("after", examples("mcp-rigor report history/*.json --output-dir site"))
    .action(async (files: string[], flags: SharedFlags) => {
      const [{ present }, { runReport }] = await Promise.all([
        import("../present.ts"),
        import("../../commands/report/report.ts"),
      ]);
      await present(flags, ({ reporters }) =>
        runReport({ files, outputDir: flags.outputDir, limits: flags.limit, reporters }),
      );
    });
}
