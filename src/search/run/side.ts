import { escapePlaceholders } from "../../base/json/placeholders.ts";
import { type Json, mapStrings } from "../../base/json/value.ts";
import type { Attempt } from "../../engine/cell.ts";
import type { Column } from "../../engine/column.ts";
import { StandIns } from "../../engine/stand-ins.ts";
import type { Answer } from "../../model/answer.ts";
import { mapContent } from "../../model/parts.ts";
import { type Call, capturesUsedBy, type Taken, withExamples } from "../scenario.ts";
import { captured, capturedValue } from "../sequences/ids.ts";

/** One server's part in a walk. */
export class ExploredServer {
  readonly column: Column;
  /** Its captures, by name, as a spec would write them. */
  readonly values = new Map<string, Json>();
  /** With no id masked. */
  readonly attempts: Attempt[] = [];
  readonly #standIns = new StandIns([]);

  constructor(column: Column) {
    this.column = column;
  }

  admits(call: Call): boolean {
    const takes = capturesUsedBy(call).map((name) => ({
      capture: { name, path: "$", opaque: false },
      example: this.values.get(name),
    }));
    const isKnown = takes.every(({ example }) => example !== undefined);
    return (
      isKnown && call.operation.inputs.space.admits(withExamples(call.input, [{ ...call, takes: takes as Taken[] }]))
    );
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
      const value = capturedValue(this.#resultAt(at), capture);
      if (value !== undefined) this.values.set(capture.name, mapStrings(value, escapePlaceholders));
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
    const answer = mapContent(whole, standIns);
    return { cell, answer: standIns.captures.length > 0 ? { ...answer, opaque: standIns.captures } : answer };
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
