import type { Command } from "commander";
import { examples, list, milliseconds, optionsOf, type SharedFlags, sharedFlags, wholeNumber } from "../flags.ts";

interface ValidateFlags extends SharedFlags {
  profile?: string[];
  tools?: string[];
  timeout?: number;
}

export function addValidate(program: Command): void {
  const command = program
    .command("validate")
    .description("check servers against their registry entry and their protocol revision; needs no specs")
    .argument("[ids...]", "the implementations to check (default: every enabled one)", list);
  sharedFlags(command)
    .option("--profile <names...>", "only these: REVISION, REVISION/TOPIC, TOPIC, a check's id, or portability", list)
    .option("-t, --tools <names...>", "tools that may be run although they are not marked readOnlyHint", list)
    .option("--timeout <ms>", "for each request (default: 10s)", milliseconds)
    .option("--parallel-impls <n>", "implementations at once (default: two for each core)", wholeNumber(1))
    .addHelpText(
      "after",
      examples(
        "mcp-rigor validate rust",
        "mcp-rigor validate go rust --profile 2025-11-25/lifecycle",
        "mcp-rigor validate --profile portability",
        'mcp-rigor validate --server "mine=node server.js" --tools search',
      ),
    )
    .action(async (ids: string[], { profile: profiles, timeout: timeoutMs, ...flags }: ValidateFlags) => {
      const named = [...ids, ...(flags.implementations ?? [])];
      const implementations = named.length > 0 ? named : undefined;
      const options = { ...optionsOf(flags), implementations, profiles, timeoutMs };
      const [{ present }, { runValidate }] = await Promise.all([
        import("../present.ts"),
        import("../../commands/validate/validate.ts"),
      ]);
      await present(flags, (hooks) => runValidate({ ...options, ...hooks }));
    });
}
