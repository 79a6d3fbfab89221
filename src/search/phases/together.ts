// Calls that overlap. Their order is a matter of chance, so each server is held to what it does when
// the same calls come one by one, and a finding is a server that always loses something where another never does.

import { stringifyJson } from "../../base/json/stringify.ts";
import { entriesOf, isObject, type Json, type JsonObject, objectFrom } from "../../base/json/value.ts";
import type { Answer } from "../../model/answer.ts";
import { textOfAnswer } from "../../model/answer-text.ts";
import { addRules, type CompareRules } from "../../model/rules.ts";
import { sightingOf } from "../findings/findings.ts";
import { ruleFor } from "../findings/noise-rules.ts";
import type { Operation } from "../operations.ts";
import type { Trial } from "../run/sessions.ts";
import {
  type Call,
  columnsFor,
  hasOverlap,
  isObservation,
  type Scenario,
  withExamples,
  withoutIdleCaptures,
} from "../scenario.ts";
import { valuesIn } from "../sequences/leaves.ts";
import type { SearchState } from "../state.ts";
import { withValueAt } from "../values/input.ts";

/** Each write carries one, by which it is found again. */
const LABELS = ["one", "two", "three"].map((word) => `together${word}`);
const RUNS = 5;
const MOST_PLACES_FOR_A_LABEL = 3;

/** Whether a server's part in a trial is what it would be without the overlap. */
type TrialTest = (trial: Trial, id: string) => boolean;

export async function together(state: SearchState): Promise<void> {
  const { operations, unsteadiness, reachOf } = state;
  for (const operation of unsteadiness.keepingState.size > 0 ? [] : operations) {
    if (state.isOver()) return;
    if (operation.columns.length < 2 || reachOf(operation).successes === 0) continue;
    state.showProgress(`${operation.name}: calls sent together`);
    await (operation.changesState ? overlapWrites(operation, state) : overlapReads(operation, state));
    // A server that lacks a lock lacks it in most of its tools, which is one cause.
    if (state.findings.all.some(({ scenario }) => hasOverlap(scenario))) return;
  }
}

async function overlapReads(operation: Operation, state: SearchState): Promise<void> {
  const calls = operation.inputs.accepted.slice(0, LABELS.length).map((input) => ({ operation, input }));
  if (calls.length < 2 || state.sessions.needRestarts) return;
  const oneByOne = await state.sessions.run({ files: state.files, calls });
  const isUnchanged: TrialTest = (trial, id) => {
    const cells = new Map([...trial.cells].filter(([other]) => other === id));
    return cells.get(id)?.answer !== undefined && state.noise.among([{ ...trial, cells }, oneByOne]).length === 0;
  };
  if (![...oneByOne.cells.values()].every(({ answer }) => answer)) return;
  await hold({ files: state.files, calls: atOnce(calls) }, isUnchanged, state);
}

async function overlapWrites(operation: Operation, state: SearchState): Promise<void> {
  const { sessions, files, experience } = state;
  const base = operation.inputs.base();
  const known = experience.beginnings.filter((calls) => calls.at(-1)?.operation === operation);
  const [shortest] = known.sort((a, b) => a.length - b.length);
  const readings = state.operations
    .flatMap((one) => state.reachOf(one).accepted.map((input) => ({ operation: one, input })))
    .filter((call) => isObservation(call) && call.operation.columns.length > 1)
    .slice(0, 1);

  for (const calls of [base && [{ operation, input: base }], shortest]) {
    const before = calls?.slice(0, -1) ?? [];
    for (const writes of calls ? labelled(calls.at(-1) as Call, before) : []) {
      const scenarioWith = (some: Call[]): Scenario =>
        withoutIdleCaptures({ files, calls: [...before, ...some, ...readings] });
      const keepsAll: TrialTest = ({ cells }, id) => holdsEveryLabel(cells.get(id)?.answer, readings.length > 0);
      const oneByOne = await sessions.run(scenarioWith(writes));
      if (![...oneByOne.cells.keys()].every((id) => keepsAll(oneByOne, id))) continue;

      // Which of them gets which id or count says nothing.
      const loose = writes.map((call) => withRules(call, { mode: "outcome" }));
      await hold(scenarioWith(atOnce(loose)), keepsAll, state);
      return;
    }
  }
}

