// Gives the members of a reply their edges. Each edge goes to all members in one call, and to fewer only where that hides something.

import { formatPath, type PathKey } from "../../base/json/path.ts";
import { isAtOrBelow, placesIn, valueAt } from "../../base/json/places.ts";
import { isNumber, type Json } from "../../base/json/value.ts";
import { groupBy, least } from "../../base/lists.ts";
import { escapePattern } from "../../base/text/pattern.ts";
import type { ReplyMember } from "./draft.ts";
import { type Endpoint, replyWith } from "./endpoints.ts";
import { isAddress, isOfAPage, kindOfValue, nameAt } from "./guesses.ts";
import { another } from "./pages.ts";
import { BEYOND_ASCII } from "./texts.ts";

/** An endpoint with another reply. */
export interface ReplyChange {
  name: string;
  trait: string;
  changed: Endpoint;
  /** To be told what the servers said, if they refused it. */
  onRefusal?(said: string): void;
}

export interface Edge {
  name: string;
  /** Undefined where it is no edge of such a value. */
  change(value: Json): Json | typeof ABSENT | undefined;
  /** Code tests for it, so that one member with it may keep another from being read. */
  isTestedFor?: true;
}

interface Group {
  edge: Edge;
  places: PathKey[][];
  /** The lower, the sooner. */
  cost: number;
}

const ABSENT = Symbol();
const MANY = 30;
/** What is added to the cost of the group that a part comes from. */
const COST = { ofTheRest: -0.1, ofAHiddenPart: 0.5, ofAPart: 2, ofLikelyRefusal: 100 };

export const ofText = (change: (text: string) => string) => (value: Json) =>
  kindOfValue(value) === "string" ? change(value as string) : undefined;
export const ofNumber = (other: number) => (value: Json) => (isNumber(value) ? other : undefined);
const ofDate = (other: Json) => (value: Json) => (kindOfValue(value) === "date" ? other : undefined);
const ofList = (numbers: number[]) => (value: Json) =>
  Array.isArray(value) && value.length > 0 ? numbers.map((number) => another(value[0] ?? null, number)) : undefined;

/** The most telling first. No text names a machine, or a path outside a folder: a server may go there. */
export const EDGES: Edge[] = [
  { name: "empty", change: (value) => (typeof value === "string" ? "" : undefined), isTestedFor: true },
  { name: "without items", change: (value) => (Array.isArray(value) ? [] : undefined), isTestedFor: true },
  { name: "zero", change: ofNumber(0), isTestedFor: true },
  { name: "the opposite", change: (value) => (typeof value === "boolean" ? !value : undefined), isTestedFor: true },
  { name: "several items", change: ofList([2, 1, 3]) },
  { name: "absent", change: () => ABSENT, isTestedFor: true },
  { name: "null", change: () => null, isTestedFor: true },
  { name: "beyond ASCII", change: ofText((text) => `${text} ${BEYOND_ASCII}`) },
  { name: "long", change: ofText((text) => `${text} ${"word ".repeat(2400)}end`) },
  { name: "in base64", change: ofText(() => Buffer.from(`${BEYOND_ASCII}???>>>`).toString("base64")) },
  {
    name: "with markup",
    change: ofText((text) => ` ${text.toUpperCase()} <b>a &amp; "b"</b> *c* d/e%20f?g-h_i\nj\tk `),
  },
  { name: "a fraction", change: ofNumber(1234.567) },
  { name: "large", change: ofNumber(98_765_432) },
  { name: "negative", change: ofNumber(-1) },
  { name: "many items", change: ofList(Array.from({ length: MANY }, (_, at) => MANY - at)) },
  { name: "with an offset", change: ofDate("2021-12-31T23:30:00+05:30") },
  { name: "in the future", change: ofDate("2096-02-29T03:04:05.789Z") },
  { name: "in seconds since 1970", change: ofDate(1_600_000_000) },
];

