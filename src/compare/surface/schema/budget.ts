export class TooComplexError extends Error {}

/** Counts work, not time, so that the same schemas get the same verdict on every machine. */
export function budgetOf(steps: number): (spent?: number) => void {
  let left = steps;
  return (spent = 1) => {
    left -= spent;
    if (left < 0) throw new TooComplexError();
  };
}
