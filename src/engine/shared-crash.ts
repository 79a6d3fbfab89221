import type { Attempt } from "./cell.ts";

/** A cell that was in flight when its shared server crashed or hung. */
export interface Casualty {
  attempt: Attempt;
  /** Runs it again on a server of its own. Absent where a second run could do harm. */
  rerun?: () => Promise<Attempt>;
}

/** Finds out which of several calls brought a server down. */
export class Incident {
  readonly #casualties: (Casualty & { settle(attempt: Attempt): void })[] = [];
  #unaccounted: number;

  constructor(cellsInFlight: number) {
    this.#unaccounted = cellsInFlight;
  }

  /** One of the cells got its answers in time. */
  survived(): void {
    if (--this.#unaccounted === 0) void this.#investigate();
  }

  report(casualty: Casualty): Promise<Attempt> {
    return new Promise((settle) => {
      this.#casualties.push({ ...casualty, settle });
      this.survived();
    });
  }

  async #investigate(): Promise<void> {
    const casualties = this.#casualties;
    const reruns: (Attempt | undefined)[] = [];
    for (const { rerun } of casualties) reruns.push(casualties.length > 1 ? await rerun?.() : undefined);
    const suspects = casualties.filter((_, at) => !reruns[at]);
    const proven = reruns.some((attempt) => attempt?.fatal);
    // Where each call does well alone, the server fails under load, and none of them may pass.
    const cleared = proven || suspects.length > 0;
    for (const [at, { attempt, settle }] of casualties.entries()) {
      const rerun = reruns[at];
      if (rerun && cleared) settle(rerun);
      else if (!rerun && !proven && suspects.length === 1) settle(attempt);
      else
        settle({
          ...lost(attempt, casualties.length),
          fatal: !proven && casualties[at] === (suspects[0] ?? casualties[0]),
        });
    }
  }
}

function lost({ cell }: Attempt, inFlight: number): Attempt {
  const advice = `It was one of ${inFlight} calls in flight; --parallel-tests 1 shows which is at fault.`;
  return { cell: { ...cell, reason: "lost", message: `${cell.message} ${advice}` } };
}
