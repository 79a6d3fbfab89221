// The findings as the cases that are reported and saved.

import type { Case } from "../../model/case.ts";
import type { Difference } from "../../model/result.ts";
import { caseOf } from "../case.ts";
import { type Trial, timeoutOf } from "../run/sessions.ts";
import { keyOfScenario, lastCall } from "../scenario.ts";
import { explains, type FoundCause, withoutRepeats } from "./findings.ts";
import type { Noise } from "./noise.ts";
import type { Symptom, Symptoms } from "./symptoms.ts";

/** A finding as a case, with the run from fresh state that confirmed it. */
export interface ExploredCase {
  testCase: Case;
  cells: Trial["cells"];
  /** Its input breaks the schema on purpose. */
  isInvalid: boolean;
  timeoutMs: number;
  /** Its differences that another case is about. */
  incidental: Pick<Difference, "step" | "path">[];
}

/** One for each cause, those on valid input first. */
export function casesOf(found: readonly FoundCause[], symptoms: Symptoms, noise: Noise): ExploredCase[] {
  // Noise that was learnt after a finding may have set all or part of it aside.
  const standing = found.flatMap((finding) => {
    const left = finding.symptoms.filter((symptom) =>
      symptoms.of(finding.trial).some(({ key }) => key === symptom.key),
    );
    return left.length > 0 ? { ...finding, symptoms: left } : [];
  });
  const findings = withoutRepeats(standing);
  const plainestFirst = findings.toSorted((a, b) => byValidity(a, b) || sizeOf(a) - sizeOf(b));

  const cases = findings.toSorted(byValidity).map((finding): ExploredCase => {
    const { scenario, trial } = finding;
    const plainer = plainestFirst.slice(0, plainestFirst.indexOf(finding));
    const isAnothers = (symptom: Symptom): boolean =>
      finding.symptoms.some(({ key, step }) => key === symptom.key && step === symptom.step)
        ? plainer.some((other) => explains(other, symptom, finding))
        : plainer.some((other) => other.symptoms.some((one) => isAlike(one, symptom)));
    const all = symptoms.of(trial);
    const isIncidental = (symptom: Symptom): boolean =>
      all.filter((one) => isAtOnePlace(one, symptom)).every(isAnothers);
    return {
      testCase: caseOf(scenario, noise.rulesToSave(trial)),
      cells: trial.cells,
      isInvalid: isInvalid(finding),
      timeoutMs: timeoutOf(scenario),
      incidental: all.filter(isIncidental).flatMap(({ difference }) => difference ?? []),
    };
  });
  return [...new Map(cases.map((one) => [one.testCase.id, one])).values()];
}

function isInvalid({ scenario }: FoundCause): boolean {
  return lastCall(scenario).input.breach !== undefined;
}

function byValidity(a: FoundCause, b: FoundCause): number {
  return Number(isInvalid(a)) - Number(isInvalid(b));
}

function sizeOf({ scenario }: FoundCause): number {
  return keyOfScenario(scenario).length;
}

function isAlike(a: Symptom, b: Symptom): boolean {
  return a.key === b.key || a.marks.some((mark) => b.marks.includes(mark));
}

function isAtOnePlace({ difference: a }: Symptom, { difference: b }: Symptom): boolean {
  return a?.step === b?.step && a?.path === b?.path;
}
