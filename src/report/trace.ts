import { readdir, readFile, rm, rmdir } from "node:fs/promises";
import { join } from "node:path";
import { attempt } from "../base/attempt.ts";
import type { Redacted } from "../model/redacted.ts";
import type { CaseResult } from "../model/result.ts";
import type { Frame } from "../model/session.ts";
import { ReportError } from "./error.ts";
import { nameWithDigest, safeName, writeAll } from "./files.ts";

const FOLDER = "traces";
const OPENING = /^\{"atMs":/;
const TRACE_NAME = /\+[0-9a-f]{12}\.jsonl$/;

/** Writes one cell's frames as JSON Lines. Returns the file's path from `outputDir`, with `/`. */
export async function writeTrace(
  outputDir: string,
  implementation: string,
  caseId: string,
  frames: Redacted<Frame[]>,
): Promise<string> {
  const path = `${FOLDER}/${safeName(implementation)}/${nameWithDigest(caseId)}.jsonl`;
  await writeAll([{ file: join(outputDir, path), opening: OPENING, content: () => traceLines(frames) }]);
  return path;
}

/** A trace is written as its cell ends, and a later cell may show that it holds a secret. */
export async function redactTraces(
  outputDir: string,
  cases: CaseResult[],
  redact: (line: string) => string,
): Promise<void> {
  for (const path of cases.flatMap(({ cells }) => Object.values(cells).flatMap(({ trace }) => trace ?? []))) {
    const file = join(outputDir, path);
    const lines = (await readFile(file, "utf8")).split(/(?<=\n)/);
    const safe = lines.map(redact);
    if (safe.some((line, at) => line !== lines[at])) await writeAll([{ file, opening: OPENING, content: () => safe }]);
  }
}

function* traceLines(frames: Frame[]): Generator<string> {
  const start = frames[0]?.atMs ?? 0;
  for (const { atMs, direction, text } of frames) {
    // The message is copied, not rewritten, so that its digits and any repeated key show as they were sent.
    const body =
      direction !== "note" && isJson(text)
        ? `"message":${text.replace(/[\r\n]/g, " ")}`
        : `"text":${JSON.stringify(text)}`;
    yield `{"atMs":${Math.round((atMs - start) * 1000) / 1000},"direction":"${direction}",${body}}\n`;
  }
}

function isJson(text: string): boolean {
  return attempt(() => JSON.parse(text)) !== undefined;
}

/** Removes an earlier run's traces, and nothing else: the output folder may be one of the user's own. */
export async function clearTraces(outputDir: string): Promise<void> {
  const root = join(outputDir, FOLDER);
  const entries = await readdir(root, { withFileTypes: true }).catch(() => []);
  try {
    for (const folder of entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(root, name))) {
      const traces = (await readdir(folder)).filter((name) => TRACE_NAME.test(name));
      for (const name of traces) await rm(join(folder, name), { force: true });
      if (traces.length > 0) await rmdir(folder).catch(() => {});
    }
  } catch (cause) {
    throw new ReportError([{ file: root, cause, stale: true }]);
  }
  if (entries.length > 0) await rmdir(root).catch(() => {});
}
