// Gathers the differences of a run by cause: one for each thing that a server does differently, the worst first.

import { generalPath } from "../compare/answers/paths.ts";
import { type CaseResult, type Cause, HARMS } from "../model/result.ts";
import { splitOf } from "../model/sides.ts";
import { joinedByCase, joinedByInput, keepApart } from "./causes/explored.ts";
import { type Group, joinedBy, keyOf } from "./causes/group.ts";
import { doing, type Habit, inWords } from "./causes/habit.ts";
import { type Occurrence, occurrencesIn } from "./causes/occurrences.ts";
import { checkedRule } from "./causes/rules.ts";
import type { ComparedRun } from "./causes/stored-case.ts";

/** Checking a rule compares answers again, so a run with hundreds of causes gets rules for the first only. */
const MOST_RULES = 100;
/** With more lines than this that differ each in its own way, a text is simply another text. */
const MOST_APART_IN_A_TEXT = 3;

/** `areApart` says that each case is known to be about something of its own, as those of `explore` are. */
export function causesOf(run: ComparedRun, areApart = false): Cause[] {
  const byCase = run.cases.flatMap((owner) => (owner.differences.length > 0 ? [occurrencesIn(run, owner)] : []));
  const habits = countedHabits(byCase);
  if (areApart) keepApart(byCase, habits);
  const byHabit = splitOf(byCase.flat(), (one) => keyOf(one, habits.get(one) as Habit)).map(
    (members): Group => ({ members, habits: members.map((one) => habits.get(one)) as Group["habits"] }),
  );
  const groups = areApart ? joinedByInput(joinedByCase(byHabit)) : byHabit;
  const agreeing = groups.some(({ habits }) => habits[0].lines) ? subjectsThatAgree(run) : new Set<string>();

  return joinedBySpot(groups.map((group) => (isWording(group, agreeing) ? asWording(group) : group)))
    .map((group) => ({ group, cause: causeOf(group, areApart) }))
    .sort((a, b) => rankOfInput(a.group) - rankOfInput(b.group) || byUrgency(a.cause, b.cause))
    .map(({ group, cause }, rank) => {
      const hasRule = rank < MOST_RULES && group.habits.every(({ rule }) => rule);
      return { ...cause, rule: hasRule ? checkedRule(run, group.members, byCase) : undefined };
    });
}

/** Words that replace others are a habit only where several cases have them. Else they are one more wrong value. */
function countedHabits(byCase: Occurrence[][]): Map<Occurrence, Habit> {
  const worded = byCase.flat().filter(({ habit }) => habit.unlessRepeated);
  const rare = new Set(
    splitOf(worded, (one) => keyOf(one, one.habit)).flatMap((same) =>
      same.every(({ owner }) => owner === same[0].owner) ? same : [],
    ),
  );
  const habits = new Map(byCase.flat().map((one) => [one, one.habit]));
  const texts = splitOf(rare, ({ owner, difference }) => `${owner.id} ${owner.differences.indexOf(difference)}`);
  for (const inOneText of texts) {
    const sorts = splitOf(inOneText, ({ habit }) => habit.key);
    const areApart = sorts.length > 1 && sorts.length <= MOST_APART_IN_A_TEXT;
    for (const [at, sort] of sorts.entries()) {
      for (const one of sort) {
        const plain = one.habit.unlessRepeated as Habit;
        const key = areApart && at > 0 ? `${plain.key} ${at}` : plain.key;
        const tail = areApart && one.shown.line ? `, line ${one.shown.line}` : plain.tail;
        habits.set(one, { ...plain, key, tail, generalTail: plain.generalTail ?? plain.tail ?? "" });
      }
    }
  }
  return habits;
}

function subjectsThatAgree({ cases, answers }: ComparedRun): Set<string | undefined> {
  const succeeds = ({ cells }: CaseResult): boolean =>
    Object.values(cells).some(({ answer = "" }) => answers[answer]?.steps.at(-1)?.outcome === "success");
  return new Set(cases.filter((one) => one.parity === "agree" && succeeds(one)).map(({ tool }) => tool));
}

