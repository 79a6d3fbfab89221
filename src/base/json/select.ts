import { embeddedJson } from "./parse.ts";
import type { JsonPath, PathKey } from "./path.ts";
import { passes } from "./path-filter.ts";
import { isDefinite, type Segment, type Selector } from "./path-syntax.ts";
import { childrenOf } from "./places.ts";
import type { Json } from "./value.ts";

type Slice = Extract<Selector, { kind: "slice" }>;

/** What a path still has to match below some place. An empty one has arrived. */
export type Remainder = readonly Segment[];

/** Follows a path one level down. `siblings` is the length of the parent, if that is an array. */
export function descend(remainder: Remainder, key: PathKey, child: Json | undefined, siblings: number): Remainder[] {
  const next = remainder[0];
  if (!next) return [];
  const remainders = next.anyDepth ? [remainder] : [];
  if (selects(next.selector, key, child, siblings)) remainders.push(remainder.slice(1));
  return remainders;
}

/** The selectors between one pair of brackets. */
export function selectorsIn(selector: Selector): Selector[] {
  return selector.kind === "union" ? selector.selectors : [selector];
}

function selects(selector: Selector, key: PathKey, child: Json | undefined, siblings: number): boolean {
  switch (selector.kind) {
    case "wildcard":
      return true;
    case "key": {
      const wanted = typeof key === "number" ? (selector.index ?? selector.key) : selector.key;
      return key === (typeof wanted === "number" ? fromStart(wanted, siblings) : wanted);
    }
    case "slice":
      return typeof key === "number" && isInSlice(selector, key, siblings);
    case "union":
      return selector.selectors.some((each) => selects(each, key, child, siblings));
    default:
      return passes(selector, (segments) => (child === undefined ? [] : matches(child, segments)));
  }
}

function fromStart(index: number, length: number): number {
  return index < 0 ? length + index : index;
}

function isInSlice({ start, end, step }: Slice, index: number, length: number): boolean {
  if (step > 0) {
    const first = Math.max(fromStart(start ?? 0, length), 0);
    return index >= first && index < fromStart(end ?? length, length) && (index - first) % step === 0;
  }
  const first = Math.min(fromStart(start ?? -1, length), length - 1);
  const stop = end === undefined ? -1 : fromStart(end, length);
  return step < 0 && index <= first && index > stop && (first - index) % step === 0;
}

/**
 * The value at a path, which continues into JSON held in text. A path that can match several places gives the array
 * of its matches. Undefined means that nothing matched.
 */
export function select(value: Json, { segments }: JsonPath): Json | undefined {
  const found = matches(value, segments);
  if (isDefinite(segments)) return found[0];
  return found.length > 0 ? found : undefined;
}

/** In the order of RFC 9535: segment by segment, and a value's own children before those further down. */
function matches(value: Json, segments: Remainder): Json[] {
  let values = [value];
  for (const segment of segments) {
    const found: Json[] = [];
    for (const each of values) collect(each, segment, found);
    values = found;
  }
  return values;
}

function collect(value: Json, segment: Segment, found: Json[]): void {
  const children = childrenOf(typeof value === "string" ? embeddedJson(value) : value);
  for (const selector of selectorsIn(segment.selector)) {
    const backwards = selector.kind === "slice" && selector.step < 0;
    for (const [key, child] of backwards ? children.toReversed() : children) {
      if (selects(selector, key, child, children.length)) found.push(child);
    }
  }
  if (segment.anyDepth) for (const [, child] of children) collect(child, segment, found);
}
