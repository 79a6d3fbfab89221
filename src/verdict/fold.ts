import { sum } from "../base/lists.ts";
import { RUNNER } from "../model/package.ts";
import {
  type CellResult,
  RESULT_SCHEMA_VERSION,
  type RunRecord,
  type RunResult,
  type Summary,
} from "../model/result.ts";
import { staleIndexes } from "./baseline/stale.ts";
import { causesOf } from "./causes/causes.ts";
import type { Checked } from "./checked.ts";
import { EXIT, problemsOf } from "./problems.ts";
import { parityPercentOf, toolsOf } from "./progress.ts";
import { renameNotes } from "./renames.ts";
import { wordingNotes } from "./wording.ts";

/** Draws every verdict from what a run found out. */
export function fold(record: RunRecord, checked: Checked): RunResult {
  const summary = summaryOf(record);
  // An accepted change is in the base of the next one, whose author should not have to remove its entry.
  const stale = record.implementations.some(({ earlier }) => earlier) ? [] : staleIndexes(record);
  const problems = problemsOf(record, checked, summary, stale);
  const exitCode = problems[0]?.exitCode ?? EXIT.passed;
  return {
    schemaVersion: RESULT_SCHEMA_VERSION,
    runner: RUNNER,
    status: statusOf(exitCode),
    exitCode,
    problems: problems.map(({ text }) => text),
    summary,
    ...record,
    gaps: record.gaps ?? [],
    notes: [...renameNotes(record), ...wordingNotes(record), ...record.notes],
    implementations: record.implementations.map((one) => ({
      ...one,
      parityPercent: parityPercentOf(record, checked, one),
    })),
    tools: toolsOf(record),
    causes: (checked.causesOf ?? causesOf)(record),
    stale,
  };
}

/** The result after a fault that came too late to be folded in, such as a report that could not be written. */
export function withError<T extends RunResult>(result: T, problem: string): T {
  const exitCode = result.status === "interrupted" ? result.exitCode : EXIT.error;
  return { ...result, exitCode, status: statusOf(exitCode), problems: [...result.problems, problem] };
}

function statusOf(exitCode: number): RunResult["status"] {
  const statuses = ["passed", "inconclusive", "failed", "error"] as const;
  return statuses.find((status) => EXIT[status] === exitCode) ?? "interrupted";
}

function summaryOf({ cases, implementations }: RunRecord): Summary {
  const cells = { passed: 0, failed: 0, error: 0, skipped: 0 };
  const parities = { agree: 0, diverge: 0, "not-compared": 0 };
  let [knownFailures, knownDivergences, flaky] = [0, 0, 0];
  for (const one of cases) {
    parities[one.parity]++;
    if (one.known) knownDivergences++;
    for (const id in one.cells) {
      const cell = one.cells[id] as CellResult;
      cells[cell.status]++;
      if (cell.known) knownFailures++;
      if (cell.flaky) flaky++;
    }
  }
  const { passed, failed, error, skipped } = cells;
  return {
    cases: cases.length,
    cells: passed + failed + error + skipped,
    passed,
    failed,
    errors: error,
    skipped,
    agree: parities.agree,
    diverge: parities.diverge,
    notCompared: parities["not-compared"],
    knownFailures,
    knownDivergences,
    flaky,
    warnings: sum(implementations, ({ warnings }) => warnings.length),
  };
}
