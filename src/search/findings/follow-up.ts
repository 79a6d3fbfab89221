// Takes one symptom from its first sight to a finding: rules out noise, shrinks, and confirms from fresh state.

import type { Start, Trial } from "../run/sessions.ts";
import { type Call, columnsFor, keyOfScenario, lastCall, type Scenario, withCalls } from "../scenario.ts";
import { neededSwitchesIn, shrinkScenario } from "../shrink/scenario.ts";
import type { SearchState } from "../state.ts";
import { type FoundCause, type Sighting, sightingOf } from "./findings.ts";
import type { Symptom } from "./symptoms.ts";

export interface Lead {
  /** Its last call shows the symptom. */
  sighted: Trial;
  symptom: Symptom;
  /** The calls that the servers had had before. */
  history: readonly Call[];
  /** Whether a finding accounts for the symptom in this scenario already. */
  isKnown(sighting: Sighting): boolean;
}

/** `known` is also a difference that only repeats what an earlier call of its scenario shows. */
export type FollowUp = FoundCause | "known" | "noise" | "unconfirmed";

const SHARE_OF_THE_BUDGET = { single: 1 / 6, sequence: 1 / 20 };
/** A value with few possibilities, such as the order of two items, repeats itself by chance. */
const RUNS = { usual: 3, forAnOrder: 5 };

/** Where a refilled sandbox is a clean start, the finding that it gives is still to be confirmed on fresh servers. */
export async function followUp(lead: Lead, state: SearchState): Promise<FollowUp> {
  return orAfterHistory(await new Inquiry(lead, state).conduct(), lead, state);
}

export async function confirmOnFreshServers(finding: FoundCause, lead: Lead, state: SearchState): Promise<FollowUp> {
  const inquiry = new Inquiry(lead, state, finding.trial);
  return orAfterHistory(await inquiry.confirm(finding, "fresh"), lead, state);
}

/** The servers may remember calls from before the sandbox was last refilled. */
async function orAfterHistory(outcome: FollowUp, lead: Lead, state: SearchState): Promise<FollowUp> {
  const { sighted, symptom, history } = lead;
  const { sessions, symptoms, signal } = state;
  if (outcome !== "unconfirmed" || history.length === 0 || signal.aborted) return outcome;
  const scenario = { ...sighted.scenario, calls: [...history, ...sighted.scenario.calls] };
  const whole = await sessions.run(scenario, { start: "fresh" });
  if (!symptoms.shows(whole, symptom)) return outcome;
  sessions.needRestarts = true;
  sessions.readsKeepState ||= !history.some(({ operation }) => operation.changesState);
  return new Inquiry({ ...lead, sighted: whole }, state).conduct();
}

type Shrunk = Pick<FoundCause, "scenario" | "needed" | "isMinimal">;

class Inquiry {
  readonly #lead: Lead;
  readonly #state: SearchState;
  readonly #isOver: () => boolean;
  /** The last run that showed the symptom. */
  #latest: Trial;

  constructor(lead: Lead, state: SearchState, latest = lead.sighted) {
    this.#lead = lead;
    this.#state = state;
    this.#latest = latest;
    // Shrinking must leave time for the operations that have not been tried yet.
    const untried = state.operations.filter((operation) => state.reachOf(operation).inputs === 0).length;
    const share = SHARE_OF_THE_BUDGET[lead.sighted.scenario.calls.length === 1 ? "single" : "sequence"];
    this.#isOver = state.deadline(Math.min(share, 1 / (3 * untried + 1)));
  }

