// From a runtime's statements to the lines that are reported.

import { diffLines } from "diff";
import type { SourceCoverage } from "../model/coverage.ts";
import type { FileCounts, StatementCount } from "./runtime.ts";

/** False for a line with only a comment, brackets or an `else`. */
export function hasCode(line = ""): boolean {
  return !/^[\s()[\]{},;?]*(?:else\b[\s{:]*)?(?:$|\/\/|\/\*|\* |\*\/|#(?!\w))/.test(line);
}

/** For each line, the innermost statement that holds it. */
export function statementsByLine(statements: StatementCount[]): Map<number, StatementCount> {
  const byLine = new Map<number, StatementCount>();
  for (const statement of statements.toSorted((a, b) => b.end - b.line - (a.end - a.line))) {
    for (let line = statement.line; line <= statement.end; line++) byLine.set(line, statement);
  }
  return byLine;
}

/** A line ran if any statement that begins on it did. */
export function hitsOf(statements: StatementCount[]): SourceCoverage["hits"] {
  const counts = new Map<number, number>();
  for (const { line, count } of statements) counts.set(line, Math.max(count, counts.get(line) ?? 0));
  return [...counts].sort(([a], [b]) => a - b);
}

/** The first line of each statement that has a line which `earlier` lacks. */
export function changedLinesOf({ text, statements }: FileCounts, earlier: string): number[] {
  const [byLine, lines] = [statementsByLine(statements), text.split(/\r?\n/)];
  const changed = new Set<number>();
  let next = 1;
  for (const { added, removed, count } of diffLines(earlier, text, { stripTrailingCr: true })) {
    if (removed) continue;
    for (let line = next; added && line < next + count; line++) {
      const statement = byLine.get(line);
      if (statement && hasCode(lines[line - 1])) changed.add(statement.line);
    }
    next += count;
  }
  return [...changed].sort((a, b) => a - b);
}
