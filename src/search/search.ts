// The search, phase by phase. docs/explore.md describes each, and `phases/` has a file for each.

import { some, suggest } from "../base/text/words.ts";
import type { Exploration, ExploredTool } from "../model/exploration.ts";
import { caseOf } from "./case.ts";
import { casesOf, type ExploredCase } from "./findings/cases.ts";
import { MOST_FINDINGS } from "./findings/findings.ts";
import { Triage } from "./findings/triage.ts";
import { type Operation, operationsOf } from "./operations.ts";
import { ending } from "./phases/ending.ts";
import { damagedStores, unlistedTool } from "./phases/mishaps.ts";
import { opening } from "./phases/opening.ts";
import { replies } from "./phases/replies.ts";
import { sequences } from "./phases/sequences.ts";
import { inTurns, SingleCalls } from "./phases/single-calls.ts";
import { together } from "./phases/together.ts";
import type { Scenario } from "./scenario.ts";
import { seedScenariosOf } from "./seed-scenarios.ts";
import { chooseTools } from "./select.ts";
import type { ExploreSetup } from "./setup.ts";
import { SearchState } from "./state.ts";

export interface SearchResult {
  exploration: Exploration;
  /** What was to be called, whether or not the budget reached it. */
  chosen: ExploredTool[];
  /** One for each cause, those on valid input first. */
  cases: ExploredCase[];
  notes: string[];
}

/** Of the time that is left when the phase begins. Single calls get whatever the others leave. */
const SHARES = { singleCalls: 0.75, singleCallsBeforeWrites: 0.45, replies: 0.6, sequences: 0.85 };

const MOST_NAMED = 5;

export async function search(setup: ExploreSetup): Promise<SearchResult> {
  const choices = chooseTools(setup.columns, setup.selection);
  const { operations: all, unlisted, inputs } = await operationsOf(choices, setup);
  const { index, count } = setup.shard ?? { index: 1, count: 1 };
  const operations = all.filter((_, at) => at % count === index - 1);
  const state = new SearchState(setup, operations, inputs);
  const triage = new Triage(state);
  const seeds = seedScenariosOf(setup.specs.cases, operations);
  const cutShort = await runPhases(state, triage, seeds, unlisted).finally(() => state.sessions.close());

  const ends = operations.map((operation) => state.reachOf(operation).finish());
  const leftOut = choices.flatMap(({ tool: name, leftOut, leftOutBy }) =>
    leftOut ? { name, leftOut, leftOutBy, validInputs: 0, invalidInputs: 0, succeeded: {}, compared: false } : [],
  );
  const notes = [...ends.flatMap((end) => end.notes), ...new Set(caveatsOf(state, triage)), ...strayHints(setup)];
  if (cutShort.length > 0 && !state.signal.aborted) {
    notes.push(`The budget of ${setup.budgetMs / 1000} s ended before ${cutShort.join(", and ")} did. Raise --budget.`);
  }
  const chosen = ends.map(({ counts }) => counts);
  const exploration: Exploration = {
    seed: setup.seed,
    tools: [...chosen, ...leftOut],
    noise: state.noise.listed,
    ended: cutShort.length > 0 ? "budget" : "inputs",
  };
  return { exploration, chosen, cases: casesOf(state.findings.all, state.symptoms, state.noise), notes };
}

/** Gives words for what the budget cut short. */
async function runPhases(
  state: SearchState,
  triage: Triage,
  seeds: Scenario[],
  unlisted?: Operation,
): Promise<string[]> {
  const { operations } = state;
  if (operations.length === 0) return [];
  const { trial, taken } = await opening(state);
  const writes = state.hasWrites;

  const singles = operations.map((operation) => new SingleCalls(operation, state, triage, taken.get(operation)));
  await inTurns(singles, state, writes ? SHARES.singleCallsBeforeWrites : SHARES.singleCalls);
  if (unlisted) await unlistedTool(unlisted, state, triage);
  const areRepliesDone = await replies(state, triage, state.turn(SHARES.replies));
  const areSequencesDone = await sequences(state, triage, seeds, state.turn(SHARES.sequences));
  await together(state);
  if (trial) {
    await ending(trial.scenario, state, triage);
    await damagedStores(trial, state, triage);
  }
  await inTurns(singles, state, 1);
  await triage.confirmAll();

  const open = singles.flatMap(({ isDone, operation }) => (isDone ? [] : operation.name));
  return [
    open.length > 0 && `the inputs of ${some(open, MOST_NAMED)}`,
    !areRepliesDone && "the upstreams' replies",
    !areSequencesDone && writes && "the sequences",
  ].filter((words) => words !== false);
}

function caveatsOf({ operations, findings, unsteadiness }: SearchState, triage: Triage): string[] {
  const swamped = operations.filter((operation) => findings.isSwamped(operation));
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
