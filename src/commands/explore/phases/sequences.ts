// The third phase: walks that create, read, change, repeat and delete, with values from their own earlier calls.

import type { Column } from "../../../engine/column.ts";
import type { Triage } from "../findings/triage.ts";
import { type Operation, takesArguments } from "../operations.ts";
import { isAccepted, type Trial } from "../run/sessions.ts";
import { Walk } from "../run/walk.ts";
import { type Call, isObservation, lastCall, type Scenario, withExamples } from "../scenario.ts";
import { Chooser } from "../sequences/chooser.ts";
import { isIdName } from "../sequences/names.ts";
import type { SearchState } from "../state.ts";
import { tellInputs } from "./single-calls.ts";

/** For each operation, as a multiple of `runs`. Servers that only read have far fewer sequences worth trying. */
const CALLS_PER_RUN = { withWrites: 3, withoutWrites: 0.25 };
/** Writes make a finding hard to shrink and reads do not, so it is the writes that a walk counts. */
const WRITES_IN_A_WALK = { cheap: [2, 3, 4, 6, 10], withRestarts: [4, 6, 8, 12] };
const CALLS_FOR_EACH_WRITE = { cheap: 3, withRestarts: 8 };
const OF_READING_BACK = 0.7;
const OF_A_KNOWN_BEGINNING = 0.3;
const MOST_OBSERVATIONS = 2;

/** Walks until their number of calls is made, which it tells, or until `isOver`. */
export async function sequences(
  state: SearchState,
  triage: Triage,
  seeds: Scenario[],
  isOver: () => boolean,
): Promise<boolean> {
  const { operations, runs, random, sessions, unsteadiness } = state;
  const writes = state.hasWrites;
  const wanted =
    operations.filter((one) => one.changesState || takesArguments(one)).length *
    runs *
    CALLS_PER_RUN[writes ? "withWrites" : "withoutWrites"];
  // The single calls of the others have been counted, and say all there is to say of their reach.
  const counted = new Set(operations.filter((operation) => writes || seemsToNeedOthers(operation, state)));

  for (let made = 0, walks = 0; made < wanted || walks < seeds.length; walks++) {
    const columns = liveColumnsOf(seeds[walks]?.calls[0]?.operation ?? random.pick(mostShared(operations)));
    if (columns.length === 0 || unsteadiness.keepingState.size > 0) return true;
    if (isOver()) return false;
    const known = random.chance(OF_A_KNOWN_BEGINNING) ? random.pick(state.experience.beginnings) : undefined;
    const beginning = seeds[walks] ?? { files: state.files, calls: known ?? [] };

    const walk = await Walk.begin(sessions, beginning, columns);
    made += await new WalkLeader(walk, state).go(beginning.calls, isOver);
    await walk.end();
    for (const step of walk.steps) {
      const { operation, input } = lastCall(step.scenario);
      if (!counted.has(operation)) continue;
      const plain = withExamples(input, walk.calls);
      state.reachOf(operation).add(plain, step, true);
      if (!operation.inputs.hasSucceeded && [...step.cells.values()].some(isAccepted))
        tellInputs(operation, plain, step);
    }
    await triage.examine(walk);
    state.showProgress(`sequences: call ${Math.min(made, Math.ceil(wanted))} of ${Math.ceil(wanted)}`);
  }
  return true;
}

/** With three servers or more, two may share tools that the third lacks. */
function mostShared(operations: readonly Operation[]): Operation[] {
  const least = Math.min(2, operations[0]?.columns.length ?? 0);
  return operations.filter(({ columns }) => columns.length >= least);
}

function liveColumnsOf(operation: Operation | undefined): Column[] {
  return operation?.columns.filter(({ result }) => result.status === "ran") ?? [];
}

function seemsToNeedOthers(operation: Operation, state: SearchState): boolean {
  const names = operation.inputs.space.shape.forms.flatMap(({ properties }) => [...properties.keys()]);
  return names.some(isIdName) || (names.length > 0 && state.reachOf(operation).successes === 0);
}

/** Leads one walk from its first call to its last. */
class WalkLeader {
  readonly #walk: Walk;
  readonly #state: SearchState;
  readonly #operations: Operation[];
  readonly #observations: Call[];
  #hasParted = false;

  constructor(walk: Walk, state: SearchState) {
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

  /** Gives the number of calls that it meant to make up, which is at least 1. */
  async go(beginning: readonly Call[], isOver: () => boolean): Promise<number> {
    const walk = this.#walk;
    const { random, sessions } = this.#state;
    const canGoOn = (): boolean => walk.canGoOn && !this.#hasParted && !isOver();
    for (const call of beginning) {
      const isFit = canGoOn() && this.#operations.includes(call.operation) && walk.admits(call);
      if (isFit) await this.#observeAfter(await walk.send(call));
    }

    const chooser = new Chooser(walk, this.#operations, this.#state);
    const cost = sessions.needRestarts ? "withRestarts" : "cheap";
    let writesLeft = random.pick(WRITES_IN_A_WALK[cost]) ?? 0;
    const mostCalls = writesLeft * CALLS_FOR_EACH_WRITE[cost];
    let written: Call | undefined;
    let made = 0;
    for (; made < mostCalls && canGoOn(); made++) {
      const readsBack = written && random.chance(OF_READING_BACK);
      const step = await chooser.step({
        onlyReads: readsBack || writesLeft === 0,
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
