import type { CaseResult, CellResult, CheckResult, Difference } from "../../model/result.ts";
import { standingIn } from "../../model/standing.ts";
import { Flag, Mark } from "./data.ts";

const STANDING_MARKS = { parity: Mark.passed, known: Mark.knownDifference, differs: Mark.differs };

/** Reads the stored verdicts on one cell as one mark. */
export function cellMarkOf(result: CaseResult, column: string): Mark {
  const cell = Object.hasOwn(result.cells, column) ? result.cells[column] : undefined;
  if (!cell) return Mark.none;
  if (cell.status === "skipped") return Mark.skipped;
  if (cell.status !== "passed" && !cell.known) return Mark[cell.status];
  const difference = differenceMark(result.differences, column);
  return cell.status === "passed" || difference === Mark.differs ? difference : Mark.knownFailure;
}

export function differenceMark(differences: Difference[], column: string): Mark {
  return STANDING_MARKS[standingIn({ differences }, column)];
}

export function checkMark(check: CheckResult): Mark {
  if (check.status === "fail") return check.known ? Mark.knownFailure : Mark.failed;
  return check.status === "pass" ? Mark.passed : Mark.skipped;
}

export function flagsOf(result: CaseResult): number {
  let flags = result.parity === "diverge" ? Flag.diverging : 0;
  if (result.known || result.differences.some((each) => each.known)) flags |= Flag.known;
  if (result.flaky) flags |= Flag.flaky;
  for (const column in result.cells) {
    const cell = result.cells[column] as CellResult;
    if (cell.status === "failed" || cell.status === "error") flags |= Flag.failing;
    if (cell.known) flags |= Flag.known;
    if (cell.flaky) flags |= Flag.flaky;
  }
  return flags;
}

/** Those that differ from all the others, who agree; or, where no answers differ, the only one that did not pass. */
export function aloneIn(result: CaseResult): string[] {
  if (result.parity === "diverge") {
    return result.groups.length === 2 ? result.groups.filter((group) => group.length === 1).flat() : [];
  }
  const ran = Object.entries(result.cells).filter(([, cell]) => cell.status !== "skipped");
  const failing = ran.filter(([, cell]) => cell.status !== "passed").map(([column]) => column);
  return failing.length === 1 && ran.length > 1 ? failing : [];
}
