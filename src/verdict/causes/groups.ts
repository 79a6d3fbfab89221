// Which occurrences are one mistake. Two that share a link are; and one that follows from another goes with that other.

import { stringifyJson } from "../../base/json/stringify.ts";
import { groupBy } from "../../base/lists.ts";
import { acceptanceOf } from "./acceptance.ts";
import { leadersIn } from "./followers.ts";
import { namedValues, traitsOfStep } from "./inputs.ts";
import type { Occurrence } from "./occurrences.ts";

export interface CauseGroup {
  members: [Occurrence, ...Occurrence[]];
  /** What only repeats a member, follows from one, or shows it by the way. */
  followers: Occurrence[];
  /** It is a line that reads the same in every answer of its tools, and so holds no data. */
  isWording: boolean;
}

interface Link {
  name: unknown[];
  /** The search has found two cases of one tool to be about two things, so only the first with this name is linked. */
  oncePer?: string;
}

export interface Grouping {
  /** Each case is as small as it can be, and no other of its tool accounts for it, as under `explore`. */
  areApart: boolean;
  isKnown(one: Occurrence): boolean;
  /** Whether the tool has a case that succeeds, and in which the servers agree. */
  agreesSomewhere(tool: string): boolean;
}

const TOOLS_FOR_A_PATTERN = 3;
/** With more lines than this that differ each in its own way, a text is simply another text. */
const MOST_APART_IN_A_TEXT = 3;

export function causeGroupsOf(byCase: Occurrence[][], grouping: Grouping): CauseGroup[] {
  const sideOf = (one: Occurrence): string => `${one.ids} ${grouping.isKnown(one)}`;
  const leaders = leadersIn(byCase, sideOf, grouping.areApart);
  const free = byCase.flat().filter((one) => !leaders.has(one));
  const ofRun = linksAcross(free, sideOf, grouping.areApart);
  const linked = joinedByLinks(free, (one) => [...linksOf(one, grouping.areApart), ...(ofRun.get(one) ?? [])], sideOf);
  const groups = joinedBySpot(linked, grouping, sideOf);

  const homes = new Map(groups.flatMap((group) => group.members.map((one) => [one, group] as const)));
  for (const [one, first] of leaders) {
    let leader = first;
    while (leaders.has(leader)) leader = leaders.get(leader) as Occurrence;
    homes.get(leader)?.followers.push(one);
  }
  return groups;
}

function linksOf(one: Occurrence, areApart: boolean): Link[] {
  const { description, subject, source, owner, stored, difference } = one;
  const { key, exactly, isPerTool, isVague, words, inTool } = description;
  const own = { name: [key, isPerTool && subject] };
  const common: Link[] = source ? [{ name: [source], oncePer: subject }] : [];
  if (inTool) common.push({ name: [inTool, subject] });
  // A field is the same one, even in a case that happens to send its name.
  if (description.spot && !words && one.shown.kind === "presence" && one.shown.path.startsWith("$"))
    common.push({ name: [subject, description.verb, one.shown.path] });
  if (words) return common;
  // A text repeats what varies in `structuredContent`.
  if (difference.kind === "noise") return [own, { name: [owner.id, difference.step, difference.sides] }];
  // A list and the lists in it are in another order for one reason.
  if (difference.kind === "order") return [own, { name: [owner.id, difference.step, difference.path] }];
  if (!isVague || !areApart || (owner.invalidInput && !isPerTool)) return [own, ...common];

  const inputs = owner.steps.flatMap((_, at) => namedValues(stored.argumentsOf(at + 1)));
  const values = inputs.map(([name, value]) => `${name.split(".").at(-1)} ${stringifyJson(value)}`).sort();
  const step = difference.step ?? 0;
  const isAsking = step > 1 && !source && namedValues(stored.argumentsOf(step)).length > 0;
  return [
    ...common,
    { ...own, oncePer: subject },
    { name: [owner.id] },
    // No baseline could accept one of these without the other.
    { name: [acceptanceOf(one)] },
    // One tool misspells the same text in the same way, wherever that came from.
    ...(description.pattern ? [{ name: [key, subject, one.shown.sides] }] : []),
    // The same values go wrong in the same way, in any order and in any tool.
    { name: [key, exactly, values, owner.files, values.length === 0 && subject] },
    // One reader goes wrong in the same way after different writes.
    ...(isAsking ? [{ name: [key, exactly, traitsOfStep(stored, step)], oncePer: stored.subjectOf(step - 1) }] : []),
  ];
}

