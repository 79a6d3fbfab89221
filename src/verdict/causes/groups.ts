// Which occurrences are one mistake. Two that share a link are; and one that follows from another goes with that other.

import { stringifyJson } from "../../base/json/stringify.ts";
import { distinct, groupBy } from "../../base/lists.ts";
import { labelled } from "../../compare/answers/lines.ts";
import { generalPath } from "../../compare/answers/paths.ts";
import { spelled } from "../../compare/signature/signature.ts";
import { acceptanceOf, coversOf, TOOLS_FOR_A_PATTERN } from "./acceptance.ts";
import { changedWordsOf, leadersIn, type SideOf } from "./followers.ts";
import { isOfAChoice, isOfAValue, namedValues, traitsOfStep } from "./inputs.ts";
import type { Occurrence } from "./occurrences.ts";
import { isKeyOfAnyAnswer } from "./places.ts";
import { reasonAt } from "./reasons.ts";

export interface CauseGroup {
  members: [Occurrence, ...Occurrence[]];
  /** What only repeats a member, follows from one, or shows it by the way. */
  followers: Occurrence[];
  /** It is a line that reads the same in every answer of its tools, and so holds no data. */
  isWording: boolean;
}

/** Occurrences with an equal one are joined. */
type Link = unknown[];

export interface Grouping {
  /** Each case is as small as it can be, and no other of its tool accounts for it, as under `explore`. */
  areApart: boolean;
  isKnown(one: Occurrence): boolean;
  /** Whether the tool has a case that succeeds, and in which the servers agree. */
  agreesSomewhere(tool: string): boolean;
}

/** With more lines than this that differ each in its own way, a text is simply another text. */
const MOST_APART_IN_A_TEXT = 3;
/** An indented line without a label goes on with the value of the line before it. */
const CONTINUATION = /^\s[^:]+$/;

export function causeGroupsOf(byCase: Occurrence[][], grouping: Grouping): CauseGroup[] {
  const sideOf = (one: Occurrence): string => `${one.ids} ${grouping.isKnown(one)}`;
  const leaders = leadersIn(byCase, sideOf, grouping.areApart);
  const free = byCase.flat().filter((one) => !leaders.has(one));
  const ofRun = linksAcross(free, sideOf, grouping.areApart);
  const linked = joinedByLinks(free, (one) =>
    [...linksOf(one, grouping.areApart), ...(ofRun.get(one) ?? [])].map((link) => sideOf(one) + JSON.stringify(link)),
  );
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
  const { description, subject, source, owner, stored, difference, shown } = one;
  const { key, isPerTool, isVague, words, inTool } = description;
  // A field of a tree is the same one at every level.
  const own = [key.replace(/(\.\w+\[\*\])\1+/g, "$1"), isPerTool && subject];
  const common: Link[] = inTool ? [[inTool, subject]] : [];
  if (source)
    common.push([
      source.tool,
      source.argument,
      source.part ?? source.verb,
      source.verb === "change" && changedWordsOf(one),
    ]);
  // A field is the same one, even in a case that happens to send its name.
  if (description.spot && !words && shown.kind === "presence" && shown.path.startsWith("$"))
    common.push([subject, description.verb, shown.path]);
  common.push(...linksOfLine(one));
  // Where one server gives one reason and the other gives several, they differ in one check.
  if (description.scope !== "anywhere") common.push(...reasonsOf(one).map((reason, side) => [subject, side, reason]));
  const oddity = areApart ? stored.oddityOfReplyAt(difference.step) : undefined;
  if (oddity !== undefined && refusalsOf(one).some(Boolean)) common.push([oddity]);
  // One piece of code makes a field of a reply, however each reply shows that.
  const field = one.contrast?.place.root === "$" ? one.contrast.place.keys.at(-1) : undefined;
  const isOwnField = typeof field === "string" && !isKeyOfAnyAnswer(field) && description.harm !== "habit";
  if (areApart && stored.hasMadeUpReplies && isOwnField) common.push([subject, generalPath(shown.path)]);
  // Tools share the code that makes a field, where it is wrong by the very same values. Counts and flags are too often alike.
  const isTooPlain = shown.sides.every(({ value }) => /^(?:\d+|true|false)$/.test(value));
  if (areApart && isOwnField && !isTooPlain && oddTraitsOf(one).length === 0) common.push([field, shown.sides]);
  if (description.inCall) common.push([description.inCall, owner.id, difference.step]);
  if (words) return common;
  // A text repeats what varies in `structuredContent`.
  if (difference.kind === "noise") return [own, [owner.id, difference.step, difference.sides]];
  // A list and the lists in it are in another order for one reason. Each way to sort it has code of its own.
  if (difference.kind === "order")
    return [
      [...own, ...(areApart ? oddTraitsOf(one).filter(isOfAChoice) : [])],
      [owner.id, difference.step, difference.path],
    ];
  if (!isVague || !areApart) return [own, ...common];

  const inputs = owner.steps.flatMap((_, at) => namedValues(stored.argumentsOf(at + 1)));
  const values = inputs.map(([name, value]) => `${name.split(".").at(-1)} ${stringifyJson(value)}`).sort();
  // Tools share the code that reads an argument which they all have.
  if (one.contrast?.place.root === "sent")
    common.push(...oddTraitsOf(one).map((trait) => [trait.slice(subject.length), description.exactly]));
  // Tools share the code that reads a member of a reply.
  if (stored.hasMadeUpReplies && one.contrast?.place.root === "$" && one.contrast.place.keys.at(-1) !== "text")
    common.push([key, shown.sides]);
  // The same values give the same two answers, in any order and in any tool.
  return [...common, [owner.id], [key, shown.sides, values, owner.files, values.length === 0 && subject]];
}

