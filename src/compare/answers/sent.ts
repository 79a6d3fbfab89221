import type { PathKey } from "../../base/json/path.ts";
import { byText } from "../../model/sides.ts";
import { type Container, childOf, container, type Node, textOf } from "./node.ts";

type Request = [index: PathKey, node: Node];

/** Requests that only read may come in any order, up to the next one that writes. Each keeps its index. */
export function withReadsSorted(sent: Container): Container {
  const runs: Request[][] = [[]];
  for (const request of sent.children) {
    const method = textOf(childOf(request[1], "method"));
    if (method === "GET" || method === "HEAD") runs.at(-1)?.push(request);
    else runs.push([request], []);
  }
  // The path comes first, so that a request keeps its place where only a header differs.
  const order = ([, node]: Request): string =>
    `${["upstream", "path", "query"].map((key) => childOf(node, key)?.key).join("\n")}\n${node.key}`;
  const sorted = runs.flatMap((run) => run.sort((a, b) => byText(order(a), order(b))));
  return container({ ...sent, children: new Map(sorted) });
}
