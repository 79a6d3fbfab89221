import { type Operation, seemsToAdd } from "../operations.ts";
import { isAccepted, type Trial } from "../run/sessions.ts";
import type { Walk } from "../run/walk.ts";
import { type Call, isObservation, lastCall } from "../scenario.ts";
import type { SearchState } from "../state.ts";
import { Chooser } from "./chooser.ts";

/** Writes make a finding hard to shrink and reads do not, so it is the writes that a walk counts. */
const WRITES_IN_A_WALK = { cheap: [2, 3, 4, 6, 10], withRestarts: [4, 6, 8, 12] };
const CALLS_FOR_EACH_WRITE = { cheap: 3, withRestarts: 8 };
const OF_READING_BACK = 0.7;
const MOST_OBSERVATIONS = 2;
const TO_GET_IN = { firstWrites: 2, mostWrites: 10, triesForEach: 6, mostCalls: 60, ofExtending: 0.15 };

/** Leads one walk from its first call to its last. */
export class WalkLeader {
  readonly #walk: Walk;
  readonly #state: SearchState;
  readonly #operations: Operation[];
  readonly #observations: Call[];
  readonly #isOver: () => boolean;
  #hasParted = false;

  constructor(walk: Walk, state: SearchState, isOver: () => boolean) {
    this.#isOver = isOver;
    this.#walk = walk;
    this.#state = state;
    this.#operations = state.operations.filter(
      (operation) =>
        walk.columns.every((one) => operation.columns.includes(one)) && !state.findings.isSwamped(operation),
    );
    this.#observations = this.#operations
      .flatMap(
        (operation) =>
          state
            .reachOf(operation)
            .accepted.map((input) => ({ operation, input }))
            .find(isObservation) ?? [],
      )
      .slice(0, MOST_OBSERVATIONS);
  }

  get #canGoOn(): boolean {
    return this.#walk.canGoOn && !this.#hasParted && !this.#isOver();
  }

  /** Sends those of the calls that fit this walk. */
  async repeat(calls: readonly Call[]): Promise<void> {
    for (const call of calls) {
      const isFit = this.#canGoOn && this.#operations.includes(call.operation) && this.#walk.admits(call);
      if (isFit) await this.#observeAfter(await this.#walk.send(call));
    }
  }

  /** Makes a few things, and tries the operations that have never succeeded on them, with the likeliest arguments. */
  async getInto(refusing: readonly Operation[]): Promise<void> {
    const { calls } = this.#walk;
    const { random, reachOf } = this.#state;
    const chooser = new Chooser(this.#walk, this.#operations, this.#state);
    const adding = this.#operations.filter((operation) => seemsToAdd(operation) && reachOf(operation).successes > 0);
    const makers = adding.filter((operation) => !reachOf(operation).needsOthers);
    const extenders = adding.filter((operation) => reachOf(operation).needsOthers);
    const mostCalls = Math.min(TO_GET_IN.mostCalls, TO_GET_IN.firstWrites + TO_GET_IN.triesForEach * refusing.length);

    for (let made = 0; made < mostCalls && this.#canGoOn; made++) {
      const accepted = calls.filter(({ wasRefused }) => !wasRefused);
      const writes = accepted.filter(({ operation }) => operation.changesState).length;
      const isLeft = (one: Operation): boolean =>
        this.#operations.includes(one) && !accepted.some(({ operation }) => operation === one);
      const left = refusing.filter(isLeft);
      if (left.length === 0 || writes >= TO_GET_IN.mostWrites) return;

      const isEarly = writes < TO_GET_IN.firstWrites && made < TO_GET_IN.triesForEach;
      const helpers = isEarly ? makers : random.chance(TO_GET_IN.ofExtending) ? extenders : [];
      const among = helpers.length > 0 ? helpers : left;
      const step = await chooser.step({ among, about: accepted.at(-1), isPlain: true });
      if (step) await this.#observeAfter(step);
    }
  }

  /** Gives the number of calls that it meant to make up, which is at least 1. */
  async wander(): Promise<number> {
    const walk = this.#walk;
    const { random, sessions } = this.#state;
    const chooser = new Chooser(walk, this.#operations, this.#state);
    const cost = sessions.needRestarts ? "withRestarts" : "cheap";
    let writesLeft = random.pick(WRITES_IN_A_WALK[cost]) ?? 0;
    const mostCalls = writesLeft * CALLS_FOR_EACH_WRITE[cost];
    const reading = this.#operations.filter(({ changesState }) => !changesState);
    let written: Call | undefined;
    let made = 0;
    for (; made < mostCalls && this.#canGoOn; made++) {
      const readsBack = written && random.chance(OF_READING_BACK);
      const step = await chooser.step({
        among: readsBack || writesLeft === 0 ? reading : undefined,
        about: readsBack ? written : undefined,
      });
      const call = walk.calls.at(-1);
      if (!readsBack || random.chance(0.5)) written = undefined;
      if (!step || !call) continue;
      if (call.operation.changesState && !call.wasRefused) [written, writesLeft] = [call, writesLeft - 1];
      await this.#observeAfter(step);
    }
    return Math.max(1, made);
  }

  /** Looks at the state that a call has left. */
  async #observeAfter(step: Trial): Promise<void> {
    const walk = this.#walk;
    if (!lastCall(step.scenario).operation.changesState) return;
    this.#noteParting(step);
    if (![...step.cells.values()].some(isAccepted) && this.#state.random.chance(0.5)) return;
    for (const call of this.#observations) {
      if (walk.canGoOn && !this.#hasParted) this.#noteParting(await walk.send(call));
    }
  }

  /** Once the servers hold different things, what follows says nothing. */
  #noteParting(step: Trial): void {
    const { symptoms, findings } = this.#state;
    this.#hasParted ||= symptoms.of(step).some((symptom) => findings.partsState(symptom));
  }
}
