import { createReadStream } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { Limits } from "../model/limits.ts";
import type { Redacted } from "../model/redacted.ts";
import type { RunResult } from "../model/result.ts";
import { writeAll } from "./files.ts";
import { openingOf, resultsJson } from "./json.ts";
import { junitXml } from "./junit/xml.ts";
import { summaryMarkdown } from "./markdown.ts";

export { ReportError } from "./error.ts";

export interface WriteOptions {
  outputDir: string;
  limits: Limits;
  /** Earlier runs, oldest first. */
  history?: Redacted<RunResult>[];
}

/** Returns the files' paths. Throws a `ReportError` once it has tried them all. */
export function writeReports(result: Redacted<RunResult>, options: WriteOptions): Promise<string[]> {
  const { outputDir, limits, history = [] } = options;
  const results = join(outputDir, "results.json");
  return writeAll([
    // `report` may have read this very run from that file, which is then its only copy.
    {
      file: results,
      content: () => resultsJson(result, limits),
      isCurrent: () => startsWith(results, openingOf(result)),
    },
    { file: join(outputDir, "junit.xml"), content: () => junitXml(result) },
    { file: join(outputDir, "summary.md"), content: () => [summaryMarkdown(result)] },
    {
      file: join(outputDir, "report.html"),
      content: async () => (await import("./dashboard/page.ts")).dashboardHtml([...history, result]),
    },
  ]);
}

function startsWith(file: string, start: string): Promise<boolean> {
  return text(createReadStream(file, { end: Buffer.byteLength(start) - 1 })).then(
    (found) => found === start,
    () => false,
  );
}
