// Notices when the servers of a walk have come to hold different things, so that later answers may only tell of that.

import { some } from "../../base/text/words.ts";
import { mayWrite } from "../calls/previews.ts";
import type { ServerFacts } from "../engine/facts.ts";
import type { Walk, WalkStep } from "../engine/walk.ts";
import type { Operation } from "../operations.ts";
import { type Deviation, isAmong, isInFiles } from "./deviations.ts";
import type { Findings } from "./findings.ts";
import { LostData } from "./lost-data.ts";
import type { Occasion, Parting } from "./suspect.ts";

const MOST_NAMED = 5;

export class Partings {
  readonly #findings: Findings;
  readonly #facts: ServerFacts;
  readonly #lostData = new LostData();
  /** By operation, what its first successful call showed. */
  readonly #usual = new Map<Operation, Deviation[]>();
  /** The tools of which a write has left the servers with different data. */
  readonly #losingData = new Set<Operation>();
  readonly #byWalk = new WeakMap<Walk, Parting[]>();
  readonly #withOtherFiles = new WeakSet<Walk>();

  constructor(findings: Findings, facts: ServerFacts) {
    this.#findings = findings;
    this.#facts = facts;
  }

  get notes(): string[] {
    const names = [...this.#losingData].map(({ name }) => name);
    if (names.length === 0 || !this.#findings.failTheRun) return [];
    return [
      `Calls of ${some(names, MOST_NAMED)} left the servers with different data, so the answers after those were not compared. Mend or accept that, and run again.`,
    ];
  }

  of(walk: Walk): Parting[] {
    return this.#byWalk.get(walk) ?? [];
  }

  /** For every step, with the deviations that are new at it. */
  hear(walk: Walk, step: WalkStep, deviations: Deviation[], differsInFiles: boolean): void {
    const { operation } = step.call;
    if (!step.isRefused && !this.#usual.has(operation)) this.#usual.set(operation, deviations);
    if (differsInFiles) this.#withOtherFiles.add(walk);
    if (this.#withOtherFiles.has(walk)) this.#lostData.add(walk, step);
  }

  /** For a step that has deviated. It ends the walk if one of its deviations is known to set the servers apart. */
  add(walk: Walk, step: WalkStep, occasion: Occasion, deviations: Deviation[]): void {
    const findings = this.#findings;
    const { operation } = step.call;
    const losses = (this.#lostData.beganAt(walk, step) ? deviations.filter(isInFiles) : []).map((deviation) => ({
      occasion,
      deviation,
      holds: () => this.#lostData.isIn(walk) && !findings.isAccepted(deviation.signature),
    }));
    if (losses.length > 0) this.#losingData.add(operation);
    walk.holdsOtherData ||= losses.some((one) => findings.isConfirmed(one.deviation.signature) && one.holds());

    const others = this.#mayHoldOtherThings(walk, step) ? deviations.filter((one) => this.#parts(operation, one)) : [];
    this.#byWalk.set(walk, [...this.of(walk), ...losses, ...others.map((deviation) => ({ occasion, deviation }))]);
    // Most of what is seen for the first time is noise.
    const isKnown = (signature: string): boolean =>
      findings.isConfirmed(signature) ||
      findings.suspects.some((one) => one.hasHadASecondLook && one.deviation.signature === signature);
    walk.hasParted ||= others.some(({ kind, signature }) => kind === "refusal" || isKnown(signature));
  }

  /** No restart would make such files agree. Whatever else they hold apart shows in the answers. */
  isOfTheFormat(deviation: Deviation): boolean {
    const shows = ([operation, shown]: [Operation, Deviation[]]): boolean =>
      !this.#losingData.has(operation) && shown.some(({ manner }) => manner === deviation.manner);
    return isInFiles(deviation) && [...this.#usual].some(shows);
  }

  /** Whether a step is a write or follows one, and no files show that the servers have stored the same. */
  #mayHoldOtherThings(walk: Walk, step: WalkStep): boolean {
    const write = [step, walk.steps[walk.steps.indexOf(step) - 1]].find(
      (one) => one && mayWrite(one.call) && !one.isRefused,
    );
    if (!write) return false;
    const { isStateKnown, isRefillClean, lasting } = this.#facts;
    const keepOnlyFiles =
      isStateKnown &&
      isRefillClean &&
      lasting.size === 0 &&
      !walk.columns.some(({ implementation }) => implementation.reset);
    const showsInFiles = keepOnlyFiles || [...write.changed.values()].every(({ length }) => length > 0);
    return !showsInFiles || this.#withOtherFiles.has(walk);
  }

  /** A difference that every call of a tool shows, as when its store has another format, leaves the servers in step. */
  #parts(operation: Operation, deviation: Deviation): boolean {
    const { kind } = deviation;
    const isUsual = isAmong(this.#usual.get(operation), deviation) || this.isOfTheFormat(deviation);
    return kind === "refusal" || (kind !== "shape" && !isUsual);
  }
}
