import type { CaseResult, CellResult, Difference, RunRecord, SurfaceResult, ToolResult } from "./result.ts";
import { ABSENT } from "./sides.ts";

/** How one implementation stands in a case or an item of the surface. Every count and every mark follows from it. */
export type Standing = "parity" | "known" | "differs";

/** The differences that keep an implementation from parity. Minor ones do not. */
export function differencesAgainst(id: string, differences: readonly Difference[]): Difference[] {
  return differences.filter(({ against, severity }) => !severity && against.includes(id));
}

export function standingIn({ differences }: Pick<CaseResult, "differences">, id: string): Standing {
  if (differences.length === 0) return "parity";
  const own = differencesAgainst(id, differences);
  if (own.length === 0) return "parity";
  return own.every(({ known }) => known) ? "known" : "differs";
}

/** Those that do not list an item at all. */
export function lackersOf({ differences }: Pick<SurfaceResult, "differences">): string[] {
  const whole = differences.find(({ path, kind }) => path === "$" && kind === "presence");
  return whole?.sides.find(({ value }) => value === ABSENT)?.implementations ?? [];
}

/** The one that reports set the others against: the reference, else the first. */
export function leaderOf({ reference, implementations }: Pick<RunRecord, "reference" | "implementations">): string {
  return reference ?? implementations[0]?.id ?? "";
}

/** Finds the row of a case. A suite that is named after a tool shares that tool's row. */
export function rowFinder(tools: ToolResult[]): (one: Pick<CaseResult, "tool" | "suite">) => number {
  const rows = new Map(tools.map(({ kind, name }, index) => [`${kind} ${name}`, index]));
  return ({ tool, suite }) =>
    (tool === undefined ? rows.get(`suite ${suite}`) : undefined) ?? rows.get(`tool ${tool ?? suite}`) ?? -1;
}

export function isNewFailure({ status, known }: CellResult): boolean {
  return (status === "failed" || status === "error") && !known;
}
