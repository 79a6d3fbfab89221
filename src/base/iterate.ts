/** One from each in turn, so that a short run reaches the first of all of them. */
export function* interleave<T>(sources: Iterable<T>[]): Generator<T> {
  let open = sources.map((source) => source[Symbol.iterator]());
  while (open.length > 0) {
    const steps = open.map((iterator) => iterator.next());
    open = open.filter((_, at) => !steps[at]?.done);
    for (const step of steps) if (!step.done) yield step.value;
  }
}

export function* mapped<T, U>(values: Iterable<T>, change: (value: T) => U): Generator<U> {
  for (const value of values) yield change(value);
}

/** It asks for no more than it gives. */
export function* take<T>(values: Iterable<T>, count: number): Generator<T> {
  let left = count;
  if (left <= 0) return;
  for (const value of values) {
    yield value;
    if (--left === 0) return;
  }
}

export function firstOf<T>(values: Iterable<T>, count: number): T[] {
  return [...take(values, count)];
}
