// Runs scenarios on the servers. A start costs as much as hundreds of calls, so a server is kept where it can be.

import type { Attempt } from "../../engine/cell.ts";
import type { Column } from "../../engine/column.ts";
import { HeldSession, type SandboxContents } from "../../engine/held-session.ts";
import { storeOf } from "../../engine/store.ts";
import type { Answer } from "../../model/answer.ts";
import type { Case } from "../../model/case.ts";
import { gotIn } from "../../model/refusal.ts";
import { bareCase } from "../case.ts";
import { type Call, columnsFor, type Scenario, withExamples } from "../scenario.ts";
import { isMishap } from "../values/input.ts";

/** One scenario, run once. */
export interface Trial {
  scenario: Scenario;
  /** By implementation, in the order of the columns. */
  cells: Map<string, Attempt>;
  /** Every server was started for it. */
  isFresh: boolean;
}

/**
 * What a scenario starts from. `fresh` starts every server. `clean` does so only where refilling the sandbox would
 * leave state behind. `any` does not even then, and is for a guess that a fresh run will check.
 */
export type Start = "fresh" | "clean" | "any";

export interface RunSettings {
  start?: Start;
  columns?: readonly Column[];
  /** For a call that is expected to hang, and whose verdict a patient call will confirm. */
  hurried?: boolean;
}

const LONGEST_HISTORY = 1000;
const LEAST_WAIT_MS = 250;
/** A server may well wait before it asks its API again. */
const TIME_FOR_RETRIES = 4;
const TIMES_THE_SLOWEST = 5;

/** A server for each column. Nothing is called but through here. */
export class Sessions {
  /** Some server keeps state outside its sandbox, so that only a restart gives it a clean start. */
  needRestarts = false;
  /** That state changes with calls that seem only to read, too. */
  readsKeepState = false;
  /** The calls since the servers were last started, up to a limit. */
  history: Call[] = [];
  /** How long the last run on fresh servers took. */
  freshRunMs = 0;
  readonly #held = new Map<Column, HeldSession>();
  #contents: SandboxContents | undefined;
  /** No call since the sandbox was filled seems to have changed anything. */
  #isUntouched = true;
  #slowestMs = 0;

  /** A scenario with a call that is not admitted is not sent, and so has no cells. */
  async run(scenario: Scenario, settings: RunSettings = {}): Promise<Trial> {
    const { start = "clean", columns = columnsFor(scenario), hurried = false } = settings;
    const isAdmitted = ({ operation, input }: Call, at: number): boolean =>
      operation.inputs.space.admits(withExamples(input, scenario.calls.slice(0, at)));
    if (!scenario.calls.every(isAdmitted)) return { scenario, isFresh: true, cells: new Map() };

    const startedAt = performance.now();
    const testCase = bareCase(scenario);
    const turns = turnsOf(columns);
    const trial: Trial = { scenario, isFresh: true, cells: new Map() };
    for (const turn of turns) {
      if (!(await this.begin(scenario, turn, turns.length > 1 ? "fresh" : start))) trial.isFresh = false;
      for (const [id, cell] of await this.send(scenario, turn, () => testCase, hurried)) trial.cells.set(id, cell);
    }
    this.remember(scenario.calls);
    if (start === "fresh") this.freshRunMs = performance.now() - startedAt;
    return trial;
  }

  /** Takes the servers back to where a scenario begins. True if all of them will be started anew. */
  async begin(contents: SandboxContents, columns: readonly Column[], start: Start): Promise<boolean> {
    const sessions = columns.map((column) => this.#sessionOf(column));
    // Such a server may hold a file open, so its sandbox is refilled only with a restart.
    const isKept =
      this.needRestarts &&
      start !== "fresh" &&
      (start === "any" || this.#isUntouched) &&
      sessions.every(({ isOpen }) => isOpen) &&
      areAlike(contents, this.#contents);
    if (isKept) return false;

    if (start === "fresh" || this.needRestarts) await this.close();
    for (const session of sessions) session.refill(contents);
    this.#contents = contents;
    this.#isUntouched = true;
    const isFresh = sessions.every(({ isOpen }) => !isOpen);
    if (isFresh) this.history = [];
    return isFresh;
  }

  remember(calls: readonly Call[]): void {
    if (this.history.length < LONGEST_HISTORY) this.history = this.history.concat(calls);
  }

  /** Goes on from where the servers are. `caseFor` gives the scenario as a case. */
  async send(
    scenario: Scenario,
    columns: readonly Column[],
    caseFor: (column: Column) => Case,
    hurried = false,
  ): Promise<Trial["cells"]> {
    const patient = timeoutOf(scenario);
    const brief = Math.min(patient, Math.max(LEAST_WAIT_MS, Math.ceil(TIMES_THE_SLOWEST * this.#slowestMs)));
    const settings = {
      timeoutMs: hurried ? brief : patient,
      isLast: scenario.endsSession,
      mayNotStart: scenario.calls.some(({ input }) => isMishap(input)),
    };
    const attempts = await Promise.all(columns.map((column) => this.#sessionOf(column).run(caseFor(column), settings)));
    for (const { cell, answer } of attempts) {
      for (const { durationMs } of answer ? cell.steps : []) this.#slowestMs = Math.max(this.#slowestMs, durationMs);
      const hasWritten = ({ operation }: Call, at: number): boolean =>
        operation.changesState && answer?.steps[at]?.outcome === "success";
      if (this.readsKeepState || scenario.calls.some(hasWritten)) this.#isUntouched = false;
    }
    return new Map(columns.map(({ id }, at) => [id, attempts[at] as Attempt]));
  }

  async close(): Promise<void> {
    await Promise.all([...this.#held.values()].map((session) => session.close()));
  }

  #sessionOf(column: Column): HeldSession {
    const session = this.#held.get(column) ?? new HeldSession(column);
    this.#held.set(column, session);
    return session;
  }
}

/** All at once, unless some share a store, which only one of them can use at a time. */
export function turnsOf(columns: readonly Column[]): (readonly Column[])[] {
  const stores = columns.flatMap(({ implementation }) => storeOf(implementation) ?? []);
  return new Set(stores).size < stores.length ? columns.map((column) => [column]) : [columns];
}

function areAlike(a: SandboxContents, b: SandboxContents | undefined): boolean {
  return a.fixture === b?.fixture && (a.files === b?.files || JSON.stringify(a.files) === JSON.stringify(b?.files));
}

export function timeoutOf({ calls }: Scenario): number {
  const ofCall = ({ operation, upstream }: Call): number => operation.timeoutMs * (upstream ? TIME_FOR_RETRIES : 1);
  return calls.reduce((longest, call) => Math.max(longest, ofCall(call)), 0);
}

/** Whether the last call got in. */
export function isAccepted({ answer }: Attempt): boolean {
  return gotIn(answer?.steps.at(-1));
}

export function hasRequested({ answer }: Attempt): boolean {
  return Boolean(answer?.steps.at(-1)?.sent?.length);
}

/** One server's answers to several runs of a scenario, as far as all of them got. A run that stopped early says nothing of the rest. */
export function repeatedAnswers(trials: readonly Trial[], id: string): Answer[] {
  const answers = trials.flatMap(({ cells }) => cells.get(id)?.answer ?? []);
  const stops = answers.map(({ steps }) => steps.indexOf(null)).filter((at) => at !== -1);
  return stops.length === 0 ? answers : answers.map(({ steps }) => ({ steps: steps.slice(0, Math.min(...stops)) }));
}

export function wasInterrupted({ cells }: Trial): boolean {
  return [...cells.values()].some(({ cell }) => cell.reason === "interrupted");
}
