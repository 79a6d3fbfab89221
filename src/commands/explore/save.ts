import { rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { plural } from "../../base/text/words.ts";
import type { LoadOptions } from "../../config/read/text-file.ts";
import type { Case } from "../../model/case.ts";
import type { ExploredCase } from "../../search/findings/cases.ts";
import type { Redactor } from "../../secrets/redactor.ts";

const HEADER = "Written by `mcp-rigor explore`. Each case expects only that the servers answer, and agree.";
const BESIDE_THE_REPORTS = "explored.yaml";

/** Writes findings, and gives a sentence on what it did. */
export type Save = (findings: ExploredCase[], redactor: Redactor) => Promise<string>;

/** Refuses now, before any server starts, a file that findings could not be added to. */
export async function openSaveFile(file: string, { cwd, limits }: LoadOptions): Promise<Save> {
  const { WritableSpecFile } = await import("../../config/write/spec-file.ts");
  const spec = await WritableSpecFile.open(file, { cwd, limits, flag: "--save", header: HEADER });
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
  const file = join(outputDir, BESIDE_THE_REPORTS);
  await rm(resolve(options.cwd, file), { force: true });
  if (findings.length > 0) await (await openSaveFile(file, options))(findings, options.redactor);
  return file;
}

/** `test` would wait longer, and a call that timed out might then pass. */
function savedCase({ testCase, cells, timeoutMs }: ExploredCase): Case {
  const timedOut = [...cells.values()].some(({ cell }) => cell.reason === "timeout");
  return timedOut ? { ...testCase, steps: testCase.steps.map((step) => ({ ...step, timeoutMs })) } : testCase;
}
