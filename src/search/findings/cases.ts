// The findings as the cases that are reported and saved.

import { distinctBy } from "../../base/lists.ts";
import type { Case } from "../../model/case.ts";
import type { Difference } from "../../model/result.ts";
import type { Noise } from "../../noise/find.ts";
import { QUESTION_KINDS } from "../../protocol/session/script.ts";
import { caseOf } from "../case.ts";
import type { Trial } from "../engine/engine.ts";
import { timeoutOf } from "../scenario.ts";
import { changedTextsOf, type Deviation, isCopy } from "./deviations.ts";
import { type Finding, isInvalid, sizeOf } from "./finding.ts";
import type { Findings } from "./findings.ts";
import type { LearntNoise } from "./noise.ts";

/** A finding as a case, with the run that confirmed it. */
export interface ExploredCase {
  testCase: Case;
  cells: Trial["cells"];
  /** Its input breaks the schema on purpose. */
  isInvalid: boolean;
  timeoutMs: number;
  /** Its differences that another case is about. */
  incidental: Pick<Difference, "step" | "path">[];
  /** Where a server varies from run to run, while another is steady. */
  unsteady: Noise[];
}

/** One for each cause, those on valid input first. */
export function casesOfFindings(distinct: readonly Finding[], findings: Findings, noise: LearntNoise): ExploredCase[] {
  const plainestFirst = distinct.toSorted((a, b) => byValidity(a, b) || sizeOf(a) - sizeOf(b));
  const cases = distinct.toSorted(byValidity).map((finding): ExploredCase => {
    const { scenario, trial, shown } = finding;
    const plainer = plainestFirst.slice(0, plainestFirst.indexOf(finding));
    const isAnothers = (deviation: Deviation): boolean =>
      shown.some(({ signature, step }) => signature === deviation.signature && step === deviation.step)
        ? findings.isExplained({ ...finding, deviation }, plainer)
        : plainer.some((other) => other.shown.some((one) => isAlike(one, deviation)));
    const all = noise.deviationsOf(trial);
    // A text and its copy in `structuredContent` are another case's only together.
    const isIncidental = (deviation: Deviation): boolean =>
      all.filter((one) => isAtOnePlace(one, deviation) || isCopy(one, deviation)).every(isAnothers);
    return {
      testCase: withoutIdleAnswers(caseOf(scenario, noise.rulesFor(scenario)), trial),
      cells: trial.cells,
      isInvalid: isInvalid(finding),
      timeoutMs: timeoutOf(scenario),
      unsteady: finding.rate ? [] : unsteadyIn(finding, noise),
      incidental: all.every(isIncidental) ? [] : all.filter(isIncidental).flatMap(({ difference }) => difference ?? []),
    };
  });
  return [...new Map(cases.map((one) => [one.testCase.id, one])).values()];
}

function unsteadyIn({ scenario, shown }: Finding, noise: LearntNoise): Noise[] {
  const all = shown.flatMap(({ difference }) => {
    const varying = difference && noise.oneSidedAt(scenario, difference);
    return varying?.rule ? { ...varying, step: difference?.step } : [];
  });
  return distinctBy(all, ({ path }) => path);
}

/** Without the answers to what no server asked. Roots stay, since a server may ask for them at any time. */
function withoutIdleAnswers(testCase: Case, { cells }: Trial): Case {
  const steps = testCase.steps.map((step, at) => {
    const asked = [...cells.values()].flatMap(({ answer }) => answer?.steps[at]?.asked ?? []);
    const kinds = ["roots", ...asked.map(({ method }) => QUESTION_KINDS.get(String(method)))];
    const kept = Object.entries(step.respond ?? {}).filter(([kind]) => kinds.includes(kind));
    // A server that fell has not told what it asked.
    const isKnown = [...cells.values()].every(({ answer }) => answer);
    return step.respond && isKnown ? { ...step, respond: Object.fromEntries(kept) } : step;
  });
  return { ...testCase, steps };
}

function byValidity(a: Finding, b: Finding): number {
  return Number(isInvalid(a)) - Number(isInvalid(b));
}

function isAlike(a: Deviation, b: Deviation): boolean {
  const hasSameTokens = a.tokens.length > 0 && changedTextsOf(a) === changedTextsOf(b);
  return a.manner === b.manner || hasSameTokens;
}

function isAtOnePlace({ difference: a }: Deviation, { difference: b }: Deviation): boolean {
  return a?.step === b?.step && a?.path === b?.path;
}
