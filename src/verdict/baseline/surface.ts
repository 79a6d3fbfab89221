import type { Difference, Side, SurfaceResult } from "../../model/result.ts";
import { ABSENT } from "../../model/sides.ts";
import type { AppliedBaseline } from "./applied.ts";
import { type Dispute, isSeenToBeGone, settle } from "./disputes.ts";
import type { DisputeSide } from "./exceptions.ts";
import { coversPath } from "./patterns.ts";

/** Marks the differences of a surface item that the baseline knows. An update adds entries only for those that `fail`. */
export function excuseSurface(
  appliedBaseline: AppliedBaseline,
  item: SurfaceResult,
  fails: (difference: Difference) => boolean,
): void {
  const page = appliedBaseline.pageOf({ surface: `${item.kind}/${item.name}` });
  const disputes = item.differences.flatMap((difference) => disputesOf(item, difference));
  const open = disputes.filter((dispute) => !isKnownToBeMissing(appliedBaseline, item, dispute));
  for (const difference of new Set(disputes.map(({ difference }) => difference))) {
    if (!open.some((dispute) => dispute.difference === difference)) difference.known = true;
  }
  if (page) {
    const present = item.groups.flat();
    settle(page, open, present, fails);
    const complete = appliedBaseline.options.columns.every((id) => present.includes(id));
    // An entry for something that one side does not list at all cannot be judged below that.
    const listing = present.filter((id) => sideOf(item.differences.find(isAboutListing), id)?.value !== ABSENT);
    item.baseline = page.close(
      (entry) =>
        !liesInDisputedUnion(entry.path, item) &&
        isSeenToBeGone(page, entry, entry.path === "$" ? present : listing, complete),
    );
  }
  const counted = item.differences.filter(({ severity }) => item.parity !== "diverge" || !severity);
  if (counted.length > 0 && counted.every(({ known }) => known)) item.known = true;
}

/** Earlier releases told a gained choice as many differences. Their entries are not stale while it is still there. */
function liesInDisputedUnion(path: string | undefined, { differences }: SurfaceResult): boolean {
  return differences.some(({ path: union, kind }) => {
    const holder = kind === "type" ? /^(.*)\.(?:anyOf|oneOf)$/s.exec(union)?.[1] : undefined;
    return path !== undefined && holder !== undefined && path !== union && coversPath(holder, path);
  });
}

function isAboutListing({ path, kind }: Difference): boolean {
  return path === "$" && kind === "presence";
}

/** One `missing-tool` entry stands for the tool's cases and for its place in the list. */
function isKnownToBeMissing(
  appliedBaseline: AppliedBaseline,
  { kind, name }: SurfaceResult,
  { difference, sides }: Dispute,
): boolean {
  const lacking = kind === "tool" && isAboutListing(difference) && sides.find(({ value }) => value === ABSENT);
  const entries = lacking ? appliedBaseline.pageOf({ tool: name })?.entriesFor(lacking.id) : undefined;
  return entries?.some(({ failure }) => failure === "missing-tool") ?? false;
}

function sideOf(difference: Difference | undefined, id: string): Side | undefined {
  return difference?.sides.find(({ implementations }) => implementations.includes(id));
}

export function disputesOf({ differences }: Pick<SurfaceResult, "differences">, difference: Difference): Dispute[] {
  const sides = difference.sides.map(({ implementations, value }) =>
    implementations.map((id): DisputeSide => {
      const valueAt = (path: string): string | undefined =>
        sideOf(
          differences.find((other) => other.path === path),
          id,
        )?.value;
      return { id, value, valueAt };
    }),
  );
  return sides
    .flatMap((side, at) =>
      side.flatMap((a) =>
        sides
          .slice(at + 1)
          .flat()
          .map((b): Dispute => ({ difference, sides: [a, b] })),
      ),
    )
    .filter(({ sides }) => sides.some(({ id }) => difference.against.includes(id)));
}
