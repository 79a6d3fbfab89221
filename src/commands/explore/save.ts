import { plural } from "../../base/text/words.ts";
import type { LoadOptions } from "../../config/read/text-file.ts";
import type { Case } from "../../model/case.ts";
import type { Redactor } from "../../secrets/redactor.ts";
import type { Trial } from "./search/trial.ts";

const HEADER = "Written by `mcp-rigor explore`. Each case expects only that the servers answer, and agree.";

/** Writes findings, and gives a sentence on what it did. */
export type Save = (findings: Trial[], redactor: Redactor) => Promise<string>;

/** Refuses now, before any server starts, a file that findings could not be added to. */
export async function openSaveFile(file: string, { cwd, limits }: LoadOptions): Promise<Save> {
  const { SpecFile } = await import("../../config/write/spec-file.ts");
  const spec = await SpecFile.open(file, { cwd, limits, flag: "--save", header: HEADER });
  return async (findings, redactor) => {
    const { length } = await spec.add(findings.map(savedCase), redactor);
    return length === 0
      ? `There was nothing new to save to ${spec.shown}.`
      : `Saved ${plural(length, "case")} to ${spec.shown}.`;
  };
}

/** `test` would wait longer, and a call that timed out might then pass. */
function savedCase({ testCase, cells, timeoutMs }: Trial): Case {
  const timedOut = [...cells.values()].some(({ cell }) => cell.reason === "timeout");
  return timedOut ? { ...testCase, steps: testCase.steps.map((step) => ({ ...step, timeoutMs })) } : testCase;
}
