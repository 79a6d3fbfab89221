import type { Cause, Difference } from "../model/result.ts";

/** The example's difference, or the one line, item or object of it that this cause is about. */
export function shownDifference({ example: { shown } }: Pick<Cause, "example">, whole: Difference): Difference {
  // The hint and the diff are those of the whole, which may have other causes too.
  return shown ? { ...whole, path: shown.path, sides: shown.sides, hint: undefined, diff: undefined } : whole;
}