/** The links that depend on what the other cases show. */
function linksAcross(
  all: Occurrence[],
  sideOf: (one: Occurrence) => string,
  areApart: boolean,
): Map<Occurrence, Link[]> {
  const links = new Map(all.map((one): [Occurrence, Link[]] => [one, []]));
  const patterned = all.filter(({ description }) => description.pattern);
  for (const same of groupBy(patterned, (one) => sideOf(one) + one.description.pattern)) {
    if (new Set(same.map(({ subject }) => subject)).size < TOOLS_FOR_A_PATTERN) continue;
    for (const one of same) links.get(one)?.push({ name: [one.description.pattern] });
  }

  // Words that replace others are a cause where several cases have them. Else they are one more wrong value.
  const worded = groupBy(
    all.filter(({ description }) => description.words),
    (one) => sideOf(one) + one.description.key,
  );
  const rare = worded.filter((same) => same.every(({ owner }) => owner === same[0].owner));
  for (const one of worded.filter((same) => !rare.includes(same)).flat())
    links.get(one)?.push({ name: [one.description.key] });
  for (const inOneText of groupBy(
    rare.flat(),
    ({ owner, difference }) => `${owner.id} ${difference.step} ${difference.path}`,
  )) {
    const sorts = groupBy(inOneText, ({ description }) => description.key);
    for (const [at, sort] of sorts.entries()) {
      for (const one of sort) {
        const plain = areApart ? [one.owner.id] : [one.description.words?.otherwise, one.subject];
        links.get(one)?.push({ name: at > 0 && sorts.length <= MOST_APART_IN_A_TEXT ? [...plain, at] : plain });
      }
    }
  }
  return links;
}

function joinedByLinks(
  all: Occurrence[],
  linksOfOne: (one: Occurrence) => Link[],
  sideOf: (one: Occurrence) => string,
): CauseGroup["members"][] {
  const parents = all.map((_, at) => at);
  const rootOf = (at: number): number => {
    let root = at;
    while (parents[root] !== root) root = parents[root] = parents[parents[root] as number] as number;
    return root;
  };
  const firsts = new Map<string, number>();
  const firstOf = (name: string, at: number): number => {
    if (!firsts.has(name)) firsts.set(name, at);
    return firsts.get(name) as number;
  };
  for (const [at, one] of all.entries()) {
    for (const { name, oncePer } of linksOfOne(one)) {
      const link = sideOf(one) + JSON.stringify(name);
      if (oncePer !== undefined && all[firstOf(`${link} in ${oncePer}`, at)]?.owner !== one.owner) continue;
      parents[rootOf(at)] = rootOf(firstOf(link, at));
    }
  }
  return groupBy([...all.keys()], (at) => String(rootOf(at))).map(
    (same) => same.map((at) => all[at]) as CauseGroup["members"],
  );
}

/** Three fields that an object always lacks together are one cause, as are the lines of a constant heading. */
function joinedBySpot(
  linked: CauseGroup["members"][],
  { agreesSomewhere }: Grouping,
  sideOf: (one: Occurrence) => string,
): CauseGroup[] {
  const isConstant = (same: CauseGroup["members"]): boolean =>
    !agreesSomewhere(same[0].subject) &&
    same.every(({ description }) => description.words?.lines === same[0].description.words?.lines);
  const groups = linked.map((members, at) => {
    const [{ description }] = members;
    const isRepeated = description.words !== undefined && members.some(({ owner }) => owner !== members[0].owner);
    const isWording =
      isRepeated &&
      members.every((one) => one.description.key === description.key) &&
      groupBy(members, ({ subject }) => subject).every(isConstant);
    const spots = new Set(
      members.map(({ owner, difference, description }) => `${owner.id} ${difference.step} ${description.spot}`),
    );
    const isAtASpot = description.spot !== undefined && (isWording || !description.words);
    return { members, isWording, spots: isAtASpot ? sideOf(members[0]) + JSON.stringify([...spots]) : String(at) };
  });
  return groupBy(groups, ({ spots }) => spots).map((same) => ({
    members: same.flatMap(({ members }) => members) as CauseGroup["members"],
    followers: [],
    isWording: same[0].isWording,
  }));
}
