import type { BaselineEntry } from "../../model/baseline.ts";
import type { Difference } from "../../model/result.ts";
import type { Page } from "./applied.ts";
import { accountFor, type DisputeSide, isSamePin } from "./exceptions.ts";
import { coversPath, hasWildcard, isFor } from "./patterns.ts";

/**
 * A difference between two implementations. The baseline is applied pair by pair, and not to whoever is outvoted, so
 * that an entry means the same whichever implementations a run selects.
 */
export interface Dispute {
  difference: Difference;
  sides: [DisputeSide, DisputeSide];
  /** The entries that accept the cause of one side's stand. That side then counts as the one it was set against. */
  accepting?: BaselineEntry[];
  /** The same, index by index or by a database's bytes. Entries for all of these excuse it too. */
  plainly?: () => Iterable<Dispute>;
}

/** Marks the differences of which every dispute is excused. `ranking` has the ids, the best standing first. */
export function settle(
  page: Page,
  disputes: Dispute[],
  ranking: string[],
  mayPropose?: (one: Difference) => boolean,
): void {
  const { leader } = page.appliedBaseline.options;
  const unexcused = new Map<Difference, Set<string>>();
  const partlyExcused = new Set<Difference>();
  const oriented = disputes.map((dispute) => {
    const { difference, sides } = dispute;
    const weight = ({ id }: DisputeSide): number =>
      id === leader ? -1 : Number(difference.against.includes(id)) * ranking.length + ranking.indexOf(id);
    const [right, wrong] = sides.toSorted((a, b) => weight(a) - weight(b)) as [DisputeSide, DisputeSide];
    return { dispute, difference, right, wrong, order: weight(right) };
  });
  // Entries against the leading side come first, since they also settle the disputes among the others.
  for (const { dispute, difference, right, wrong } of oriented.sort((a, b) => a.order - b.order)) {
    const open = unexcused.get(difference) ?? new Set();
    unexcused.set(difference, open);
    const { step, path, kind } = difference;
    if (kind !== "undecided") {
      if (page.use(entriesExcusing(page, disputes, dispute)) || page.use(dispute.accepting ?? [])) {
        partlyExcused.add(difference);
        continue;
      }
      if (needsWhatWasCut(page, dispute)) {
        difference.kind = "undecided";
        difference.message = `\`${path}\` cannot be compared: a baseline entry is for a part of it that was cut. Raise limits.storedValueBytes, and record again`;
        open.add(wrong.id);
        continue;
      }
      const details = { step, path, kind, value: wrong.value, others: right.value };
      const key = page.subject.case === undefined ? "surface" : "case";
      if (mayPropose?.(difference) !== false && page.propose(wrong.id, key, details)) continue;
    }
    open.add(wrong.id);
  }
  for (const [difference, open] of unexcused) {
    const fresh = difference.against.filter((id) => open.has(id));
    if (open.size === 0) difference.known = true;
    else if (fresh.length > 0 && fresh.length < difference.against.length && partlyExcused.has(difference)) {
      difference.newFor = fresh;
      difference.message += ` (new for ${fresh.join(", ")})`;
    }
  }
}

/** A stored value that was cut differs as a whole, where a live run would name the part that an entry is for. */
function needsWhatWasCut(page: Page, { difference, sides }: Dispute): boolean {
  const isForAPart = (entry: BaselineEntry): boolean => isNear(entry, difference) && !entryCovers(entry, difference);
  return (
    sides.some(({ id }) => page.entriesFor(id).some(isForAPart)) &&
    sides.some((side) => side.nodeAt?.(difference.path, difference.step)?.kind === "cut")
  );
}

/** Empty where the dispute is not excused. */
function entriesExcusing(page: Page, all: Dispute[], { difference, sides: [a, b], plainly }: Dispute): BaselineEntry[] {
  if (difference.kind === "undecided") return [];
  const entries = [...excuses(page, all, difference, a, b), ...excuses(page, all, difference, b, a)];
  if (!plainly) return entries;
  const direct = entries.filter((entry) => speaksOfTheWhole(entry, difference));
  // Both forms are tried, since an entry that is not counted as used would be called stale.
  const forEach = new Set(direct);
  for (const plain of plainly()) {
    const found = entriesExcusing(page, [plain, ...all], plain);
    if (found.length === 0) return direct;
    for (const entry of found) forEach.add(entry);
  }
  return [...forEach];
}

