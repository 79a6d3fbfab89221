// A case that calls a list method sees the differences of the surface again. They are told and excused there, once.

import type { CaseResult, Difference, SurfaceResult } from "../../model/result.ts";
import { LISTS, listOf, pathInList } from "../../model/surface.ts";
import type { AppliedBaseline } from "./applied.ts";
import { settle } from "./disputes.ts";
import { disputesOf } from "./surface.ts";

export function callsList({ steps }: Pick<CaseResult, "steps">): boolean {
  return steps.some(({ method }) => listOf(method));
}

/** The differences of these cases that repeat one of the item's, each with the one that it repeats. */
export function repeatsOf(item: SurfaceResult, cases: readonly CaseResult[]): [Difference, Difference][] {
  const list = LISTS.find(({ kind }) => kind === item.kind);
  if (!list) return [];
  const inCases = cases.flatMap(({ differences }) => differences);
  return item.differences.flatMap((original) => {
    const path = pathInList(list, item.name, original.path);
    return inCases
      .filter(
        (one) => one.path === path && one.kind === original.kind && !original.severity && hasSidesOf(one, original),
      )
      .map((repeat): [Difference, Difference] => [repeat, original]);
  });
}

function hasSidesOf({ sides }: Difference, original: Difference): boolean {
  const isGiven = (id: string, value: string): boolean =>
    original.sides.some((side) => side.implementations.includes(id) && side.value === value);
  return sides.every(({ implementations, value }) => implementations.every((id) => isGiven(id, value)));
}

/** What is left is the case's own, such as a list that a step has changed. An update gives that an entry of the case. */
export function finishListCase(appliedBaseline: AppliedBaseline, result: CaseResult, id: string): void {
  const own = result.differences.filter(({ known, repeats, kind }) => !known && !repeats && kind !== "more");
  const page = appliedBaseline.options.updating && appliedBaseline.pageOf({ case: id, tool: result.tool });
  if (page && own.length > 0) {
    settle(
      page,
      own.flatMap((difference) => disputesOf(result, difference)),
      result.groups.flat(),
    );
    const { used = [], unused = [] } = result.baseline ?? {};
    result.baseline = { used: [...used, ...(page.close(() => false)?.used ?? [])], unused };
  }
  if (result.differences.every(({ known }) => known)) result.known = true;
}
