// Whether two values agree. Their keys say so, except under a tolerance or a clock.

import { isNumberText, toDouble, withinTolerance } from "../../base/json/number.ts";
import { isNumber } from "../../base/json/value.ts";
import { byText } from "../../model/sides.ts";
import { NONE } from "./align.ts";
import { clocksAgree, outlineOf } from "./clock.ts";
import { pairUp, type Window } from "./matching.ts";
import { type Container, itemsOf, keysOfBoth, type Node } from "./node.ts";

export function agree(a: Node | undefined, b: Node | undefined): boolean {
  if (a?.key === b?.key) return true;
  if (!a || !b) return (a ?? b)?.isEmpty === true;
  if (a.type !== b.type || a.kind === "cut" || b.kind === "cut" || !isTolerant(a)) return false;
  if (a.kind === "leaf" || b.kind === "leaf") return isNear(a, b);
  if (a.kind === "object") {
    return keysOfBoth(a, b).every((key) => agree(a.children.get(key), b.children.get(key))) && !ordersKeysApart(a, b);
  }
  const [left, right] = [itemsOf(a), itemsOf(b)];
  if (left.length !== right.length || a.columns?.join() !== b.columns?.join()) return false;
  return a.ordered && b.ordered
    ? left.every((item, at) => agree(item, right[at]))
    : !pairNear(left, right).includes(NONE);
}

export function isTolerant(node: Node): boolean {
  return node.reach.some(({ effect, masks }) => effect === "tolerance" || masks?.includes("clock"));
}

export function ordersKeysApart(a: Container, b: Container): boolean {
  const sharedOrder = (one: Container, other: Container): string =>
    JSON.stringify([...one.children.keys()].filter((key) => other.children.has(key)));
  return a.ordered && sharedOrder(a, b) !== sharedOrder(b, a);
}

function isNear(a: Node, b: Node): boolean {
  if (a.kind !== "leaf" || b.kind !== "leaf") return false;
  if (!a.near || !b.near) return a.clocks !== undefined && b.clocks !== undefined && clocksAgree(a.clocks, b.clocks);
  return withinTolerance(a.near.number, b.near.number, Math.min(a.near.tolerance, b.near.tolerance));
}

/** Items that agree have the same outline, and scores that lie within the slack of either. */
interface Position {
  index: number;
  outline: string;
  score: number;
  slack: number;
}

/** For each item on the left, the index of an item on the right that agrees with it, for as many as can have one. */
export function pairNear(left: readonly Node[], right: readonly Node[]): Int32Array {
  const partners = new Int32Array(left.length).fill(NONE);
  const waiting = new Map<string, number[]>();
  // Under a tolerance, an item may be needed for another than its equal. Under a clock alone, most have an equal.
  if (!left.some(({ reach }) => reach.some(({ effect }) => effect === "tolerance"))) {
    for (const [at, { key }] of right.entries()) if (!waiting.get(key)?.push(at)) waiting.set(key, [at]);
    for (const [at, { key }] of left.entries()) partners[at] = waiting.get(key)?.pop() ?? NONE;
  }
  const taken = new Set(partners);
  const own = sortedPositions(left, (at) => partners[at] === NONE);
  const others = sortedPositions(right, (at) => !taken.has(at));
  const windowOf: Window = (at) => {
    const { outline, score, slack } = own[at] as Position;
    const order = (other: Position, bound: number): number => byText(other.outline, outline) || other.score - bound;
    return [
      firstIndex(others, (other) => order(other, score - slack) >= 0),
      firstIndex(others, (other) => order(other, score + slack) > 0),
    ];
  };
  const indexOf = (positions: Position[], at: number): number => positions[at]?.index ?? NONE;
  const fits = (a: number, b: number): boolean => agree(left[indexOf(own, a)] as Node, right[indexOf(others, b)]);
  for (const [at, partner] of pairUp([own.length, others.length], windowOf, fits).entries()) {
    partners[indexOf(own, at)] = indexOf(others, partner);
  }
  return partners;
}

const ROUNDING = 1e-12;
const LARGEST_SCORED = 1e100;

function sortedPositions(items: readonly Node[], isWanted: (index: number) => boolean): Position[] {
  const positions = items.flatMap((item, index) => {
    if (!isWanted(index)) return [];
    const position: Position = { index, outline: "", score: 0, slack: 0 };
    position.outline = measure(item, position, 1);
    return position;
  });
  return positions.sort((a, b) => byText(a.outline, b.outline) || a.score - b.score);
}

/** Adds a value's numbers to the score, and gives its text without them. Each place has a weight of its own. */
function measure(node: Node, position: Position, weight: number): string {
  if (node.kind === "cut" || node.isEmpty) return node.key;
  if (node.kind === "leaf") {
    const { value, near, clocks } = node;
    if (clocks && !near) return outlineOf(clocks);
    if (!isNumber(value) && !(typeof value === "string" && isNumberText(value))) return node.key;
    // A number that may be any would make every item a candidate for every other.
    if (near && near.tolerance >= LARGEST_SCORED) return node.type;
    const double = typeof value === "string" ? Number(value) : toDouble(value);
    const number = Math.max(-LARGEST_SCORED, Math.min(double, LARGEST_SCORED));
    position.score += weight * number;
    position.slack += weight * ((near?.tolerance ?? 0) * (1 + ROUNDING) + Math.abs(number) * ROUNDING);
    return node.type;
  }
  // A list's weights ignore the index, since the other side may compare it in any order.
  const parts = [...node.children].flatMap(([key, child]) => {
    if (node.kind === "array") return measure(child, position, weight);
    return child.isEmpty ? [] : `${key}:${measure(child, position, weight * weightOf(String(key)))}`;
  });
  return `${node.type}(${parts.sort().join()})`;
}

/** Between 1 and 2, so that two fields which add up to a constant still tell items apart. */
function weightOf(key: string): number {
  let hash = 0;
  for (let at = 0; at < key.length; at++) hash = Math.imul(hash ^ key.charCodeAt(at), 0x9e3779b1);
  return 1 + (hash >>> 0) / 2 ** 32;
}

/** `holds` is false up to some index, and true from there on. */
function firstIndex<T>(items: readonly T[], holds: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(items[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}
