import { attempt } from "../../base/attempt.ts";
import { firstOf } from "../../base/iterate.ts";
import { parseJson } from "../../base/json/parse.ts";
import { formatPath, type PathKey } from "../../base/json/path.ts";
import { type Json, typeOf } from "../../base/json/value.ts";
import { NONE } from "../../compare/answers/align.ts";
import { alignItems, type Change, changesBetween, changesInLists } from "../../compare/answers/changes.ts";
import { jsonInProse } from "../../compare/answers/json-in-prose.ts";
import { type Container, childOf, itemsOf, jsonOf, leaf, type Node } from "../../compare/answers/node.ts";
import { isRead } from "../../compare/answers/sent.ts";
import type { Place } from "../../compare/answers/tree.ts";
import { type Signature, signatureOf } from "../../compare/signature/signature.ts";
import type { StepAnswer } from "../../model/answer.ts";
import { holdsRequests } from "../../model/parts.ts";
import type { Difference, Side } from "../../model/result.ts";
import { ABSENT } from "../../model/sides.ts";
import { placeAtPath, type StoredCase } from "./stored-case.ts";

type Nodes = [usual: Node | undefined, odd: Node | undefined];

/** Two sides at one place: a whole difference, or one line or item of it. The first side is the one to match. */
export interface Contrast {
  stored: StoredCase;
  difference: Difference;
  sides: [usual: Side, odd: Side];
  place: Place;
  path: string;
  change: Change;
  signature: Signature;
  /** The difference that a line or an item is part of. */
  whole?: Contrast;
  /** What it lies in, where no path leads to both: two items of a list, or the JSON in two texts. */
  items?: { depth: number; nodes: Nodes };
}

export const MOST_CHANGES = 1000;

/** The whole difference between two of its sides. Undefined where it has no single place. */
export function contrastOf(stored: StoredCase, difference: Difference, sides: [Side, Side]): Contrast | undefined {
  const place = placeAtPath(difference.step, difference.path);
  if (!place) return undefined;
  const nodes = sides.map(({ implementations: [id], value }) =>
    difference.kind === "outcome" ? undefined : (stored.nodeOf(id, place) ?? nodeOfPin(value)),
  ) as Nodes;
  const change = { kind: difference.kind, keys: place.keys, sides: nodes };
  const signature = signatureOf(change, place.root, stored.given);
  return { stored, difference, sides, place, path: difference.path, change, signature };
}

/** The same sides at another place, or with another change there. */
export function moved(contrast: Contrast, change: Change): Contrast {
  const { place, stored } = contrast;
  const signature = signatureOf(change, place.root, stored.given);
  return {
    ...contrast,
    place: { ...place, keys: change.keys },
    path: formatPath(place.root, change.keys),
    change,
    signature,
  };
}

/** Its lines or items that differ. */
export function partsOf(whole: Contrast): Contrast[] {
  const { change, place } = whole;
  const [a, b] = change.sides as Nodes;
  if (a?.kind === "cut" || b?.kind === "cut") return keptPartsOf(whole);
  if (!a || !b || a.type !== b.type) return [whole];
  const held = place.root === "$" ? jsonInProse(a, b) : undefined;
  if (held) return partsOfJson(whole, held);
  const alignment = a.kind === "array" && b.kind === "array" ? aligned(a, b, place) : undefined;
  const [left = [], right = []] = alignment ? ([a, b] as Container[]).map(itemsOf) : [];
  const indexes = a.kind === "array" ? [...a.children.keys()] : [];
  const all = alignment
    ? changesInLists(a as Container, b as Container, place.keys, alignment)
    : changesBetween(a, b, place.keys);
  const changes = firstOf(all, MOST_CHANGES);
  const depth = place.keys.length + 1;
  const parts = changes.map((part): Contrast => {
    const at = alignment && part.keys.length > depth ? indexes.indexOf(part.keys[depth - 1] as PathKey) : NONE;
    const nodes: Nodes = [left[at], right[alignment?.partners[at] ?? NONE]];
    const isAllOfIt = part.line === undefined && part.keys.length < depth && changes.length === 1 && !alignment;
    return {
      ...moved(whole, part),
      whole: isAllOfIt ? undefined : whole,
      items: at === NONE ? undefined : { depth, nodes },
    };
  });
  return parts.length > 0 ? parts : [whole];
}

