// The search, phase by phase. docs/explore.md describes each, and `phases/` has a file for each.

import { plural, suggest } from "../../base/text/words.ts";
import type { Column } from "../../engine/column.ts";
import type { RunContext } from "../../engine/context.ts";
import type { Specs } from "../../model/case.ts";
import type { ArgumentHints } from "../../model/implementation.ts";
import type { Exploration } from "../../model/result.ts";
import type { CompareRules } from "../../model/rules.ts";
import { caseOf } from "./case.ts";
import { casesOf, type ExploredCase } from "./findings/cases.ts";
import type { FoundCause } from "./findings/findings.ts";
import { Noise } from "./findings/noise.ts";
import { Symptoms } from "./findings/symptoms.ts";
import { MOST_FINDINGS, Triage } from "./findings/triage.ts";
import { Unsteadiness } from "./findings/unsteadiness.ts";
import type { RunInputs } from "./inputs/source.ts";
import { type Operation, operationsOf } from "./operations.ts";
import { opening } from "./phases/opening.ts";
import { replies } from "./phases/replies.ts";
import { sequences } from "./phases/sequences.ts";
import { inTurns, SingleCalls } from "./phases/single-calls.ts";
import { together } from "./phases/together.ts";
import { Reach } from "./reach.ts";
import { Sessions } from "./run/sessions.ts";
import type { Scenario } from "./scenario.ts";
import { seedScenariosOf } from "./seed-scenarios.ts";
import { chooseTools, type ToolSelection } from "./select.ts";
import { Experience } from "./sequences/experience.ts";
import { Random } from "./sequences/random.ts";

export interface ExploreSetup {
  /** Started, or failed to. */
  columns: readonly Column[];
  context: RunContext;
  specs: Pick<Specs, "cases" | "tools">;
  hints: ArgumentHints;
  /** The registry's. */
  compare?: CompareRules;
  selection: ToolSelection;
  /** A finding that a baseline excuses must not stand for others that only look like it. */
  hasBaseline: boolean;
  seed: number;
  runs: number;
  budgetMs: number;
  timeoutMs?: number;
}

export interface SearchResult {
  exploration: Exploration;
  /** One for each cause, those on valid input first. */
  cases: ExploredCase[];
  notes: string[];
}

/** Of the time that is left when the phase begins. Single calls get whatever the others leave. */
const SHARES = { singleCalls: 0.75, singleCallsBeforeWrites: 0.45, replies: 0.6, sequences: 0.85 };
const PROGRESS_MS = 100;

/** What all phases share. */
export class SearchState {
  readonly operations: Operation[];
  readonly runs: number;
  readonly budgetMs: number;
  readonly signal: AbortSignal;
  readonly random: Random;
  readonly sessions = new Sessions();
  readonly experience = new Experience();
  readonly triage = new Triage(this);
  readonly noise: Noise;
  readonly symptoms: Symptoms;
  readonly unsteadiness: Unsteadiness;
  readonly #setup: ExploreSetup;
  readonly #inputs: RunInputs;
  readonly #reaches: Map<Operation, Reach>;
  readonly #end: number;
  #shownAt = 0;

  constructor(setup: ExploreSetup, operations: Operation[], inputs: RunInputs) {
    this.#setup = setup;
    this.operations = operations;
    this.#inputs = inputs;
    this.runs = setup.runs;
    this.budgetMs = setup.budgetMs;
    this.signal = setup.context.signal;
    this.random = new Random(setup.seed);
    this.noise = new Noise(setup.compare, setup.context.limits);
    this.symptoms = new Symptoms(this.noise, setup.hasBaseline);
    this.unsteadiness = new Unsteadiness(this.sessions, this.noise);
    this.#reaches = new Map(operations.map((operation) => [operation, new Reach(operation)]));
    this.#end = performance.now() + setup.budgetMs;
  }

  /** What the sandbox holds when a sequence begins. */
  get files(): Scenario["files"] {
    return this.#inputs.files;
  }

  readonly reachOf = (operation: Operation): Reach => this.#reaches.get(operation) as Reach;

