// The third phase: walks that create, read, change, repeat and delete, with values from their own earlier calls.

import type { Column } from "../../engine/column.ts";
import type { Triage } from "../findings/triage.ts";
import { type Operation, takesArguments } from "../operations.ts";
import { isAccepted } from "../run/sessions.ts";
import { Walk } from "../run/walk.ts";
import { type Call, lastCall, type Scenario, withExamples } from "../scenario.ts";
import { WalkLeader } from "../sequences/leader.ts";
import { isIdName } from "../sequences/names.ts";
import type { SearchState } from "../state.ts";
import { tellInputs } from "./single-calls.ts";

/** For each operation, as a multiple of `runs`. Servers that only read have far fewer sequences worth trying. */
const CALLS_PER_RUN = { withWrites: 3, withoutWrites: 0.25 };
const OF_A_KNOWN_BEGINNING = { usual: 0.3, toPrepare: 0.7 };
/** Walks to get in come first, until this many in a row got nowhere. After that they are rare. */
const MOST_VAIN_WALKS = 4;
const OF_A_LATE_WALK_TO_GET_IN = 0.15;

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

  const needOthers = writes ? operations.filter((operation) => state.reachOf(operation).needsOthers) : [];
  const refusing = (): Operation[] => needOthers.filter((operation) => state.reachOf(operation).successes === 0);
  let vainWalks = 0;

  for (let made = 0, walks = 0; made < wanted || walks < seeds.length; walks++) {
    const columns = liveColumnsOf(seeds[walks]?.calls[0]?.operation ?? random.pick(mostShared(operations)));
    if (columns.length === 0 || unsteadiness.keepingState.size > 0) return true;
    if (isOver()) return false;
    const left = refusing();
    const isToGetIn = left.length > 0 && (vainWalks < MOST_VAIN_WALKS || random.chance(OF_A_LATE_WALK_TO_GET_IN));
    const beginning = seeds[walks] ?? { files: state.files, calls: beginningFor(needOthers, isToGetIn, state) };

    const walk = await Walk.begin(sessions, beginning, columns);
    const leader = new WalkLeader(walk, state, isOver);
    await leader.repeat(beginning.calls);
    if (isToGetIn) await leader.getInto(left);
    else made += await leader.wander();
    await walk.end();
    for (const step of walk.steps) {
      const { operation, input } = lastCall(step.scenario);
      if (!counted.has(operation)) continue;
      const plain = withExamples(input, walk.calls);
      state.reachOf(operation).add(plain, step, true);
      if (!operation.inputs.hasSucceeded && (isToGetIn || [...step.cells.values()].some(isAccepted)))
        tellInputs(operation, plain, step);
    }
    if (isToGetIn) vainWalks = refusing().length < left.length ? 0 : vainWalks + 1;
    await triage.examine(walk);
    state.showProgress(`sequences: call ${Math.min(made, Math.ceil(wanted))} of ${Math.ceil(wanted)}`);
  }
  return true;
}

/** Calls that an earlier walk got somewhere with, or none. Where most tools need others, a walk from nothing is mostly refused. */
function beginningFor(needOthers: Operation[], isToGetIn: boolean, state: SearchState): Call[] {
  const { operations, random, experience } = state;
  if (!isToGetIn && needOthers.length <= operations.length / 2) {
    return (random.chance(OF_A_KNOWN_BEGINNING.usual) && random.pick(experience.beginnings)) || [];
  }
  const preparing = experience.beginnings.filter((calls) => needOthers.includes(lastCall({ calls }).operation));
  return (random.chance(OF_A_KNOWN_BEGINNING.toPrepare) && random.pick(preparing)) || [];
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
