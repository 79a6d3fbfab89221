import { Command } from "commander";
import { RUNNER } from "../model/package.ts";
import { addAccept } from "./commands/accept.ts";
import { addConformance } from "./commands/conformance.ts";
import { addDev } from "./commands/dev.ts";
import { addDiff } from "./commands/diff.ts";
import { addExplore } from "./commands/explore.ts";
import { addInit } from "./commands/init.ts";
import { addListings } from "./commands/listings.ts";
import { addLogin } from "./commands/login.ts";
import { addMerge } from "./commands/merge.ts";
import { addRecord } from "./commands/record.ts";
import { addReport } from "./commands/report.ts";
import { addTest } from "./commands/test.ts";
import { addValidate } from "./commands/validate.ts";
import { examples } from "./flags.ts";

/** A command imports its work only when it runs, so that `--help` is quick. */
export function createProgram(writeErr: (text: string) => void): Command {
  const program = new Command(RUNNER.name)
    .description("Runs shared specs against several MCP servers, and shows where they differ.")
    .version(RUNNER.version)
    .showHelpAfterError("See --help for the flags and an example.")
    .addHelpText(
      "after",
      examples(
        "mcp-rigor init",
        "mcp-rigor test -i rust python",
        'mcp-rigor diff --server "old=node old.js" --server "new=./server"',
      ),
    )
    .configureOutput({ writeErr })
    .exitOverride();
  addTest(program);
  addValidate(program);
  addDiff(program);
  addExplore(program);
  addAccept(program);
  addRecord(program);
  addMerge(program);
  addReport(program);
  addConformance(program);
  addLogin(program);
  addInit(program);
  addListings(program);
  addDev(program);
  return program;
}
