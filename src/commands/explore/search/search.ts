import type { Json } from "../../../base/json/value.ts";
import { plural } from "../../../base/text/words.ts";
import { guessedPlaces } from "../../../json-schema/read/form.ts";
import type { ExploredTool } from "../../../model/result.ts";
import { gapsOf } from "../inputs/gaps.ts";
import type { Input } from "../inputs/input.ts";
import { planOf } from "../inputs/plan.ts";
import { covers, traitsOf } from "../shrink/traits.ts";
import { distinct, type FoundCause } from "./findings.ts";
import type { ToolCaller } from "./tool-caller.ts";
import { Triage } from "./triage.ts";
import { isAccepted } from "./trial.ts";

export interface Clock {
  /** Whether this tool's turn has ended. */
  isTurnOver(): boolean;
  /** Starts the time that one finding may take to shrink. */
  startShrinking(): () => boolean;
}

const PROBED_INPUTS = 3;
const MOST_FINDINGS = 40;
/** Times in a row that a known crash or hang comes as foreseen, before its server is spared such inputs. */
const FORESEEN_FALLS = { crash: 4, timeout: 2 };

/** The exploration of one tool. It can be left and taken up again. */
export class Search {
  readonly subject: ToolCaller;
  readonly triage: Triage;
  readonly counts: ExploredTool;
  isDone = false;
  readonly #plan: Iterator<Input>;
  readonly #valid: Json[] = [];
  readonly #falls = new Map<FoundCause, number>();
  readonly #spared = new Map<string, number>();
  #probes = 0;

  constructor(subject: ToolCaller, settings: { seed: number; runs: number }) {
    const { tool, space, columns } = subject.options;
    this.subject = subject;
    this.triage = new Triage(subject);
    this.counts = {
      name: tool,
      validInputs: 0,
      invalidInputs: 0,
      accepted: Object.fromEntries(columns.map(({ id }) => [id, 0])),
    };
    this.#plan = planOf(space, tool, settings);
  }

  get inputs(): number {
    return this.counts.validInputs + this.counts.invalidInputs;
  }

  get #isSwamped(): boolean {
    return this.triage.findings.length >= MOST_FINDINGS && distinct(this.triage.findings).length >= MOST_FINDINGS;
  }

  /** Tries at least one input, if there is one left. */
  async advance(clock: Clock, onInput: () => void): Promise<void> {
    do {
      const { done, value: input } = this.#plan.next();
      this.isDone = done === true || this.subject.columns.length === 0 || this.#isSwamped;
      if (this.isDone) return;
      await this.#try(input, clock);
      onInput();
    } while (!clock.isTurnOver());
  }

  async #try(input: Input, clock: Clock): Promise<void> {
    const { subject, counts } = this;
    const foreseen = this.#foreseenFalls(input);
    const spared = foreseen.filter(({ finding, fall }) => (this.#falls.get(finding) ?? 0) >= FORESEEN_FALLS[fall]);
    const columns = subject.columns.filter(({ id }) => !spared.some((one) => one.id === id));
    for (const id of new Set(spared.map(({ id }) => id))) this.#spared.set(id, (this.#spared.get(id) ?? 0) + 1);
    if (columns.length === 0) return;
    const hurried = foreseen.some((one) => one.fall === "timeout" && !spared.includes(one));
    const trial = await subject.call(input, { columns, hurried });
    if ([...trial.cells.values()].some(({ cell }) => cell.reason === "interrupted")) return;
    for (const { finding, id } of foreseen.filter((one) => !spared.includes(one))) {
      this.#falls.set(finding, trial.cells.get(id)?.answer ? 0 : (this.#falls.get(finding) ?? 0) + 1);
    }

    const accepting = [...trial.cells].flatMap(([id, cell]) => (isAccepted(cell) && !input.breach ? id : []));
    for (const id of accepting) counts.accepted[id] = (counts.accepted[id] ?? 0) + 1;
    if (input.breach) counts.invalidInputs++;
    else counts.validInputs = this.#valid.push(input.arguments);
    const probe = accepting.length > 0 && this.#probes++ < PROBED_INPUTS;
    await this.triage.examine(input, trial, { probe, isOver: clock.startShrinking() });
  }

  #foreseenFalls(input: Input): { finding: FoundCause; id: string; fall: "crash" | "timeout" }[] {
    const falls = this.triage.findings.flatMap((finding) =>
      finding.symptoms.flatMap(({ fall, ids: [id = ""] }) => (fall ? { finding, id, fall } : [])),
    );
    if (falls.length === 0) return [];
    const { exact, plain } = traitsOf(input, this.subject.options.space.shape);
    return falls.filter(({ finding }) =>
      finding.input.breach
        ? finding.input.breach.kind === input.breach?.kind
        : covers(exact, finding.traits.exact) && covers(plain, finding.needed ?? new Set()),
    );
  }

  /** The counts, and what the reader must know to weigh them. */
  finish(): { counts: ExploredTool; notes: string[] } {
    const { tool, space } = this.subject.options;
    const gaps = this.inputs > 0 || this.isDone ? gapsOf(space, this.#valid) : [];
    const counts = { ...this.counts, ...(gaps.length > 0 && { ungenerated: gaps }) };
    if (this.inputs === 0) counts.leftOut = this.isDone ? "no valid input could be made" : "the run ended first";
    const notes = [...this.#spared].map(
      ([id, count]) => `${tool}: ${id} was spared ${plural(count, "input")} like one that crashes or hangs it.`,
    );
    if (this.#isSwamped) notes.push(`${tool} was explored no further after ${MOST_FINDINGS} findings.`);
    for (const name of guessedPlaces(space.shape)) {
      notes.push(
        `${tool}: "${name}" was taken for a path or an address. If it is free text, give it the hint { pattern: "" }.`,
      );
    }
    if (space.unchecked) notes.push(`${tool}: inputs were not checked against its inputSchema. ${space.unchecked}`);
    if (this.inputs > 0 && Object.values(counts.accepted).every((count) => count === 0)) {
      notes.push(
        `${tool} accepted no input, so only its refusals were compared. Give it a spec case or an "explore" hint.`,
      );
    }
    return { counts, notes };
  }
}
