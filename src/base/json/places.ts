// Reads and changes the values inside JSON by their keys.

import type { PathKey } from "./path-syntax.ts";
import { entriesOf, isObject, type Json, member, omit, withMember } from "./value.ts";

export function childrenOf(value: Json | undefined): [PathKey, Json][] {
  if (Array.isArray(value)) return [...value.entries()];
  return isObject(value) ? entriesOf(value) : [];
}

/** Every value in it, each before those that it holds. */
export function* placesIn(value: Json | undefined, at: PathKey[] = []): Generator<[PathKey[], Json]> {
  if (value === undefined) return;
  yield [at, value];
  for (const [key, item] of childrenOf(value)) yield* placesIn(item, [...at, key]);
}

export function valueAt(value: Json | undefined, at: readonly PathKey[]): Json | undefined {
  return at.reduce<Json | undefined>((holder, key) => {
    if (typeof key === "number") return Array.isArray(holder) ? holder[key] : undefined;
    return member(holder, key);
  }, value);
}

/** Without a value, the member goes. Undefined where there is no such place. */
export function withValueAt(
  holder: Json | undefined,
  [key, ...below]: PathKey[],
  value: Json | undefined,
): Json | undefined {
  const isLast = below.length === 0;
  if (typeof key === "number") {
    if (!Array.isArray(holder) || key >= holder.length) return undefined;
    const item = isLast ? value : withValueAt(holder[key], below, value);
    return item === undefined ? undefined : holder.with(key, item);
  }
  if (!isObject(holder) || key === undefined) return undefined;
  if (isLast && value === undefined) return Object.hasOwn(holder, key) ? omit(holder, key) : undefined;
  const item = isLast ? value : withValueAt(member(holder, key), below, value);
  return item === undefined ? undefined : withMember(holder, key, item);
}

/** Whether a place is another one, or lies within it. */
export function isAtOrBelow(at: readonly PathKey[], above: readonly PathKey[]): boolean {
  return above.every((key, depth) => at[depth] === key);
}
