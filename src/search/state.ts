import { plural } from "../base/text/words.ts";
import type { Column } from "../engine/column.ts";
import { startsInSandbox } from "../engine/needs.ts";
import { caseOf } from "./case.ts";
import { Findings, type FoundCause } from "./findings/findings.ts";
import { Noise } from "./findings/noise.ts";
import { Symptoms } from "./findings/symptoms.ts";
import { Unsteadiness } from "./findings/unsteadiness.ts";
import type { Operation } from "./operations.ts";
import { Reach } from "./reach.ts";
import { Sessions } from "./run/sessions.ts";
import type { Scenario } from "./scenario.ts";
import { Experience } from "./sequences/experience.ts";
import { Random } from "./sequences/random.ts";
import type { ExploreSetup } from "./setup.ts";
import type { RunInputs } from "./values/source.ts";

const PROGRESS_MS = 100;
const SHARE_TO_CONFIRM = { onTop: 0.25, mostWithin: 0.25 };

/** What all phases share. */
export class SearchState {
  readonly operations: Operation[];
  readonly runs: number;
  readonly budgetMs: number;
  readonly signal: AbortSignal;
  readonly random: Random;
  readonly sessions = new Sessions();
  readonly experience = new Experience();
  readonly findings = new Findings();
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

  /** Whether writes may change later answers. A stand-in for an API remembers nothing, unless it is the user's mock. */
  get hasWrites(): boolean {
    const writesOnlyUpstream = ({ implementation }: Column): boolean =>
      implementation.upstreams?.every(({ command }) => !command) === true && !startsInSandbox(implementation);
    const keepsNothing = !this.sessions.needRestarts && this.#setup.columns.every(writesOnlyUpstream);
    return !keepsNothing && this.operations.some(({ changesState }) => changesState);
  }

  msLeft(): number {
    return Math.max(0, this.#end - this.#msToConfirm() - performance.now());
  }

  /** Each finding costs a start of the servers at the end. Where that adds up, the search makes room for it. */
  #msToConfirm(): number {
    const needed = this.findings.all.filter(({ trial }) => !trial.isFresh).length * this.sessions.freshRunMs;
    const { onTop, mostWithin } = SHARE_TO_CONFIRM;
    return Math.min(Math.max(0, needed - onTop * this.budgetMs), mostWithin * this.budgetMs);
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
    const found = plural(this.findings.all.length, "finding");
    this.#setup.context.emit({ type: "progress", message: `${message}; ${found}` });
  }

  onFinding({ scenario }: FoundCause): void {
    this.#setup.context.emit({ type: "finding", message: caseOf(scenario, { steps: [] }).id });
  }
}
