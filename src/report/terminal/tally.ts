import type { ImplementationPhase, RunEvent } from "../../model/event.ts";
import type { CellStatus } from "../../model/result.ts";

type LiveCounts = Record<CellStatus, number> & { cells: number; phase: ImplementationPhase | "waiting" };

/** How far each implementation has come. */
export class Tally {
  readonly implementations = new Map<string, LiveCounts>();
  message = "";
  readonly findings: string[] = [];

  add(event: RunEvent): void {
    if (event.type === "run-started") {
      for (const { id, cells } of event.implementations) {
        this.implementations.set(id, { cells, phase: "waiting", passed: 0, failed: 0, error: 0, skipped: 0 });
      }
    } else if (event.type === "progress") {
      this.message = event.message;
    } else if (event.type === "finding") {
      this.findings.push(event.message);
    } else if (event.type === "implementation-changed" || event.type === "cell-finished") {
      const counts = this.implementations.get(event.implementation);
      if (!counts) return;
      if (event.type === "cell-finished") counts[event.status]++;
      else counts.phase = event.phase;
    }
  }

  describe(id: string): string {
    const counts = this.implementations.get(id);
    if (!counts) return "unknown";
    const { phase, cells, passed, failed, error, skipped } = counts;
    const finished = passed + failed + error + skipped;
    if (phase === "error") return "could not run";
    if (phase === "skipped" || finished === 0) return phase;
    const outcomes = [
      `${passed} passed`,
      failed + error > 0 && `${failed + error} failed`,
      skipped > 0 && `${skipped} skipped`,
    ];
    const ahead = phase !== "done" && cells >= finished && `${finished}/${cells}`;
    return [ahead, ...outcomes].filter(Boolean).join(", ");
  }
}
