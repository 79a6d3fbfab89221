// What the page holds: written by page.ts, read by dashboard/store.ts.
import type { BaselineEntry } from "../../model/baseline.ts";
import type { CaseResult, Cause, CellResult, RunResult, Side, Summary } from "../../model/result.ts";
import type { Facts, ReportedFinding } from "../findings/finding.ts";
import type { Shown } from "../shown.ts";

/** Cases and answers stand one to a line, in blocks of this many. A line is parsed only when its case is opened. */
export const BLOCK_LINES = 500;

/** How a cell is drawn, from the least to the most urgent. */
export const Mark = {
  none: 0,
  skipped: 1,
  passed: 2,
  knownDifference: 3,
  knownFailure: 4,
  differs: 5,
  failed: 6,
  error: 7,
} as const;
export type Mark = (typeof Mark)[keyof typeof Mark];

export const Flag = { diverging: 1, failing: 2, known: 4, flaky: 8 } as const;

/** What the grid and its filters need of a case. Marks are a digit for each column. */
export type CaseRow = [
  id: string,
  /** An index into `Overview.run.tools`. */
  tool: number,
  /** An index into `Overview.categories`, or -1. */
  category: number,
  marks: string,
  flags: number,
  /** The columns that stand alone against all the others. */
  alone?: number[],
  /** Each column's index into the case's `groups`, or -1. Only where the case diverges. */
  groups?: number[],
];

/** A cell that passed and has nothing else to say. */
export type PlainCell = [answer: number, microseconds: number];

/** Answers are named by their line. */
export type PackedCell = Omit<CellResult, "answer"> & { answer?: number };

export type CaseVerdict = Pick<
  CaseResult,
  "parity" | "groups" | "differences" | "known" | "flaky" | "masked" | "compare" | "files"
> & {
  /** The baseline's entries that excuse something here. */
  excuses?: BaselineEntry[];
};

export type CaseEvidence = [
  steps: CaseResult["steps"],
  /** `FILE:LINE:COLUMN`, or empty. */
  source: string,
  cells: (PackedCell | PlainCell | null)[],
  /** Absent where every column agrees and there is no more to say. */
  verdict?: CaseVerdict,
];

export type Percentiles = { p50: number; p95: number; count: number };

/** By column, null where nothing ran. */
export interface Timing {
  all: (Percentiles | null)[];
  tools: (Percentiles | null)[][];
}

export interface TrendPoint {
  startedAt: string;
  status: RunResult["status"];
  summary: Summary;
  /** It ran only some cases or servers, or was another command, so it has no figures to set beside the others. */
  partial?: true;
  percents: (number | null)[];
}

export interface HistoryChange {
  kind: "case" | "surface" | "check";
  id: string;
  implementations: string[];
  /** No earlier run had it. */
  added?: true;
  /** Of one that was mended: what was wrong. */
  was?: { message: string; sides?: Side[] };
}

export interface History {
  trend: TrendPoint[];
  broke: HistoryChange[];
  mended: HistoryChange[];
}

/** A finding as the terminal has it. Cases are named by their line. */
export type PackedFinding = Pick<ReportedFinding, "title" | "level" | "lines"> &
  Partial<Pick<Facts, "kind" | "implementations" | "subjects" | "why">> & { cases?: number[]; example?: string };

export interface PackedSection {
  title: string;
  findings: PackedFinding[];
  more: number;
}

export interface Overview {
  /** Without its cases, answers, causes, baseline and the servers' lists. */
  run: RunResult;
  /** Cases are named by their line. */
  causes: (Omit<Cause, "cases"> & { cases: number[]; shown?: Shown })[];
  categories: string[];
  sections: PackedSection[];
  /** By index, the baseline's entries that excuse a listed item or a check. */
  excuses: Record<number, BaselineEntry>;
  timing: Timing;
  history?: History;
}
