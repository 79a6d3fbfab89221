// Decides which symptoms of a walk are news, and has those followed up.

import type { Operation } from "../operations.ts";
import type { Trial } from "../run/sessions.ts";
import type { Walk } from "../run/walk.ts";
import { type Call, isObservation, lastCall, type Scenario } from "../scenario.ts";
import type { SearchState } from "../state.ts";
import { explains, type FoundCause, type Sighting, sightingOf, withoutRepeats } from "./findings.ts";
import { confirmOnFreshServers, type FollowUp, followUp, type Lead } from "./follow-up.ts";
import type { Symptom } from "./symptoms.ts";

/**
 * What a known cause accounts for is followed up too while it brings new traits, in case it holds a second cause.
 * The limits are for one operation, and lower where every run costs a restart.
 */
const MOST_SECOND_LOOKS = { single: 12, sequence: 6, withRestarts: 2 };
const SHARE_FOR_SECOND_LOOKS = 0.1;
/** A symptom that this often could not be confirmed, or led to nothing new, is left alone. */
const MOST_DEAD_ENDS = { cheap: 8, withRestarts: 3 };
/** What has been seen is followed up even after the budget has ended, but not without end. */
const MOST_AFTER_THE_BUDGET = 3;
const CONFIRMATIONS_OF_A_HABIT = 3;

export class Triage {
  /** Symptoms that were seen and did not come again, by their key. */
  readonly unconfirmed = new Map<string, { call: Call; symptom: Symptom }>();
  readonly #state: SearchState;
  readonly #findings: FoundCause[];
  readonly #leads = new Map<FoundCause, Lead>();
  readonly #followedTraits = new Set<string>();
  readonly #counts = new Map<string, number>();
  #secondLooksMs = 0;

  constructor(state: SearchState) {
    this.#state = state;
    this.#findings = state.findings.all;
  }

  /** Call it once the walk has ended: following up runs other scenarios on the same servers. */
  async examine(walk: Walk): Promise<void> {
    const { symptoms } = this.#state;
    await walk.end();
    /** Each mark so far, with the operation that showed it. */
    const marks = new Map<string, Operation>();
    for (const [at, step] of walk.steps.entries()) {
      const call = lastCall(step.scenario);
      const { operation } = call;
      // Two inputs of one tool may show two causes. The same look at the state shows the same.
      const isEcho = ({ marks: own, difference }: Symptom): boolean =>
        own.some(
          (mark) =>
            marks.has(mark) && (marks.get(mark) !== operation || isObservation(call) || difference?.step === undefined),
        );
      const byKey = new Map(symptoms.of(step).map((symptom) => [symptom.key, symptom]));
      const news = [...byKey.values()].filter((symptom) => !isEcho(symptom));
      for (const mark of symptoms.of(step).flatMap((symptom) => symptom.marks)) {
        if (!marks.has(mark)) marks.set(mark, operation);
      }
      if (news.length === 0) continue;
      await this.#followAll(news, step, walk.scenarioOf(at + 1), () => walk.trialOf(at + 1), walk.history);
    }
  }

  /** For a trial that was not part of a walk. `news` are symptoms of its last call. */
  examineTrial(trial: Trial, news: Symptom[]): Promise<void> {
    return this.#followAll(news, trial, trial.scenario, () => trial, []);
  }

  /** `step` shows the symptoms. `whole` gives the trial of the whole scenario, which is seldom needed. */
  async #followAll(news: Symptom[], step: Trial, scenario: Scenario, whole: () => Trial, history: readonly Call[]) {
    const { symptoms, signal } = this.#state;
    const sighting = sightingOf(scenario);
    const before = this.#findings.length;
    for (const symptom of news) {
      if (signal.aborted) return;
      const isSettled = this.#findings.slice(before).some((one) => one.symptoms.some(({ key }) => key === symptom.key));
      // Noise that was learnt a moment ago may have set it aside.
      if (isSettled || !symptoms.shows(step, symptom) || !this.#isWorthFollowing(symptom, sighting)) continue;
      for (const one of news) for (const trait of traitKeys(one, sighting)) this.#followedTraits.add(trait);
      await this.#follow(whole(), symptom, history);
    }
  }

