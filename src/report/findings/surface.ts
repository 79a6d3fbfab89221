import { distinct, groupBy } from "../../base/lists.ts";
import { plural, some } from "../../base/text/words.ts";
import { isWithin } from "../../compare/answers/paths.ts";
import { typeTextWithoutNull } from "../../compare/surface/schema/values.ts";
import type { Cause, Difference, RunResult, SurfaceResult } from "../../model/result.ts";
import { lackersOf, leaderOf } from "../../model/standing.ts";
import { failsRun } from "../../verdict/surface.ts";
import { type Line, prose } from "../lines.ts";
import { shownInList } from "../shown.ts";
import { differenceLines } from "./evidence.ts";
import { type Facts, type PlacedDifference, type Room, type Section, sectionOf, WHOLE } from "./finding.ts";

export function surfaceName({ kind, name }: SurfaceResult): string {
  return kind === "server" ? "the server" : `${kind} ${name}`;
}

export function surfaceFails(result: RunResult, item: SurfaceResult): boolean {
  return item.parity === "diverge" && !item.known && (item.underTest === true || result.strict);
}

/** Without those that are told with their effects, under a cause. */
export function surfaceDifferences(result: RunResult, wanted: (difference: Difference) => unknown): PlacedDifference[] {
  const told = new Set(
    result.causes.flatMap((cause) => (cause.known ? [] : listedUnder(result, cause))).map((one) => one.difference),
  );
  return result.surface.flatMap((item) =>
    item.differences.filter((one) => wanted(one) && !told.has(one)).map((difference) => ({ item, difference })),
  );
}

export function listedUnder({ surface }: RunResult, { listed = [] }: Cause): PlacedDifference[] {
  return listed.flatMap(({ tool, difference: index }) => {
    const item = surface.find(({ kind, name }) => kind === "tool" && name === tool);
    const difference = item?.differences[index];
    return item && difference ? { item, difference } : [];
  });
}

export function breakingSection(result: RunResult, room: Room): Section {
  return listedSection("What the servers list", result, room, false);
}

export function addedItemSection(result: RunResult, room: Room): Section {
  return listedSection(`Additions to what ${leaderOf(result)} lists`, result, room, true);
}

function listedSection(title: string, result: RunResult, room: Room, additions: boolean): Section {
  const leader = leaderOf(result);
  const isAddition = ({ wider, sides }: Difference): boolean =>
    wider?.includes(leader) === false && sides.some(({ implementations }) => implementations.includes(leader));
  const chosen = surfaceDifferences(
    result,
    (one) => !one.known && (!one.severity || dropsNull(one, leader)) && isAddition(one) === additions,
  );
  const fails = ({ item, difference }: PlacedDifference): boolean => failsRun(item, difference, result.strict);
  const groups = groupBy(chosen, (placed) => `${fails(placed)} ${likenessOf(placed.difference, leader)}`);
  const rankOf = (placed: PlacedDifference): number =>
    2 * Number(fails(placed)) + Number(!isWithin(placed.difference.path, "$.outputSchema"));
  groups.sort(([a], [b]) => rankOf(b) - rankOf(a));
  return sectionOf(title, groups, room(20, "findings"), (group) => {
    const { difference } = group[0];
    const { kind, severity, message } = difference;
    const names = distinct(group.map((placed) => surfaceName(placed.item)));
    const areAlike = group.every((other) => other.difference.message === message);
    const shared = sharedTitle(difference, leader);
    const isAboutListing = lackersOf({ differences: [difference] }).length > 0;
    const heading = shared
      ? `${shared}: ${some(names, room(8))}`
      : `${some(areAlike ? names : names.slice(0, 1), room(3))}: ${message}`;
    // The sentence says all there is to say of something that is only there or not.
    const saysAll = kind === "presence" || kind === "required" || (kind === "enum" && difference.pieces);
    const why = severity ? " (only a warning, as no reference is set)" : " (no case uses it)";
    return {
      title: heading + (fails(group[0]) ? "" : why),
      level: fails(group[0]) ? "error" : "warning",
      lines: [
        ...(saysAll && room !== WHOLE ? [] : differenceLines(shownInList(difference), false, room)),
        ...(areAlike || isAboutListing ? [] : messageLines("also", group.slice(1), room(6))),
      ],
      about: { listed: group },
      facts: { ...factsOf(group), addition: additions || undefined },
    };
  });
}