function linksOfLine({ contrast, owner, difference }: Occurrence): Link[] {
  if (contrast?.change.line === undefined) return [];
  const { kind, line, sides } = contrast.change;
  const texts = sides.map(spelled);
  const inText = [owner.id, difference.step, difference.path];
  if (kind === "presence") {
    // Lines that one side lacks one after another are one passage.
    const passage = [line, line + 1].map((at) => [...inText, sides.indexOf(undefined), at]);
    return CONTINUATION.test(texts.join("")) ? [...passage, [...inText, line - 1]] : passage;
  }
  // Tools share the code that writes a line such as `Author: none`. But any two mistakes may change a count alike.
  const isTelling = distinct(texts.map((text) => text.replace(/\d+/g, "0"))).length > 1 && texts.every(labelled);
  return [[...inText, line], ...(isTelling ? [texts.map((text) => text.trimStart())] : [])];
}

/** What is odd about the values of the call that shows it. */
function oddTraitsOf({ stored, owner, difference }: Occurrence): string[] {
  return traitsOfStep(stored, difference.step ?? owner.steps.length).filter(isOfAValue);
}

/** For a difference in an answer, why each side refuses the call, if it does. */
function refusalsOf({ contrast, stored }: Occurrence): (string | undefined)[] {
  const { root, step = 0 } = contrast?.place ?? {};
  const sides = root === "$" || root === "error" ? (contrast?.sides ?? []) : [];
  return sides.map(({ implementations: [id] }) => reasonAt(stored, id, step)?.key);
}

/** Where both sides refuse a call, and it is their words that differ. */
function reasonsOf(one: Occurrence): string[] {
  const [usual, odd] = refusalsOf(one);
  return usual && odd && usual !== odd ? [usual, odd] : [];
}

