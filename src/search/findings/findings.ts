// What has been seen, from its first sight to a finding. Seeing costs nothing but a place in a queue: confirming and
// shrinking are tasks of their own, so that they never stop the search.

import { generalPath } from "../../compare/answers/paths.ts";
import type { Trial } from "../engine/engine.ts";
import type { Operation } from "../operations.ts";
import { blamedCall, type Call, lastCall } from "../scenario.ts";
import { isSwitch, traitsOfScenario } from "../shrink/traits.ts";
import { argumentsGivenIn } from "./deciding.ts";
import { type Answered, areTheSame, type Deviation, isAmong, isCopy, isInFiles, isRepeatedFrom } from "./deviations.ts";
import {
  type DeviatingScenario,
  explains,
  type Finding,
  isInOtherLines,
  isOfOtherArguments,
  mayOweToItsBatch,
  ownDeviations,
  repeats,
  sizeOf,
} from "./finding.ts";
import type { LearntNoise } from "./noise.ts";
import type { Occasion, Suspect } from "./suspect.ts";

export interface FindingsSetting {
  /** An entry of a baseline must not stand for what only looks like it. */
  hasBaseline: boolean;
  accepts(finding: Finding): boolean;
  onFinding(finding: Finding): void;
}

export const MOST_FINDINGS = 40;
const MOST_OF_A_SIGNATURE = { deferred: 300, queued: 40, otherLines: 8, deadEnds: 3, suspicions: 8, secondLooks: 12 };

export class Findings {
  readonly confirmed: Finding[] = [];
  readonly suspects: Suspect[] = [];
  /** Further scenarios with a confirmed signature, each of which may have a cause of its own. */
  readonly queued: DeviatingScenario[] = [];
  /** Suspects that did not show again. */
  readonly dismissed: Suspect[] = [];
  /** The operations whose answers depend on state that outlives a restart. */
  readonly affected = new Set<Operation>();
  readonly #noise: LearntNoise;
  readonly #setting: FindingsSetting;
  /** Occasions of a signature that is still in doubt. It may be noise, with a real difference beside it. */
  #deferred: Occasion[] = [];
  readonly #counts = new Map<string, number>();

  constructor(noise: LearntNoise, setting: FindingsSetting) {
    this.#noise = noise;
    this.#setting = setting;
  }

  /** For a trial that was not part of a walk. */
  addTrial(trial: Trial, more?: Pick<Occasion, "known" | "deciding">): void {
    const history = () => trial.scenario.calls.slice(0, -1).map((call: Call) => ({ call, isRefused: false }));
    const wasParted = trial.start === "any" && this.confirmed.length > 0;
    const [{ scenario }, beganClean] = [trial, trial.start !== "any"];
    this.add({ answered: trial, scenario, history, beganClean, wasParted, before: beforeOf(trial), ...more });
  }