export function* withEdges(
  endpoint: Endpoint,
  read: readonly ReplyMember[],
  edges: readonly Edge[],
): Generator<ReplyChange> {
  const waiting = new Set(edges.flatMap((edge) => groupsOf(endpoint, read, edge)));
  while (waiting.size > 0) {
    const group = least([...waiting], ({ cost }) => cost) as Group;
    const { edge, places, cost } = group;
    const wait = (some: PathKey[][], more: number): Group[] => {
      const part = { edge, places: some, cost: cost + more };
      return some.length > 0 && some.length < places.length && waiting.add(part) ? [part] : [];
    };
    // A member and the one that stands in for it are read one after the other.
    const halves = [0, 1].map((rest) => places.filter((_, at) => at % 2 === rest));
    const unhurried = edge.isTestedFor ? halves.flatMap((half) => wait(half, COST.ofAPart)) : [];
    function onRefusal(said: string): void {
      const named = places.filter((at) => isNamedIn(said, at));
      const others = places.filter((at) => !named.includes(at));
      for (const half of unhurried) waiting.delete(half);
      if (named.length === 0 || others.length === 0)
        for (const half of halves) wait(half, named.length > 0 ? COST.ofLikelyRefusal : COST.ofAHiddenPart);
      wait(others, COST.ofTheRest);
      wait(named, COST.ofLikelyRefusal);
    }
    waiting.delete(group);
    yield { name: nameOf(group), trait: edge.name, changed: withEdge(endpoint, group), onRefusal };
  }
}

/** What says how many pages there are could make a server ask for ever. */
export function isVaried(at: PathKey[]): boolean {
  return !isAddress(at) && !isOfAPage(at) && (at.includes(0) || !/\b(?:total|pages?)\b/.test(nameAt(at)));
}

/** No place of a group lies within another, which it would hide or multiply. */
function groupsOf({ reply: { json } }: Endpoint, read: readonly ReplyMember[], edge: Edge): Group[] {
  const members = new Map(read.map((member) => [`${member.at}`, member]));
  const places = [...placesIn(json)].filter(([at, value]) => {
    const isLack = edge.change(value) === ABSENT || edge.change(value) === null;
    const isMissed = at.length > 0 && (read.length === 0 || members.has(`${at}`));
    return isVaried(at) && edge.change(value) !== undefined && (!isLack || isMissed);
  });
  function costOf([at, value]: [PathKey[], Json]): number {
    const { isRequired = false, choices = [], sought = [] } = members.get(`${at}`) ?? {};
    const isFixed = sought.includes(value) || (isRequired && (choices.length > 0 || edge.change(value) === ABSENT));
    const above = places.filter(([other]) => other.length < at.length && isAtOrBelow(at, other));
    const isHolder = typeof value === "object" && places.some(([, other]) => typeof other !== "object");
    return (isFixed ? COST.ofLikelyRefusal : 0) + (typeof value === "object" ? above.length + Number(isHolder) : 0);
  }
  return groupBy(places, costOf)
    .map((same) => ({ edge, places: same.map(([at]) => at), cost: costOf(same[0]) }))
    .sort((a, b) => a.cost - b.cost);
}

function withEdge(endpoint: Endpoint, { edge, places }: Group): Endpoint {
  const reply = places.reduce((changed, at) => {
    const value = edge.change(valueAt(changed.json, at) ?? null);
    return replyWith(changed, at, value === ABSENT ? undefined : value) ?? changed;
  }, endpoint.reply);
  return { ...endpoint, reply };
}

function nameOf({ edge, places: [first = [], ...others], cost }: Group): string {
  if (cost === 0) return `everything ${edge.name}`;
  return `${formatPath("$", first)}${others.length > 0 ? ` and ${others.length} more` : ""} ${edge.name}`;
}

function isNamedIn(refusal: string, at: PathKey[]): boolean {
  return new RegExp(`(?<![\\w-])${escapePattern(String(at.at(-1)))}(?![\\w-])`).test(refusal);
}
