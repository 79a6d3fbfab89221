// The columns that `--against FILE` adds to a run, from a stored one.

import { canonicalJson } from "../../base/json/stringify.ts";
import type { RunContext } from "../../engine/context.ts";
import { type CellVerdict, exclusionOf, unmetRequirement } from "../../engine/needs.ts";
import { routeDigests } from "../../engine/route-digests.ts";
import type { CallTime } from "../../model/answer.ts";
import type { Case } from "../../model/case.ts";
import { UsageError } from "../../model/diagnostic.ts";
import type { CaseResult, CellResult, ImplementationResult, RouteDigest } from "../../model/result.ts";
import { isSharedFiles } from "../../model/shared-files.ts";
import { DEFAULT_UPSTREAM, type Upstream } from "../../model/upstream.ts";
import type { CaseHead, CellToJudge } from "../judge.ts";
import type { StoredRun } from "../read.ts";
import { heldToToday } from "./expectations.ts";
import { repliesChanged } from "./replies.ts";

/** What a command compares of a recording. */
export type Recorded = "answers" | "surface";

/** A stored cell as it was before it was judged. */
export function storedEntry(id: string, judged: CellResult, { result }: StoredRun): CellToJudge {
  const cell = judged.known ? { ...judged, known: undefined } : judged;
  return { id, cell, stored: true, answer: cell.answer === undefined ? undefined : result.answers[cell.answer] };
}

/** The part, in the case of a shared session's files, of a column whose run had no such case. */
export function leftNoFiles(id: string): CellToJudge {
  return { id, cell: { status: "passed", durationMs: 0, steps: [] }, stored: true, answer: { steps: [] } };
}

export class Recording {
  readonly #run: StoredRun;
  readonly #cases: Map<string, CaseResult>;
  /** The stored columns, by their ids in this run. */
  readonly #columns = new Map<string, ImplementationResult>();
  /** Those of the stored run's columns that left nothing to compare with. */
  readonly #empty: string[];
  readonly #targets: readonly string[];
  readonly #routes: RouteDigest[];

  /** A stored id that is among `taken` becomes `ID@recorded`. `targets` run only the spec that names them. */
  constructor(
    run: StoredRun,
    taken: readonly string[],
    wanted: Recorded,
    targets: readonly string[] = [],
    upstreams: readonly Upstream[] = [],
  ) {
    const { implementations, cases } = run.result;
    const holds = ({ id, surface }: ImplementationResult): boolean =>
      wanted === "surface" ? surface !== undefined : cases.some(({ cells }) => cells[id]?.answer);
    const own = implementations.filter(({ status }) => status !== "recorded");
    this.#run = run;
    this.#targets = targets;
    // Plain ${upstream} needs no declaration.
    this.#routes = routeDigests([...upstreams, { name: DEFAULT_UPSTREAM, routes: [], hosts: [] }]);
    this.#cases = new Map(cases.map((one) => [one.id, one]));
    this.#empty = own.filter((column) => !holds(column)).map(({ id }) => id);
    for (const column of own.filter(holds)) {
      this.#columns.set(taken.includes(column.id) ? `${column.id}@recorded` : column.id, column);
    }
    if (this.#columns.size === 0) {
      const fix = "Record with `mcp-rigor test -i ID`, and name the results.json that it writes.";
      throw new UsageError({ message: `${run.file} holds no ${wanted} to compare with.`, fix });
    }
  }

  /** When the whole run took place. Its time zone is not known. */
  get time(): CallTime {
    const { startedAt, durationMs } = this.#run.result;
    const since = Date.parse(startedAt);
    return { since, from: since, to: since + durationMs, zone: 0 };
  }

