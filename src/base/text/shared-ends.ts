/** How many items all of the texts or lists begin with, and how many more they end with. Together at most `most`. */
export function sharedEnds(
  all: readonly ArrayLike<unknown>[],
  most = Math.min(...all.map(({ length }) => length)),
): { start: number; end: number } {
  const [first = [], ...others] = all;
  let start = 0;
  while (start < most && others.every((other) => other[start] === first[start])) start++;
  let end = 0;
  while (start + end < most && others.every((other) => other[other.length - 1 - end] === first[first.length - 1 - end]))
    end++;
  return { start, end };
}
