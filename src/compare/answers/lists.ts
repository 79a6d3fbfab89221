import type { PathKey } from "../../base/json/path.ts";
import type { Json } from "../../base/json/value.ts";
import { ABSENT } from "../../model/sides.ts";
import type { List } from "../../model/surface.ts";
import { compareLists } from "../surface/compare.ts";
import type { PairDifference } from "./disagreement.ts";
import { childOf, container, jsonOf, type Node } from "./node.ts";
import type { AnswerTree } from "./tree.ts";

interface ListComparison {
  differences: (Pick<PairDifference, "kind" | "listed"> & { keys?: PathKey[] })[];
  /** Each result without its items. */
  rest: (Node | undefined)[];
}

/** Compares the items of two list results by the surface's rules. Minor differences show in the surface alone. */
export function diffLists(
  list: List,
  answers: AnswerTree[],
  results: (Node | undefined)[],
): ListComparison | undefined {
  const items = results.map((result) => childOf(result, list.key));
  if (!items.every((node) => node?.kind === "array")) return undefined;
  const sides = items.map((node, at) => ({
    id: String(at),
    items: jsonOf(node as Node) as Json[],
    revision: answers[at]?.revision,
  }));
  const differences = compareLists(list, sides).flatMap(({ name, differences: found }) =>
    found
      .filter(({ severity }) => severity !== "minor")
      .map(({ path, kind, sides: split }) => {
        const value = (id: string): string => split.find((side) => side.implementations.includes(id))?.value ?? ABSENT;
        const item = `$.${list.key}[?(@.${list.identity} == ${JSON.stringify(name)})]`;
        return { kind, listed: { path: item + path.slice(1), values: [value("0"), value("1")] as [string, string] } };
      }),
  );
  const withoutItems = (result: Node | undefined): Node | undefined =>
    result?.kind === "object"
      ? container({ ...result, children: new Map([...result.children].filter(([key]) => key !== list.key)) })
      : result;
  if (differences.length === 0 && items.some((node) => node?.doubtful)) {
    return { differences: [{ kind: "undecided", keys: [list.key] }], rest: results.map(withoutItems) };
  }
  return { differences, rest: results.map(withoutItems) };
}
