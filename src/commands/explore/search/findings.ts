import { type Input, keyOf } from "../inputs/input.ts";
import { covers, type Traits } from "../shrink/traits.ts";
import type { Symptom } from "./symptoms.ts";
import type { Trial } from "./trial.ts";

/** One cause, by its smallest known input. */
export interface FoundCause {
  input: Input;
  traits: Traits;
  /** Those of `traits.plain` without which it does not show. */
  needed?: Set<string>;
  /** All that this input shows. */
  symptoms: Symptom[];
  /** Every run of this input so far. */
  trials: Trial[];
  /** The input before shrinking, in case the small one does not hold up. */
  origin?: Pick<FoundCause, "input" | "trials">;
}

type Sighting = Pick<FoundCause, "input" | "traits">;

/** Whether a finding accounts for a symptom of another input: it shows the same, with nothing that the other lacks. */
export function explains(finding: FoundCause, symptom: Symptom, { input, traits }: Sighting): boolean {
  const own = finding.input.breach;
  if (!shows(finding, symptom)) return false;
  if (own) return input.breach !== undefined && (symptom.bothRefuse === true || own.kind === input.breach.kind);
  return covers(traits.broad, finding.traits.broad) && covers(traits.plain, finding.needed ?? new Set());
}

export function shows({ symptoms }: Pick<FoundCause, "symptoms">, { key }: Symptom): boolean {
  return symptoms.some((symptom) => symptom.key === key);
}

/** Without each finding that the others account for. Of two that account for each other, the smaller stays. */
export function distinct(findings: readonly FoundCause[]): FoundCause[] {
  const kept = new Set(findings);
  const size = (finding: FoundCause): number => keyOf(finding.input).length;
  for (const finding of findings.toReversed().sort((a, b) => size(b) - size(a))) {
    const others = [...kept].filter((other) => other !== finding);
    if (finding.symptoms.every((symptom) => others.some((other) => explains(other, symptom, finding))))
      kept.delete(finding);
  }
  return [...kept];
}
