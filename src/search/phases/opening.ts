// The first phase: runs each server against itself, to learn its noise and what it takes to give it a clean start.

import type { Operation } from "../operations.ts";
import { isAccepted, type Trial } from "../run/sessions.ts";
import { Walk } from "../run/walk.ts";
import { type Call, columnsFor } from "../scenario.ts";
import { Chooser } from "../sequences/chooser.ts";
import type { SearchState } from "../state.ts";
import type { Input } from "../values/input.ts";
import { tellInputs } from "./single-calls.ts";

const SHARE_OF_THE_BUDGET = 0.08;
const MOST_TRIES_TO_GET_IN = 4;
const MADE_UP_CALLS = 12;

export interface OpeningOutcome {
  /** The first run of its calls. */
  trial?: Trial;
  /** The inputs that it took from each operation. It judges none of them, so they have to be sent again. */
  taken: Map<Operation, Input[]>;
}

export async function opening(state: SearchState): Promise<OpeningOutcome> {
  const { operations, sessions, unsteadiness } = state;
  const taken = new Map<Operation, Input[]>();
  const shared = operations.filter(({ columns }) => columns.length === operations[0]?.columns.length);
  const first = await firstCalls(state, shared, taken);
  if (!first || state.signal.aborted) return { taken };

  const runs = [first, await sessions.run(first.scenario, { start: "fresh" })];
  // A lone server has no other to show its noise up, and two runs may well agree by chance.
  if (first.cells.size === 1) runs.push(await sessions.run(first.scenario, { start: "fresh" }));
  const fresh = await unsteadiness.explain(runs);
  if (unsteadiness.keepingState.size === 0) {
    const kept = await sessions.run(first.scenario, { start: "any" });
    // A server may not survive the loss of its files.
    if ([...kept.cells.values()].some(({ answer }) => !answer)) sessions.needRestarts = true;
    else await unsteadiness.explain([...fresh, kept]);
  }
  return { trial: first, taken };
}

/** Reads, then writes, then reads again, so that whatever a server keeps will show. */
async function firstCalls(
  state: SearchState,
  operations: Operation[],
  taken: Map<Operation, Input[]>,
): Promise<Trial | undefined> {
  const isOver = state.deadline(SHARE_OF_THE_BUDGET);
  const columns = columnsFor({ calls: operations.map((operation) => ({ operation, input: { arguments: {} } })) });
  if (columns.length === 0) return undefined;
  const walk = await Walk.begin(state.sessions, { files: state.files }, columns);
  const chooser = new Chooser(walk, operations, state);
  const canGoOn = (): boolean => walk.canGoOn && (walk.steps.length === 0 || !isOver());

  const getIn = async (operation: Operation): Promise<Call | undefined> => {
    const inputs = taken.get(operation) ?? [];
    taken.set(operation, inputs);
    while (inputs.length < MOST_TRIES_TO_GET_IN && canGoOn()) {
      const input = operation.inputs.next();
      if (input) inputs.push(input);
      if (!input || input.breach) return undefined;
      const step = await walk.send({ operation, input });
      tellInputs(operation, input, step);
      chooser.see();
      if ([...step.cells.values()].some(isAccepted)) return { operation, input };
    }
    return undefined;
  };

  const reads: Call[] = [];
  const writing = operations.filter(({ changesState }) => changesState);
  for (const operation of operations.filter((one) => !writing.includes(one))) {
    const call = await getIn(operation);
    if (call) reads.push(call);
  }
  for (const operation of writing) await getIn(operation);
  for (let count = 0; writing.length > 0 && count < MADE_UP_CALLS && canGoOn(); count++) await chooser.step();
  for (const call of writing.length > 0 ? reads : []) if (walk.canGoOn) await walk.send(call);

  await walk.end();
  const length = walk.steps.length - (walk.canGoOn ? 0 : 1);
  return length > 0 ? walk.trialOf(length) : undefined;
}