/** A line that is the same in every answer of its tools holds no data. */
function isWording({ habits, members }: Group, agreeing: Set<string | undefined>): boolean {
  if (!habits[0].lines || members.some(({ subject }) => agreeing.has(subject))) return false;
  const byTool = splitOf(members, ({ subject }) => subject);
  return byTool.every((same) => same.every(({ habit }) => habit.lines === same[0].habit.lines));
}

function asWording({ habits, members }: Group): Group {
  return { members, habits: habits.map((habit) => ({ ...habit, harm: "wording" })) as Group["habits"] };
}

/** Three fields that an object always lacks together are one cause, as are the lines of a constant heading. */
function joinedBySpot(groups: Group[]): Group[] {
  const spotsOf = (group: Group): string => {
    const [{ spot, harm, verb, lines }] = group.habits;
    if (spot === undefined || (lines && harm !== "wording")) return keyOf(group.members[0], group.habits[0]);
    const spots = group.members.map(
      ({ owner, difference }, at) => `${owner.id} ${difference.step} ${group.habits[at]?.spot}`,
    );
    return JSON.stringify([verb, group.members[0].ids, group.members[0].difference.known, [...new Set(spots)]]);
  };
  return joinedBy(groups, spotsOf);
}

function causeOf({ habits, members }: Group, takesFirst: boolean): Omit<Cause, "rule"> {
  const owners = [...new Set(members.map(({ owner }) => owner))];
  const sizes = new Map(owners.map((owner) => [owner, takesFirst ? 0 : sizeOf(owner)]));
  const example = members.reduce((a, b) => ((sizes.get(b.owner) ?? 0) < (sizes.get(a.owner) ?? 0) ? b : a));
  const { owner, difference, shown, ids } = example;
  const tools = [...new Set(members.map(({ subject }) => subject))];
  const varies = members.some((one) => one.shown.path !== shown.path);
  const isPartlyKnown = members.every((one) => one.difference.newFor);
  const fresh = new Set(members.flatMap((one) => one.difference.newFor ?? []));
  const newFor = isPartlyKnown ? ` (new for ${[...fresh].join(", ")})` : "";
  const isTie = ids.length === 0 || difference.sides[0]?.implementations.some((id) => difference.against.includes(id));
  return {
    summary: titleOf(habits[members.indexOf(example)] as Habit, habits, ids, tools) + newFor,
    kind: shown.kind,
    harm: habits[0].harm,
    path: varies ? generalPath(shown.path) : shown.path,
    against: isTie ? difference.against : ids,
    tools,
    cases: owners.map(({ id }) => id),
    example: {
      case: owner.id,
      difference: owner.differences.indexOf(difference),
      shown: shown === difference ? undefined : { path: shown.path, line: shown.line, sides: shown.sides },
    },
    known: difference.known,
  };
}

function titleOf(example: Habit, habits: Habit[], ids: string[], tools: string[]): string {
  const { verb, object, generalTail, isPlaced } = example;
  const tailsVary = habits.some((other) => other.tail !== example.tail);
  const tail = (tailsVary ? (generalTail ?? example.tail) : example.tail) ?? "";
  const exact = new Set(habits.flatMap(({ detail }) => detail ?? []));
  const details = exact.size > 1 ? [...new Set([...exact].map(generalPath))] : [...exact];
  const words = verb ? [doing(ids, verb), object, inWords(details)] : details.slice(0, 1);
  const title = words.filter(Boolean).join(" ") + tail;
  if (tools.length > 1) return `${title}, in ${tools.length} tools`;
  const hasClause = `${object}${tail}`.includes(", ") || (example.isVague && details.length === 0);
  return isPlaced ? title : `${title}${hasClause ? "," : ""} in ${tools[0]}`;
}

function sizeOf({ steps, differences }: CaseResult): number {
  return JSON.stringify(steps).length + differences.length * 20;
}

/** What only invalid input shows comes after all else that is new, and what the baseline knows comes last. */
function rankOfInput({ members }: Group): number {
  return members[0].difference.known ? 2 : Number(members.every(({ owner }) => owner.invalidInput));
}

function byUrgency(a: Omit<Cause, "rule">, b: Omit<Cause, "rule">): number {
  const rankOf = ({ harm = "value" }: Pick<Cause, "harm">): number => HARMS.indexOf(harm);
  return (
    Number(a.known ?? false) - Number(b.known ?? false) || rankOf(a) - rankOf(b) || b.cases.length - a.cases.length
  );
}
