import type { Command } from "commander";
import { examples, list, optionsOf, registryFlags, type SharedFlags } from "../flags.ts";

interface ListingFlags extends SharedFlags {
  json?: boolean;
  enabledOnly?: boolean;
  category?: string[];
  stats?: boolean;
}

export function addListings(program: Command): void {
  registryFlags(program.command("list-implementations").description("list the registry's implementations"))
    .option("--enabled-only", "leave out the disabled ones")
    .option("--json", "print a JSON array on one line, fit for a CI matrix")
    .addHelpText("after", examples("mcp-rigor list-implementations --enabled-only --json"))
    .action(async (flags: ListingFlags) => {
      const [{ listImplementations }, print] = await Promise.all([
        import("../../commands/list/list.ts"),
        import("../print-listing.ts"),
      ]);
      const listed = await listImplementations(optionsOf(flags));
      if (flags.json) print.json(listed);
      else print.implementations(listed);
    });

  registryFlags(program.command("list-tools").description("list the tools that the specs cover"))
    .argument("[specs...]", "files, folders, globs or pack:NAME (default: the registry's specs, else specs/)")
    .option("-c, --category <names...>", "only these categories", list)
    .option("--stats", "count the cases of each tool and category")
    .option("--json", "print a JSON array on one line")
    .addHelpText("after", examples("mcp-rigor list-tools --category files --stats"))
    .action(async (specs: string[], flags: ListingFlags) => {
      const [{ listTools }, print] = await Promise.all([
        import("../../commands/list/list.ts"),
        import("../print-listing.ts"),
      ]);
      const listed = await listTools({ ...optionsOf(flags), specs, categories: flags.category });
      if (flags.json) print.json(listed);
      else print.tools(listed, flags.stats === true);
    });
}
