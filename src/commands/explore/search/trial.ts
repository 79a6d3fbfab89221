import { type CellSink, type FinishedCell, runCells } from "../../../engine/cells.ts";
import type { Column } from "../../../engine/column.ts";
import type { Case } from "../../../model/case.ts";

/** One case, run once. */
export interface Trial {
  testCase: Case;
  /** Its input breaks the schema on purpose. */
  isInvalid: boolean;
  timeoutMs: number;
  /** By implementation, in the order of the columns. */
  cells: Map<string, FinishedCell>;
}

export async function runTrial(plan: Omit<Trial, "cells">, columns: readonly Column[]): Promise<Trial> {
  const { testCase, timeoutMs } = plan;
  const finished = new Map<string, FinishedCell>();
  const sink: CellSink = { stopped: false, add: (_, id, cell) => finished.set(id, cell) };
  const settings = { timeoutMs, repeat: 1, retries: 0 };
  await Promise.all(columns.map((column) => runCells(column, [testCase], settings, sink)));
  return { ...plan, cells: new Map(columns.map(({ id }) => [id, finished.get(id) as FinishedCell])) };
}

export function isAccepted({ answer }: FinishedCell): boolean {
  return answer?.steps[0]?.outcome === "success";
}
