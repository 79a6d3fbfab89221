import type { Command } from "commander";
import { examples, list, optionsOf, repeatable, type SharedFlags } from "../flags.ts";

export function addInit(program: Command): void {
  program
    .command("init")
    .description("start the project's servers, and write a registry and starter specs; overwrites nothing")
    .option("--server <id=command|url>", "a server to use instead of those in host files; repeatable", repeatable)
    .option("--config <file>", "a host's file (default: .mcp.json, .vscode/mcp.json and the like), or a registry")
    .option("-i, --implementations <ids...>", "only these servers", list)
    .option("--ci", "write a GitHub Actions workflow too")
    .addHelpText(
      "after",
      examples("mcp-rigor init", 'mcp-rigor init --server "old=node old.js" --server "new=./server" --ci'),
    )
    .action(async (flags: SharedFlags & { ci?: boolean }) => {
      const [{ runInit }, { printInit }, { interruption }] = await Promise.all([
        import("../../commands/init/init.ts"),
        import("../print-init.ts"),
        import("../signals.ts"),
      ]);
      const options = optionsOf(flags);
      const result = await runInit({ ...options, config: flags.config, signal: interruption() });
      printInit(result, options.program ?? []);
      process.exitCode = result.exitCode;
    });
}
