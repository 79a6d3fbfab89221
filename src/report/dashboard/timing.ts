import type { RunResult } from "../../model/result.ts";
import type { Percentiles, Timing } from "./data.ts";

/** `toolOf` gives each case's index into `run.tools`. A timeout or a crash is not a server's speed, and is left out. */
export function timingOf(run: RunResult, toolOf: readonly number[]): Timing {
  const columns = run.implementations.map(({ id }) => {
    const all: number[] = [];
    const byTool = run.tools.map((): number[] => []);
    run.cases.forEach(({ cells }, index) => {
      const cell = cells[id];
      if ((cell?.status !== "passed" && cell?.status !== "failed") || cell.reason === "missing-tool") return;
      all.push(cell.durationMs);
      byTool[toolOf[index] ?? -1]?.push(cell.durationMs);
    });
    return { all: percentiles(all), byTool: byTool.map(percentiles) };
  });
  return {
    all: columns.map(({ all }) => all),
    tools: run.tools.map((_, tool) => columns.map(({ byTool }) => byTool[tool] ?? null)),
  };
}

// By nearest rank, so that each figure is a time that was measured.
function percentiles(durations: number[]): Percentiles | null {
  if (durations.length === 0) return null;
  const sorted = new Float64Array(durations).sort();
  const at = (percent: number): number => sorted[Math.ceil((percent * sorted.length) / 100) - 1] ?? 0;
  return { p50: at(50), p95: at(95), count: sorted.length };
}
