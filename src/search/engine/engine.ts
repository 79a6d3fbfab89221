// The only way to call the servers. It owns the deadline and the counts, and sends nothing that a tool's guard refuses.

import { jsonEquals } from "../../base/json/stringify.ts";
import type { Attempt } from "../../engine/cell.ts";
import type { Column } from "../../engine/column.ts";
import type { HeldSession, SandboxContents } from "../../engine/held-session.ts";
import { storeOf } from "../../engine/store.ts";
import type { Case } from "../../model/case.ts";
import { isOverItsRate, isRefusal } from "../../model/refusal.ts";
import { confirmed, previewOf } from "../calls/previews.ts";
import { withShortWaits } from "../calls/waits.ts";
import { bareCase } from "../case.ts";
import { type Circumstance, circumstanceOf } from "../circumstances.ts";
import { RESTART } from "../methods.ts";
import { leavesTraces, type Operation } from "../operations.ts";
import {
  type Call,
  columnsFor,
  isAdmitted,
  namesAnIdOutright,
  type Scenario,
  timeoutOf,
  withUsualReplies,
} from "../scenario.ts";
import type { Clock } from "./clock.ts";
import type { ServerFacts } from "./facts.ts";
import { LateWrites } from "./late-writes.ts";
import { RememberedIds } from "./remembered-ids.ts";
import { takenFrom, WalkSide } from "./side.ts";
import type { EarlierStep } from "./walk.ts";
import { type Beginning, type Calls, Walk, type WalkStep } from "./walk.ts";
import { groupOf, type Start, Workers } from "./workers.ts";
import { WorkingFolders } from "./working-folders.ts";

/** One scenario, run once as `test` would run it. */
export interface Trial {
  scenario: Scenario;
  /** By implementation, in the order of the columns. Empty where a call was not admitted. */
  cells: Map<string, Attempt>;
  /** What it did start from, which may be better than was asked for. */
  start: Start;
  /** What the sandboxes held before, where earlier calls may have left something in them. */
  before?: Map<string, Attempt>;
}

export interface RunSettings {
  start?: Start;
  columns?: readonly Column[];
  /** On a second set of processes, which is kept for that. */
  isSecond?: boolean;
  /** In place of the tools' own. */
  timeoutMs?: number;
}

export interface EngineSetting {
  clock: Clock;
  facts: ServerFacts;
  /** What most scenarios begin with, and so what spare servers are started on. */
  usualContents(): SandboxContents;
  /** A call of a walk, as these servers want it. */
  adapted(call: Call): Call;
  /** Hears of each step of each walk. `ids` have just answered: all at once, unless the servers take turns. */
  onStep(walk: Walk, step: WalkStep, ids: string[]): void;
}

/** What one group of servers has been through since it started. */
interface Use {
  history: EarlierStep[];
  ids: RememberedIds;
  workedMs: number;
  isSpoilt: boolean;
  /** They refuse what they took before. */
  isStuck?: boolean;
  needsRestart?: boolean;
}

const LONGEST_HISTORY = 1000;
const TOOLS_OF_A_STUCK_SERVER = 3;
const SHARE_FOR_STARTS = 0.35;
const TURN_MS = 250;
/** How many times as long as a start a server that remembers is worked, before a walk gets a new one. */
const WORK_FOR_A_RESTART = { usual: 4, spoilt: 1 };

export class Engine {
  readonly workers: Workers;
  /** Whether the task that has the engine should give it back. */
  isTurnOver: () => boolean = () => false;
  readonly #setting: EngineSetting;
  readonly #useByGroup = new Map<string, Use>();
  readonly #haveWorked = new Set<Operation>();
  readonly #refusedInARow = new Set<Operation>();
  readonly #workingFolders = new WorkingFolders();
  readonly #lateWrites: LateWrites;

  constructor(setting: EngineSetting) {
    this.#setting = setting;
    this.workers = new Workers(setting.facts, setting.clock);
    this.#lateWrites = new LateWrites(setting.clock);
  }

