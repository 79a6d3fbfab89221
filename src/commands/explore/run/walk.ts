import { escapePlaceholders } from "../../../base/json/placeholders.ts";
import { type Json, mapStrings } from "../../../base/json/value.ts";
import type { Attempt } from "../../../engine/cell.ts";
import type { Column } from "../../../engine/column.ts";
import type { SandboxContents } from "../../../engine/held-session.ts";
import { StandIns } from "../../../engine/stand-ins.ts";
import type { Answer, StepAnswer } from "../../../model/answer.ts";
import { mapContent } from "../../../model/parts.ts";
import { bareCase } from "../case.ts";
import {
  type Call,
  capturesUsedBy,
  type Scenario,
  type Taken,
  withExamples,
  withoutIdleCaptures,
} from "../scenario.ts";
import { captured, capturedValue, idsIn } from "../sequences/ids.ts";
import { type Sessions, type Start, type Trial, timeoutOf } from "./sessions.ts";

/** One server's part in a walk. */
class Side {
  readonly column: Column;
  /** Its captures, by name, as a spec would write them. */
  readonly values = new Map<string, Json>();
  /** With no id masked. */
  readonly attempts: Attempt[] = [];
  readonly #standIns = new StandIns([]);

  constructor(column: Column) {
    this.column = column;
  }

  /** Takes its answer to a call, and gives it with the ids of earlier calls masked. */
  add(call: Call, attempt: Attempt): Attempt {
    const at = this.attempts.push(attempt) - 1;
    const standIns = this.#standIns;
    if (standIns.opaque.isEmpty || !attempt.answer) return attempt;
    standIns.opaque.noteUses(call.input.arguments);
    const mapper = { json: (value: Json) => standIns.json(value, at), text: standIns.text };
    return { ...attempt, answer: mapContent(attempt.answer, mapper) };
  }

  /** Takes the captures of the last call. */
  capture(call: Call): void {
    const at = this.attempts.length - 1;
    for (const { capture } of call.takes ?? []) {
      const value = capturedValue(this.#resultAt(at), capture) ?? null;
      this.values.set(capture.name, mapStrings(value, escapePlaceholders));
    }
    this.#addOpaque(this.#standIns, call, at);
  }

  /** Its first answers as one, as a case of these calls would have had them. */
  joined(calls: readonly Call[]): Attempt {
    const own = this.attempts.slice(0, calls.length);
    const last = own.at(-1) as Attempt;
    const cell = { ...last.cell, steps: own.flatMap(({ cell }) => cell.steps) };
    if (!last.answer) return { cell };
    const standIns = new StandIns([]);
    for (const [at, call] of calls.entries()) {
      standIns.opaque.noteUses(call.input.arguments);
      this.#addOpaque(standIns, call, at);
    }
    const whole: Answer = { ...last.answer, steps: own.map(({ answer }) => answer?.steps[0] ?? null) };
    return { cell, answer: mapContent(whole, standIns) };
  }

  #addOpaque(standIns: StandIns, { operation, takes = [] }: Call, step: number): void {
    for (const { capture } of takes.filter((taken) => taken.capture.opaque)) {
      const { value = null, before } = captured(this.#resultAt(step), capture) ?? {};
      standIns.addOpaque(capture.name, value, { step, path: capture.path, tool: operation.name, before });
    }
  }

  #resultAt(step: number): Json | undefined {
    return this.attempts[step]?.answer?.steps[0]?.result;
  }
}

/** A scenario that is made up while it runs: each call is chosen after the answers to those before it. */
export class Walk {
  readonly contents: SandboxContents;
  readonly columns: readonly Column[];
  readonly calls: Call[] = [];
  /** One for each call, with only that call in its scenario, and the files as that call left them. */
  readonly steps: Trial[] = [];
  /** The calls that the servers had had before it began. */
  readonly history: readonly Call[];
  readonly #sessions: Sessions;
  readonly #sides: Side[];
  readonly #isFresh: boolean;

  private constructor(sessions: Sessions, contents: SandboxContents, columns: readonly Column[], isFresh: boolean) {
    this.contents = { files: contents.files, fixture: contents.fixture };
    this.columns = columns;
    this.history = sessions.history;
    this.#sessions = sessions;
    this.#sides = columns.map((column) => new Side(column));
    this.#isFresh = isFresh;
  }

  static async begin(
    sessions: Sessions,
    contents: SandboxContents,
    columns: readonly Column[],
    start: Start = "clean",
  ) {
    return new Walk(sessions, contents, columns, await sessions.begin(contents, columns, start));
  }

  /** False once a call has failed on some server, since a case stops there. */
  get canGoOn(): boolean {
    return [...(this.steps.at(-1)?.cells.values() ?? [])].every(({ cell }) => cell.status === "passed");
  }

  /** Whether a call is safe and valid with the values that each of the servers gave. */
  admits(call: Call): boolean {
    const { space } = call.operation.inputs;
    const used = capturesUsedBy(call);
    if (used.length === 0) return space.admits(call.input);
    return this.#sides.every(({ values }) => {
      const takes = used.map((name) => ({ capture: { name, path: "$", opaque: false }, example: values.get(name) }));
      const isKnown = takes.every(({ example }) => example !== undefined);
      return isKnown && space.admits(withExamples(call.input, [{ ...call, takes: takes as Taken[] }]));
    });
  }

  /** Sends a call, and takes from its answers what the call asks for, and any id that is new. */
  async send(call: Call, hurried = false): Promise<Trial> {
    if (!this.admits(call)) throw new Error(`An input for ${call.operation.name} was not admitted.`);
    const scenario = { ...this.contents, calls: [{ ...call, takes: undefined }] };
    const testCase = bareCase(scenario);
    const caseFor = (column: Column) => {
      const values = this.#sides.find((side) => side.column === column)?.values ?? [];
      return { ...testCase, variables: Object.fromEntries(values) };
    };
    const raw = await this.#sessions.send(this.columns, caseFor, timeoutOf(scenario), hurried);
    const cells = new Map(
      this.#sides.map((side) => [side.column.id, side.add(call, raw.get(side.column.id) as Attempt)]),
    );

    const answers = [...raw.values()].flatMap(({ answer }) => answer?.steps[0] ?? []);
    const made = { ...call, takes: answers.length === raw.size ? this.#takes(call, answers) : undefined };
    for (const side of this.#sides) side.capture(made);
    this.calls.push(made);
    this.#sessions.remember([made]);

    const step = { scenario, cells, isFresh: this.#isFresh && this.steps.length === 0 };
    this.steps.push(step);
    return step;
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
      takes.push({ capture: isAsked ? wanted : { ...wanted, name: `${wanted.name}${count}` }, example });
    }
    return takes.length > 0 ? takes : undefined;
  }
}