/** The leader takes null for an argument, and the others do not. */
function dropsNull({ wider, sides }: Difference, leader: string): boolean {
  const [a, b] = sides.map(({ value }) => typeTextWithoutNull(value));
  return wider?.includes(leader) === true && a === b;
}

/** The title of what makes one finding however many items have it, as the tools that a port in progress lacks do. */
function sharedTitle(difference: Difference, leader: string): string | undefined {
  const { sides } = difference;
  const others = sides.find(({ implementations }) => !implementations.includes(leader))?.implementations.join(", ");
  if (dropsNull(difference, leader)) return `Callers that send null break on ${others}, whose schema refuses it`;
  const lackers = lackersOf({ differences: [difference] });
  if (sides.length !== 2 || lackers.length === 0) return undefined;
  return lackers.includes(leader) ? `Listed only by ${others}` : `Not listed by ${lackers.join(", ")}`;
}

/** An SDK that writes every list as "array or null" does so in each field of each tool. */
function likenessOf(difference: Difference, leader: string): string {
  const { kind, path, sides, message } = difference;
  const ofType = kind === "type" && JSON.stringify([isWithin(path, "$.outputSchema"), sides]);
  return sharedTitle(difference, leader) ?? (ofType || message);
}

export function messageLines(label: string, group: PlacedDifference[], most: number): Line[] {
  const shown = group.slice(0, most).map(({ item, difference }) => `${surfaceName(item)}: ${difference.message}`);
  return prose(label, [...shown, ...(group.length > most ? [`and ${group.length - most} more`] : [])].join("\n"));
}

function factsOf(group: [PlacedDifference, ...PlacedDifference[]]): Facts {
  const { path, sides } = shownInList(group[0].difference);
  return {
    kind: "surface",
    implementations: distinct(group.flatMap(({ difference }) => difference.against)),
    subjects: distinct(group.map(({ item }) => `${item.kind}/${item.name}`)),
    path,
    sides,
  };
}

/** Every port words its descriptions and titles its own way, so these get a line for each kind. */
export function minorSection(result: RunResult, room: Room): Section {
  const minor = surfaceDifferences(result, (one) => !one.known && one.severity && !dropsNull(one, leaderOf(result)));
  const groups = groupBy(minor, ({ difference }) => topicOf(difference)).sort((a, b) => b.length - a.length);
  return sectionOf("Minor differences in what the servers list", groups, room(8, "findings"), (group) => {
    const who = distinct(group.flatMap(({ difference }) => difference.against));
    const where = distinct(group.map(({ item }) => surfaceName(item)));
    const place = where.length === 1 ? where[0] : plural(where.length, "item");
    return {
      title: `${topicOf(group[0].difference)} differs in ${place}${who.length > 0 ? ` (${some(who, 5)})` : ""}`,
      level: result.strict ? "error" : "note",
      lines: messageLines("as in", group, room(1)),
      about: { listed: group },
      facts: factsOf(group),
    };
  });
}

function topicOf({ kind, path, sides }: Difference): string {
  if (sides.some(({ value }) => typeTextWithoutNull(value) !== value)) return "whether a field takes null";
  const key = /\.(\w+)$/.exec(path)?.[1];
  const isOfItem = key !== undefined && (path === `$.${key}` || isWithin(path, "$.capabilities"));
  if (key && (kind === "metadata" || isOfItem)) return `\`${key}\``;
  return `the ${kind} of a field`;
}