  msLeft(): number {
    return Math.max(0, this.#end - performance.now());
  }

  readonly isOver = (): boolean => this.signal.aborted || this.msLeft() === 0;

  /** Tells when this share of the whole budget has passed, from now. */
  deadline(share: number): () => boolean {
    const end = performance.now() + this.budgetMs * share;
    return () => this.isOver() || performance.now() >= end;
  }

  /** Tells when this share of the time that is left now has passed. */
  turn(share: number): () => boolean {
    return this.deadline((share * this.msLeft()) / this.budgetMs);
  }

  showProgress(message: string): void {
    if (performance.now() - this.#shownAt < PROGRESS_MS) return;
    this.#shownAt = performance.now();
    const found = plural(this.triage.findings.length, "finding");
    this.#setup.context.emit({ type: "progress", message: `${message}; ${found}` });
  }

  onFinding({ scenario }: FoundCause): void {
    this.#setup.context.emit({ type: "finding", message: caseOf(scenario, { steps: [] }).id });
  }
}

export async function search(setup: ExploreSetup): Promise<SearchResult> {
  const choices = chooseTools(setup.columns, setup.selection);
  const { operations, inputs } = await operationsOf(choices, setup);
  const state = new SearchState(setup, operations, inputs);
  const cutShort = await runPhases(state, seedScenariosOf(setup.specs.cases, operations)).finally(() =>
    state.sessions.close(),
  );

  const ends = operations.map((operation) => state.reachOf(operation).finish());
  const leftOut = choices.flatMap(({ tool: name, leftOut }) =>
    leftOut ? { name, leftOut, validInputs: 0, invalidInputs: 0, accepted: {} } : [],
  );
  const notes = [...ends.flatMap((end) => end.notes), ...caveatsOf(state), ...strayHints(setup)];
  if (cutShort.length > 0 && !state.signal.aborted) {
    notes.push(`The budget of ${setup.budgetMs / 1000} s ended before ${cutShort.join(" and ")} did. Raise --budget.`);
  }
  const exploration: Exploration = {
    seed: setup.seed,
    tools: [...ends.map(({ counts }) => counts), ...leftOut],
    noise: state.noise.listed,
    ended: cutShort.length > 0 ? "budget" : "inputs",
  };
  return { exploration, cases: casesOf(state.triage.findings, state.symptoms, state.noise), notes };
}

/** Gives words for what the budget cut short. */
async function runPhases(state: SearchState, seeds: Scenario[]): Promise<string[]> {
  const { operations } = state;
  if (operations.length === 0) return [];
  const writes = operations.some(({ changesState }) => changesState);
  const taken = await opening(state);

  const singles = operations.map((operation) => new SingleCalls(operation, state, taken.get(operation)));
  await inTurns(singles, state, writes ? SHARES.singleCallsBeforeWrites : SHARES.singleCalls);
  const areRepliesDone = await replies(state, state.turn(SHARES.replies));
  const areSequencesDone = await sequences(state, seeds, state.turn(SHARES.sequences));
  await together(state);
  await inTurns(singles, state, 1);
  await state.triage.confirmAll();

  const open = singles.flatMap(({ isDone, operation }) => (isDone ? [] : operation.name));
  return [
    open.length > 0 && `the inputs of ${open.join(", ")}`,
    !areRepliesDone && "the upstreams' replies",
    !areSequencesDone && writes && "the sequences",
  ].filter((words) => words !== false);
}

function caveatsOf({ operations, triage, unsteadiness }: SearchState): string[] {
  const swamped = operations.filter((operation) => triage.isSwamped(operation));
  const notes = swamped.map(({ name }) => `${name} was explored no further after ${MOST_FINDINGS} findings.`);
  for (const { call, symptom } of triage.unconfirmed.values()) {
    const { id } = caseOf({ calls: [call] }, { steps: [] });
    const who = symptom.ids.join(" and ");
    const what = { timeout: "timed out once", crash: `crashed ${who} once`, none: `set ${who} apart once` };
    notes.push(`${id} ${what[symptom.fall ?? "none"]}, but not when it was run again.`);
  }
  const keeping = [...unsteadiness.keepingState];
  if (keeping.length > 0) {
    notes.push(
      `The state of ${keeping.join(", ")} outlives a restart, so no answer that depends on it was compared, and no sequence was run. ` +
        "Keep it under ${sandbox}, or give the entry a `reset` command that clears it.",
    );
  }
  return notes;
}

function strayHints({ columns, hints }: ExploreSetup): string[] {
  const listed = columns.flatMap(({ result }) => result.surface?.tools ?? []).map(({ name }) => String(name));
  return Object.keys(hints)
    .filter((tool) => listed.length > 0 && !listed.includes(tool))
    .map((tool) => `"explore" has hints for "${tool}", which no server lists. ${suggest(tool, listed)}`);
}
