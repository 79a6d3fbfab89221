import { withinTolerance } from "../../base/json/number.ts";
import { formatPath, type PathKey, type PathRoot } from "../../base/json/path.ts";
import { CELL_PARTS, STEP_PARTS } from "../../model/parts.ts";
import type { DifferenceKind } from "../../model/result.ts";
import { isStateless } from "../../model/revision.ts";
import type { PairDifference } from "./disagreement.ts";
import { diffLists } from "./lists.ts";
import { pairUp } from "./matching.ts";
import { type Container, doubtsIn, type Node } from "./node.ts";
import type { AnswerTree, StepTree } from "./tree.ts";

export function pathOf(difference: PairDifference): string {
  return difference.listed?.path ?? formatPath(difference.root, difference.keys);
}

type Report = (keys: PathKey[], kind: DifferenceKind) => void;

/** Empty exactly where the two answers agree. It is symmetric. */
export function diffAnswers(a: AnswerTree, b: AnswerTree): PairDifference[] {
  const found: PairDifference[] = [];
  const diffPart = (
    root: PathRoot,
    step: number | undefined,
    left?: Node,
    right?: Node,
    start: PathKey[] = [],
  ): void => {
    const reported = new Set<string>();
    const report: Report = (keys, kind) => {
      found.push({ step, root, keys, kind });
      if (left?.doubtful || right?.doubtful) reported.add(JSON.stringify(keys));
    };
    diffNodes(left, right, start, report);
    for (const doubt of [...doubtsIn(left), ...doubtsIn(right)].sort((x, y) => x.length - y.length)) {
      const keys = [...start, ...doubt];
      const ancestry = [...keys.map((_, depth) => keys.slice(0, depth)), keys];
      if (!ancestry.some((place) => reported.has(JSON.stringify(place)))) report(keys, "undecided");
    }
  };

  for (let step = 1; step <= Math.max(a.steps.length, b.steps.length); step++) {
    const [left, right] = [a.steps[step - 1], b.steps[step - 1]];
    if (!left || !right) {
      // Where an earlier difference is why one side stopped, that is the finding.
      if ((left || right) && found.length === 0) found.push({ step, root: "$", keys: [], kind: "outcome" });
      continue;
    }
    for (const { root, isReply } of STEP_PARTS) if (!isReply) diffPart(root, step, left.roots[root], right.roots[root]);
    if (left.outcome !== right.outcome && !isSameMissingResource([a, left], [b, right])) {
      found.push({ step, root: "$", keys: [], kind: "outcome" });
      continue;
    }
    diffPart("error", step, left.roots.error, right.roots.error);
    const lists = left.list && diffLists(left.list, [a, b], [left.roots.$, right.roots.$]);
    const [leftResult, rightResult] = lists?.rest ?? [left.roots.$, right.roots.$];
    for (const difference of lists?.differences ?? []) found.push({ step, root: "$", keys: [], ...difference });
    diffPart("$", step, leftResult, rightResult);
    for (const [name, node] of left.cacheFields) {
      if (right.cacheFields.has(name)) diffPart("$", step, node, right.cacheFields.get(name), [name]);
    }
  }
  for (const { root } of CELL_PARTS) diffPart(root, undefined, a.roots[root], b.roots[root]);
  return found;
}

function isSameMissingResource(...sides: [AnswerTree, StepTree][]): boolean {
  return sides.every(
    ([{ revision }, { method, outcome }]) =>
      method === "resources/read" && revision && outcome === (isStateless(revision) ? "error -32602" : "error -32002"),
  );
}

function diffNodes(a: Node | undefined, b: Node | undefined, keys: PathKey[], report: Report): void {
  if (a?.key === b?.key) return;
  if (!a || !b) report(keys, "presence");
  else if (a.kind === "cut" || b.kind === "cut")
    report(keys, needsWhole(a) || needsWhole(b) ? "undecided" : kindOf(a, b));
  else if (a.type !== b.type) report(keys, kindOf(a, b));
  else if (a.kind === "leaf" || b.kind === "leaf") isNear(a, b) || report(keys, "value");
  else if (a.kind === "object") diffObjects(a, b, keys, report);
  else diffArrays(a, b, keys, report);
}

function kindOf(a: Node, b: Node): DifferenceKind {
  const isText = (node: Node): boolean => node.type === "string" || node.type.endsWith("in text");
  return a.type === b.type || (isText(a) && isText(b)) ? "value" : "type";
}

/** A digest says only that two values are not the same, which is not enough under a tolerance or changed rules. */
function needsWhole(node: Node): boolean {
  return node.kind === "cut" && (node.doubtful || isTolerant(node));
}

function isTolerant(node: Node): boolean {
  return node.reach.some((rule) => rule.effect === "tolerance");
}

function isNear(a: Node, b: Node): boolean {
  if (a.kind !== "leaf" || b.kind !== "leaf" || !a.near || !b.near) return false;
  return withinTolerance(a.near.number, b.near.number, Math.min(a.near.tolerance, b.near.tolerance));
}

function diffObjects(a: Container, b: Container, keys: PathKey[], report: Report): void {
  for (const key of [...new Set([...a.children.keys(), ...b.children.keys()])].sort()) {
    diffNodes(a.children.get(key), b.children.get(key), [...keys, key], report);
  }
  if (!a.ordered) return;
  const sharedOrder = (one: Container, other: Container): string =>
    JSON.stringify([...one.children.keys()].filter((key) => other.children.has(key)));
  if (sharedOrder(a, b) !== sharedOrder(b, a)) report(keys, "key-order");
}

function diffArrays(a: Container, b: Container, keys: PathKey[], report: Report): void {
  const [left, right] = [[...a.children.values()], [...b.children.values()]];
  const [leftIndexes, rightIndexes] = [[...a.children.keys()], [...b.children.keys()]];
  const sortedKeys = (nodes: Node[]): string =>
    nodes
      .map((node) => node.key)
      .sort()
      .join();

  if (left.length !== right.length) {
    report(keys, "length");
  } else if (!a.ordered || !b.ordered) {
    if (sortedKeys(left) === sortedKeys(right) || (isTolerant(a) && pairUp(left, right, agree))) return;
    report(keys, holdsUndecided(a) || holdsUndecided(b) ? "undecided" : "value");
  } else if (left.every((node, at) => agree(node, right[at]))) {
    return;
  } else if (sortedKeys(left) === sortedKeys(right)) {
    report(keys, "order");
  } else if (leftIndexes.join() !== rightIndexes.join()) {
    // Ignored items stood at different indexes, so no path below names the same item on both sides.
    report(keys, "value");
  } else {
    for (const [at, index] of leftIndexes.entries()) diffNodes(left[at], right[at], [...keys, index], report);
  }
}

function agree(a: Node, b: Node | undefined): boolean {
  if (a.key === b?.key) return true;
  if (!isTolerant(a)) return false;
  let same = true;
  diffNodes(a, b, [], () => {
    same = false;
  });
  return same;
}

function holdsUndecided(node: Node): boolean {
  return "children" in node ? [...node.children.values()].some(holdsUndecided) : needsWhole(node);
}
