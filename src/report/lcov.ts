import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { FileCoverageData, Range } from "istanbul-lib-coverage";
import { isMeasured, type SourceCoverage } from "../model/coverage.ts";
import type { Redacted } from "../model/redacted.ts";
import type { RunResult } from "../model/result.ts";
import { NOT_OURS, ReportError } from "./error.ts";
import { isForeign, safeName } from "./files.ts";

/** It tells our file from one that another tool left under coverage/. */
const TEST_NAME = "TN:mcp_rigor";

/** Writes `coverage/ID/lcov.info` for each server that was measured, and gives the paths. Throws a `ReportError`. */
export async function writeLcov({ implementations }: Redacted<RunResult>, outputDir: string): Promise<string[]> {
  const written: string[] = [];
  for (const { id, coverage } of implementations.filter((one) => one.coverage)) {
    const file = join(outputDir, "coverage", safeName(id), "lcov.info");
    if (await isForeign({ file, opening: new RegExp(`^${TEST_NAME}`) }))
      throw new ReportError([{ file, cause: NOT_OURS }]);
    try {
      // An earlier run's must not stand in for a server that could not be measured.
      rmSync(file, { force: true });
      if (!isMeasured(coverage)) continue;
      await write(dirname(file), coverage.sources);
      writeFileSync(file, readFileSync(file, "utf8").replace(/^TN:$/gm, TEST_NAME));
      written.push(file);
    } catch (cause) {
      throw new ReportError([{ file, cause }]);
    }
  }
  return written;
}

async function write(dir: string, sources: SourceCoverage[]): Promise<void> {
  const [maps, contexts, reports] = await Promise.all([
    import("istanbul-lib-coverage"),
    import("istanbul-lib-report"),
    import("istanbul-reports"),
  ]);
  const coverageMap = maps.default.createCoverageMap(
    Object.fromEntries(sources.map((one) => [one.file, istanbulOf(one)])),
  );
  reports.default.create("lcovonly").execute(contexts.default.createContext({ dir, coverageMap }));
}

function istanbulOf({ file, hits, functions }: SourceCoverage): FileCoverageData {
  const range = (line: number, end = line): Range => ({ start: { line, column: 0 }, end: { line: end, column: 0 } });
  const byIndex = <T>(items: T[]): Record<string, T> => Object.fromEntries(items.entries());
  return {
    path: file,
    statementMap: byIndex(hits.map(([line]) => range(line))),
    s: byIndex(hits.map(([, count]) => count)),
    // lcov knows a function only by its name.
    fnMap: byIndex(
      functions.map(({ name, line, end }) => ({
        name: `${name}:${line}`,
        line,
        decl: range(line),
        loc: range(line, end),
      })),
    ),
    f: byIndex(functions.map(({ count }) => count)),
    branchMap: {},
    b: {},
  };
}
