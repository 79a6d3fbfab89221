import { digestOf } from "../../base/text/digest.ts";
import { plural } from "../../base/text/words.ts";
import { type CellSink, isShared } from "../../engine/cells.ts";
import type { Column } from "../../engine/column.ts";
import { Identities } from "../../engine/identity.ts";
import type { FinishedCell } from "../../engine/repeats.ts";
import type { Case } from "../../model/case.ts";
import type { Implementation } from "../../model/implementation.ts";
import type { ImplementationResult } from "../../model/result.ts";
import type { ServerDescription } from "../../model/session.ts";
import { isSharedFiles } from "../../model/shared-files.ts";
import type { MatrixOptions } from "../common/options.ts";
import type { Plan } from "../test/plan.ts";
import type { ColumnSteps, Shortcut } from "../test/test.ts";

interface CaseKey {
  meaning: string;
  /** A cell that did not pass names lines of its spec. */
  withPlaces: string;
}

interface Kept {
  entry: string;
  /** The cases of its shared session, in order, and all its cases with the tools that its entry is checked for. */
  shared: string;
  whole: string;
  result: ImplementationResult;
  server: ServerDescription;
  cells: Map<string, { key: CaseKey; finished: FinishedCell }>;
}

/** Keeps cells as they were before they were judged, so that every run compares and reports the whole matrix. */
export class Memory {
  readonly #kept = new Map<string, Kept>();

  /** The plan without the builds that are not needed, and what spares it the cells that nothing touched. */
  recall(plan: Plan, options: MatrixOptions, isTouched: (column: Implementation) => boolean): [Plan, Shortcut] {
    const { limits, registry } = plan.project;
    const settings = [limits, registry.redact, plan.specs.environment.map(({ name }) => name)];
    const entries = new Map(plan.selected.map((column) => [column.id, digest([column, settings])]));
    for (const column of plan.selected) if (isTouched(column)) this.#kept.delete(column.id);
    for (const [id, { entry }] of this.#kept) if (entry !== entries.get(id)) this.#kept.delete(id);
    const identities = new Identities(limits);
    const all = plan.sharedFiles ? [...plan.cases, plan.sharedFiles.testCase] : plan.cases;
    const keys = new Map(all.map((testCase) => [testCase, caseKeyOf(testCase, identities, registry.compare)]));
    const keyFor = (testCase: Case): CaseKey => keys.get(testCase) as CaseKey;
    const sequence = (cases: readonly Case[]): string => digest(cases.map((testCase) => keyFor(testCase).meaning));
    const inSession = (testCase: Case): boolean => isShared(testCase, options) || isSharedFiles(testCase);
    let spared = 0;

    const work = async (column: Column, cases: readonly Case[], sink: CellSink, steps: ColumnSteps): Promise<void> => {
      const { id, context } = column;
      const before = this.#kept.get(id);
      this.#kept.delete(id);
      const now = { shared: sequence(cases.filter(inSession)), whole: digest([sequence(cases), plan.specs.tools]) };
      const reusable = before ? reusableOf(before, cases, now, keyFor, inSession) : new Map<Case, FinishedCell>();
      const cells: Kept["cells"] = new Map();
      // Judging writes to a cell.
      const add: CellSink["add"] = (testCase, _, finished) => {
        if (finished.cell.reason !== "bail") cells.set(testCase.id, { key: keyFor(testCase), finished });
        sink.add(testCase, id, { ...finished, cell: { ...finished.cell } });
      };
      if (before?.whole === now.whole && reusable.size === cases.length) {
        column.learn({ ...before.result, buildMs: undefined });
        column.server = before.server;
      } else {
        const due = cases.filter((testCase) => !reusable.has(testCase));
        await steps.start(due);
        // What it answered earlier says nothing of a server that no longer starts.
        if (!column.server) reusable.clear();
        await steps.run(column.server ? due : cases, {
          add,
          get stopped() {
            return sink.stopped;
          },
        });
      }
      for (const [testCase, finished] of reusable) {
        if (!isSharedFiles(testCase)) {
          context.emit({ type: "cell-finished", implementation: id, case: testCase.id, status: finished.cell.status });
          spared++;
        }
        add(testCase, id, finished);
      }
      const { result, server, implementation } = column;
      // A deployment changes unseen, and a later run would not know the tokens that an answer may repeat.
      if (server && result.status === "ran" && implementation.command !== undefined && !implementation.oauth) {
        this.#kept.set(id, { entry: entries.get(id) as string, ...now, result, server, cells });
      }
    };

    const notes = (): string[] =>
      spared > 0
        ? [`${plural(spared, "result is", "results are")} kept from earlier runs, as no change touched them.`]
        : [];
    const selected = plan.selected.map((one) => (this.#kept.has(one.id) ? { ...one, build: undefined } : one));
    return [
      { ...plan, selected },
      { work, notes, keepsTraces: this.#kept.size > 0 },
    ];
  }
}

function reusableOf(
  before: Kept,
  cases: readonly Case[],
  now: Pick<Kept, "shared" | "whole">,
  keyFor: (testCase: Case) => CaseKey,
  inSession: (testCase: Case) => boolean,
): Map<Case, FinishedCell> {
  const same = new Map<Case, FinishedCell>();
  for (const testCase of cases) {
    const { key, finished } = before.cells.get(testCase.id) ?? {};
    const part = finished?.cell.status === "passed" ? "meaning" : "withPlaces";
    if (finished && key?.[part] === keyFor(testCase)[part]) same.set(testCase, finished);
  }
  if (same.size === cases.length && before.whole === now.whole) return same;
  // Warnings and giving up come of a column's cells together, and cannot be traced to those that are left out.
  const { warnings, diagnosis } = before.result;
  if (warnings.length > 0 || diagnosis || [...same.values()].some(({ fatal }) => fatal)) return new Map();
  // In a shared session, each cell meets what the earlier ones left.
  const shared = cases.filter(inSession);
  if (before.shared !== now.shared || shared.some((testCase) => !same.has(testCase))) {
    for (const testCase of shared) same.delete(testCase);
  }
  return same;
}

function caseKeyOf(testCase: Case, identities: Identities, rules: Case["compare"]): CaseKey {
  const identity = identities.of([testCase], rules);
  return { meaning: identity + digest(testCase), withPlaces: identity + digestOf(JSON.stringify(testCase)) };
}

/** Of everything but the places in the user's files. */
function digest(value: unknown): string {
  const isPlace = (key: string, part: unknown): boolean =>
    key === "source" && typeof part === "object" && part !== null && "file" in part && "column" in part;
  return digestOf(JSON.stringify(value, (key, part) => (isPlace(key, part) ? undefined : part)));
}
