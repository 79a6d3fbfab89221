/** The value of a side that has nothing at a place. */
export const ABSENT = "(absent)";

export function byText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Orders groups of ids: the reference's first, then the larger, then as given. */
export function byPrecedence(reference: string | undefined): (a: readonly string[], b: readonly string[]) => number {
  const holdsReference = (group: readonly string[]): number =>
    Number(reference !== undefined && group.includes(reference));
  return (a, b) => holdsReference(b) - holdsReference(a) || b.length - a.length;
}

/** Whom a split counts against: those outside the reference's group, else outside the largest, and all in a tie. */
export function blame(groups: readonly (readonly string[])[], reference: string | undefined): string[] {
  const standing = byPrecedence(reference);
  const [first, second] = groups.toSorted(standing);
  if (!first || !second) return [];
  return (standing(first, second) === 0 ? groups : groups.filter((group) => group !== first)).flat();
}