function partsOfJson(whole: Contrast, nodes: [Node, Node]): Contrast[] {
  const { keys } = whole.place;
  const changes = firstOf(changesBetween(...nodes, keys), MOST_CHANGES);
  return changes.map((part) => ({ ...moved(whole, part), whole, items: { depth: keys.length, nodes } }));
}

/** Two requests to one address are the same request, whatever else differs in them. */
function aligned(a: Container, b: Container, { root, keys }: Place): ReturnType<typeof alignItems> {
  const alignment = alignItems(a, b);
  if (!holdsRequests(root) || keys.length > 0) return alignment;
  const addressOf = (request?: Node): string => ["method", "path"].map((key) => childOf(request, key)?.key).join();
  const [left, right] = [itemsOf(a), itemsOf(b)];
  for (const [at, partner] of alignment.partners.entries()) {
    const found = alignment.added.findIndex((other) => addressOf(right[other]) === addressOf(left[at]));
    if (partner === NONE && found !== -1) alignment.partners[at] = alignment.added.splice(found, 1)[0] as number;
  }
  // Those that only read were sorted by what they hold, so their order says nothing.
  const [one = NONE, other = NONE] = alignment.displaced ?? [];
  return isRead(left[one]) && isRead(right[other]) ? { ...alignment, displaced: undefined } : alignment;
}

/** Of a long value only the start is stored, but the difference has kept the parts that differ. */
function keptPartsOf(whole: Contrast): Contrast[] {
  const { difference, sides } = whole;
  const parts = (difference.pieces ?? []).flatMap(({ kind, path, line, values, side = 1 }) => {
    const place = placeAtPath(difference.step, path);
    if (!place || difference.sides[0] !== sides[0] || difference.sides[side] !== sides[1]) return [];
    const nodes = values.map(nodeOfPin) as Nodes;
    const lines = nodes.map((node) => node && String(dataOf(node))) as Change["sides"];
    return { ...moved(whole, { kind, keys: place.keys, line, sides: line ? lines : nodes }), whole };
  });
  return parts.length > 0 ? parts : [whole];
}

/** For a place within what was cut. A short pin is the value's JSON. */
function nodeOfPin(pin: string): Node | undefined {
  if (pin === ABSENT) return undefined;
  const value = attempt(() => parseJson(pin));
  return value === undefined ? leaf("value", pin, pin, []) : leaf(typeOf(value), value, pin, []);
}

/** What each side has at the contrast's place, or above or beside it. */
export function nodesAt({ stored, sides, place, items }: Contrast, keys: PathKey[]): Nodes {
  return sides.map(({ implementations: [id] }, at) =>
    items && keys.length >= items.depth
      ? keys.slice(items.depth).reduce(childOf, items.nodes[at])
      : stored.nodeOf(id, { ...place, keys }),
  ) as Nodes;
}

export function answersOf({ stored, sides, place }: Contrast): (StepAnswer | null | undefined)[] {
  return sides.map(({ implementations: [id] }) => stored.stepOf(id, place.step));
}

export function valuesOf({ change }: Contrast): [Json | undefined, Json | undefined] {
  return change.sides.map((side) => (typeof side === "string" ? side : dataOf(side))) as [Json, Json];
}

/** A node's value, whether or not it was held in a text. */
export function dataOf(node: Node | undefined): Json | undefined {
  if (!node || node.kind === "cut") return undefined;
  return jsonOf(node.kind === "leaf" ? node : { ...node, inText: false });
}

export function isLine({ change }: Contrast): boolean {
  return change.line !== undefined || change.sides.some((side) => typeof side === "string");
}