/**
 * An entry for wrong values must not come to excuse the missing fields of a list because they are told as one value,
 * nor a pin of a database's bytes the rows in its `-wal`.
 */
function speaksOfTheWhole(entry: BaselineEntry, { path }: Difference): boolean {
  if (entry.value !== undefined || entry.others !== undefined) return isAt(entry, path);
  return entry.kind !== "value" || path.startsWith("files");
}

/** The entries by which one side's stand is excused. */
function excuses(
  page: Page,
  all: Dispute[],
  difference: Difference,
  own: DisputeSide,
  other: DisputeSide,
): BaselineEntry[] {
  return page.entriesFor(own.id).flatMap((entry) => {
    // An entry for `go` is also for `go@recorded`, but between those two it speaks of `go` alone.
    if (entry.implementation === other.id) return [];
    if (!entryCovers(entry, difference) || !holds(entry.value, entry, own, difference)) return [];
    if (holds(entry.others, entry, other, difference)) return entry;
    // The other side is not what the entry was written against, which is no news where it is a known exception too.
    const exceptions = page
      .entriesFor(other.id)
      .filter((one) => one !== entry && isNear(one, difference) && holds(one.value, one, other, difference));
    if (exceptions.length === 0) return [];
    const { step, path } = difference;
    const pinned = { pin: entry.others as string, path: isAt(entry, path) ? path : (entry.path as string), step };
    // Where some side still gives the pinned value, its own dispute with `other` shows whatever is new.
    const isStillGiven = all.some(
      (one) =>
        one.difference.step === step &&
        (one.difference.path === path || !isAt(entry, path) || one.difference.path === entry.path) &&
        one.sides.some((side) => side.id !== own.id && holds(entry.others, entry, side, one.difference)),
    );
    return isStillGiven || accountFor(exceptions, other, pinned) ? [entry, ...exceptions] : [];
  });
}

export function entryCovers(entry: BaselineEntry, { step, path, kind }: Difference): boolean {
  return (
    entry.failure === undefined &&
    (entry.step === undefined || entry.step === step) &&
    (entry.kind === undefined || entry.kind === kind) &&
    (entry.path === undefined || coversPath(entry.path, path))
  );
}

function holds(pin: string | undefined, entry: BaselineEntry, stand: DisputeSide, { step, path }: Difference): boolean {
  if (pin === undefined) return true;
  return isSamePin(pin, isAt(entry, path) ? stand.value : stand.valueAt(entry.path as string, step));
}

/** Whether an entry's pins are of the value at this path, and not of one above it. */
function isAt(entry: BaselineEntry, path: string): boolean {
  return entry.path === undefined || entry.path === path || hasWildcard(entry.path);
}

/** Whether one of the two places is the other, or lies below it. */
function isNear(entry: BaselineEntry, { step, path }: { step?: number; path?: string }): boolean {
  if (entry.failure !== undefined || (entry.step !== undefined && step !== undefined && entry.step !== step))
    return false;
  return entry.path === undefined || path === undefined || coversPath(entry.path, path) || coversPath(path, entry.path);
}

/**
 * Whether a run can tell that a difference is gone. Two exceptions may well agree with each other, so it takes a side
 * that has no entry there, or every column. `complete` says that no column is missing.
 */
export function isSeenToBeGone(
  page: Page,
  entry: BaselineEntry,
  answered: string[],
  complete: boolean,
  givesPinned: (id: string) => boolean = () => false,
): boolean {
  if (answered.length < 2 || !page.isWhollyAmong(entry, answered)) return false;
  // A side of another era may agree with the pinned value without giving it, which says nothing of those left out.
  const stillGiven = answered.some((id) => isFor(entry, id) && givesPinned(id));
  const isWitness = (id: string): boolean =>
    !isFor(entry, id) && (!stillGiven || givesPinned(id)) && !page.entriesFor(id).some((other) => isNear(other, entry));
  return complete || answered.some(isWitness);
}
