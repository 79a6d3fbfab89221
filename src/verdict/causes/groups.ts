// Which occurrences are one mistake. Two that share a link are; and one that follows from another goes with that other.

import { stringifyJson } from "../../base/json/stringify.ts";
import { dropsFalsy } from "../../compare/signature/signature.ts";
import { wordsAmong } from "../../compare/signature/tokens.ts";
import { splitOf } from "../../model/sides.ts";
import { isOfAValue, namedValues, traitsOf } from "./inputs.ts";
import { acceptanceOf, type Occurrence } from "./occurrences.ts";

export interface Group {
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

export function groupsOf(byCase: Occurrence[][], grouping: Grouping): Group[] {
  const sideOf = (one: Occurrence): string => `${one.ids} ${grouping.isKnown(one)}`;
  const leaders = leadersIn(byCase, sideOf, grouping.areApart);
  const free = byCase.flat().filter((one) => !leaders.has(one));
  const ofRun = linksAcross(free, sideOf, grouping.areApart);
  const linked = joined(free, (one) => [...linksOf(one, grouping.areApart), ...(ofRun.get(one) ?? [])], sideOf);
  const groups = joinedBySpot(linked, grouping, sideOf);

  const homes = new Map(groups.flatMap((group) => group.members.map((one) => [one, group] as const)));
  for (const [one, first] of leaders) {
    let leader = first;
    while (leaders.has(leader)) leader = leaders.get(leader) as Occurrence;
    homes.get(leader)?.followers.push(one);
  }
  return groups;
}

/** From each occurrence that is no cause of its own to the one that it goes with. */
function leadersIn(
  byCase: Occurrence[][],
  sideOf: (one: Occurrence) => string,
  areApart: boolean,
): Map<Occurrence, Occurrence> {
  const leaders = new Map<Occurrence, Occurrence>();
  const attach = (one: Occurrence, leader: Occurrence | undefined): void => {
    let top = leader;
    while (top && top !== one) top = leaders.get(top);
    if (leader && !top && !leaders.has(one)) leaders.set(one, leader);
  };
  for (const own of byCase) {
    for (const one of own) if (one.original && sideOf(one.original) === sideOf(one)) attach(one, one.original);
    for (const one of own)
      attach(
        one,
        own.find((other) => sideOf(other) === sideOf(one) && follows(one, other)),
      );
  }

  // A smallest case has only the traits that it needs. If those are a faulty write's, it shows what that write has left.
  const upTo = ({ stored }: Occurrence, last: number): string =>
    stored.result.steps
      .slice(0, last)
      .flatMap((_, at) => traitsOf(stored, at + 1))
      .filter(isOfAValue)
      .sort()
      .join();
  const writes = areApart
    ? byCase.flat().filter((one) => !one.difference.step && !leaders.has(one) && one.owner.steps.length === 1)
    : [];
  for (const one of writes.length > 0 ? byCase.flat() : []) {
    const before = upTo(one, (one.difference.step ?? 1) - 1);
    if (before && (one.description.isVague || one.description.harm === "outcome"))
      attach(
        one,
        writes.find((write) => sideOf(write) === sideOf(one) && upTo(write, 1) === before),
      );
  }

  // What a case only meets on its way is another case's. And a key that is lost whatever its value is not lost for being 0.
  const isFalsy = ({ contrast }: Occurrence): boolean =>
    contrast !== undefined && dropsFalsy(contrast.change, contrast.place.root);
  const isSecond = (one: Occurrence): boolean => one.difference.incidental === true || isFalsy(one);
  const namesOf = (one: Occurrence): string[] => {
    const { subject, description, contrast } = one;
    const place = `${subject} ${contrast?.signature.place} ${contrast?.change.sides.map(Boolean)}`;
    const names = isFalsy(one)
      ? [place]
      : [subject + acceptanceOf(one).what, place, description.key, `${wordsOf(one)}`];
    return names.filter(Boolean).map((name) => sideOf(one) + name);
  };
  const all = byCase.flat();
  const seconds = all.filter(isSecond);
  const named = seconds.length > 0 ? all.filter((one) => !isSecond(one)).toReversed() : [];
  const firsts = new Map(named.flatMap((one) => namesOf(one).map((name) => [name, one])));
  for (const one of seconds) attach(one, firsts.get(namesOf(one).find((name) => firsts.has(name)) ?? ""));
  return leaders;
}

function wordsOf({ contrast }: Occurrence): string[] {
  return wordsAmong(contrast?.signature.tokens ?? []);
}

/** Once the servers have parted, what they say later may only tell of that. A file comes before the call that reads it. */
function follows(one: Occurrence, earlier: Occurrence): boolean {
  const [own, other] = [one.contrast, earlier.contrast];
  if (!own || !other || earlier.original || one === earlier) return false;
  const orderOf = ({ place, stored }: typeof own): number =>
    place.step === undefined
      ? Math.max(stored.result.steps.length - 0.5, 1.5)
      : place.step - (place.root === "sent" ? 0.25 : 0);
  const [, part = "method"] = other.place.keys;
  const isOtherRequest =
    other.place.root === "sent" && (part === "method" || part === "path") && !earlier.description.isVague;
  if (isOtherRequest && own.place.step === other.place.step) return own.place.root !== "sent";
  const isRefusal = earlier.description.harm === "outcome" || other.change.kind === "outcome";
  if (isRefusal && own.place.step === undefined) return true;
  if (orderOf(other) >= orderOf(own) || !(one.description.isVague || one.source)) return false;
  if (isRefusal) return one.source?.tool === earlier.subject || usesWhatWasSent(one, earlier);
  const [words, known] = [wordsOf(one), wordsOf(earlier)];
  return words.length > 0 && words.every((word) => known.includes(word));
}

/** A later difference is taken for the effect of a refused call where it is about what that call named, or is a count. */
function usesWhatWasSent(one: Occurrence, { stored, difference }: Occurrence): boolean {
  const valuesAt = (step = 0): string[] => namedValues(stored.argumentsOf(step)).map(([, value]) => String(value));
  const sent = valuesAt(difference.step);
  return [...valuesAt(one.difference.step), ...wordsOf(one).map((word) => word.slice(1))].some((text) =>
    sent.includes(text),
  );
}

function linksOf(one: Occurrence, areApart: boolean): Link[] {
  const { description, subject, source, owner, stored, difference } = one;
  const { key, exactly, isPerTool, isVague, words, inTool } = description;
  const own = { name: [key, isPerTool && subject] };
  const ofSource = source ? [{ name: [source], oncePer: subject }] : [];
  if (words) return ofSource;
  if (inTool) return [own, { name: [inTool, subject] }];
  // A text repeats what varies in `structuredContent`.
  if (difference.kind === "noise") return [own, { name: [owner.id, difference.step, difference.sides] }];
  // A list and the lists in it are in another order for one reason.
  if (difference.kind === "order") return [own, { name: [owner.id, difference.step, difference.path] }];
  if (!isVague || !areApart || (owner.invalidInput && !isPerTool)) return [own, ...ofSource];

  const inputs = owner.steps.flatMap((_, at) => namedValues(stored.argumentsOf(at + 1)));
  const values = inputs.map(([name, value]) => `${name.split(".").at(-1)} ${stringifyJson(value)}`).sort();
  const step = difference.step ?? 0;
  const isAsking = step > 1 && !source && namedValues(stored.argumentsOf(step)).length > 0;
  return [
    ...ofSource,
    { ...own, oncePer: subject },
    { name: [owner.id] },
    // No baseline could accept one of these without the other.
    { name: [acceptanceOf(one)] },
    // The same values go wrong in the same way, in any order and in any tool.
    { name: [key, exactly, values, owner.files, values.length === 0 && subject] },
    // One reader goes wrong in the same way after different writes.
    ...(isAsking ? [{ name: [key, exactly, traitsOf(stored, step)], oncePer: stored.subjectOf(step - 1) }] : []),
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
  for (const same of splitOf(patterned, (one) => sideOf(one) + one.description.pattern)) {
    if (new Set(same.map(({ subject }) => subject)).size < TOOLS_FOR_A_PATTERN) continue;
    for (const one of same) links.get(one)?.push({ name: [one.description.pattern] });
  }

  // Words that replace others are a cause where several cases have them. Else they are one more wrong value.
  const worded = splitOf(
    all.filter(({ description }) => description.words),
    (one) => sideOf(one) + one.description.key,
  );
  const rare = worded.filter((same) => same.every(({ owner }) => owner === same[0].owner));
  for (const one of worded.filter((same) => !rare.includes(same)).flat())
    links.get(one)?.push({ name: [one.description.key] });
  for (const inOneText of splitOf(
    rare.flat(),
    ({ owner, difference }) => `${owner.id} ${difference.step} ${difference.path}`,
  )) {
    const sorts = splitOf(inOneText, ({ description }) => description.key);
    for (const [at, sort] of sorts.entries()) {
      for (const one of sort) {
        const plain = areApart ? [one.owner.id] : [one.description.words?.otherwise, one.subject];
        links.get(one)?.push({ name: at > 0 && sorts.length <= MOST_APART_IN_A_TEXT ? [...plain, at] : plain });
      }
    }
  }
  return links;
}

function joined(
  all: Occurrence[],
  linksOfOne: (one: Occurrence) => Link[],
  sideOf: (one: Occurrence) => string,
): Group["members"][] {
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
  return splitOf([...all.keys()], (at) => String(rootOf(at))).map(
    (same) => same.map((at) => all[at]) as Group["members"],
  );
}

/** Three fields that an object always lacks together are one cause, as are the lines of a constant heading. */
function joinedBySpot(
  linked: Group["members"][],
  { agreesSomewhere }: Grouping,
  sideOf: (one: Occurrence) => string,
): Group[] {
  const isConstant = (same: Group["members"]): boolean =>
    !agreesSomewhere(same[0].subject) &&
    same.every(({ description }) => description.words?.lines === same[0].description.words?.lines);
  const groups = linked.map((members, at) => {
    const [{ description }] = members;
    const isRepeated = description.words !== undefined && members.some(({ owner }) => owner !== members[0].owner);
    const isWording =
      isRepeated &&
      members.every((one) => one.description.key === description.key) &&
      splitOf(members, ({ subject }) => subject).every(isConstant);
    const spots = new Set(
      members.map(({ owner, difference, description }) => `${owner.id} ${difference.step} ${description.spot}`),
    );
    const isAtASpot = description.spot !== undefined && (isWording || !description.words);
    return { members, isWording, spots: isAtASpot ? sideOf(members[0]) + JSON.stringify([...spots]) : String(at) };
  });
  return splitOf(groups, ({ spots }) => spots).map((same) => ({
    members: same.flatMap(({ members }) => members) as Group["members"],
    followers: [],
    isWording: same[0].isWording,
  }));
}
