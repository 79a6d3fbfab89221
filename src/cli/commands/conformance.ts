import type { Command } from "commander";
import type { ConformanceOptions } from "../../commands/conformance/conformance.ts";
import { examples, list, milliseconds, optionsOf, type SharedFlags, sharedFlags } from "../flags.ts";

interface ConformanceFlags extends SharedFlags, Pick<ConformanceOptions, "all" | "node" | "suiteDir"> {
  scenario?: string[];
  timeout?: number;
}

export function addConformance(program: Command): void {
  sharedFlags(program.command("conformance").description("run the official suite for each HTTP server and each client"))
    .option("--scenario <names...>", "only these; * is any text, and a leading ! leaves out", list)
    .option("--all", "also the scenarios that the revision does not require")
    .option("--timeout <ms>", "for each scenario (default: 30s)", milliseconds)
    .option("--node <binary>", "Node 22 or later, for the suite (default: $MCP_RIGOR_NODE, else this one)")
    .option("--suite-dir <dir>", "where the suite is installed (default: $MCP_RIGOR_SUITE_DIR, else node_modules)")
    .addHelpText(
      "after",
      examples(
        "mcp-rigor conformance --server local=http://127.0.0.1:3000/mcp",
        "mcp-rigor conformance -i my-client --scenario 'auth/*' --node /opt/node22/bin/node",
      ),
    )
    .action(async ({ scenario: scenarios, timeout: timeoutMs, ...flags }: ConformanceFlags) => {
      const [{ present }, { runConformance }] = await Promise.all([
        import("../present.ts"),
        import("../../commands/conformance/conformance.ts"),
      ]);
      await present(flags, (hooks) => runConformance({ ...optionsOf(flags), scenarios, timeoutMs, ...hooks }));
    });
}
