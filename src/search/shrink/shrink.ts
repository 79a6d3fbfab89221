// Makes a scenario as small as it can be while it still shows a finding: one loop, over the passes in `passes.ts`.

import { digestOf } from "../../base/text/digest.ts";
import { isAdmitted, keyOfScenario, type Scenario, withoutIdleCaptures } from "../scenario.ts";
import { covers, isSwitch, type Traits, traitsOfScenario } from "./traits.ts";

export type Pass = (shrinker: Shrinker) => Promise<unknown>;

const MOST_TRIES = 600;

export class Shrinker {
  /** The smallest so far. Its last call stays the last. */
  best: Scenario;
  /** Enums and flags go last: in another mode, a large input may well meet another bug. */
  keepsSwitches = true;
  readonly #stillShows: (scenario: Scenario) => Promise<boolean>;
  readonly #isOver: () => boolean;
  readonly #tried = new Set<string>();
  #traits: Traits | undefined;

  constructor(start: Scenario, stillShows: (scenario: Scenario) => Promise<boolean>, isOver: () => boolean) {
    this.best = start;
    this.#stillShows = stillShows;
    this.#isOver = isOver;
    this.#tried.add(digestOf(keyOfScenario(start)));
  }

  get isOver(): boolean {
    return this.#tried.size > MOST_TRIES || this.#isOver();
  }

  /** Runs the passes until none helps. False if the time ended first. */
  async run(passes: readonly Pass[]): Promise<boolean> {
    for (const keepsSwitches of [true, false]) {
      this.keepsSwitches = keepsSwitches;
      for (let before: Scenario | undefined; before !== this.best; ) {
        before = this.best;
        for (const pass of passes) await pass(this);
      }
    }
    return !this.#isOver();
  }

  /** Takes the first candidate that shows the finding, again and again, until none does. */
  async descend(candidates: (from: Scenario) => Iterable<Scenario | undefined>): Promise<void> {
    for (let before: Scenario | undefined; before !== this.best; ) {
      before = this.best;
      for (const candidate of candidates(before)) {
        if (this.isOver || (candidate && (await this.consider(candidate)))) break;
      }
    }
  }

  /** Takes a candidate if it is simpler and still shows the finding. */
  async consider(given: Scenario): Promise<boolean> {
    const candidate = withoutIdleCaptures(given);
    const key = digestOf(keyOfScenario(candidate));
    if (this.isOver || this.#tried.has(key) || !this.#isSimpler(candidate) || !isAdmitted(candidate)) return false;
    this.#tried.add(key);
    if (!(await this.#stillShows(candidate))) return false;
    this.best = candidate;
    this.#traits = undefined;
    return true;
  }

  /** It has fewer calls, or no trait that the best lacks. So shrinking cannot wander from one bug to another. */
  #isSimpler(candidate: Scenario): boolean {
    if (candidate.calls.length < this.best.calls.length) return true;
    this.#traits ??= traitsOfScenario(this.best);
    const traits = traitsOfScenario(candidate);
    const kept = new Set(this.keepsSwitches ? [...this.#traits].filter(isSwitch) : []);
    return covers(this.#traits, traits) && covers(traits, kept);
  }
}
