import { embeddedJson } from "./parse.ts";
import { definiteKeys, type JsonPath, type PathKey, type Segment, type Selector } from "./path.ts";
import { jsonEquals } from "./stringify.ts";
import { entriesOf, isObject, type Json, member } from "./value.ts";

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

function selects(selector: Selector, key: PathKey, child: Json | undefined, siblings: number): boolean {
  if (selector.kind === "wildcard") return true;
  if (selector.kind === "filter") {
    return jsonEquals(selector.keys.reduce(member, child), selector.value) !== selector.negated;
  }
  return key === (typeof selector.key === "number" && selector.key < 0 ? siblings + selector.key : selector.key);
}

/**
 * The value at a path, which continues into JSON held in text. A path that can match several places gives the array
 * of its matches. Undefined means that nothing matched.
 */
export function select(value: Json, path: JsonPath): Json | undefined {
  const found: Json[] = [];
  collect(value, [path.segments], found);
  if (definiteKeys(path)) return found[0];
  return found.length > 0 ? found : undefined;
}

function collect(value: Json, remainders: Remainder[], found: Json[]): void {
  const open = remainders.filter((remainder) => remainder.length > 0);
  if (open.length < remainders.length) found.push(value);
  if (open.length === 0) return;
  const container = typeof value === "string" ? embeddedJson(value) : value;
  const children = Array.isArray(container)
    ? [...container.entries()]
    : isObject(container)
      ? entriesOf(container)
      : [];
  for (const [key, child] of children) {
    const below = open.flatMap((remainder) => descend(remainder, key, child, children.length));
    if (below.length > 0) collect(child, below, found);
  }
}
