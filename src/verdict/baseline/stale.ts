import type { BaselineEntry } from "../../model/baseline.ts";
import type { BaselineUse, RunRecord } from "../../model/result.ts";
import { isAbout, isFor, literalPartsOf, SUBJECT_KEYS } from "./patterns.ts";

export function usesIn({ cases, surface, checks }: RunRecord): BaselineUse[] {
  return [cases, surface, checks].flatMap((items) => items.flatMap(({ baseline }) => baseline ?? []));
}

export function isPartial(selection: RunRecord["selection"]): true | undefined {
  return selection?.filtered || selection?.shard ? true : undefined;
}

/** The entries that nothing needed, although everything that might have needed them was seen. */
export function staleIndexes(record: RunRecord): number[] {
  const { baseline, interrupted } = record;
  if (!baseline || interrupted) return [];
  const uses = usesIn(record);
  const used = new Set(uses.flatMap((use) => use.used));
  return [...new Set(uses.flatMap((use) => use.unused))]
    .filter((index) => !used.has(index) && isUnusedEverywhere(record, baseline.entries[index] as BaselineEntry, index))
    .sort((a, b) => a - b);
}

function isUnusedEverywhere(record: RunRecord, entry: BaselineEntry, index: number): boolean {
  const { cases, surface, checks, partial } = record;
  const isUnused = ({ baseline }: { baseline?: BaselineUse }): boolean => baseline?.unused.includes(index) ?? false;
  const isGlob = SUBJECT_KEYS.some((key) => literalPartsOf(entry[key] ?? "").length > 1);
  if (entry.check !== undefined) {
    const covered = checks.filter(
      ({ id, implementation }) => isAbout(entry, { check: id }) && isFor(entry, implementation),
    );
    return !(isGlob && partial) && covered.every(isUnused);
  }
  if (entry.surface !== undefined) {
    return surface.filter(({ kind, name }) => isAbout(entry, { surface: `${kind}/${name}` })).every(isUnused);
  }
  // One case shows that a tool is listed.
  if (!isGlob && (entry.case !== undefined || entry.failure === "missing-tool")) return true;
  const ranThere = ({ cells }: (typeof cases)[number]): boolean =>
    Object.entries(cells).some(
      ([id, { reason }]) => isFor(entry, id) && reason !== "skip" && reason !== "not-for-implementation",
    );
  return (
    !partial && cases.filter((one) => isAbout(entry, { case: one.id, tool: one.tool }) && ranThere(one)).every(isUnused)
  );
}
