import { resolve } from "node:path";
import { UsageError } from "../../model/diagnostic.ts";
import { DEFAULT_LIMITS } from "../../model/limits.ts";
import type { Redacted } from "../../model/redacted.ts";
import type { RunResult } from "../../model/result.ts";
import { byText } from "../../model/sides.ts";
import { writeBadges } from "../../report/badge.ts";
import { writeReports } from "../../report/write.ts";
import { redactorOfStored, withoutLateSecrets } from "../../verdict/late-secrets.ts";
import { readAllResults } from "../../verdict/read.ts";
import type { ReportOptions } from "../common/options.ts";
import { ReporterGroup } from "../common/reporters.ts";
import { written } from "../common/run.ts";

/** Renders the latest of the stored runs again, with the others as its history, and writes a badge per implementation. */
export async function runReport(options: ReportOptions): Promise<RunResult> {
  const cwd = resolve(options.cwd ?? ".");
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  const outputDir = options.outputDir === undefined ? undefined : resolve(cwd, options.outputDir);
  const runs = await readAllResults(options.files, cwd, limits);
  runs.sort((a, b) => byText(a.result.startedAt, b.result.startedAt));
  const isOutput = runs.map(
    ({ file }) => outputDir !== undefined && resolve(cwd, file) === resolve(outputDir, "results.json"),
  );
  if (isOutput.includes(true) && !isOutput.at(-1)) {
    const message = `The report would overwrite ${runs[isOutput.indexOf(true)]?.file}, which is part of its history.`;
    throw new UsageError({ message, fix: "Choose another --output-dir." });
  }
  const redactor = redactorOfStored(runs.map(({ result }) => result));
  const history = runs.map(({ result }) => redactor.seal(withoutLateSecrets(result, redactor)));
  const latest = history.pop() as Redacted<RunResult>;
  const result = await written(latest, async () => {
    if (outputDir === undefined) return;
    await writeReports(latest, { outputDir, limits, history });
    await writeBadges(latest, outputDir);
  });
  return new ReporterGroup(options, redactor).finish(result);
}
