import { statSync } from "node:fs";
import { resolve } from "node:path";
import { parseJson } from "../base/json/parse.ts";
import { isWrittenAlike } from "../base/json/stringify.ts";
import { isObject, type Json } from "../base/json/value.ts";
import { readTextFile } from "../config/read/text-file.ts";
import { type Diagnostic, UsageError } from "../model/diagnostic.ts";
import type { ExploredTool } from "../model/exploration.ts";
import { type Limits, limitAdvice } from "../model/limits.ts";
import { RESULT_SCHEMA_VERSION, type RunResult } from "../model/result.ts";

/** A `results.json`, and its name as it is shown to the user. */
export interface StoredRun {
  file: string;
  result: RunResult;
}

const RUN_AGAIN = "Run that job again, and copy its results.json whole.";
// An answer sits a few levels below the top of the file.
const OWN_NESTING = 16;

/** Reads a `results.json`, or the one in a folder. Rejects with a `UsageError`. */
export async function readResults(path: string, cwd: string, limits: Limits): Promise<StoredRun> {
  const isFolder = statSync(resolve(cwd, path), { throwIfNoEntry: false })?.isDirectory();
  const source = isFolder ? resolve(cwd, path, "results.json") : resolve(cwd, path);
  if ((statSync(source, { throwIfNoEntry: false })?.size ?? 0) > limits.reportBytes) {
    throw new UsageError({ message: `${path} is too large.`, fix: limitAdvice("reportBytes", limits) });
  }
  const { file, text } = await readTextFile(source, { cwd, limits: { specBytes: limits.reportBytes } });
  let value: Json;
  try {
    value = parseJson(text, limits.nesting + OWN_NESTING);
  } catch (error) {
    const tooDeep = !(error instanceof SyntaxError);
    throw new UsageError(
      tooDeep
        ? { message: `${file} is nested too deeply.`, fix: limitAdvice("nesting", limits) }
        : { message: `${file} is truncated, or is not JSON.`, fix: RUN_AGAIN },
    );
  }
  const problem = await problemIn(value, file);
  if (problem) throw new UsageError(problem);
  const result = value as unknown as RunResult;
  result.gaps ??= [];
  for (const tool of result.exploration?.tools ?? []) fillIn(tool);
  return { file, result };
}

/** `succeeded` and `compared` are optional in the format, where `accepted` stands for both. */
function fillIn(tool: ExploredTool): void {
  tool.succeeded ??= tool.accepted ?? {};
  tool.compared ??= Object.values(tool.succeeded).some((count) => count > 0);
}

async function problemIn(value: Json, file: string): Promise<Diagnostic | undefined> {
  if (!isObject(value) || value.schemaVersion === undefined) {
    return { message: `${file} is not a results file.`, fix: "Name the results.json that a run wrote." };
  }
  if (value.schemaVersion !== RESULT_SCHEMA_VERSION) {
    const message = `${file} has the unknown format version ${JSON.stringify(value.schemaVersion)}.`;
    return { message, fix: `This release reads version ${RESULT_SCHEMA_VERSION}. Upgrade mcp-rigor.` };
  }
  const { results } = await import("./generated/validator.ts");
  const check = results as ((data: unknown) => boolean) & { errors?: { instancePath: string; message?: string }[] };
  if (!check(value)) {
    const { instancePath, message } = check.errors?.[0] ?? {};
    return { message: `${file} is damaged: ${instancePath || "its top level"} ${message}.`, fix: RUN_AGAIN };
  }
  const { cases, answers } = value as unknown as RunResult;
  const orphan = cases.find(({ cells }) =>
    Object.values(cells).some(({ answer }) => answer && !Object.hasOwn(answers, answer)),
  );
  return orphan && { message: `${file} is damaged: an answer to "${orphan.id}" is missing.`, fix: RUN_AGAIN };
}

/** Rejects with one `UsageError` for all the files that cannot be read. */
export async function readAllResults(paths: readonly string[], cwd: string, limits: Limits): Promise<StoredRun[]> {
  if (paths.length === 0)
    throw new UsageError({ message: "No results file is named.", fix: "Name at least one results.json." });
  const runs: StoredRun[] = [];
  const problems: Diagnostic[] = [];
  for (const path of paths) {
    try {
      const run = await readResults(path, cwd, limits);
      if (runs[0]) shareAnswers(runs[0].result, run.result);
      runs.push(run);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      problems.push(...error.diagnostics);
    }
  }
  if (problems.length > 0) throw new UsageError(problems);
  return runs;
}

/** Each file has its own copy of an answer. As one object, it is searched for secrets, compared and stored once. */
function shareAnswers(first: RunResult, { answers }: RunResult): void {
  for (const key in answers) {
    const twin = first.answers[key];
    if (twin && isWrittenAlike(twin, answers[key])) answers[key] = twin;
  }
}
