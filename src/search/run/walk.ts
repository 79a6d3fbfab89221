import { escapePlaceholders } from "../../base/json/placeholders.ts";
import { type Json, mapStrings } from "../../base/json/value.ts";
import type { Attempt } from "../../engine/cell.ts";
import type { Column } from "../../engine/column.ts";
import type { SandboxContents } from "../../engine/held-session.ts";
import type { StepAnswer } from "../../model/answer.ts";
import { bareCase } from "../case.ts";
import { type Call, lastCall, namesAnIdOutright, type Scenario, type Taken, withoutIdleCaptures } from "../scenario.ts";
import { capturedValue, idsIn } from "../sequences/ids.ts";
import { isAccepted, type Sessions, type Start, type Trial, turnsOf } from "./sessions.ts";

import { ExploredServer } from "./side.ts";

/**
 * A scenario that is made up while it runs: each call is chosen after the answers to those before it. Where servers
 * have to take turns, it is made up with the first, and `end` sends it to the others.
 */
export class Walk {
  readonly contents: SandboxContents;
  readonly columns: readonly Column[];
  readonly calls: Call[] = [];
  /** One for each call, with only that call in its scenario, and the files as that call left them. */
  readonly steps: Trial[] = [];
  /** The calls that the servers had had before it began. */
  history: readonly Call[] = [];
  readonly #sessions: Sessions;
  readonly #sides: ExploredServer[];
  readonly #waiting: Column[];
  #isFresh = false;

  private constructor(sessions: Sessions, contents: SandboxContents, columns: readonly Column[]) {
    const [first = [], ...later] = turnsOf(columns);
    this.contents = { files: contents.files, fixture: contents.fixture };
    this.columns = columns;
    this.#sessions = sessions;
    this.#sides = first.map((column) => new ExploredServer(column));
    this.#waiting = later.flat();
  }

  static async begin(
    sessions: Sessions,
    contents: SandboxContents,
    columns: readonly Column[],
    start: Start = "clean",
  ) {
    const walk = new Walk(sessions, contents, columns);
    const leading = walk.#sides.map(({ column }) => column);
    walk.#isFresh = await sessions.begin(contents, leading, walk.#waiting.length > 0 ? "fresh" : start);
    walk.history = sessions.history;
    return walk;
  }

  /** False once a call has failed on some server, since a case stops there. */
  get canGoOn(): boolean {
    return [...(this.steps.at(-1)?.cells.values() ?? [])].every(({ cell }) => cell.status === "passed");
  }

  /** Whether a call is safe and valid with the values that each of the servers gave. */
  admits(call: Call): boolean {
    return this.#sides.every((side) => side.admits(call)) && !namesAnIdOutright(call, this.calls);
  }

  /** Sends a call, and takes from its answers what the call asks for, and any id that is new. */
  async send(call: Call, hurried = false): Promise<Trial> {
    const isAdmitted = this.#sides.every((side) => side.admits(call));
    if (!isAdmitted) throw new Error(`An input for ${call.operation.name} was not admitted.`);
    const scenario = { ...this.contents, calls: [{ ...call, takes: undefined }] };
    const cells = await this.#sendTo(this.#sides, scenario, hurried);

    const answers = this.#sides.flatMap(({ attempts }) => attempts.at(-1)?.answer?.steps[0] ?? []);
    const made: Call = {
      ...call,
      takes: answers.length === cells.size ? this.#takes(call, answers) : undefined,
      wasRefused: ![...cells.values()].some(isAccepted),
    };
    for (const side of this.#sides) side.capture(made);
    this.calls.push(made);
    this.#sessions.remember([made]);

    const step = { scenario, cells, isFresh: this.#isFresh && this.steps.length === 0 };
    this.steps.push(step);
    return step;
  }

  /** After it, every step has the answer of every server. The walk is cut where one of them could not follow. */
  async end(): Promise<void> {
    for (const column of this.#waiting.splice(0)) {
      const side = new ExploredServer(column);
      await this.#sessions.begin(this.contents, [column], "fresh");
      for (const [at, step] of this.steps.entries()) {
        const call = this.calls[at] as Call;
        const hasFailed = side.attempts.some(({ cell }) => cell.status !== "passed");
        if (hasFailed || !side.admits(call)) break;
        this.steps[at] = { ...step, cells: new Map([...step.cells, ...(await this.#sendTo([side], step.scenario))]) };
        side.capture(call);
      }
      for (const list of [this.calls, this.steps]) list.length = side.attempts.length;
      this.#sides.push(side);
    }
  }

  async #sendTo(sides: ExploredServer[], scenario: Scenario, hurried = false): Promise<Trial["cells"]> {
    const testCase = bareCase(scenario);
    const columns = sides.map(({ column }) => column);
    const caseFor = (column: Column) => {
      return { ...testCase, variables: Object.fromEntries(sides[columns.indexOf(column)]?.values ?? []) };
    };
    const raw = await this.#sessions.send(scenario, columns, caseFor, hurried);
    return new Map(
      sides.map((side) => [side.column.id, side.add(lastCall(scenario), raw.get(side.column.id) as Attempt)]),
    );
  }

  scenarioOf(length: number): Scenario {
    return withoutIdleCaptures({ ...this.contents, calls: this.calls.slice(0, length) });
  }

  /** The first calls as one trial, as if they had been run as a case. */
  trialOf(length: number): Trial {
    const scenario = this.scenarioOf(length);
    const cells = new Map(this.#sides.map((side) => [side.column.id, side.joined(scenario.calls)]));
    return { scenario, cells, isFresh: this.#isFresh };
  }

  #takes(call: Call, answers: StepAnswer[]): Taken[] | undefined {
    const known = this.#sides.map(({ values }) => values);
    const asked = (call.takes ?? []).map(({ capture }) => capture);
    const takes: Taken[] = [];
    const isUsed = (name: string): boolean => known[0]?.has(name) || takes.some(({ capture }) => capture.name === name);

    for (const wanted of [...asked, ...idsIn(answers, call, known)]) {
      const values = answers.map(({ result }) => capturedValue(result, wanted));
      const example = mapStrings(values[0] ?? null, escapePlaceholders);
      const isAsked = asked.includes(wanted);
      if (values.includes(undefined) || (!isAsked && takes.some((taken) => taken.example === example))) continue;
      let count = 1;
      while (isUsed(`${wanted.name}${count}`)) count++;
      const others = values.slice(1) as Json[];
      takes.push({ others, capture: isAsked ? wanted : { ...wanted, name: `${wanted.name}${count}` }, example });
    }
    return takes.length > 0 ? takes : undefined;
  }
}
