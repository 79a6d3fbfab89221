import { splitOf } from "../../model/sides.ts";
import type { Habit } from "./habit.ts";
import type { Occurrence } from "./occurrences.ts";

/** The occurrences of one cause, and the habit that each is counted under. */
export interface Group {
  habits: [Habit, ...Habit[]];
  members: [Occurrence, ...Occurrence[]];
}

/** Equal for the occurrences of one habit on the same servers. */
export function keyOf({ ids, subject, difference }: Occurrence, { key, isPerTool }: Habit): string {
  return JSON.stringify([key, ids, difference.known, isPerTool ? subject : ""]);
}

/** Makes one group of those with the same likeness. A group without one stays alone. */
export function joinedBy(groups: Group[], likenessOf: (group: Group) => string | undefined): Group[] {
  let alone = 0;
  return splitOf(groups, (group) => likenessOf(group) ?? `alone ${alone++}`).map(
    (same) =>
      ({ habits: same.flatMap(({ habits }) => habits), members: same.flatMap(({ members }) => members) }) as Group,
  );
}
