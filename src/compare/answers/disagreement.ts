import type { Difference, DifferenceKind } from "../../model/result.ts";
import type { Place } from "./tree.ts";
import type { Variant } from "./variant.ts";

/** One place at which two answers part. */
export interface PairDifference extends Place {
  kind: DifferenceKind;
  /** For the items of a list, which the surface's rules compare: the path, and each side's value. */
  listed?: { path: string; values: [string, string] };
  /** What each side is pinned by, where the value at the place does not show the difference. */
  pins?: [string, string];
  /**
   * The same difference in its plainest terms: item against item at one index, and a database by its bytes. A baseline
   * may excuse it in either form.
   */
  plainly?: () => Iterable<PairDifference>;
}

/** A difference between two variants. Every verdict on a case's parity follows from these. */
export interface Disagreement extends PairDifference {
  plainly?: () => Iterable<Disagreement>;
  path: string;
  variants: [Variant, Variant];
}

/** A difference as the reports tell it, with the disagreements that it stands for. */
export interface DescribedDifference {
  difference: Difference;
  disagreements: Disagreement[];
}
