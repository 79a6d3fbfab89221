// Each case of `explore` is as small as it can be, and no other case of its tool accounts for it. That tells causes
// apart, and joins them, where a habit such as "differs at `text`" is too vague to.

import { stringifyJson } from "../../base/json/stringify.ts";
import { entriesOf, isObject, type Json, member } from "../../base/json/value.ts";
import type { CaseResult } from "../../model/result.ts";
import { type Group, joinedBy, keyOf } from "./group.ts";
import type { Habit } from "./habit.ts";
import type { Occurrence } from "./occurrences.ts";

/** A case that shows nothing new in its tool leads a cause all the same, where its habit is vague. */
export function keepApart(byCase: Occurrence[][], habits: Map<Occurrence, Habit>): void {
  const seen = new Set<string>();
  for (const own of byCase) {
    const keys = own.map((one) => `${one.subject} ${keyOf(one, habits.get(one) as Habit)}`);
    const lead = keys.every((key) => seen.has(key)) && own.find((one) => habits.get(one)?.isVague);
    for (const key of keys) seen.add(key);
    if (!lead || lead.owner.invalidInput) continue;
    const habit = habits.get(lead) as Habit;
    // Such a refusal is particular enough to stand for one check.
    if (habit.repeatsInput && lead.owner.steps.length === 1) continue;
    habits.set(lead, { ...habit, key: `${habit.key} ${lead.owner.id}` });
  }
}

/** The wrong values that only one case shows are one cause, whose title names each place. */
export function joinedByCase(groups: Group[]): Group[] {
  return joinedBy(groups, (group) => {
    const owner = soleVagueCase(group);
    const [{ ids, difference }] = group.members;
    return owner && JSON.stringify([owner.id, ids, difference.known, group.habits[0].verb]);
  });
}

/** So are two cases with the same values in their input, in any order and in any tool, that go wrong in the same way. */
export function joinedByInput(groups: Group[]): Group[] {
  return joinedBy(groups, (group) => {
    const owner = soleVagueCase(group);
    const [{ ids, difference, habit, shown }] = group.members;
    // A refusal is known by its words, which the key has. Any other vague habit is known only by its values.
    const values = habit.isPerTool || habit.unlessRepeated ? shown.sides.map(({ value }) => value) : [];
    return owner && JSON.stringify([valuesGivenBy(owner), ids, difference.known, habit.key, values]);
  });
}

function soleVagueCase({ habits, members }: Group): CaseResult | undefined {
  const [{ owner }] = members;
  return habits.every(({ isVague }) => isVague) && members.every((one) => one.owner === owner) ? owner : undefined;
}

/** Each with the name of its argument, sorted. */
function valuesGivenBy({ steps, files }: CaseResult): string[] {
  const named = (value: Json, name: string): string[] => {
    if (Array.isArray(value)) return value.flatMap((item) => named(item, name));
    if (isObject(value)) return entriesOf(value).flatMap(([key, item]) => named(item, key));
    return [`${name} ${stringifyJson(value)}`];
  };
  const inputs = steps.map(({ params }) => member(params, "arguments") ?? params ?? null);
  return named([...inputs, files ?? {}], "").sort();
}