  #isWorthFollowing(symptom: Symptom, sighting: Sighting): boolean {
    const { sessions, unsteadiness, isOver } = this.#state;
    const { operation, input } = lastCall(sighting.scenario);
    if (unsteadiness.keepingState.size > 0) {
      const dependsOnState = operation.changesState || unsteadiness.affected.has(operation);
      const isFaultOfItsOwn = !symptom.difference || (input.breach && symptom.difference.kind === "outcome");
      if (dependsOnState && !isFaultOfItsOwn) return false;
    }
    const mostDeadEnds = sessions.needRestarts ? MOST_DEAD_ENDS.withRestarts : MOST_DEAD_ENDS.cheap;
    if ((this.#counts.get(symptom.key) ?? 0) >= mostDeadEnds) return false;
    if (!this.#findings.some((known) => explains(known, symptom, sighting))) {
      return !isOver() || this.#count("after the budget") <= MOST_AFTER_THE_BUDGET;
    }

    const isNovel = traitKeys(symptom, sighting).some((trait) => !this.#followedTraits.has(trait));
    const hasTime = !isOver() && this.#secondLooksMs < this.#state.budgetMs * SHARE_FOR_SECOND_LOOKS;
    if (input.breach || !symptom.difference || symptom.isOfShape || !isNovel || !hasTime) return false;
    if (sessions.needRestarts && sighting.blamed.changesState) return false;
    const isSingle = [...sighting.earlier].every((name) => name === operation.name);
    const sort = isSingle ? "single" : sessions.needRestarts ? "withRestarts" : "sequence";
    return this.#count(`${operation.name} ${sort}`) <= MOST_SECOND_LOOKS[sort];
  }

  async #follow(sighted: Trial, symptom: Symptom, history: readonly Call[]): Promise<void> {
    const isKnown = (sighting: Sighting): boolean => this.#findings.some((known) => explains(known, symptom, sighting));
    const wasKnown = isKnown(sightingOf(sighted.scenario));
    const lead = { sighted, symptom, history, isKnown };
    const startedAt = performance.now();
    const outcome = await followUp(lead, this.#state);
    if (wasKnown) this.#secondLooksMs += performance.now() - startedAt;
    if (typeof outcome === "object") this.#state.onFinding(outcome);
    else if (outcome === "unconfirmed" || !wasKnown) this.#count(symptom.key);
    this.#record(outcome, lead);
  }

  /** Leaves only findings that servers have shown which had seen nothing else, as it will be under `test`. */
  async confirmAll(): Promise<void> {
    while (!this.#state.signal.aborted) {
      const open = withoutRepeats(this.#findings).filter((one) => !one.trial.isFresh && !this.#isConfirmedHabit(one));
      const [finding] = open;
      if (!finding) return;
      this.#state.showProgress(`confirming on fresh servers: ${open.length} to go`);
      const lead = this.#leads.get(finding) as Lead;
      const at = this.#findings.indexOf(finding);
      this.#findings.splice(at, 1);
      const outcome = await confirmOnFreshServers(finding, lead, this.#state);
      // After an interruption, what was seen so far stands.
      this.#record(this.#state.signal.aborted ? finding : outcome, lead, at);
    }
  }

  /** One call that shows only what fresh servers have shown for other operations needs no start of its own. */
  #isConfirmedHabit({ symptoms, earlier }: FoundCause): boolean {
    const confirmed = this.#findings.filter(({ trial }) => trial.isFresh);
    const isConfirmed = ({ habit }: Symptom): boolean =>
      habit !== undefined &&
      confirmed.filter((one) => one.symptoms.some((symptom) => symptom.habit === habit)).length >=
        CONFIRMATIONS_OF_A_HABIT;
    return earlier.size === 0 && !this.#state.sessions.needRestarts && symptoms.every(isConfirmed);
  }

  #record(outcome: FollowUp, lead: Lead, at = this.#findings.length): void {
    const { symptom, sighted } = lead;
    if (typeof outcome === "object") {
      this.#findings.splice(at, 0, outcome);
      this.#leads.set(outcome, lead);
    } else if (outcome === "unconfirmed" && !this.#state.signal.aborted) {
      this.unconfirmed.set(symptom.key, { call: lastCall(sighted.scenario), symptom });
    }
  }

  #count(what: string): number {
    const count = (this.#counts.get(what) ?? 0) + 1;
    this.#counts.set(what, count);
    return count;
  }
}

function traitKeys({ key }: Symptom, { traits, blamed, scenario }: Sighting): string[] {
  const after = scenario.calls.length > 1 ? [`after ${blamed.name}`] : [];
  return [...traits.broad, ...after].map((trait) => `${key} ${trait}`);
}
