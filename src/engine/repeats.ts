import type { Answer } from "../model/answer.ts";
import type { CellResult } from "../model/result.ts";
import type { Attempt } from "./cell.ts";

/** A cell, after all its repeats and retries. */
export interface FinishedCell extends Attempt {
  /** The answer of every repeat, where there were several. */
  repeats?: Answer[];
}

/** Makes one cell of several runs. The worst decides, so that a failure which a baseline excuses hides no other. */
export function foldRepeats(all: Attempt[]): FinishedCell {
  const runs = all.filter(({ cell }) => cell.status !== "skipped");
  if (runs.length === 0) return all[0] as Attempt;

  const worst = runs.reduce((one, other) => (severityOf(other.cell) > severityOf(one.cell) ? other : one));
  const cell = runs.reduce((sum, run) => withMismatchesOf(run.cell, sum), worst.cell);
  if (runs.some((run) => run.cell.flaky || run.cell.status !== cell.status)) cell.flaky = true;
  return { ...worst, cell, repeats: runs.flatMap(({ answer }) => answer ?? []) };
}

function severityOf({ status, reason }: CellResult): number {
  if (status === "passed") return 0;
  if (status === "failed") return reason === "expectation" ? 1 : 2;
  return reason === "crash" ? 4 : 3;
}

/** Adds what failed only in another run. */
function withMismatchesOf(other: CellResult, cell: CellResult): CellResult {
  if (cell.status !== "failed") return { ...cell };
  const steps = cell.steps.map((step, index) => {
    const known = step.mismatches ?? [];
    const added = other.steps[index]?.mismatches?.filter(
      ({ subject }) => !known.some((one) => one.subject === subject),
    );
    return added?.length ? { ...step, status: "failed" as const, mismatches: [...known, ...added] } : step;
  });
  return { ...cell, steps };
}