/** The links that depend on what the other cases show. */
function linksAcross(all: Occurrence[], sideOf: SideOf, areApart: boolean): Map<Occurrence, Link[]> {
  const links = new Map(all.map((one): [Occurrence, Link[]] => [one, []]));
  // No baseline could accept the one with the plainest input, and not the others.
  const vague = new Set(all.flatMap(({ description }) => (areApart && description.isVague ? description.key : [])));
  for (const same of groupBy(
    all.filter(({ description }) => vague.has(description.key)),
    sideOf,
  ))
    for (const [one, cover] of coversOf(same.map((one) => [one, acceptanceOf(one)]))) links.get(one)?.push([cover]);

  const patterned = all.filter(({ description }) => description.pattern);
  for (const same of groupBy(patterned, (one) => sideOf(one) + one.description.pattern)) {
    if (new Set(same.filter(isTelling).map(({ subject }) => subject)).size < TOOLS_FOR_A_PATTERN) continue;
    for (const one of same) links.get(one)?.push([one.description.pattern]);
  }

  // Words that replace others are a cause where several cases have them. Else they are one more wrong value.
  const worded = groupBy(
    all.filter(({ description }) => description.words),
    (one) => sideOf(one) + one.description.key,
  );
  const rare = worded.filter((same) => same.every(({ owner }) => owner === same[0].owner));
  for (const one of worded.filter((same) => !rare.includes(same)).flat()) links.get(one)?.push([one.description.key]);
  for (const inOneText of groupBy(
    rare.flat(),
    ({ owner, difference }) => `${owner.id} ${difference.step} ${difference.path}`,
  )) {
    const sorts = groupBy(inOneText, ({ description }) => description.key);
    for (const [at, sort] of sorts.entries()) {
      for (const one of sort) {
        const plain = areApart ? [one.owner.id] : [one.description.words?.otherwise, one.subject];
        // Two mistakes seldom need the same several calls before them.
        const mayBeApart = sorts.length <= MOST_APART_IN_A_TEXT && !(areApart && one.owner.steps.length > 2);
        links.get(one)?.push(at > 0 && mayBeApart ? [...plain, at] : plain);
      }
    }
  }
  return links;
}

/** A habit shows in many tools anyway. And wrong values that each need an odd input may each have a reason of their own. */
function isTelling(one: Occurrence): boolean {
  const { harm, isVague } = one.description;
  return harm !== "habit" && !(isVague && acceptanceOf(one).given?.some(isOfAValue));
}

function joinedByLinks(all: Occurrence[], linksOfOne: (one: Occurrence) => string[]): CauseGroup["members"][] {
  const parents = all.map((_, at) => at);
  const rootOf = (at: number): number => {
    let root = at;
    while (parents[root] !== root) root = parents[root] = parents[parents[root] as number] as number;
    return root;
  };
  const links = all.flatMap((one, at) => linksOfOne(one).map((name) => ({ name, at })));
  for (const same of groupBy(links, ({ name }) => name))
    for (const { at } of same) parents[rootOf(at)] = rootOf(same[0].at);
  return groupBy(all.keys(), rootOf).map((same) => same.map((at) => all[at]) as CauseGroup["members"]);
}

/** Three fields that an object always lacks together are one cause, as are the lines of a constant heading. */
function joinedBySpot(
  linked: CauseGroup["members"][],
  { agreesSomewhere, areApart }: Grouping,
  sideOf: SideOf,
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
      members.map(
        ({ owner, difference, description }) =>
          `${stringifyJson(owner.steps.map(({ params = null }) => params))} ${difference.step} ${description.spot}`,
      ),
    );
    const isAtASpot = description.spot !== undefined && (isWording || !description.words);
    // Two mistakes seldom need the very same odd input, or the same several calls.
    const isOfOddInput = areApart && members.every((one) => oddTraitsOf(one).length > 0 || one.owner.steps.length > 2);
    const cases = new Set(
      members.map(({ owner, difference }) => `${owner.id} ${difference.step ?? owner.steps.length}`),
    );
    const shared = isOfOddInput ? cases : isAtASpot ? spots : [at];
    return { members, isWording, spots: sideOf(members[0]) + JSON.stringify([...shared]) };
  });
  return groupBy(groups, ({ spots }) => spots).map((same) => ({
    members: same.flatMap(({ members }) => members) as CauseGroup["members"],
    followers: [],
    isWording: same[0].isWording,
  }));
}
