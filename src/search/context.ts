import { interleave } from "../base/iterate.ts";
import type { Json } from "../base/json/value.ts";
import { distinct, sum } from "../base/lists.ts";
import type { Column } from "../engine/column.ts";
import { caseOf } from "./case.ts";
import type { Clock } from "./engine/clock.ts";
import { ServerFacts } from "./engine/facts.ts";
import type { Walk, WalkStep } from "./engine/walk.ts";
import { casesOfFindings } from "./findings/cases.ts";
import { Findings } from "./findings/findings.ts";
import { LearntNoise } from "./findings/noise.ts";
import { StepFindings } from "./findings/steps.ts";
import type { Operation } from "./operations.ts";
import { leftOversIn } from "./progress/left-overs.ts";
import { Progress } from "./progress/progress.ts";
import { Random } from "./random.ts";
import { type Call, usualMsOf } from "./scenario.ts";
import type { Choice } from "./select.ts";
import type { ExploreSetup } from "./setup.ts";
import { sourceTextsOf } from "./values/literals/sources.ts";
import { Vocabulary } from "./values/vocabulary.ts";

export type StepListener = (walk: Walk, step: WalkStep) => void;

/** Of the budget, the most that is kept back at its end for confirming what has been seen. */
const CLOSING_SHARE = { least: 0.03, most: 0.3 };
const DEAR_START_SHARE = 1 / 60;
const LATE_SHARE = 0.6;
const PASSES_TO_CONFIRM = 3;

/** What all strategies share. */
export class Search {
  readonly setup: ExploreSetup;
  readonly clock: Clock;
  /** Those that some server lists. */
  readonly operations: Operation[];
  readonly unlisted: Operation | undefined;
  readonly facts = new ServerFacts();
  readonly progress: Progress;
  readonly vocabulary: Vocabulary;
  readonly noise: LearntNoise;
  readonly findings: Findings;
  /** For the reader. Each is asked for once the search has ended. */
  readonly notes: (() => string[])[] = [];
  /** Each is awaited once the search has ended. */
  readonly closers: (() => Promise<void>)[] = [];
  /** The tools that came to be listed during the search, and may not be called. */
  readonly leftOutLater: Choice[] = [];
  readonly #steps: StepFindings;
  readonly #methods: Operation[];
  readonly #listeners: StepListener[] = [];

  constructor(setup: ExploreSetup, operations: Operation[], clock: Clock) {
    const { columns, context, compare, reference, accepts, fixture } = setup;
    this.setup = setup;
    this.clock = clock;
    this.operations = operations.filter(({ isUnlisted, isMethod }) => !isUnlisted && !isMethod);
    this.#methods = operations.filter(({ isMethod }) => isMethod);
    this.unlisted = operations.find(({ isUnlisted }) => isUnlisted);
    this.progress = new Progress(this.operations, columns, this.facts);
    const sources = distinct([...interleave(columns.map(({ implementation }) => sourceTextsOf(implementation)))]);
    this.vocabulary = new Vocabulary(this.operations, sources, fixture);
    const redactValue = (value: Json): Json => context.redactor.json(value);
    this.noise = new LearntNoise({ compare, reference, limits: context.limits, redactValue });
    this.findings = new Findings(this.noise, {
      hasBaseline: accepts !== undefined,
      accepts: (finding) =>
        accepts !== undefined && casesOfFindings([finding], this.findings, this.noise).every(accepts),
      onFinding: ({ scenario }) => context.emit({ type: "finding", message: caseOf(scenario, { steps: [] }).id }),
    });
    this.#steps = new StepFindings(this.findings, this.noise, this.facts);
    this.notes.push(() => this.#steps.partings.notes);
  }

  /** The operations that this job answers for. */
  get targets(): Operation[] {
    return this.operations.filter(({ isTarget }) => isTarget);
  }

  get liveColumns(): Column[] {
    return this.setup.columns.filter(({ result }) => result.status === "ran");
  }

  /** There is only time left to follow up what has been seen. */
  get isClosing(): boolean {
    const { msLeft, budgetMs } = this.clock;
    const passMs = this.facts.startMs + sum(this.findings.suspects, ({ scenario }) => usualMsOf(scenario));
    const needed = PASSES_TO_CONFIRM * passMs + CLOSING_SHARE.least * budgetMs;
    return msLeft <= Math.min(needed, CLOSING_SHARE.most * budgetMs);
  }

  /** Tools that are not yet compared come before all else, until the others would have no time left. */
  get shareForGettingIn(): number {
    return this.clock.shareUsed < LATE_SHARE ? 200 : 50;
  }

  /** A start costs as much as getting into several tools. */
  get areStartsDear(): boolean {
    return this.facts.startMs > this.clock.budgetMs * DEAR_START_SHARE;
  }

  /** What can do without a start goes first. */
  get shouldStartsWait(): boolean {
    const { clock, progress } = this;
    return (
      this.areStartsDear && clock.shareUsed < LATE_SHARE && this.targets.some((one) => !progress.of(one).isCompared)
    );
  }

  /** Whether it is worth calling: some server is left for it, no finding is in its way, and it has not given too many. */
  isOpen(operation: Operation): boolean {
    const tool = this.progress.of(operation);
    const isInTheWay = tool?.blocker !== undefined || (tool?.mostlyFalls && tool.isCompared);
    if (operation.awaitsReplies || (isInTheWay && this.findings.failTheRun)) return false;
    return operation.columns.some(({ result }) => result.status === "ran") && !this.findings.isSwamped(operation);
  }

  /** A call of one of `METHODS`. */
  callOf(method: string): Call {
    return { operation: this.#methods.find(({ name }) => name === method) as Operation, input: { arguments: {} } };
  }

  /** Choices that are new in each run that finds a corpus. */
  random(...names: string[]): Random {
    return new Random(this.setup.seed, this.setup.corpus?.round ?? 0, ...names);
  }

  /** Has a strategy hear of every step that all servers have answered, whoever proposed it. */
  listen(listener: StepListener): void {
    this.#listeners.push(listener);
  }

  readonly onStep = (walk: Walk, step: WalkStep, ids: string[]): void => {
    const isFirst = step.cells.size === ids.length;
    step.namesALeftOver ??= walk.start === "any" && leftOversIn(step.call, walk.history, this).length > 0;
    this.progress.add(walk, step, ids);
    if (isFirst) this.vocabulary.relativePaths.hear(step);
    const kinds = isFirst ? this.progress.answersTo(step) : [];
    if (!step.call.isControl && kinds.some(({ count }) => count === 1)) {
      this.vocabulary.learn(walk, step, this.progress.saidTo(step));
    }
    if (kinds.length > 0 && !step.isRefused && !step.call.isControl) this.vocabulary.taken.add(step.call);
    if (step.cells.size < walk.columns.length) return;
    this.#steps.add(walk, step);
    for (const listener of this.#listeners) listener(walk, step);
  };
}
