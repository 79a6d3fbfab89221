import { lstatSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { plural } from "../../base/text/words.ts";
import type { LoadOptions } from "../../config/read/text-file.ts";
import type { Case } from "../../model/case.ts";
import { UsageError } from "../../model/diagnostic.ts";
import { beginningOf } from "../../report/files.ts";
import { reportIn } from "../../report/write.ts";
import type { ExploredCase } from "../../search/findings/cases.ts";
import type { Redactor } from "../../secrets/redactor.ts";

const SAVED = "Saved by `mcp-rigor explore`. Each case expects only that the servers answer, and agree.";
const REPLACED = "Written by `mcp-rigor explore`, whose next run replaces it. Use --save to keep its cases.";
const BESIDE_THE_REPORTS = "explored.yaml";

/** Writes findings, and gives a sentence on what it did. */
export type Save = (findings: ExploredCase[], redactor: Redactor) => Promise<string>;

/** Refuses now, before any server starts, a file that findings could not be added to, or that a later run would replace. */
export async function openSaveFile(file: string, options: LoadOptions, outputDir?: string): Promise<Save> {
  const path = resolve(options.cwd, file);
  const isBesideReports = outputDir !== undefined && path === resolve(options.cwd, outputDir, BESIDE_THE_REPORTS);
  if (isBesideReports || (await isReplaceable(path))) {
    const message = `--save cannot use ${file}, which the next run replaces.`;
    throw new UsageError({ message, fix: "Name another file, such as specs/explored.yaml." });
  }
  return openSpec(file, options, SAVED);
}

async function openSpec(file: string, { cwd, limits }: LoadOptions, header: string): Promise<Save> {
  const { WritableSpecFile } = await import("../../config/write/spec-file.ts");
  const spec = await WritableSpecFile.open(file, { cwd, limits, flag: "--save", header });
  return async (findings, redactor) => {
    const { length } = await spec.add(findings.map(savedCase), redactor);
    return length === 0
      ? `There was nothing new to save to ${spec.shown}.`
      : `Saved ${plural(length, "case")} to ${spec.shown}.`;
  };
}

/** Puts this run's findings, in place of the last one's, where their rerun commands find them. Gives the file. */
export async function saveBesideReports(
  findings: ExploredCase[],
  outputDir: string,
  options: LoadOptions & { redactor: Redactor },
): Promise<string> {
  for (let count = 1; ; count++) {
    const file = join(outputDir, count === 1 ? BESIDE_THE_REPORTS : `explored-${count}.yaml`);
    const path = resolve(options.cwd, file);
    if (await isReplaceable(path)) await rm(path);
    else if (lstatSync(path, { throwIfNoEntry: false })) continue;
    if (findings.length > 0) await (await openSpec(file, options, REPLACED))(findings, options.redactor);
    return file;
  }
}

async function isReplaceable(path: string): Promise<boolean> {
  const isOurs =
    /^explored(-\d+)?\.yaml$/.test(basename(path)) && (await beginningOf(path)).startsWith(`# ${REPLACED}`);
  return isOurs || isOfFirstRelease(path);
}

/** That release gave saved cases this header too, so the reports beside the file tell the two apart. */
async function isOfFirstRelease(path: string): Promise<boolean> {
  if (basename(path) !== BESIDE_THE_REPORTS) return false;
  const { file, opening } = reportIn(dirname(path), "results.json");
  return (
    (await beginningOf(path)).startsWith("# Written by `mcp-rigor explore`. ") && opening.test(await beginningOf(file))
  );
}

/** For before a run starts, since that removes the reports by which the file is known. */
export async function removeFindingsOfFirstRelease(outputDir: string): Promise<void> {
  const path = join(outputDir, BESIDE_THE_REPORTS);
  if (await isOfFirstRelease(path)) await rm(path);
}

/** `test` would wait longer, and a call that timed out might then pass. */
function savedCase({ testCase, cells, timeoutMs }: ExploredCase): Case {
  const timedOut = [...cells.values()].some(({ cell }) => cell.reason === "timeout");
  return timedOut ? { ...testCase, steps: testCase.steps.map((step) => ({ ...step, timeoutMs })) } : testCase;
}
