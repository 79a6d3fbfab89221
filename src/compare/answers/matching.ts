import { NONE } from "./align.ts";

/** The indexes on the right, from `start` up to `end`, among which an item on the left can have its partner. */
export type Window = (left: number) => [start: number, end: number];

/**
 * Gives as many items on the left as possible a partner of their own on the right, by augmenting paths. It is quick
 * where both sides are sorted alike, since the first free candidate then mostly fits.
 */
export function pairUp(
  sizes: [left: number, right: number],
  windowOf: Window,
  fits: (left: number, right: number) => boolean,
): Int32Array {
  const partners = new Int32Array(sizes[0]).fill(NONE);
  const owners = new Int32Array(sizes[1]).fill(NONE);
  const free = new Remaining(sizes[1]);
  for (let left = 0; left < partners.length; left++) {
    const [start, end] = windowOf(left);
    let right = free.from(start);
    while (right < end && !fits(left, right)) right = free.from(right + 1);
    if (right >= end) continue;
    partners[left] = right;
    owners[right] = left;
    free.remove(right);
  }

  const reachedFrom = new Int32Array(owners.length);
  const augment = (first: number, unvisited: Remaining): boolean => {
    const queue = [first];
    for (const left of queue) {
      const [start, end] = windowOf(left);
      for (let right = unvisited.from(start); right < end; right = unvisited.from(right + 1)) {
        if (!fits(left, right)) continue;
        unvisited.remove(right);
        reachedFrom[right] = left;
        if (owners[right] === NONE) return shiftAlong(right);
        queue.push(owners[right] as number);
      }
    }
    return false;
  };
  const shiftAlong = (last: number): true => {
    for (let right = last; right !== NONE; ) {
      const left = reachedFrom[right] as number;
      owners[right] = left;
      [right, partners[left]] = [partners[left] as number, right];
    }
    return true;
  };

  // The searches of one round share what they have visited, so a round costs one pass.
  for (let hasGrown = true; hasGrown; ) {
    hasGrown = false;
    const unvisited = new Remaining(owners.length);
    for (let left = 0; left < partners.length; left++) {
      if (partners[left] === NONE && augment(left, unvisited)) hasGrown = true;
    }
  }
  return partners;
}

/** The numbers below a size that have not been removed. Runs of removed ones are skipped in one step. */
class Remaining {
  readonly #next: Int32Array;

  constructor(size: number) {
    this.#next = new Int32Array(size + 1).map((_, at) => at);
  }

  /** The first that remains at or after `start`, or the size. */
  from(start: number): number {
    const next = this.#next;
    let at = start;
    while (next[at] !== at) {
      next[at] = next[next[at] as number] as number;
      at = next[at] as number;
    }
    return at;
  }

  remove(at: number): void {
    this.#next[at] = at + 1;
  }
}
