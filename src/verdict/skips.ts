import type { CaseResult, RunRecord } from "../model/result.ts";
import type { Checked } from "./checked.ts";

/** The record with each optional implementation that was skipped as an error, where the run cannot do without it. */
export function withSkipsRefused(record: RunRecord, { worksAlone }: Checked): RunRecord {
  const { implementations, cases, reference, strict } = record;
  const skipped = implementations.filter(({ status }) => status === "skipped").map(({ id }) => id);
  const tooFewAreLeft = implementations.length - skipped.length < (worksAlone ? 1 : 2);
  const needed = skipped.filter((id) => strict || id === reference || tooFewAreLeft);
  if (needed.length === 0) return record;
  return {
    ...record,
    implementations: implementations.map((one) => (needed.includes(one.id) ? { ...one, status: "error" } : one)),
    cases: cases.map((one) => notStartedOn(needed, one)),
  };
}

function notStartedOn(ids: string[], result: CaseResult): CaseResult {
  const cells = { ...result.cells };
  for (const id of ids) {
    if (cells[id]?.reason === "toolchain-missing") cells[id] = { ...cells[id], status: "error", reason: "not-started" };
  }
  return { ...result, cells };
}
