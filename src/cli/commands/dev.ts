import { dirname, resolve } from "node:path";
import type { Command } from "commander";
import { examples } from "../flags.ts";

export function addDev(program: Command): void {
  const example = examples("mcp-rigor dev generate-config rust-port rust --dir ports/rust >> mcp-rigor.yaml");
  program
    .command("dev")
    .description("help with adding an implementation")
    .addHelpText("after", example)
    .command("generate-config")
    .description("print a registry entry for a port")
    .argument("<id>", "the name of its column")
    .argument("<language>", "rust, python, go, typescript, java or csharp")
    .option("--dir <folder>", "the port's folder (default: ID or implementations/ID, else the registry's folder)")
    .option("--config <file>", "the registry that the entry is for, where its paths start")
    .addHelpText("after", example)
    .action(async (id: string, language: string, { dir, config }: { dir?: string; config?: string }) => {
      const [{ generateEntry }, { findRegistry }] = await Promise.all([
        import("../../commands/init/languages.ts"),
        import("../../config/registry.ts"),
      ]);
      const from = dirname(resolve(config ?? findRegistry(".") ?? "mcp-rigor.yaml"));
      process.stdout.write(generateEntry(id, language, { from, folder: dir && resolve(dir) }));
    });
}
