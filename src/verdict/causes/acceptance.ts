// What a baseline holds of a cause, and which occurrences that covers.

import { groupBy } from "../../base/lists.ts";
import type { Acceptance } from "../../model/baseline.ts";
import { hasTrait, isOfAValue, traitsOfStep } from "./inputs.ts";
import { type Occurrence, whatOf } from "./occurrences.ts";

/** What a baseline holds of it. */
export function acceptanceOf(occurrence: Occurrence): Acceptance {
  const { description, difference, subject } = occurrence;
  const [what, { scope }] = [whatOf(description), description];
  if (scope === "anywhere") return { what };
  const given = scope ? [...new Set(traitsFor(occurrence, scope === "call"))].sort() : [];
  // Any call of the case may have written a file.
  if (difference.step === undefined) return { what, given: scope ? given : [subject] };
  const telling = given.filter((trait) => trait !== subject);
  return { what, tool: subject, given: telling.length > 0 ? telling : undefined };
}

export function isCoveredBy(occurrence: Occurrence, { what, tool, given = [] }: Acceptance): boolean {
  const { description, subject } = occurrence;
  if (what !== whatOf(description) || (tool ?? subject) !== subject) return false;
  const traits = [subject, ...traitsFor(occurrence, false)];
  const isMore = (trait: string): boolean => isOfAValue(trait) && !given.includes(trait);
  return given.every((wanted) => hasTrait(traits, wanted)) && !(description.scope === "input" && traits.some(isMore));
}

function traitsFor({ stored, difference: { step } }: Occurrence, isOfItsCall: boolean): string[] {
  const steps = stored.result.steps.map((_, at) => at + 1).slice(isOfItsCall && step ? step - 1 : 0, step);
  return steps.flatMap((one) => traitsOfStep(stored, one));
}

/** The fewest that cover all of it. What only goes with the cause is accepted no further than its own tool. */
export function acceptancesOf(members: Occurrence[], followers: Occurrence[]): Acceptance[] {
  const narrowed = (one: Occurrence): Acceptance => ({
    ...acceptanceOf(one),
    ...(one.difference.step && { tool: one.subject }),
  });
  const wanted = [
    ...members.map((one) => ({ one, acceptance: acceptanceOf(one) })),
    ...followers.filter(({ original }) => !original).map((one) => ({ one, acceptance: narrowed(one) })),
  ];
  const widthOf = ({ tool, given = [] }: Acceptance): number => (tool ? 1 : 0) + given.length;
  return groupBy(wanted, ({ acceptance }) => acceptance.what).flatMap((same) => {
    const kept: Acceptance[] = [];
    for (const { one, acceptance } of same.sort((a, b) => widthOf(a.acceptance) - widthOf(b.acceptance)))
      if (!kept.some((wider) => isCoveredBy(one, wider))) kept.push(acceptance);
    return kept;
  });
}