  get ids(): string[] {
    return [...this.#columns.keys()];
  }

  /** The recorded part of each case. */
  async entriesOf(
    cases: readonly Case[],
    headOf: (testCase: Case) => CaseHead,
    context: RunContext,
  ): Promise<Map<Case, CellToJudge[]>> {
    const entries = new Map<Case, CellToJudge[]>();
    for (const testCase of cases) entries.set(testCase, await this.#entriesFor(testCase, headOf(testCase), context));
    return entries;
  }

  async #entriesFor(testCase: Case, head: CaseHead, context: RunContext): Promise<CellToJudge[]> {
    const stored = this.#cases.get(context.redactor.name(head.id));
    const entries: CellToJudge[] = [];
    for (const [id, column] of this.#columns) {
      if (testCase.target === undefined ? this.#targets.includes(column.id) : testCase.target !== column.id) continue;
      if (!stored && isSharedFiles(head) && this.#run.result.selection?.sharedInput === head.inputDigest) {
        entries.push(leftNoFiles(id));
        continue;
      }
      const skip =
        skipOf(testCase, column, stored) ??
        lackOf(head, column.id, stored) ??
        this.#outdated(testCase, column, stored as CaseResult, context);
      if (skip) {
        entries.push(unanswered(id, skip));
        continue;
      }
      const { cells, steps, compare } = stored as CaseResult;
      const cell = { ...(cells[column.id] as CellResult), trace: undefined };
      // Noise was found under the rules of its day. Where those have changed, the comparison shows what is left of it.
      if (cell.noise && rulesOf({ steps, compare }) !== rulesOf(head)) cell.noise = cell.flaky = undefined;
      const entry = await heldToToday(testCase, storedEntry(id, cell, this.#run), context);
      entries.push(entry ?? unanswered(id, notRecorded("It stopped at an expectation that has changed since.")));
    }
    return entries;
  }

  /** The files that a shared session left rest on the replies to all its cases. */
  #outdated(
    testCase: Case,
    { id, routes }: ImplementationResult,
    stored: CaseResult,
    { lookup }: RunContext,
  ): CellVerdict | undefined {
    if (!routes) return undefined;
    const { cases, answers } = this.#run.result;
    const hasChanged = ({ cells }: CaseResult): boolean => {
      const answer = answers[cells[id]?.answer ?? ""];
      return (
        answer !== undefined && repliesChanged(testCase, answer, { recorded: routes, today: this.#routes }, lookup)
      );
    };
    const isOutdated = (isSharedFiles(stored) ? cases : [stored]).some(hasChanged);
    return isOutdated ? notRecorded("An upstream's reply to it has changed since it was recorded.") : undefined;
  }

  /** The columns as the result shows them. The first warns of the stored ones that hold nothing. */
  get columns(): ImplementationResult[] {
    const message = `${this.#run.file} holds nothing of ${this.#empty.join(", ")} to compare with.`;
    return [...this.#columns].map(([id, { parityPercent: _, diagnosis: __, coverage: ___, ...column }], at) => {
      const warnings = at === 0 && this.#empty.length > 0 ? [{ code: "not-recorded", message }] : [];
      return { ...column, id, status: "recorded", warnings };
    });
  }
}

/** Why today's spec would keep the case from this server, were it running. */
function skipOf(testCase: Case, column: ImplementationResult, stored: CaseResult | undefined): CellVerdict | undefined {
  const { id, protocolVersion, surface } = column;
  const cell = stored?.cells[id];
  if (cell?.reason === "category" && stored?.category === testCase.category) return cell;
  const entry = { id, entryId: id.split("@")[0] as string, transport: column.transport };
  return (
    exclusionOf(testCase, entry) ??
    (surface &&
      protocolVersion &&
      unmetRequirement(testCase, entry, { capabilities: surface.capabilities, protocolVersion }))
  );
}

function lackOf({ inputDigest }: CaseHead, id: string, stored: CaseResult | undefined): CellVerdict | undefined {
  const cell = stored?.cells[id];
  if (!cell) return notRecorded("It is not in the recorded run.");
  if (stored.inputDigest !== inputDigest) return notRecorded("Its input has changed since it was recorded.");
  return cell.answer && cell.status !== "error" ? undefined : notRecorded(`No answer was recorded (${cell.reason}).`);
}

function notRecorded(message: string): CellVerdict {
  return { status: "skipped", reason: "not-recorded", message };
}

function unanswered(id: string, { status, reason, message }: CellVerdict): CellToJudge {
  return { id, cell: { status, reason, message, durationMs: 0, steps: [] } };
}

function rulesOf({ steps, compare }: Pick<CaseHead, "steps" | "compare">): string {
  return canonicalJson([compare, steps.map((step) => step.compare)]);
}