  add(occasion: Occasion): void {
    const { answered, scenario, before, known, after = [] } = occasion;
    const parted = after.filter(
      (one) => this.stands(one) && this.knows(one.deviation.signature) && one.holds?.() !== false,
    );
    if (parted.some(({ deviation }) => this.isConfirmed(deviation.signature))) return;
    if (parted.length > 0) return void this.#deferred.push(occasion);
    const last = answered.scenario.calls.length - 1;
    const deviations = this.#noise
      .deviationsSince(before, answered)
      .filter((one) => one.step === last && !isAmong(known, one));
    if (deviations.length === 0 || this.isSwamped(blamedCall(scenario).operation) || this.#showsOldState(occasion))
      return;
    const traits = traitsOfScenario(scenario);
    let isDeferred = false;
    for (const deviation of deviations) {
      const { signature } = deviation;
      const seen = { scenario, deviation, traits, deciding: occasion.deciding?.(deviation) };
      // Noise in a file is the same noise whichever tool has written it.
      const isIt = ({ deviation: other, hasHadASecondLook }: Suspect): boolean =>
        other.signature === signature || (isInFiles(other) && other.manner === deviation.manner && !hasHadASecondLook);
      const suspect = this.suspects.find((one) => isIt(one) && !isOfOtherArguments(seen, one));
      const showsIt = (one: Finding): boolean =>
        one.shown.some((other) => other.signature === signature) && !isOfOtherArguments(seen, one);
      if (this.confirmed.some(showsIt)) {
        this.#queue(seen);
      } else if (suspect?.deviation.signature === signature && occasion.beganClean && !suspect.occasion.beganClean) {
        // What the first one has needed of earlier walks would cost starts to find out.
        Object.assign(suspect, { ...seen, occasion, failures: 0 });
      } else if (suspect) {
        isDeferred ||= suspect.occasion !== occasion && this.#count("deferred", signature);
      } else if (!this.#isDeadEnd(seen)) {
        this.suspects.push({ ...seen, occasion, failures: 0 });
      }
    }
    if (isDeferred) this.#deferred.push(occasion);
  }

  get failTheRun(): boolean {
    return this.confirmed.some((one) => !this.#isAccepted(one));
  }

  /** Whether it may only follow from a finding that fails the run. */
  mayBeAnEcho({ wasParted, wereFilesApart }: Occasion): boolean {
    return this.failTheRun && (wasParted || wereFilesApart?.() === true);
  }

  /** A read shows what earlier walks have left apart in many ways, and each would cost starts to rule out. */
  #showsOldState(occasion: Occasion): boolean {
    const isOfValues = this.#noise
      .deviationsOf(occasion.answered)
      .some(({ kind }) => kind === "value" || kind === "order");
    return isOfValues && !lastCall(occasion.scenario).operation.changesState && this.mayBeAnEcho(occasion);
  }

  /** Whether a signature has been confirmed, or waits to be. */
  knows(signature: string): boolean {
    return this.isConfirmed(signature) || this.suspects.some(({ deviation }) => deviation.signature === signature);
  }

  /** It has often failed to show again, or stands where the tool's answers follow from a database's hashes. */
  #isDeadEnd({ scenario, deviation: { signature, difference }, deciding = [] }: DeviatingScenario): boolean {
    const isAtItsPlace = (one: Suspect): boolean =>
      lastCall(one.scenario).operation === lastCall(scenario).operation &&
      generalPath(one.deviation.difference?.path ?? "") === generalPath(difference?.path ?? "");
    // What another finding accounts for is confirmed and dropped, again and again.
    if (this.confirmed.length > 0 && !this.#count("suspicions", `${signature} ${deciding}`)) return true;
    const failures = this.dismissed.filter((one) => one.deviation.signature === signature);
    return (
      failures.length >= MOST_OF_A_SIGNATURE.deadEnds ||
      this.dismissed.some((one) => one.isOfHashes && isAtItsPlace(one))
    );
  }

  isConfirmed(signature: string): boolean {
    return this.confirmed.some(({ shown }) => shown.some((one) => one.signature === signature));
  }

  /** Whether it has been confirmed, and the baseline excuses it. */
  isAccepted(signature: string): boolean {
    const showing = this.confirmed.filter(({ shown }) => shown.some((one) => one.signature === signature));
    return showing.length > 0 && showing.every((one) => this.#isAccepted(one));
  }

  #isAccepted(finding: Finding): boolean {
    // An entry may name the smallest case.
    if (this.#setting.hasBaseline && finding.rounds === 0) return true;
    finding.isAccepted ??= this.#setting.accepts(finding);
    return finding.isAccepted;
  }

  /** Whether the noise that is known by now leaves anything of a suspect. */
  stands({ occasion, deviation }: Pick<Suspect, "occasion" | "deviation">): boolean {
    return this.#noise.deviationsOf(occasion.answered).some(({ signature }) => signature === deviation.signature);
  }

  /** Takes suspects off the list, and looks again at what was waiting for their verdict. */
  settle(settled: readonly Suspect[]): void {
    const isOver = (one: Suspect): boolean => settled.includes(one) || this.#showsOldState(one.occasion);
    for (const suspect of this.suspects.filter(isOver)) this.suspects.splice(this.suspects.indexOf(suspect), 1);
    const occasions = [
      ...new Set([...settled.filter((one) => !this.stands(one)).map((one) => one.occasion), ...this.#deferred]),
    ];
    this.#deferred = [];
    for (const key of [...this.#counts.keys()].filter((one) => one.startsWith("deferred"))) this.#counts.delete(key);
    for (const occasion of occasions) this.add(occasion);
  }

  /** A trial as a finding about this deviation. Undefined if it does not show that of its own. */
  findingOf(
    trial: Trial,
    { deviation: wanted, deciding }: Pick<DeviatingScenario, "deviation" | "deciding">,
  ): Finding | undefined {
    const before = beforeOf(trial);
    const isLeftOver = (one: Deviation): boolean =>
      isInFiles(one) && before !== undefined && isRepeatedFrom(this.#noise.deviationsOf(before), one);
    const all = this.#noise.deviationsOf(trial);
    const shown = ownDeviations(trial, all).filter((one) => !isLeftOver(one));
    const deviation = shown.find((one) => areTheSame(one, wanted));
    const { scenario } = trial;
    return (
      deviation && {
        scenario,
        deviation,
        traits: traitsOfScenario(scenario),
        deciding: deciding?.filter((name) => argumentsGivenIn(scenario).includes(name)),
        trial,
        shown,
        isOfShapesAlone: all.every(({ kind }) => kind === "shape"),
        rounds: 0,
        isMinimal: false,
      }
    );
  }

  /** `replaced` is what it was shrunk from. */
  confirm(finding: Finding, replaced?: Finding): void {
    const others = this.confirmed.filter((one) => one !== replaced);
    if (!repeats(finding, others, this.#setting.hasBaseline)) {
      this.confirmed.push(finding);
      if (finding.isMinimal) this.#setting.onFinding(finding);
    }
    // The larger scenario may have shown more than the cause that it was shrunk to.
    if (replaced) this.demote(replaced);
  }

  /** For a finding of an earlier run that only many runs or calls had shown. */
  confirmAsItIs(trial: Trial, signature: string): void {
    const shown = this.#noise.deviationsOf(trial).filter((one) => one.signature === signature);
    const [{ scenario }, [deviation]] = [trial, shown];
    if (deviation)
      this.confirm({
        scenario,
        deviation,
        traits: traitsOfScenario(scenario),
        trial,
        shown,
        rounds: 1,
        isMinimal: true,
      });
  }

  /** For one that a smaller finding has come to account for. It may still get a second look. */
  demote(finding: Finding): void {
    const { scenario, traits, deciding } = finding;
    this.#drop(finding);
    for (const deviation of finding.shown) this.#queue({ scenario, traits, deviation, deciding });
  }

  /** For one that has failed to show again. It goes back to being a suspect. */
  doubt(finding: Finding): void {
    this.#drop(finding);
    this.addTrial(finding.trial, { deciding: () => finding.deciding ?? [] });
    // Its scenario as it is could pass for steady again.
    for (const suspect of this.suspects) if (suspect.occasion.answered === finding.trial) suspect.failures = 1;
  }

  #drop(finding: Finding): void {
    this.confirmed.splice(this.confirmed.indexOf(finding), 1);
  }

  isExplained(deviating: DeviatingScenario, by: readonly Finding[] = this.confirmed): boolean {
    const { hasBaseline } = this.#setting;
    return !isInOtherLines(deviating, by) && by.some((finding) => explains(finding, deviating, hasBaseline));
  }

  isSwamped(operation: Operation): boolean {
    return (
      this.confirmed.filter(({ scenario }) => blamedCall(scenario).operation === operation).length >= MOST_FINDINGS
    );
  }

  /** Those that have shown only after other scenarios had left the files apart, or made what they name. Their cases might not show them. */
  get unproven(): Finding[] {
    const beganApart = ({ trial }: Finding): boolean => {
      const before = beforeOf(trial);
      return before !== undefined && this.#noise.deviationsOf(before).some(isInFiles);
    };
    const namesWhatItLacks = ({ scenario }: Finding): boolean =>
      scenario.calls.length === 1 && lastCall(scenario).operation.needsSomething && !scenario.files;
    return this.confirmed.filter((one) => mayOweToItsBatch(one) && (beganApart(one) || namesWhatItLacks(one)));
  }

  /** Those that still show, without any that the others account for. Of two that account for each other, the smaller stays. */
  get distinct(): Finding[] {
    const { unproven } = this;
    const standing = this.confirmed
      .filter((one) => !unproven.includes(one))
      .flatMap((finding) => {
        const now = new Set(this.#noise.deviationsOf(finding.trial).map(({ signature }) => signature));
        const shown = finding.shown.filter(({ signature }) => now.has(signature));
        return shown.length > 0 ? { ...finding, shown } : [];
      });
    const kept = new Set(standing);
    for (const finding of standing.toReversed().sort((a, b) => sizeOf(b) - sizeOf(a))) {
      if (repeats(finding, [...kept], this.#setting.hasBaseline)) kept.delete(finding);
    }
    return [...kept];
  }

  /** What a known cause accounts for is looked at too while it brings new traits, in case it holds a second cause. */
  #queue(deviating: DeviatingScenario): void {
    const { deviation, traits } = deviating;
    const { signature, kind } = deviation;
    // Shrinking what comes and goes would keep whatever showed it by luck.
    if (this.confirmed.some((one) => one.rate && one.deviation.signature === signature)) return;
    if (this.queued.some((one) => one.scenario === deviating.scenario && isCopy(one.deviation, deviation))) return;
    const novel = [...traits].filter((trait) => !this.#counts.has(`trait ${signature} ${trait}`));
    const isExplained = this.isExplained(deviating);
    if (isExplained && (kind === "shape" || novel.length === 0)) return;
    const isWaiting = (): boolean =>
      this.queued.some(
        (one) =>
          areTheSame(one.deviation, deviation) &&
          `${one.deviation.labels}` === `${deviation.labels}` &&
          isAmong([one.deviation], deviation),
      );
    const isOfOtherLines =
      isInOtherLines(deviating, this.confirmed) && !isWaiting() && this.#count("otherLines", signature);
    const isWorthIt =
      isOfOtherLines || novel.some(isSwitch) || this.#count(isExplained ? "secondLooks" : "queued", signature);
    if (!isWorthIt) return;
    for (const trait of novel) this.#counts.set(`trait ${signature} ${trait}`, 1);
    this.queued.push(deviating);
  }

  /** False once there have been too many. */
  #count(what: keyof typeof MOST_OF_A_SIGNATURE, signature: string): boolean {
    const count = (this.#counts.get(`${what} ${signature}`) ?? 0) + 1;
    this.#counts.set(`${what} ${signature}`, count);
    return count <= MOST_OF_A_SIGNATURE[what];
  }
}

function beforeOf({ scenario, before }: Trial): Answered | undefined {
  return before && { scenario, cells: before };
}