  async conduct(): Promise<FollowUp> {
    const { sighted } = this.#lead;
    const { sessions } = this.#state;

    // Where a clean start is dear, a call that may need no other is first shrunk on the servers as they are.
    const last = lastCall(sighted.scenario);
    const isOneToolOnly = sighted.scenario.calls.every(({ operation }) => operation === last.operation);
    const guess = isOneToolOnly && withCalls(sighted.scenario, [last]);
    if (sessions.needRestarts && guess && (await this.#shows(guess, "any"))) {
      const outcome = await this.#shrinkAndConfirm(guess, "any");
      if (outcome !== "unconfirmed" || !this.#isStillShown()) return outcome;
    }

    // Noise needs no shrinking, but where a rerun costs a restart, the confirmation will have to tell.
    if (!this.#lead.symptom.fall && (!sessions.needRestarts || this.#lead.symptom.difference?.kind === "value")) {
      // The order of a set often lasts as long as a process does.
      const again = await sessions.run(sighted.scenario, {
        start: this.#lead.symptom.isReordering ? "fresh" : "clean",
      });
      await this.#state.unsteadiness.explain([sighted, again]);
      if (!this.#isStillShown()) return "noise";
      if (!this.#state.symptoms.shows(again, this.#lead.symptom)) return "unconfirmed";
      this.#latest = again;
    }
    const outcome = await this.#shrinkAndConfirm(sighted.scenario, "clean");
    const isShrunk = keyOfScenario(this.#latest.scenario) !== keyOfScenario(sighted.scenario);
    const whole = { scenario: sighted.scenario, needed: new Set<string>(), isMinimal: false };
    return outcome === "unconfirmed" && isShrunk ? this.confirm(whole, "clean") : outcome;
  }

  #isStillShown(): boolean {
    return this.#state.symptoms.shows(this.#lead.sighted, this.#lead.symptom);
  }

  async #shows(scenario: Scenario, start: Start): Promise<boolean> {
    const { symptom } = this.#lead;
    const columns = columnsFor(scenario).filter(({ id }) => symptom.ids.includes(id));
    const trial = await this.#state.sessions.run(scenario, { start, columns, hurried: symptom.fall === "timeout" });
    const shows = this.#state.symptoms.shows(trial, symptom);
    if (shows) this.#latest = trial;
    return shows;
  }

  async #shrinkAndConfirm(scenario: Scenario, start: Start): Promise<FollowUp> {
    const stillShows = (smaller: Scenario): Promise<boolean> => this.#shows(smaller, start);
    const small = await shrinkScenario(scenario, stillShows, this.#isOver);
    const isMinimal = !this.#isOver();
    const latest = this.#latest;
    if (this.#lead.isKnown(sightingOf(small))) return "known";
    const needed = await neededSwitchesIn(small, stillShows, this.#isOver);
    this.#latest = latest;
    return this.confirm({ scenario: small, needed, isMinimal }, "clean");
  }

  #runsToConfirm({ isFresh, scenario }: Trial): number {
    const { difference, isOfShape, isReordering } = this.#lead.symptom;
    const { noise, findings } = this.#state;
    if (!difference) return 1;
    if (!isFresh) return RUNS.usual;
    if (isReordering) return RUNS.forAnOrder;
    // A false finding does most harm in a run that would otherwise pass.
    const isFirst = !findings.all.some(({ trial }) => trial.isFresh);
    const mayBeChance = isFirst || (!isOfShape && noise.isKnownIn(lastCall(scenario).operation));
    return mayBeChance ? RUNS.usual : 1;
  }

  async confirm({ scenario, needed, isMinimal }: Shrunk, start: Start): Promise<FollowUp> {
    const { symptom } = this.#lead;
    const { sessions, symptoms, findings, unsteadiness, signal } = this.#state;
    const trial = await sessions.run(scenario, { start: symptom.fall ? "fresh" : start });

    const runs = [trial];
    const wanted = this.#runsToConfirm(trial);
    while (runs.length < wanted && runs.every((run) => symptoms.shows(run, symptom))) {
      runs.push(await sessions.run(scenario, { start }));
    }
    // An earlier run in another process tells noise that lasts as long as a process does.
    const isSame = keyOfScenario(this.#latest.scenario) === keyOfScenario(scenario);
    const more = symptom.difference ? await unsteadiness.explain(isSame ? [...runs, this.#latest] : runs) : [];
    if (signal.aborted) return "unconfirmed";
    if (!this.#isStillShown()) return "noise";
    if (![...runs, ...more].every((run) => symptoms.shows(run, symptom))) return "unconfirmed";

    const last = symptoms.ofLastCall(trial);
    const earlier = symptoms.of(trial).filter((one) => !last.includes(one));
    // Files that differ after a call that only reads are the work of an earlier one.
    const readsLast =
      !lastCall(scenario).operation.changesState && scenario.calls.some((call) => call.operation.changesState);
    const leftBehind = readsLast && !scenario.endsSession ? last.filter((one) => one.difference?.root === "files") : [];
    if (symptom.difference && leftBehind.some((one) => findings.partsState(one))) return "known";

    const inWrites = earlier.filter(
      ({ step }) => sessions.readsKeepState || scenario.calls[step]?.operation.changesState,
    );
    const own = last.filter((one) => !leftBehind.includes(one) && !inWrites.some((cause) => follows(one, cause)));
    if (!own.some(({ key }) => key === symptom.key)) return "known";
    return { ...sightingOf(scenario), trial, symptoms: own, needed, isMinimal };
  }
}

/** Whether a symptom is only what that of an earlier write left behind. */
function follows(symptom: Symptom, earlier: Symptom): boolean {
  if (!symptom.difference) return false;
  return earlier.oneRefuses || symptom.marks.some((mark) => earlier.marks.includes(mark));
}
