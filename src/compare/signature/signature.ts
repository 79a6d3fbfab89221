// One change between two answers, described so that it can be recognized in another case. The search tells its findings
// apart by this, and the verdict its causes.

import { isNumberText } from "../../base/json/number.ts";
import { formatPath } from "../../base/json/path.ts";
import type { Change } from "../answers/changes.ts";
import { pinOfNode, textOf } from "../answers/node.ts";
import { generalPath } from "../answers/paths.ts";
import type { Given } from "./given.ts";
import { changedTokens, type Token } from "./tokens.ts";

export interface Signature {
  /** A path with no index, and no key that came with the input. */
  place: string;
  /** Such as `has`, `value` or `null against array`. */
  how: string;
  /** `shape`: another type or other fields, which seldom depends on the input. `order`: the same items or words. */
  sort: "shape" | "order" | "value";
  tokens: Token[];
  /** Tells a value that is too small from one that is too large, and the like. */
  detail: string;
}

const FAR = 10;
/** As a query spells them, and as JSON does. */
const FALSY = ["", "0", "false", "[]"];

export function signatureOf(change: Change, root: string, given: Given): Signature {
  const { keys, sides } = change;
  // A file that one side lacks is known by its name, whatever it holds.
  const isWholeFile = root === "files" && keys.length === 1 && sides.includes(undefined) && change.line === undefined;
  const [left = "", right = ""] = sides.map((side) =>
    isWholeFile && side ? given.skeletonOf(`${keys[0]}`) : spelled(side),
  );
  const tokens = changedTokens(left, right, (token) => given.has(token));
  const [how, sort] = howItChanged(change, root);
  return {
    place: placeIn(root, keys, given),
    how,
    sort: sort === "value" && tokens.length === 0 ? "order" : sort,
    tokens,
    detail: detailOf(left, right),
  };
}

export function placeIn(root: string, keys: Change["keys"], given: Given): string {
  return generalPath(formatPath(root, given.generalKeys(root, keys)));
}

export function spelled(side: Change["sides"][0]): string {
  return typeof side === "string" ? side : side ? (textOf(side) ?? pinOfNode(side)) : "";
}

/** One side sends 0, false or an empty text, and the other leaves it out. */
export function dropsFalsy({ keys, sides: [a, b] }: Change, root: string): boolean {
  return (
    root === "sent" && keys.length > 2 && (a === undefined) !== (b === undefined) && FALSY.includes(spelled(a ?? b))
  );
}

function howItChanged(change: Change, root: string): [string, Signature["sort"]] {
  const { kind, keys, sides, line } = change;
  const [a, b] = sides;
  if (kind === "order" || kind === "key-order") return ["order", "order"];
  if (typeof a === "string" || typeof b === "string" || line !== undefined) return ["value", "value"];
  // Null for an empty list loses nothing, and null for a list with items does.
  const [left, right] = [a, b].map((node) => (node?.kind === "array" ? node.children.size : 0));
  if (a && b && a.type !== b.type) return [`${a.type} against ${b.type} ${left || right ? "with items" : ""}`, "shape"];
  if (a && b) return ["value", "value"];
  const isItem = (root === "files" && keys.length === 1) || typeof keys.at(-1) === "number";
  return [`${a ? "has" : "lacks"}${dropsFalsy(change, root) ? " falsy" : ""}`, isItem ? "value" : "shape"];
}

function detailOf(left: string, right: string): string {
  if (!isNumberText(left) || !isNumberText(right))
    return `${left === ""} ${right === ""} ${Math.sign(left.length - right.length)}`;
  const [a, b] = [Number(left), Number(right)];
  const isFar = Math.abs(a) > FAR * Math.abs(b) || Math.abs(b) > FAR * Math.abs(a);
  return `${a > b} ${Math.sign(a) === Math.sign(b)} ${isFar}`;
}
