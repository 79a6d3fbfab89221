import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { canonicalJson } from "../../base/json/stringify.ts";
import { shownPath } from "../../config/read/text-file.ts";
import { findRegistry } from "../../config/registry.ts";
import type { BaselineEntry } from "../../model/baseline.ts";
import { type Diagnostic, UsageError } from "../../model/diagnostic.ts";
import { DEFAULT_LIMITS, type Limits } from "../../model/limits.ts";
import type { RunResult } from "../../model/result.ts";
import { type ReportedFinding, WHOLE } from "../../report/findings/finding.ts";
import { sectionsOf } from "../../report/findings/sections.ts";
import { readResults } from "../../verdict/read.ts";
import { writeEntries } from "../common/baseline-file.ts";
import { defaultBaselineOf, loadProject } from "../common/project.ts";
import { entriesFor } from "./entries.ts";

export interface AcceptOptions {
  ids: number[];
  reason: string;
  outputDir: string;
  baseline?: string;
  limits?: Partial<Limits>;
}

export interface AcceptResult {
  findings: ReportedFinding[];
  file: string;
  added: number;
  /** The last run or the registry names the file, so the next run reads it too. */
  isInUse: boolean;
}

/** Writes baseline entries for findings of the last run: for all of them, or for none. */
export async function runAccept(options: AcceptOptions): Promise<AcceptResult> {
  const { ids, reason, outputDir } = options;
  const [cwd, limits] = [resolve(), { ...DEFAULT_LIMITS, ...options.limits }];
  if (!reason.trim())
    throw new UsageError({ message: "The reason is empty.", fix: "Say why the difference is accepted." });
  const stored = join(outputDir, "results.json");
  if (!existsSync(stored)) {
    const fix = "Run `mcp-rigor test` or `explore` first, or name that run's --output-dir.";
    throw new UsageError({ message: `There is no run to accept findings of: ${stored} does not exist.`, fix });
  }
  const { result } = await readResults(stored, cwd, limits);
  const chosen = chosenIn(result, [...new Set(ids)], stored);

  const project = findRegistry(cwd) === undefined ? undefined : await loadProject({ cwd });
  const named = result.baseline?.file ?? project?.registry.baseline;
  const path = resolve(cwd, options.baseline ?? named ?? (project ? defaultBaselineOf(project) : "baseline.yaml"));
  const entries = new Map(
    chosen.flatMap((one) => one.entries).map((entry) => [canonicalJson(entry as never), { ...entry, reason }]),
  );
  const { added } = await writeEntries(path, [...entries.values()], [], { cwd, limits });
  const isInUse = named !== undefined && resolve(cwd, named) === path;
  return { findings: chosen.map(({ finding }) => finding), file: shownPath(path, cwd), added, isInUse };
}

function chosenIn(
  result: RunResult,
  ids: number[],
  file: string,
): { finding: ReportedFinding; entries: BaselineEntry[] }[] {
  const numbered = sectionsOf(result, WHOLE).flatMap(({ findings }) => findings.filter(({ id }) => id));
  const problems: Diagnostic[] = [];
  const chosen = ids.flatMap((id) => {
    const finding = numbered.find((one) => one.id === id);
    const entries = finding ? entriesFor(result, finding) : [];
    if (finding && entries.length > 0) return { finding, entries };
    const range = numbered.length > 0 ? `Its ids go up to ${numbered.length}.` : "It has no findings.";
    problems.push(
      finding
        ? {
            message: `No baseline can accept finding ${id}: ${finding.title}`,
            fix: "Mend it as the report says, and run again.",
          }
        : { message: `The run in ${file} has no finding ${id}.`, fix: range },
    );
    return [];
  });
  if (problems.length > 0) throw new UsageError(problems);
  return chosen;
}