/** For each of a few places in a call, copies of the call that differ by a label there. */
function labelled({ operation, input }: Call, before: Call[]): Call[][] {
  const earlier = stringifyJson(before.map((call) => call.input.arguments));
  const base = withFirstItems(input.arguments);
  const places = [...valuesIn(base)].filter(
    ({ value }) => typeof value === "string" && !earlier.includes(stringifyJson(value)) && !/^\$\{\w+\}$/.test(value),
  );
  const copies = places.map(({ keys, value }) =>
    LABELS.map((label): Call => {
      const text = String(value).includes("${") ? `${value}${label}` : label;
      return { operation, input: { arguments: withValueAt(base, keys, text) as JsonObject } };
    }),
  );
  const isAdmitted = (call: Call): boolean => operation.inputs.space.admits(withExamples(call.input, before));
  return copies.filter((calls) => calls.every(isAdmitted)).slice(0, MOST_PLACES_FOR_A_LABEL);
}

function withFirstItems(value: Json): Json {
  if (Array.isArray(value)) return value.slice(0, 1).map(withFirstItems);
  return isObject(value) ? objectFrom(entriesOf(value).map(([key, item]) => [key, withFirstItems(item)])) : value;
}

/** In what the last call has read, or else in what is left behind. */
function holdsEveryLabel(answer: Answer | undefined, isRead: boolean): boolean {
  const text = answer ? textOfAnswer({ ...answer, steps: isRead ? answer.steps.slice(-1) : [] }) : "";
  return LABELS.every((label) => text.includes(label));
}

function atOnce(calls: Call[]): Call[] {
  return calls.map((call, at) => (at === 0 ? call : { ...call, withPrevious: true }));
}

function withRules(call: Call, rules: CompareRules | undefined): Call {
  return { ...call, input: { ...call.input, compare: addRules(call.input.compare ?? call.operation.compare, rules) } };
}

/** Reports the scenario if some server passes the check in every run, and another in none. */
async function hold(scenario: Scenario, check: TrialTest, state: SearchState): Promise<void> {
  const { sessions, noise, symptoms } = state;
  const ids = columnsFor(scenario).map(({ id }) => id);
  const runs: Trial[] = [];
  const always = (verdict: boolean): string[] => ids.filter((id) => runs.every((run) => check(run, id) === verdict));
  while (runs.length < RUNS) {
    runs.push(await sessions.run(scenario, { start: runs.length === RUNS - 1 ? "fresh" : "clean" }));
    if (state.signal.aborted || always(true).length === 0 || always(false).length === 0) return;
  }

  // The order in which a sound server stored them is noise of this scenario alone.
  const wavering = noise.among(runs).filter(({ id }) => always(true).includes(id));
  const calls = scenario.calls.map((call, at) =>
    wavering
      .filter(({ step = scenario.calls.length }) => step === at + 1)
      .reduce((ruled, place) => withRules(ruled, ruleFor(place)), call),
  );
  const trial = { ...(runs.at(-1) as Trial), scenario: { ...scenario, calls } };
  const own = symptoms.of(trial).filter((symptom) => !state.findings.isHabit(symptom));
  const shown = own.length > 0 ? own : symptoms.ofLastCall(trial);
  if (shown.length > 0) {
    const finding = {
      ...sightingOf(trial.scenario),
      trial,
      symptoms: shown,
      needed: new Set<string>(),
      isMinimal: true,
    };
    state.findings.all.push(finding);
    state.onFinding(finding);
  }
}
