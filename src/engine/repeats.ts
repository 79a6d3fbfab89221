import { groupBy } from "../base/lists.ts";
import type { Answer } from "../model/answer.ts";
import { failureOf } from "../model/failure.ts";
import type { CellResult, Failure } from "../model/result.ts";
import type { Attempt } from "./cell.ts";

/** A cell, after all its repeats and retries. */
export interface FinishedCell extends Attempt {
  /** The answer of every repeat, where there were several. */
  repeats?: Answer[];
}

/** Makes one cell of several runs. It keeps an answer and each kind of failure, so that a known one hides no other. */
export function foldRepeats(all: Attempt[]): FinishedCell {
  const runs = all.filter(({ cell }) => cell.status !== "skipped");
  if (runs.length === 0) return all[0] as Attempt;

  const ranked = runs.toSorted((a, b) => severityOf(b.cell) - severityOf(a.cell));
  const worst = ranked[0] as Attempt;
  const failures = ranked
    .flatMap(({ cell }) => [failureOf(cell), ...(cell.otherFailures ?? [])])
    .filter(({ status }) => status !== "passed");
  const [first, ...others] = groupBy(failures, ({ reason = "" }) => reason).map((same) =>
    same.reduce(withMismatchesOf),
  );
  const cell: CellResult = { ...worst.cell, ...first };
  if (others.length > 0) cell.otherFailures = others;
  if (runs.some((run) => run.cell.flaky || run.cell.status !== cell.status)) cell.flaky = true;
  const { answer, masked } = ranked.find((run) => run.answer) ?? worst;
  return { ...worst, cell, answer, masked, repeats: runs.flatMap((run) => run.answer ?? []) };
}

function severityOf({ status, reason }: CellResult): number {
  if (status === "passed") return 0;
  if (status === "failed") return reason === "expectation" ? 1 : 2;
  return reason === "crash" ? 4 : 3;
}

/** Adds what failed only in another run. */
function withMismatchesOf(cell: Failure, other: Failure): Failure {
  const steps = cell.steps.map((step, index) => {
    const known = step.mismatches ?? [];
    const added = other.steps[index]?.mismatches?.filter(
      ({ subject }) => !known.some((one) => one.subject === subject),
    );
    return added?.length ? { ...step, status: "failed" as const, mismatches: [...known, ...added] } : step;
  });
  return { ...cell, steps };
}
