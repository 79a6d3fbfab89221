import { plural } from "../../base/text/words.ts";
import { ABSENT } from "../../model/pin.ts";
import type { Difference, RunResult, SurfaceResult } from "../../model/result.ts";
import { splitOf } from "../../model/sides.ts";
import { type Line, prose, some } from "../lines.ts";
import { differenceLines } from "./evidence.ts";
import { distinct, type Room, type Section, sectionOf, WHOLE } from "./finding.ts";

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
  const groups = splitOf(
    breaking,
    ({ item, difference }) => `${surfaceFails(result, item)} ${lackers(difference) ?? difference.message}`,
  );
  groups.sort(([a], [b]) => Number(surfaceFails(result, b.item)) - Number(surfaceFails(result, a.item)));
  return sectionOf("Surface", groups, room(20), (group) => {
    const { item, difference } = group[0];
    const fails = surfaceFails(result, item);
    const names = distinct(group.map((placed) => surfaceName(placed.item)));
    // The sentence says all there is to say of something that is only there or not.
    const saysAll = difference.kind === "presence" || difference.kind === "required";
    const who = lackers(difference);
    const title = who
      ? `Not listed by ${who}: ${some(names, room(8))}`
      : `${some(names, room(3))}: ${difference.message}`;
    return {
      title: `${title}${fails ? "" : " (not under test)"}`,
      level: fails ? "error" : "warning",
      lines: saysAll && room !== WHOLE ? [] : differenceLines(difference, false, room),
    };
  });
}

/** Who does not list an item at all. A port in progress lacks many, and they make one finding. */
function lackers({ path, kind, sides }: Difference): string | undefined {
  if (path !== "$" || kind !== "presence" || sides.length !== 2) return undefined;
  return sides.find(({ value }) => value === ABSENT)?.implementations.join(", ");
}

/** Every port words its descriptions and titles its own way, so these get a line for each kind. */
export function minorSection(result: RunResult, room: Room): Section {
  const minor = surfaceDifferences(result, ({ known, severity }) => !known && severity);
  const groups = splitOf(minor, ({ difference }) => topicOf(difference)).sort((a, b) => b.length - a.length);
  return sectionOf("Minor surface differences", groups, room(8), (group) => {
    const who = distinct(group.flatMap(({ difference }) => difference.against));
    const where = distinct(group.map(({ item }) => surfaceName(item)));
    const detail = ({ item, difference }: PlacedDifference): Line[] => [
      ...prose(undefined, `${surfaceName(item)}: ${difference.message}`),
      ...differenceLines(difference, false, room),
    ];
    const place = where.length === 1 ? where[0] : plural(where.length, "item");
    return {
      title: `${topicOf(group[0].difference)} differs in ${place}${who.length > 0 ? ` (${some(who, 5)})` : ""}`,
      level: "note",
      lines: room === WHOLE ? group.flatMap(detail) : [],
    };
  });
}

function topicOf({ kind, path }: Difference): string {
  const key = kind === "metadata" && /\.(\w+)$/.exec(path)?.[1];
  return key ? `\`${key}\`` : kind;
}
