import type { RunRecord } from "../model/result.ts";

/** Turns each optional implementation that was skipped into an error, where the run cannot do without it. */
export function refuseSkips(
  run: Pick<RunRecord, "implementations" | "cases" | "reference" | "strict">,
  worksAlone = false,
): void {
  const { implementations, cases, reference, strict } = run;
  const left = implementations.filter(({ status }) => status !== "skipped").length;
  for (const column of implementations) {
    if (column.status !== "skipped" || !(strict || column.id === reference || left < (worksAlone ? 1 : 2))) continue;
    column.status = "error";
    for (const { cells } of cases) {
      const cell = cells[column.id];
      if (cell?.reason === "toolchain-missing") Object.assign(cell, { status: "error", reason: "not-started" });
    }
  }
}
