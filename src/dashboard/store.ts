import { parseJson } from "../base/json/parse.ts";
import type { Answer } from "../model/answer.ts";
import type { BaselineEntry } from "../model/baseline.ts";
import type { BaselineUse } from "../model/result.ts";
import { exploredStates } from "../report/compared.ts";
import {
  BLOCK_LINES,
  type CaseEvidence,
  type CaseRow,
  type CaseVerdict,
  type Mark,
  type Overview,
  type PackedCell,
  type PackedFinding,
} from "../report/dashboard/data.ts";

export interface CaseEntry {
  line: number;
  id: string;
  /** An index into `run.tools`. */
  tool: number;
  category?: string;
  marks: string;
  flags: number;
  alone?: number[];
  groups?: number[];
}

export type Evidence = CaseVerdict & { steps: CaseEvidence[0]; source: string; cells: Map<string, PackedCell> };

function lineOf(name: string, line: number): string {
  const block = document.getElementById(`${name}-${Math.floor(line / BLOCK_LINES)}`);
  return block?.textContent?.split("\n")[line % BLOCK_LINES] ?? "null";
}

function exactLine<T>(name: string, line: number): T {
  return parseJson(lineOf(name, line), Number.POSITIVE_INFINITY) as T;
}

export const overview: Overview = JSON.parse(lineOf("overview", 0));
export const { run } = overview;
export const columns: string[] = run.implementations.map(({ id }) => id);

export const cases: CaseEntry[] = (JSON.parse(lineOf("rows", 0)) as CaseRow[]).map(
  ([id, tool, category, marks, flags, alone, groups], line) => ({
    line,
    id,
    tool,
    category: overview.categories[category],
    marks,
    flags,
    alone,
    groups,
  }),
);

export const exploredState = exploredStates(run, overview.causes);

export function findingsOf(kind: PackedFinding["kind"]): PackedFinding[] {
  return overview.sections.flatMap(({ findings }) => findings.filter((finding) => finding.kind === kind));
}

export function excusesOf(use: BaselineUse | undefined): BaselineEntry[] {
  return use?.used.flatMap((index) => overview.excuses[index] ?? []) ?? [];
}

export function markAt(entry: CaseEntry, column: number): Mark {
  return Number(entry.marks[column]) as Mark;
}

export function evidenceOf(entry: CaseEntry): Evidence {
  const [steps, source, stored, verdict] = exactLine<CaseEvidence>("cases", entry.line);
  const cells = new Map<string, PackedCell>();
  columns.forEach((column, index) => {
    const cell = stored[index];
    if (Array.isArray(cell))
      cells.set(column, { status: "passed", answer: cell[0], durationMs: cell[1] / 1000, steps: [] });
    else if (cell) cells.set(column, cell);
  });
  return { steps, source, cells, ...(verdict ?? { parity: "agree", groups: [columns], differences: [] }) };
}

export function answerOfCell(cell: PackedCell | undefined): Answer | undefined {
  return cell?.answer === undefined ? undefined : (exactLine<Answer | null>("answers", cell.answer) ?? undefined);
}
