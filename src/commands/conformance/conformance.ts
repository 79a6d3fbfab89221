// The `conformance` command: it runs the official suite as an outside program, and reports what that finds.

import { resolve } from "node:path";
import { DEFAULT_TIMEOUT_MS } from "../../engine/context.ts";
import { UsageError } from "../../model/diagnostic.ts";
import type { Implementation } from "../../model/implementation.ts";
import type { CheckResult, RunResult } from "../../model/result.ts";
import { REVISIONS } from "../../model/revision.ts";
import { CHECKS_RUN } from "../../verdict/checked.ts";
import { builtColumns, forEachColumn } from "../common/columns.ts";
import type { ProjectOptions } from "../common/options.ts";
import { loadProject, selectColumns } from "../common/project.ts";
import { perform } from "../common/run.ts";
import { checkEnvironment } from "../common/secrets.ts";
import { setUp } from "../common/setup.ts";

export interface ConformanceOptions extends Omit<ProjectOptions, "connect"> {
  /** Names, in which `*` is any text. One that begins with `!` leaves scenarios out. */
  scenarios?: readonly string[];
  /** Also the scenarios that the revision does not require. */
  all?: boolean;
  /** The Node 22 or later that runs the suite. By default `MCP_RIGOR_NODE`, else this process's. */
  node?: string;
  /** Where the suite is installed. By default `MCP_RIGOR_SUITE_DIR`, else it is looked for in `node_modules`. */
  suiteDir?: string;
  /** For each scenario. */
  timeoutMs?: number;
}

const WHAT_IT_TESTS = "The suite tests clients, and servers on Streamable HTTP";

/** Runs the official conformance suite for each server on HTTP and each client. */
export async function runConformance(options: ConformanceOptions = {}): Promise<RunResult> {
  const { columnChecker, findSuite, nodeFrom, Scenarios, OfficialSuite, withRevisions } = await import("./index.ts");
  const project = await loadProject(options);
  const { cwd, registry } = project;
  registry.implementations = registry.implementations.flatMap(withRevisions);
  const { selected, leftOut } = testable(selectColumns(registry.implementations, options.implementations), options);
  checkEnvironment(selected);
  const node = nodeFrom(options.node ?? process.env.MCP_RIGOR_NODE, cwd);
  const named = options.suiteDir ?? process.env.MCP_RIGOR_SUITE_DIR;
  const folder = findSuite(named && resolve(cwd, named), [cwd, ...selected.map((column) => column.cwd)]);

  return perform(
    await setUp("conformance", project, options, { checked: CHECKS_RUN, selected }),
    options,
    async (run) => {
      const { signal, scratch } = run.context;
      const { timeoutMs = DEFAULT_TIMEOUT_MS, scenarios: patterns = [] } = options;
      const suite = new OfficialSuite({ node, folder, timeoutMs, signal, newFolder: () => scratch.folder() });
      const listing = await suite.list();
      if (signal.aborted) return { implementations: [] };
      const scenarios = new Scenarios(listing, folder, options);
      const mayRun = ({ role, protocol }: Implementation): boolean =>
        (protocol === "auto" ? REVISIONS : [protocol]).some((revision) => scenarios.of(role, revision).length > 0);
      if (!selected.some(mayRun)) {
        const message = "No chosen scenario applies to these implementations.";
        throw new UsageError({ message, fix: "Each is for servers or for clients, and for some revisions only." });
      }
      if (leftOut.length > 0) run.notes.push(`${WHAT_IT_TESTS}, so it left out ${leftOut.join(", ")}.`);

      const columns = await builtColumns(run, selected, options);
      const check = columnChecker(suite, scenarios);
      const checks = new Map<string, CheckResult[]>();
      await forEachColumn(columns, options, async (column) => void checks.set(column.id, await check(column)));
      const implementations = columns.map(({ result }) => result);
      for (const { id, status, protocolVersion } of implementations) {
        const idle = status === "ran" && !signal.aborted && checks.get(id)?.length === 0;
        if (idle) run.notes.push(`No chosen scenario applies to ${id}, at ${protocolVersion}.`);
      }
      const partial = patterns.length > 0 || undefined;
      return { implementations, checks: columns.flatMap(({ id }) => checks.get(id) ?? []), partial };
    },
  );
}

function testable(
  columns: Implementation[],
  { implementations: named }: ProjectOptions,
): { selected: Implementation[]; leftOut: string[] } {
  const selected = columns.filter(({ role, transport }) => role === "client" || transport === "streamable-http");
  const leftOut = columns.filter((column) => !selected.includes(column)).map(({ id }) => id);
  if (selected.length > 0 && (!named || leftOut.length === 0)) return { selected, leftOut };
  throw new UsageError({
    message: `${WHAT_IT_TESTS}, which leaves out ${leftOut.join(", ")}.`,
    fix: "Give a server a `url`, or use `mcp-rigor validate`, which works on every transport.",
  });
}
