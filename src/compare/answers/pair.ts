import { definiteKeys, formatPath, type PathKey, parsePath } from "../../base/json/path.ts";
import { CELL_PARTS, STEP_PARTS } from "../../model/parts.ts";
import { isStateless } from "../../model/revision.ts";
import { withCompanions } from "./database.ts";
import type { PairDifference } from "./disagreement.ts";
import { setFilesApart } from "./files-apart.ts";
import { diffLists } from "./lists.ts";
import { type Container, doubtsIn, type Node } from "./node.ts";
import type { AnswerTree, Place, StepTree } from "./tree.ts";
import { type Parting, partingsOf } from "./walk.ts";

export function pathOf(difference: PairDifference): string {
  return difference.listed?.path ?? formatPath(difference.root, difference.keys);
}

/** Empty exactly where the two answers agree. It is symmetric. */
export function diffAnswers(a: AnswerTree, b: AnswerTree): PairDifference[] {
  const found: PairDifference[] = [];
  const diffPart = (root: string, step: number | undefined, left?: Node, right?: Node, keys: PathKey[] = []): void => {
    for (const difference of diffValues({ step, root, keys }, left, right)) found.push(difference);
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
  for (const difference of diffOpaque(a, b)) found.push(difference);
  for (const { name, root } of CELL_PARTS)
    if (name !== "files") diffPart(root, undefined, a.roots[root], b.roots[root]);
  return found.concat(diffFiles(a.roots.files as Container | undefined, b.roots.files as Container | undefined));
}

function diffValues(place: Place, a: Node | undefined, b: Node | undefined): PairDifference[] {
  const found = [...placed(place, partingsOf(a, b, place.keys))];
  if (!a?.doubtful && !b?.doubtful) return found;
  const reported = new Set(found.map(({ keys }) => JSON.stringify(keys)));
  const doubts = [...doubtsIn(a), ...doubtsIn(b)].map((keys) => [...place.keys, ...keys]);
  for (const keys of doubts.sort((x, y) => x.length - y.length)) {
    const ancestry = [...keys.map((_, depth) => keys.slice(0, depth)), keys];
    if (ancestry.some((above) => reported.has(JSON.stringify(above)))) continue;
    found.push({ ...place, keys, kind: "undecided" });
    reported.add(JSON.stringify(keys));
  }
  return found;
}

function* placed({ step, root }: Omit<Place, "keys">, partings: Iterable<Parting>): Generator<PairDifference> {
  for (const { keys, kind, byPosition } of partings) {
    yield { step, root, keys, kind, ...(byPosition && { plainly: () => placed({ step, root }, byPosition()) }) };
  }
}

/** An opaque value may be any, but not of any type. A run that was stored without the types says nothing of them. */
function diffOpaque(a: AnswerTree, b: AnswerTree): PairDifference[] {
  return a.opaque.flatMap(({ name, step, path, type }): PairDifference[] => {
    const other = b.opaque.find((capture) => capture.name === name && capture.step === step);
    if (!other || other.type === type) return [];
    const keys = definiteKeys(parsePath(path)) ?? [];
    return [{ step, root: "$", keys, kind: "type", pins: [`an opaque ${type}`, `an opaque ${other.type}`] }];
  });
}

function diffFiles(a: Container | undefined, b: Container | undefined): PairDifference[] {
  if (!a || !b) return [];
  const { opened, about, rest } = setFilesApart(a, b);
  const place = (...keys: PathKey[]): Place => ({ root: "files", keys });
  const inside = opened.flatMap(({ keys, nodes }) => {
    const plainly = (): PairDifference[] =>
      withCompanions(String(keys[0])).flatMap((name) =>
        diffValues(place(name), a.children.get(name), b.children.get(name)),
      );
    return diffValues(place(...keys), ...nodes).map((difference) => ({ ...difference, plainly }));
  });
  return [
    ...diffValues(place(), ...rest),
    ...inside,
    ...about.flatMap(({ keys, nodes }) => diffValues(place(...keys), ...nodes)),
  ];
}

function isSameMissingResource(...sides: [AnswerTree, StepTree][]): boolean {
  return sides.every(
    ([{ revision }, { method, outcome }]) =>
      method === "resources/read" && revision && outcome === (isStateless(revision) ? "error -32602" : "error -32002"),
  );
}
