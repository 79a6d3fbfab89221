// An entry pins what the others answer. Where none of them gives that any more, the entry still holds against one
// whose own entries account for the whole gap, and for nothing less.

import { attempt } from "../../base/attempt.ts";
import { parseJson } from "../../base/json/parse.ts";
import { definiteKeys, formatPath, type PathKey, parsePath } from "../../base/json/path.ts";
import { jsonEquals } from "../../base/json/stringify.ts";
import { isObject, type Json } from "../../base/json/value.ts";
import { childOf, container, leaf, type Node, pinOfNode } from "../../compare/answers/node.ts";
import type { BaselineEntry } from "../../model/baseline.ts";
import { CUT_PIN } from "../../model/pin.ts";
import { ABSENT } from "../../model/sides.ts";
import { coversPath, hasWildcard } from "./patterns.ts";

/** What one implementation says where it differs from another. */
export interface DisputeSide {
  id: string;
  value: string;
  /** What it says at another place, where that can be told. */
  valueAt(path: string, step: number | undefined): string | undefined;
  nodeAt?(path: string, step: number | undefined): Node | undefined;
}

/** What an entry expects of the other side, and where. */
export interface Pinned {
  pin: string;
  path: string;
  step: number | undefined;
}

// The words before a step's result, as in `success {"content":[]}`.
const OUTCOME = /^[a-z][\w -]*? (?=[{[])/i;

/** Whether `exceptions`, the entries of `side` that hold near the place, are all that parts it from what was pinned. */
export function accountFor(exceptions: readonly BaselineEntry[], side: DisputeSide, pinned: Pinned): boolean {
  const isAbove = ({ path }: BaselineEntry): boolean => path === undefined || coversPath(path, pinned.path);
  // An entry with a kind and no value accepts only that kind, and what kind this gap is of is not known.
  if (exceptions.some((one) => isAbove(one) && (one.value !== undefined || one.kind === undefined))) return true;
  const below = exceptions.filter((one) => !isAbove(one));
  const given = side.valueAt(pinned.path, pinned.step);
  if (below.length === 0 || given === undefined || outcomeOf(given) !== outcomeOf(pinned.pin)) return false;
  const [now, then] = [jsonIn(given), jsonIn(pinned.pin)];
  if (now === undefined || then === undefined) return isPinnedOnceUndone(below, side, pinned);
  return gapsBetween(now, then, pinned.path).every((gap) => below.some((one) => accepts(one, gap, side, pinned.step)));
}

/** A long pin is known by its digest. Its start is only for the reader, and reads differently once the value was cut. */
export function isSamePin(a: string, b: string | undefined): boolean {
  if (a === b || b === undefined) return a === b;
  const digest = CUT_PIN.exec(a)?.[0];
  return digest !== undefined && b.endsWith(digest) && outcomeOf(a) === outcomeOf(b);
}

function outcomeOf(pin: string): string {
  return OUTCOME.exec(pin)?.[0] ?? "";
}

/** Undefined for a pin that was cut, or is words. */
function jsonIn(pin: string): Json | undefined {
  const text = pin.replace(OUTCOME, "").replace(/("(?:[^"\\]|\\.)*")|text\(|\)/g, "$1");
  return attempt(() => parseJson(text, Number.POSITIVE_INFINITY));
}

interface Gap {
  path: string;
  isOfPresence: boolean;
}

function gapsBetween(a: Json | undefined, b: Json | undefined, path: string): Gap[] {
  if (jsonEquals(a, b)) return [];
  const below = (key: PathKey): string => path + formatPath("$", [key]).slice(1);
  if (Array.isArray(a) && Array.isArray(b) && a.length === b.length) {
    return a.flatMap((item, at) => gapsBetween(item, b[at], below(at)));
  }
  if (!isObject(a) || !isObject(b)) return [{ path, isOfPresence: a === undefined || b === undefined }];
  return Object.keys({ ...a, ...b }).flatMap((key) => gapsBetween(a[key], b[key], below(key)));
}

function accepts(entry: BaselineEntry, gap: Gap, side: DisputeSide, step: number | undefined): boolean {
  const { path = "", kind, value } = entry;
  if (!coversPath(path, gap.path)) return false;
  if (value !== undefined) return isSamePin(value, side.valueAt(hasWildcard(path) ? gap.path : path, step));
  return kind === undefined || (kind === "presence") === gap.isOfPresence;
}

/** A long pin is a digest. So each exception is put back to what its others answer, and the digest is taken again. */
function isPinnedOnceUndone(exceptions: BaselineEntry[], side: DisputeSide, { pin, path, step }: Pinned): boolean {
  // Nothing can be put back from a digest. Such an entry pins both sides of a long value, and has to be enough.
  if (exceptions.some(({ value, others = "" }) => value !== undefined && CUT_PIN.test(others))) return true;
  const undone = (node: Node, at: string): Node | undefined => {
    const exception = exceptions.find((one) => coversPath(one.path ?? "", at));
    if (exception) {
      const { others = ABSENT } = exception;
      return others === ABSENT ? undefined : leaf(node.type, jsonIn(others) ?? null, others, node.reach);
    }
    if (!("children" in node)) return node;
    const children = [...node.children].flatMap(([key, child]) => {
      const kept = undone(child, at + formatPath("$", [key]).slice(1));
      return kept ? [[key, kept] as const] : [];
    });
    return container({ ...node, children: new Map([...children, ...lackedAt(at, node)]) });
  };
  const lackedAt = (at: string, node: Node): [PathKey, Node][] =>
    exceptions.flatMap(({ path: own = "", value, others }) => {
      const key = value === ABSENT && !hasWildcard(own) ? definiteKeys(parsePath(own))?.at(-1) : undefined;
      const isHere = key !== undefined && own === at + formatPath("$", [key]).slice(1) && !childOf(node, key);
      return isHere && others ? [[key, leaf("lacked", jsonIn(others) ?? null, others, node.reach)]] : [];
    });
  const node = side.nodeAt?.(path, step);
  return isSamePin(pin, node && outcomeOf(pin) + pinOfNode(undone(node, path)));
}
