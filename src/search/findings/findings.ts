// When two trials show one cause.

import type { Operation } from "../operations.ts";
import type { Trial } from "../run/sessions.ts";
import {
  blamedCall,
  type Call,
  hasOverlap,
  keyOfScenario,
  lastCall,
  type Scenario,
  type Taken,
  withExamples,
} from "../scenario.ts";
import { covers, type Traits, traitsOf } from "../shrink/traits.ts";
import type { Symptom } from "./symptoms.ts";

/** What sets a scenario apart from others, as far as causes go. */
export interface Sighting {
  scenario: Scenario;
  blamed: Operation;
  /** Of its last call. */
  traits: Traits;
  /** The operations before the last call. */
  earlier: Set<string>;
  /** The traits of those calls, each with its operation. */
  earlierTraits: Set<string>;
}

/** One cause, by its smallest known scenario. */
export interface FoundCause extends Sighting {
  /** The run from fresh state that confirmed it. */
  trial: Trial;
  /** All that its last call shows. */
  symptoms: Symptom[];
  /** Those of `traits.plain` without which it does not show. */
  needed: Set<string>;
  /** Shrinking came to its end, so every trait that is left matters. */
  isMinimal: boolean;
}

export const MOST_FINDINGS = 40;

/** What has been found so far. */
export class Findings {
  readonly all: FoundCause[] = [];

  isSwamped(operation: Operation): boolean {
    const own = this.all.filter(({ blamed }) => blamed === operation);
    return own.length >= MOST_FINDINGS && withoutRepeats(own).length >= MOST_FINDINGS;
  }

  /** Whether the servers hold different things after it, so that what follows says nothing. */
  partsState(symptom: Symptom): boolean {
    const { changesWhatExists, isInUsersFile, oneRefuses } = symptom;
    return changesWhatExists === true && (isInUsersFile || oneRefuses || !this.isHabit(symptom));
  }

  /** Whether every input of its operation shows it, as far as is known. */
  isHabit({ key, isOfShape }: Symptom): boolean {
    return this.all.some(
      ({ symptoms, earlier, traits, scenario }) =>
        earlier.size === 0 &&
        (traits.broad.size === 0 || isOfShape) &&
        !lastCall(scenario).input.breach &&
        !lastCall(scenario).upstream &&
        symptoms.some((symptom) => symptom.key === key),
    );
  }
}

export function traitsOfCall(call: Call, { calls, files, fixture }: Scenario): Traits {
  // Which number a server gave a record is no trait of the input.
  const plain = (taken: Taken): Taken => (typeof taken.example === "number" ? { ...taken, example: 1 } : taken);
  const takes = calls.flatMap((one) => one.takes ?? []).map(plain);
  return traitsOf(
    { ...withExamples(call.input, [{ ...call, takes }]), files, fixture },
    call.operation.inputs.space.shape,
  );
}

export function sightingOf(scenario: Scenario): Sighting {
  const before = scenario.calls.slice(0, -1);
  const traitsIn = (call: Call): string[] =>
    [...traitsOfCall(call, scenario).broad].map((trait) => `${call.operation.name} ${trait}`);
  let earlierTraits: Set<string> | undefined;
  return {
    scenario,
    blamed: blamedCall(scenario).operation,
    traits: traitsOfCall(lastCall(scenario), scenario),
    earlier: new Set(before.map(({ operation }) => operation.name)),
    // Most sightings are explained without them.
    get earlierTraits() {
      earlierTraits ??= new Set(before.flatMap(traitsIn));
      return earlierTraits;
    },
  };
}

/** Whether a finding accounts for a symptom of another scenario: it shows the same, with nothing that the other lacks. */
export function explains(finding: FoundCause, symptom: Symptom, other: Sighting): boolean {
  if (!finding.symptoms.some(({ key }) => key === symptom.key)) return false;
  const [own, theirs] = [lastCall(finding.scenario), lastCall(other.scenario)];
  const { breach } = own.input;
  if (breach)
    return (
      theirs.input.breach !== undefined && (symptom.bothRefuse === true || breach.kind === theirs.input.breach.kind)
    );
  if (own.input.omitsArguments && !theirs.input.omitsArguments) return false;
  if (own.upstream && own.upstream.name !== theirs.upstream?.name && !symptom.bothRefuse) return false;
  if (finding.earlier.size > 0 && hasOverlap(finding.scenario) !== hasOverlap(other.scenario)) return false;

  if (symptom.isOfShape) return true;

  const isSingle = finding.earlier.size === 0;
  if (!isSingle && (finding.blamed !== other.blamed || other.earlier.size === 0)) return false;
  if (!isSingle && !finding.isMinimal) return true;
  return (
    covers(other.earlier, finding.earlier) &&
    covers(other.traits.broad, finding.traits.broad) &&
    covers(other.traits.plain, finding.needed) &&
    (isSingle || covers(other.earlierTraits, finding.earlierTraits))
  );
}

/** Without each finding that the others account for. Of two that account for each other, the smaller stays. */
export function withoutRepeats(findings: readonly FoundCause[]): FoundCause[] {
  const kept = new Set(findings);
  const sizes = new Map(findings.map((finding) => [finding, keyOfScenario(finding.scenario).length]));
  const sizeOf = (finding: FoundCause): number => sizes.get(finding) ?? 0;
  for (const finding of findings.toReversed().sort((a, b) => sizeOf(b) - sizeOf(a))) {
    const others = [...kept].filter((other) => other !== finding);
    // Every input shows a habit, but the plainest is the one to tell it by.
    const isToldBy = (other: FoundCause, symptom: Symptom): boolean =>
      explains(other, symptom, finding) && (!symptom.isOfShape || sizeOf(other) <= sizeOf(finding));
    if (finding.symptoms.every((symptom) => others.some((other) => isToldBy(other, symptom)))) kept.delete(finding);
  }
  return [...kept];
}
