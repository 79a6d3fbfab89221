// The files beside this one run inside a Node or Python server, before its own code.

import { delimiter, join } from "node:path";
import { packageRoot } from "../config/package-root.ts";

type Environment = Record<string, string>;

/** The variables that have a server load `NAME.cjs`, or each `NAME*.py`, beside whatever `own` has it load. */
export function preloading(name: "coverage" | "hosts" | "loads" | "replies", own: Environment): Environment {
  const folder = join(packageRoot(), "src/preloads");
  const listOf = (...items: (string | undefined)[]): string => items.filter(Boolean).join(delimiter);
  return {
    NODE_OPTIONS: `--require ${JSON.stringify(join(folder, `${name}.cjs`))} ${own.NODE_OPTIONS ?? ""}`.trim(),
    PYTHONPATH: listOf(join(folder, "python-path"), own.PYTHONPATH),
    MCP_RIGOR_PRELOADS: listOf(own.MCP_RIGOR_PRELOADS, name),
  };
}
