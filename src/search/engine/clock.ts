/** Thrown by whatever would run a call after the deadline, or after the user has interrupted the run. */
export class OutOfTime extends Error {}

/** The budget of one search. */
export class Clock {
  readonly budgetMs: number;
  readonly now: () => number;
  readonly #end: number;
  readonly #signal: AbortSignal;

  constructor(budgetMs: number, signal: AbortSignal, now: () => number = () => performance.now()) {
    this.budgetMs = budgetMs;
    this.now = now;
    this.#end = now() + budgetMs;
    this.#signal = signal;
  }

  get msLeft(): number {
    return this.#signal.aborted ? 0 : Math.max(0, this.#end - this.now());
  }

  /** From 0 to 1. */
  get shareUsed(): number {
    return 1 - this.msLeft / this.budgetMs;
  }

  /** Tells when this much time has passed, from now. */
  timer(ms: number): () => boolean {
    const end = this.now() + ms;
    return () => this.now() >= end || this.msLeft === 0;
  }

  check(): void {
    if (this.msLeft === 0) throw new OutOfTime();
  }
}
