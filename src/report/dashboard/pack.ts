import { formatPlace } from "../../model/diagnostic.ts";
import type { CaseResult, CellResult, RunResult } from "../../model/result.ts";
import { rowFinder } from "../../model/standing.ts";
import { COMPLETE, type ReportedFinding } from "../findings/finding.ts";
import { sectionsOf } from "../findings/sections.ts";
import { shownInCase, shownInList } from "../shown.ts";
import {
  type CaseEvidence,
  type CaseRow,
  Flag,
  type Overview,
  type PackedCell,
  type PackedFinding,
  type PlainCell,
} from "./data.ts";
import { historyOf } from "./history.ts";
import { aloneIn, cellMarkOf, flagsOf } from "./marks.ts";
import { timingOf } from "./timing.ts";

const MOST_FINDINGS = 500;

/** Turns one run into the compact forms of data.ts. */
export class Packer {
  readonly #run: RunResult;
  readonly #columns: string[];
  readonly #toolOf: number[];
  readonly #categories = new Map<string, number>();
  readonly #answers = new Map<string, number>();

  constructor(run: RunResult) {
    this.#run = run;
    this.#columns = run.implementations.map(({ id }) => id);
    this.#toolOf = run.cases.map(rowFinder(run.tools));
  }

  row(result: CaseResult, index: number): CaseRow {
    const columns = this.#columns;
    const flags = flagsOf(result);
    const category = result.category === undefined ? -1 : numbered(this.#categories, result.category);
    let marks = "";
    for (const column of columns) marks += cellMarkOf(result, column);
    const row: CaseRow = [result.id, this.#toolOf[index] ?? -1, category, marks, flags];
    if (flags) row[5] = aloneIn(result).map((column) => columns.indexOf(column));
    if (flags & Flag.diverging) row[6] = columns.map((id) => result.groups.findIndex((group) => group.includes(id)));
    return row;
  }

  evidence(result: CaseResult): CaseEvidence {
    const { steps, source, compare, parity, known, flaky, groups, masked, cells, files } = result;
    const differences = result.differences.map((one) => ({ ...one, sides: shownInCase(this.#run, result, one).sides }));
    const evidence: CaseEvidence = [
      steps,
      source ? formatPlace(source) : "",
      this.#columns.map((column) => (Object.hasOwn(cells, column) ? this.#cell(cells[column]) : null)),
    ];
    const unanimous = parity === "agree" && groups[0]?.length === this.#columns.length;
    const excuses = result.baseline?.used.flatMap((index) => this.#run.baseline?.entries[index] ?? []);
    if (!unanimous || differences.length > 0 || compare || flaky || masked || files || excuses?.length) {
      evidence[3] = { parity, groups, differences, known, flaky, masked, compare, files, excuses };
    }
    return evidence;
  }

  /** The keys of the answers that `evidence` has named so far, in the order of their lines. */
  answerKeys(): string[] {
    return [...this.#answers.keys()];
  }

  /** Call it once every `row` is made. */
  overview(earlier: readonly RunResult[]): Overview {
    const run = this.#run;
    const hasFindings = run.causes.length > 0 || run.summary.passed < run.summary.cells || run.exitCode !== 0;
    const lines = new Map(hasFindings ? run.cases.map(({ id }, line) => [id, line]) : []);
    const linesOf = (ids: string[]): number[] => ids.flatMap((id) => lines.get(id) ?? []);
    const used = [...run.surface, ...run.checks].flatMap(({ baseline }) => baseline?.used ?? []);
    return {
      run: {
        ...run,
        implementations: run.implementations.map((each) => ({ ...each, surface: undefined })),
        selection: run.selection && {
          ...run.selection,
          shard: run.selection.shard && { ...run.selection.shard, positions: [] },
        },
        surface: run.surface.map((item) => ({
          ...item,
          differences: item.differences.map((one) => ({ ...one, ...shownInList(one), pieces: undefined })),
        })),
        cases: [],
        answers: {},
        causes: [],
        baseline: undefined,
      },
      causes: run.causes.map((cause) => {
        const example = run.cases[lines.get(cause.example.case) ?? -1];
        const whole = example?.differences[cause.example.difference];
        const shown = example && whole && shownInCase(run, example, whole, cause.example.shown);
        return { ...cause, cases: linesOf(cause.cases), shown };
      }),
      categories: [...this.#categories.keys()],
      sections: sectionsOf(run, COMPLETE).map(({ title, findings }) => ({
        title,
        findings: findings.slice(0, MOST_FINDINGS).map((finding) => packFinding(finding, linesOf)),
        more: Math.max(0, findings.length - MOST_FINDINGS),
      })),
      excuses: Object.fromEntries(
        used.flatMap((index) => (run.baseline?.entries[index] ? [[index, run.baseline.entries[index]]] : [])),
      ),
      timing: timingOf(run, this.#toolOf),
      history: historyOf(earlier, run),
    };
  }

  #cell(cell: CellResult | undefined): PackedCell | PlainCell | null {
    if (!cell) return null;
    const answer = cell.answer === undefined ? undefined : numbered(this.#answers, cell.answer);
    const hasMore =
      cell.message || cell.known || cell.flaky || cell.noise || cell.stderr || cell.trace || cell.captured;
    if (answer === undefined || cell.status !== "passed" || hasMore) return { ...cell, answer };
    return [answer, Math.round(cell.durationMs * 1000)];
  }
}

function packFinding(
  { title, level, lines, facts }: ReportedFinding,
  linesOf: (ids: string[]) => number[],
): PackedFinding {
  const { kind, implementations, subjects, why, example, cases = [] } = facts ?? {};
  // The cases of a cause are in `Overview.causes`.
  const own = kind === "failure" ? linesOf(cases) : undefined;
  return { title, level, lines, kind, implementations, subjects, why, cases: own, example: example?.id };
}

function numbered(numbers: Map<string, number>, key: string): number {
  const known = numbers.get(key);
  if (known !== undefined) return known;
  numbers.set(key, numbers.size);
  return numbers.size - 1;
}
