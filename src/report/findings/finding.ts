import type { SourcePlace } from "../../model/diagnostic.ts";
import type { Gap } from "../../model/gap.ts";
import type {
  CaseResult,
  Cause,
  CellResult,
  CheckResult,
  Difference,
  Side,
  SurfaceResult,
} from "../../model/result.ts";
import type { CompareRules } from "../../model/rules.ts";
import type { Line } from "../lines.ts";

/** One thing to tell the reader. Every report is drawn from these, so that they all say the same. */
export interface ReportedFinding {
  /** Its number in this run, the same in every report. Only what `--format json` lists as a finding has one. */
  id?: number;
  title: string;
  level: "error" | "warning" | "note";
  place?: SourcePlace;
  lines: Line[];
  facts?: Facts;
  /** What a baseline would have to accept. */
  about?: { cause?: Cause; listed?: PlacedDifference[]; cells?: PlacedCell[]; checks?: CheckResult[]; gaps?: Gap[] };
}

export interface PlacedCell {
  caseResult: CaseResult;
  implementation: string;
  cell: CellResult;
}

export interface PlacedDifference {
  item: SurfaceResult;
  difference: Difference;
}

/** What a finding's lines say, as values: for scripts, and for the dashboard's links. */
export interface Facts {
  kind: "cause" | "failure" | "surface" | "check" | "implementation" | "warning" | "noise" | "stale" | "gap";
  implementations?: string[];
  /** The tools, listed items or checks that it concerns. */
  subjects?: string[];
  cases?: string[];
  example?: CaseResult;
  /** Of the example, from 1. */
  step?: number;
  path?: string;
  line?: number;
  sides?: Side[];
  diff?: string;
  /** It only adds to what the leader offers. */
  addition?: true;
  expected?: string;
  why?: string;
  rule?: CompareRules;
}

export interface Section {
  title: string;
  findings: ReportedFinding[];
  /** How many findings were left out. */
  more: number;
  /** Where its findings are not always the same ones in the same order: the index of each among all, and their count. */
  numbering?: { indexes: number[]; count: number };
}

/** How much to show: it gives the bound to use in place of the usual one. */
export type Room = (usual: number, of?: "findings") => number;
export const BRIEF: Room = (usual) => usual;
/** Every finding, each told briefly. */
export const COMPLETE: Room = (usual, of) => (of === "findings" ? Number.POSITIVE_INFINITY : usual);
export const WHOLE: Room = () => Number.POSITIVE_INFINITY;

/** Describes only the items that are shown, since a run may have 100,000. */
export function sectionOf<T>(
  title: string,
  items: readonly T[],
  most: number,
  describe: (item: T, index: number) => ReportedFinding,
): Section {
  return { title, findings: items.slice(0, most).map(describe), more: Math.max(0, items.length - most) };
}
