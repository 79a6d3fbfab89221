import type { Json } from "../base/json/value.ts";
import { plural } from "../base/text/words.ts";
import type { ExploredTool } from "../model/exploration.ts";
import type { Operation } from "./operations.ts";
import { hasRequested, isAccepted, type Trial, wasInterrupted } from "./run/sessions.ts";
import { gapsOf } from "./values/gaps.ts";
import type { Input } from "./values/input.ts";

const MOST_KEPT_INPUTS = 60;

/** How far the search has come with one operation. */
export class Reach {
  readonly counts: ExploredTool;
  /** Some of the inputs that a server accepted on their own. */
  readonly accepted: Input[] = [];
  /** The valid inputs that were sent on their own, accepted or not. */
  readonly sent: Input[] = [];
  /** By implementation, the inputs that were not sent to it since they would have crashed or hung it again. */
  readonly spared = new Map<string, number>();
  /** Its inputs have run out. */
  isDone = false;
  /** The first input that made a server call an upstream. */
  requesting: Input | undefined;
  readonly #operation: Operation;
  readonly #valid: Json[] = [];

  constructor(operation: Operation) {
    const { name, kind, columns } = operation;
    const succeeded = Object.fromEntries(columns.map(({ id }) => [id, 0]));
    this.#operation = operation;
    this.counts = { name, ...(kind && { kind }), validInputs: 0, invalidInputs: 0, succeeded, compared: false };
  }

  get inputs(): number {
    return this.counts.validInputs + this.counts.invalidInputs;
  }

  /** On the server that accepted most. */
  get successes(): number {
    return Math.max(0, ...Object.values(this.counts.succeeded));
  }

  /** It refused every valid input that was sent on its own. */
  get needsOthers(): boolean {
    return this.sent.length > 0 && this.accepted.length === 0;
  }

  add(input: Input, trial: Trial, isInSequence = false): void {
    const { counts } = this;
    const { cells } = trial;
    if (wasInterrupted(trial)) return;
    if (isInSequence) counts.sequenceCalls = (counts.sequenceCalls ?? 0) + 1;
    if (input.breach) {
      counts.invalidInputs++;
      return;
    }
    counts.validInputs = this.#valid.push(input.arguments);
    if (!isInSequence && [...cells.values()].some(hasRequested)) this.requesting ??= input;
    if (!isInSequence) this.sent.push(input);
    const accepting = [...cells].filter(([, cell]) => isAccepted(cell));
    for (const [id] of accepting) counts.succeeded[id] = (counts.succeeded[id] ?? 0) + 1;
    if (accepting.length > 0 && !isInSequence && this.accepted.length < MOST_KEPT_INPUTS) this.accepted.push(input);
  }

  /** The counts, and what the reader must know to weigh them. */
  finish(): { counts: ExploredTool; notes: string[] } {
    const { name, inputs } = this.#operation;
    const { space } = inputs;
    const gaps = this.inputs > 0 || this.isDone ? gapsOf(space, this.#valid) : [];
    const counts = { ...this.counts, compared: this.successes > 0, ...(gaps.length > 0 && { ungenerated: gaps }) };
    if (this.inputs === 0) counts.gap = { reason: this.isDone ? "no-input" : "never-called" };

    const notes = [...this.spared].map(
      ([id, count]) => `${name}: ${id} was spared ${plural(count, "input")} like one that crashes or hangs it.`,
    );
    const advice = inputs.advice();
    if (this.inputs > 0 && this.successes === 0)
      return { counts: { ...counts, advice, gap: { reason: "never-succeeded", detail: advice.join(" ") } }, notes };
    return { counts, notes: [...notes, ...advice] };
  }
}
