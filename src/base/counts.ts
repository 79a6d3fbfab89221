/** How often each thing has been tried. */
export class Counts<T> {
  readonly #counts = new Map<T, number>();

  of(what: T): number {
    return this.#counts.get(what) ?? 0;
  }

  add(what: T): number {
    this.#counts.set(what, this.of(what) + 1);
    return this.of(what);
  }
}
