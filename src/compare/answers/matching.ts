/** Whether each item on the left can have a partner of its own on the right (Kuhn's augmenting paths). */
export function pairUp<T>(left: readonly T[], right: readonly T[], fits: (a: T, b: T) => boolean): boolean {
  const owners = new Map<number, T>();
  const place = (item: T, tried: Set<number>): boolean => {
    // A free partner comes first, which keeps the common case from recursing.
    const free = right.findIndex((candidate, at) => !owners.has(at) && fits(item, candidate));
    const taken = (candidate: T, at: number): boolean =>
      !tried.has(at) && owners.has(at) && fits(item, candidate) && place(owners.get(at) as T, tried.add(at));
    const partner = free === -1 ? right.findIndex(taken) : free;
    if (partner !== -1) owners.set(partner, item);
    return partner !== -1;
  };
  return left.every((item) => place(item, new Set()));
}