  get #use(): Use {
    const use = this.#useByGroup.get(this.workers.group) ?? {
      history: [],
      ids: new RememberedIds(),
      workedMs: 0,
      isSpoilt: false,
    };
    this.#useByGroup.set(this.workers.group, use);
    return use;
  }

  /** The time that one turn is meant to take. */
  get turnMs(): number {
    return Math.max(TURN_MS, this.#setting.clock.budgetMs / 240);
  }

  /** Of the time so far. A spare server hides the wait for a start, but takes as much of the machine. */
  get shareOfStarts(): number {
    const { clock, facts } = this.#setting;
    return (
      ((facts.starts / Math.max(1, this.workers.count)) * facts.startMs) / Math.max(1, clock.shareUsed * clock.budgetMs)
    );
  }

  /** Goes on with the servers that gave the lists, which started on these contents. */
  async adopt(started: ReadonlyMap<Column, HeldSession>, contents: SandboxContents): Promise<void> {
    for (const [column, session] of started) this.workers.adopt(column, session, contents);
    await this.#look([...started.keys()], contents);
  }

  /** Starts the servers that the next restart will take. */
  startSpares(columns: readonly Column[]): void {
    this.workers.startSpares(columns, this.#setting.usualContents());
  }

  get isSpoilt(): boolean {
    return this.#use.isSpoilt;
  }

  /** Says that the servers no longer work as they did, or hold different things. They are restarted as soon as that pays. */
  spoil(): void {
    this.#use.isSpoilt = true;
  }

  /** Says that they must not be used again. */
  restartSoon(): void {
    this.#use.needsRestart = true;
  }

  async evaluate(scenario: Scenario, settings: RunSettings = {}): Promise<Trial> {
    const { start = "clean", columns = columnsFor(scenario), timeoutMs } = settings;
    const trial: Trial = { scenario, cells: new Map(), start: "fresh" };
    if (!isAdmitted(scenario)) return trial;
    await this.#turnTo(circumstanceOf(scenario.calls), scenario, settings.isSecond);
    const testCase = bareCase(scenario);
    const turns = turnsOf(columns);
    for (const turn of turns) {
      trial.start = await this.#prepare(turn, scenario, start, turns.length > 1);
      if (trial.start === "any") trial.before = await this.#look(turn, scenario);
      const attempts = await this.#send(turn, scenario, () => testCase, timeoutMs);
      for (const [at, { id }] of turn.entries())
        trial.cells.set(id, this.#withoutRememberedIds(attempts[at] as Attempt, trial.start));
      this.#use.ids.learnFrom(attempts, scenario.calls);
    }
    for (const call of scenario.calls) this.#remember({ call, isRefused: false });
    return trial;
  }

  /** Sends the calls that `plan` proposes. Where servers take turns, it is made up with the first, and sent to the others after. */
  async walk(beginning: Beginning, columns: readonly Column[], plan: (walk: Walk) => Calls<unknown>, wanted?: Start) {
    const contents = { files: beginning.files, fixture: beginning.fixture };
    await this.#turnTo(beginning.circumstance ?? circumstanceOf(beginning.calls ?? []), contents);
    const live = columns.filter(({ result }) => result.status === "ran");
    const [leading = [], ...following] = turnsOf(live);
    const scenario = { ...contents, calls: [] };
    const start = await this.#prepare(leading, scenario, wanted ?? this.#startOfAWalk(), following.length > 0);
    const history = this.#use.history.slice();
    const before = await this.#look(leading, scenario);
    const walk = new Walk({
      contents,
      columns: live,
      start,
      history,
      before,
      beganParted: start === "any" && this.#use.isSpoilt,
    });

    const sides = sidesOf(leading, before);
    const calls = plan(walk);
    for (let next = calls.next(); !next.done; )
      next = calls.next(await this.#sendToAll(walk, sides, withShortWaits(withUsualReplies(next.value))));
    // A server that was left out lacks what the others have now made.
    const hasWritten = walk.steps.some(({ call, isRefused }) => call.operation.changesState && !isRefused);
    this.#use.isStuck ||= walk.isStuck;
    if (walk.hasParted || walk.isStuck || walk.holdsOtherData || (hasWritten && live.length < this.workers.count))
      this.spoil();

    for (const turn of following) {
      await this.#prepare(turn, scenario, "fresh", true);
      const followers = sidesOf(turn, await this.#look(turn, scenario));
      for (const step of walk.steps) {
        if (!followers.every((side) => side.admits(step.call))) break;
        await this.#answer(walk, step, followers);
        for (const side of followers) side.capture(step.call);
        this.#tell(walk, step, followers);
        if (followers.some(({ lastAnswer }) => !lastAnswer)) break;
      }
    }
    return walk;
  }

  async #turnTo(circumstance: Circumstance | undefined, contents: SandboxContents, isSecond?: boolean): Promise<void> {
    const group = groupOf(circumstance, contents, isSecond);
    if (group !== this.workers.group) await this.workers.turnTo(group, circumstance);
  }

  async #sendToAll(walk: Walk, sides: WalkSide[], proposed: Call): Promise<WalkStep | undefined> {
    const { circumstance } = this.workers;
    if ((circumstanceOf([proposed]) ?? circumstance) !== circumstance) return undefined;
    const adapted = this.#setting.adapted(circumstance ? { ...proposed, circumstance } : proposed);
    await this.#sendPrelude(walk, sides, adapted);
    const call = await this.#afterItsPreview(walk, sides, this.#workingFolders.avoidedIn(adapted));
    const earlier = walk.steps.map((step) => step.call);
    const isFit = sides.length > 0 && sides.every((side) => side.admits(call)) && !namesAnIdOutright(call, earlier);
    if (!walk.canGoOn || !isFit) return undefined;
    const step: WalkStep = {
      call,
      cells: new Map(),
      changed: new Map(),
      durationMs: 0,
      isRefused: false,
      hadEffect: false,
    };
    const attempts = await this.#answer(walk, step, sides);
    if (this.#workingFolders.wereReachedBy(call, sides)) {
      if (call.operation.changesState && !isRefusal(sides[0]?.lastAnswer)) {
        walk.hasParted = true;
        this.restartSoon();
      }
      return this.#sendToAll(walk, sides, proposed);
    }
    step.call = { ...call, takes: takenFrom(sides, call, this.#use.ids.wasMade) };
    this.#use.ids.learnFrom(attempts, [call]);
    for (const side of sides) side.capture(step.call);
    walk.steps.push(step);
    this.#tell(walk, step, sides);
    this.#remember({ call: step.call, isRefused: step.isRefused, walk });
    if (this.#isStuckAfter(step) || this.#use.needsRestart) walk.isStuck = true;
    return step;
  }

  /** Sends what a tool needs on a new server: the calls after which it is listed, and the one that sets it up. */
  async #sendPrelude(walk: Walk, sides: WalkSide[], { operation: { prelude = [], setup } }: Call): Promise<void> {
    const sinceTheStart = walk.steps.slice(walk.steps.findLastIndex(({ call }) => call.operation.name === RESTART) + 1);
    for (const call of setup ? [...prelude, setup] : prelude) {
      const isIt = ({ call: { operation, input }, isRefused }: WalkStep): boolean =>
        operation === call.operation &&
        (jsonEquals(input.arguments, call.input.arguments) || (call === setup && !isRefused));
      const step =
        sinceTheStart.findLast(isIt) ?? (await this.#sendToAll(walk, sides, { ...call, isInSequence: true }));
      // A server that has had it before may refuse it, but a new one needs it.
      if (step) step.hadEffect = true;
    }
  }

  async #afterItsPreview(walk: Walk, sides: WalkSide[], call: Call): Promise<Call> {
    const preview = previewOf(call);
    if (!preview) return call;
    const last = walk.steps.at(-1);
    const wasSent =
      last?.call.operation === call.operation && jsonEquals(last.call.input.arguments, preview.input.arguments);
    const step = wasSent ? last : await this.#sendToAll(walk, sides, preview);
    return step ? confirmed(call, step.call) : call;
  }

  /** A server that has run out of something, such as its connections, refuses one tool after another that it took before. */
  #isStuckAfter({ call: { operation, input }, isRefused }: WalkStep): boolean {
    if (!isRefused) {
      this.#haveWorked.add(operation);
      this.#refusedInARow.clear();
    } else if (this.#haveWorked.has(operation) && operation.changesState && !input.breach)
      this.#refusedInARow.add(operation);
    return this.#refusedInARow.size >= TOOLS_OF_A_STUCK_SERVER;
  }

  #tell(walk: Walk, step: WalkStep, sides: WalkSide[]): void {
    const ids = sides.map(({ column }) => column.id);
    this.#setting.onStep(walk, step, ids);
  }

  async #answer(walk: Walk, step: WalkStep, sides: WalkSide[]): Promise<Attempt[]> {
    const scenario = { ...walk.contents, calls: [{ ...step.call, takes: undefined }] };
    const testCase = bareCase(scenario);
    const columns = sides.map(({ column }) => column);
    const caseFor = (at: number): Case => ({ ...testCase, variables: Object.fromEntries(sides[at]?.values ?? []) });
    const before = this.#use.workedMs;
    const attempts = await this.#send(columns, scenario, caseFor);
    step.durationMs = this.#use.workedMs - before;
    for (const [at, side] of sides.entries()) {
      const { attempt, changed } = side.add(step.call, attempts[at] as Attempt);
      step.cells.set(side.column.id, this.#withoutRememberedIds(attempt, walk.start));
      step.changed.set(side.column.id, changed);
      if (changed.length > 0) this.workers.of(side.column).needsRefill = true;
    }
    return attempts;
  }

  #withoutRememberedIds(attempt: Attempt, start: Start): Attempt {
    return start === "any" ? this.#use.ids.masked(attempt) : attempt;
  }

  /** What the sandboxes hold now. */
  async #look(columns: readonly Column[], contents: SandboxContents): Promise<Map<string, Attempt>> {
    const before = await Promise.all(columns.map((column) => this.workers.of(column).session.look()));
    const isSeeded = (name: string): boolean =>
      Object.keys(contents.files ?? {}).some((seeded) => seeded === ".git" || `${seeded}/`.startsWith(`${name}/`));
    const hasOwn = before.some(({ answer }) => !Object.keys(answer?.files ?? {}).every(isSeeded));
    if (hasOwn && contents.fixture === undefined) this.#setting.facts.hasOwnFiles = true;
    return new Map(columns.map(({ id }, at) => [id, before[at] as Attempt]));
  }

  #startOfAWalk(): Start {
    const { keepsMemory, startMs, isStateKnown } = this.#setting.facts;
    const isDue =
      this.shareOfStarts < SHARE_FOR_STARTS &&
      this.#use.workedMs >= startMs * WORK_FOR_A_RESTART[this.#use.isSpoilt ? "spoilt" : "usual"];
    if (this.#use.isStuck && this.#use.workedMs >= startMs / 4) return "fresh";
    // Until their state has been tested, there are no spare servers to hide a start.
    if (keepsMemory === undefined || !isDue || !(this.#use.isSpoilt || isStateKnown)) return "any";
    return this.#use.isSpoilt && keepsMemory ? "fresh" : "clean";
  }

  async #prepare(columns: readonly Column[], scenario: Scenario, wanted: Start, takeTurns: boolean): Promise<Start> {
    const { clock } = this.#setting;
    clock.check();
    if (takeTurns) await this.workers.closeAll();
    const contents = { files: scenario.files, fixture: scenario.fixture };
    const start = await this.workers.prepare(columns, contents, this.#use.needsRestart ? "fresh" : wanted);
    clock.check();
    if (start === "fresh") {
      this.#use.ids.forget();
      Object.assign(this.#use, { history: [], workedMs: 0, needsRestart: false, isStuck: false });
      this.#refusedInARow.clear();
      this.startSpares(columns);
    }
    if (start !== "any") this.#use.isSpoilt = false;
    return start;
  }

  async #send(columns: readonly Column[], scenario: Scenario, caseFor: (at: number) => Case, timeoutMs?: number) {
    const { clock, facts } = this.#setting;
    const { calls, endsSession } = scenario;
    clock.check();
    const startedAt = clock.now();
    const settings = { timeoutMs: timeoutMs ?? timeoutOf(scenario), isLast: endsSession };
    const workers = columns.map((column) => this.workers.of(column));
    const sessions = workers.map(({ session }) => session);
    const answered = await Promise.all(sessions.map((session, at) => session.run(caseFor(at), settings)));
    this.#use.workedMs += clock.now() - startedAt;
    const areFresh = !workers.some(({ isUsed }) => isUsed);
    const attempts = await this.#lateWrites.awaited(answered, sessions, areFresh);
    facts.calls += calls.length * columns.length;
    // The deadline ends calls as an interruption does, and their lack of an answer says nothing.
    clock.check();

    if (attempts.some(({ answer }) => answer?.steps.some(isOverItsRate))) this.restartSoon();
    for (const [at, worker] of workers.entries()) {
      const steps = attempts[at]?.answer?.steps ?? [];
      const writes = calls.some(({ operation }, index) => operation.changesState && !isRefusal(steps[index]));
      worker.isUsed = true;
      worker.hasWritten ||= writes;
      worker.needsRefill ||= calls.some(({ operation }) => leavesTraces(operation));
    }
    return attempts;
  }

  #remember(step: EarlierStep): void {
    if (this.#use.history.length < LONGEST_HISTORY) this.#use.history.push(step);
  }
}

function sidesOf(columns: readonly Column[], before: ReadonlyMap<string, Attempt>): WalkSide[] {
  return columns.map((column) => new WalkSide(column, before.get(column.id)?.answer));
}

/** All at once, unless some share a store, which only one of them can use at a time. */
export function turnsOf(columns: readonly Column[]): (readonly Column[])[] {
  const stores = columns.flatMap(({ implementation }) => storeOf(implementation) ?? []);
  return new Set(stores).size < stores.length ? columns.map((column) => [column]) : [columns];
}
