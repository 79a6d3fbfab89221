import type { Attempt } from "./cell.ts";

/** A cell that was in flight when its shared server crashed or hung. */
export interface InterruptedCell {
  attempt: Attempt;
  /** Runs it again on a server of its own. Absent where a second run could do harm. */
  rerun?: () => Promise<Attempt>;
}

/** Finds out which of several calls brought a server down. */
export class SharedCrash {
  readonly #interruptedCells: (InterruptedCell & { settle(attempt: Attempt): void })[] = [];
  #unaccounted: number;

  constructor(cellsInFlight: number) {
    this.#unaccounted = cellsInFlight;
  }

  /** One of the cells got its answers in time. */
  survived(): void {
    if (--this.#unaccounted === 0) void this.#investigate();
  }

  report(interrupted: InterruptedCell): Promise<Attempt> {
    return new Promise((settle) => {
      this.#interruptedCells.push({ ...interrupted, settle });
      this.survived();
    });
  }

  async #investigate(): Promise<void> {
    const interruptedCells = this.#interruptedCells;
    const reruns: (Attempt | undefined)[] = [];
    for (const { rerun } of interruptedCells) reruns.push(interruptedCells.length > 1 ? await rerun?.() : undefined);
    const suspects = interruptedCells.filter((_, at) => !reruns[at]);
    const proven = reruns.some((attempt) => attempt?.fatal);
    // Where each call does well alone, the server fails under load, and none of them may pass.
    const cleared = proven || suspects.length > 0;
    for (const [at, { attempt, settle }] of interruptedCells.entries()) {
      const rerun = reruns[at];
      if (rerun && cleared) settle(rerun);
      else if (!rerun && !proven && suspects.length === 1) settle(attempt);
      else
        settle({
          ...lost(attempt, interruptedCells.length),
          fatal: !proven && interruptedCells[at] === (suspects[0] ?? interruptedCells[0]),
        });
    }
  }
}

function lost({ cell }: Attempt, inFlight: number): Attempt {
  const advice = `It was one of ${inFlight} calls in flight; --parallel-tests 1 shows which is at fault.`;
  return { cell: { ...cell, reason: "lost", message: `${cell.message} ${advice}` } };
}
