import type { CheckResult } from "../../model/result.ts";
import type { AppliedBaseline } from "./applied.ts";
import { isFor } from "./patterns.ts";

/** Marks a failed check that the baseline knows. */
export function excuseCheck(appliedBaseline: AppliedBaseline, check: CheckResult, selected: readonly string[]): void {
  const { implementation, status } = check;
  const page = appliedBaseline.pageOf({ check: check.id });
  if (!page) return;
  if (status === "fail" && (page.use(page.entriesFor(implementation)) || page.propose(implementation, "check", {}))) {
    check.known = true;
  }
  check.baseline = page.close(
    (entry) => status === "pass" && isFor(entry, implementation) && page.isWhollyAmong(entry, selected),
  );
}
