import { plural, some } from "../../base/text/words.ts";
import { isWithin } from "../../compare/answers/paths.ts";
import type { Difference, RunResult, SurfaceResult } from "../../model/result.ts";
import { splitOf } from "../../model/sides.ts";
import { lackersOf } from "../../model/standing.ts";
import { type Line, prose } from "../lines.ts";
import { differenceLines } from "./evidence.ts";
import { distinct, type Facts, type Room, type Section, sectionOf, WHOLE } from "./finding.ts";

interface PlacedDifference {
  item: SurfaceResult;
  difference: Difference;
}

export function surfaceName({ kind, name }: SurfaceResult): string {
  return kind === "server" ? "the server" : `${kind} ${name}`;
}

export function surfaceFails(result: RunResult, item: SurfaceResult): boolean {
  return item.parity === "diverge" && !item.known && (item.underTest === true || result.strict);
}

export function surfaceDifferences(result: RunResult, wanted: (difference: Difference) => unknown): PlacedDifference[] {
  return result.surface.flatMap((item) => item.differences.filter(wanted).map((difference) => ({ item, difference })));
}

export function breakingSection(result: RunResult, room: Room): Section {
  const breaking = surfaceDifferences(result, ({ known, severity }) => !known && !severity);
  const groups = splitOf(breaking, ({ item, difference }) => `${surfaceFails(result, item)} ${likenessOf(difference)}`);
  const rankOf = ({ item, difference }: PlacedDifference): number =>
    2 * Number(surfaceFails(result, item)) + Number(!isWithin(difference.path, "$.outputSchema"));
  groups.sort(([a], [b]) => rankOf(b) - rankOf(a));
  return sectionOf("Surface", groups, room(20, "findings"), (group) => {
    const { item, difference } = group[0];
    const fails = surfaceFails(result, item);
    const names = distinct(group.map((placed) => surfaceName(placed.item)));
    // The sentence says all there is to say of something that is only there or not.
    const saysAll = difference.kind === "presence" || difference.kind === "required";
    const alike = group.filter((other) => other.difference.message !== difference.message);
    const who = lackers(difference);
    const title = who
      ? `Not listed by ${who}: ${some(names, room(8))}`
      : alike.length > 0
        ? `${surfaceName(item)}: ${difference.message}, and ${group.length - 1} more like it in ${plural(names.length, item.kind)}`
        : `${some(names, room(3))}: ${difference.message}`;
    const others = group.slice(1).map((other) => `${other.item.name} ${other.difference.path}`);
    return {
      title: `${title}${fails ? "" : " (no case uses it)"}`,
      level: fails ? "error" : "warning",
      lines: [
        ...(saysAll && room !== WHOLE ? [] : differenceLines(difference, false, room)),
        ...prose("also", alike.length > 0 && !who && room === WHOLE ? others.join("\n") : undefined, "dim"),
      ],
      facts: factsOf(group),
    };
  });
}

/** An SDK that writes every list as "array or null" does so in each field of each tool. */
function likenessOf(difference: Difference): string {
  const { kind, path, sides, message } = difference;
  if (kind !== "type") return lackers(difference) ?? message;
  return JSON.stringify([isWithin(path, "$.outputSchema"), sides]);
}

function factsOf(group: [PlacedDifference, ...PlacedDifference[]]): Facts {
  const { path, sides } = group[0].difference;
  return {
    kind: "surface",
    implementations: distinct(group.flatMap(({ difference }) => difference.against)),
    subjects: distinct(group.map(({ item }) => `${item.kind}/${item.name}`)),
    path,
    sides,
  };
}

/** Who does not list an item at all. A port in progress lacks many, and they make one finding. */
function lackers(difference: Difference): string | undefined {
  return (difference.sides.length === 2 && lackersOf({ differences: [difference] }).join(", ")) || undefined;
}

/** Every port words its descriptions and titles its own way, so these get a line for each kind. */
export function minorSection(result: RunResult, room: Room): Section {
  const minor = surfaceDifferences(result, ({ known, severity }) => !known && severity);
  const groups = splitOf(minor, ({ difference }) => topicOf(difference)).sort((a, b) => b.length - a.length);
  return sectionOf("Minor surface differences", groups, room(8, "findings"), (group) => {
    const who = distinct(group.flatMap(({ difference }) => difference.against));
    const where = distinct(group.map(({ item }) => surfaceName(item)));
    const detail = ({ item, difference }: PlacedDifference): Line[] => [
      ...prose(undefined, `${surfaceName(item)}: ${difference.message}`),
      ...differenceLines(difference, false, room),
    ];
    const place = where.length === 1 ? where[0] : plural(where.length, "item");
    return {
      title: `${topicOf(group[0].difference)} differs in ${place}${who.length > 0 ? ` (${some(who, 5)})` : ""}`,
      level: result.strict ? "error" : "note",
      lines: room === WHOLE ? group.flatMap(detail) : [],
      facts: factsOf(group),
    };
  });
}

function topicOf({ kind, path }: Difference): string {
  const key = /\.(\w+)$/.exec(path)?.[1];
  const isOfItem = key !== undefined && (path === `$.${key}` || isWithin(path, "$.capabilities"));
  if (key && (kind === "metadata" || isOfItem)) return `\`${key}\``;
  return kind === "type" ? "whether a field takes null" : `the ${kind} of a field`;
}
