import { join } from "node:path";
import { shellLine } from "../base/text/words.ts";
import { type Diagnostic, UsageError } from "../model/diagnostic.ts";
import type { Limits } from "../model/limits.ts";
import type { Redacted } from "../model/redacted.ts";
import type { RunResult } from "../model/result.ts";
import { NOT_OURS } from "./error.ts";
import { beginningOf, isForeign, type Output, remove, writeAll } from "./files.ts";
import { openingOf, resultsJson } from "./json.ts";
import { junitXml } from "./junit/xml.ts";
import { writeLcov } from "./lcov.ts";
import { summaryMarkdown } from "./markdown.ts";

export interface WriteOptions {
  outputDir: string;
  limits: Limits;
  /** Earlier runs, oldest first. */
  history?: Redacted<RunResult>[];
}

const OPENINGS = {
  "results.json": /^\{\s*"schemaVersion": ?\d+,\s*"status": ?"\w+",\s*"exitCode":/,
  "junit.xml": /^<\?xml .*\s+<testsuites name="mcp-rigor"/,
  "summary.md": /^## [^\w\s]+ mcp-rigor \w+: /,
  "report.html": /^<!doctype html>.*<title>mcp-rigor<\/title>/s,
};

const SCRIPT_OPENING = "# Written by mcp-rigor. It runs the last run's cases again.";
const LONGEST_RERUN = 140;

function scriptIn(outputDir: string): Pick<Output, "file" | "opening"> {
  return { file: join(outputDir, "rerun.sh"), opening: new RegExp(`^${SCRIPT_OPENING}`) };
}

/** The file that will stand for a command with long `--server` flags, so that no finding repeats them. */
export async function rerunScriptFor(rerun: string[] = [], outputDir: string): Promise<string | undefined> {
  const script = scriptIn(outputDir);
  const isLong = rerun.includes("--server") && shellLine(rerun).length > LONGEST_RERUN;
  return isLong && !(await isForeign(script)) ? script.file : undefined;
}

export function reportIn(outputDir: string, name: keyof typeof OPENINGS): Pick<Output, "file" | "opening"> {
  return { file: join(outputDir, name), opening: OPENINGS[name] };
}

/** Rejects with a `UsageError` where a report would replace a file of the user's, so that no run is spent on it. */
export async function checkOutputDir(outputDir: string): Promise<void> {
  const problems: Diagnostic[] = [];
  for (const [name, opening] of Object.entries(OPENINGS)) {
    const file = join(outputDir, name);
    if (await isForeign({ file, opening })) problems.push({ message: `Cannot write ${file}: ${NOT_OURS}` });
  }
  if (problems.length > 0) throw new UsageError(problems);
}

/** A run that is killed writes nothing, so the last one's reports, which may be green, go before it starts. */
export async function removeReports(outputDir: string): Promise<void> {
  for (const [name, opening] of Object.entries(OPENINGS)) {
    const file = join(outputDir, name);
    if (!(await isForeign({ file, opening }))) await remove(file);
  }
}

/** Returns the files' paths. Throws a `ReportError` once it has tried them all. */
export async function writeReports(result: Redacted<RunResult>, options: WriteOptions): Promise<string[]> {
  const { outputDir, limits, history = [] } = options;
  const results = reportIn(outputDir, "results.json");
  const script = `${SCRIPT_OPENING}\nexec ${shellLine(result.rerun ?? [])} "$@"\n`;
  const files = await writeAll([
    // `report` may have read this very run from that file, which is then its only copy.
    {
      ...results,
      content: () => resultsJson(result, limits),
      isCurrent: async () => (await beginningOf(results.file)).startsWith(openingOf(result)),
    },
    { ...reportIn(outputDir, "junit.xml"), content: () => junitXml(result) },
    { ...reportIn(outputDir, "summary.md"), content: () => [summaryMarkdown(result)] },
    {
      ...reportIn(outputDir, "report.html"),
      content: async () => (await import("./dashboard/page.ts")).dashboardHtml([...history, result]),
    },
    ...(result.rerunScript ? [{ ...scriptIn(outputDir), content: () => [script] }] : []),
  ]);
  return [...files, ...(await writeLcov(result, outputDir))];
}
