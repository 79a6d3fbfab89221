import { groupBy } from "../base/lists.ts";
import { type Coverage, isMeasured, shareOf, totalOf } from "../model/coverage.ts";
import type { Gap } from "../model/gap.ts";
import type { RunRecord } from "../model/result.ts";

/** The servers to which `--min-coverage` applies, and that do not meet it. */
export function coverageGaps({ minCoverage, implementations, reference }: RunRecord): Gap[] {
  if (minCoverage === undefined) return [];
  const today = implementations.filter(({ status, earlier }) => status !== "recorded" && !earlier);
  const byChanges = implementations.some(({ earlier }) => earlier);
  const leading = byChanges ? [] : today.filter(({ id }) => id === reference);
  return (leading.length > 0 ? leading : today).flatMap(({ id, coverage }): Gap[] => {
    if (!isMeasured(coverage))
      return [{ kind: "run", reason: "unmeasured", subject: id, detail: coverage?.unmeasured }];
    const [ran = 0, of = 0] = byChanges
      ? [coverage.changedCovered, coverage.changed]
      : [coverage.covered, coverage.lines];
    if (100 * ran >= minCoverage * of) return [];
    const detail = `${shareOf(ran, of)} of its ${byChanges ? "changed " : ""}lines ran, and the minimum is ${minCoverage}%.`;
    return [{ kind: "run", reason: "low-coverage", subject: id, detail }];
  });
}

/** One server's coverage in several jobs, added up. */
export function joinCoverage(parts: (Coverage | undefined)[]): Coverage | undefined {
  const measured = parts.filter(isMeasured);
  if (measured.length === 0) return parts.find(Boolean);
  const sources = measured.flatMap((one) => one.sources);
  const odd = groupBy(sources, ({ file }) => file).find((same) =>
    same.some(({ sourceText }) => sourceText !== same[0].sourceText),
  );
  if (odd) return { unmeasured: `${odd[0].file} is not the same in every job. Run them all on one commit.` };
  return totalOf(sources);
}
