import { type PathKey, type PathRoot, parsePath } from "../../base/json/path.ts";
import { descend, type Remainder } from "../../base/json/select.ts";
import type { Json } from "../../base/json/value.ts";
import type { CompareRules } from "../../model/rules.ts";

export interface PathRule {
  effect: "ignore" | "unordered" | "tolerance";
  /** The path as the user wrote it. Absent for a default, which reports do not list. */
  written?: string;
  remainder: Remainder;
  tolerance?: number;
}

/** The path rules that may still apply at some place or below it. */
export type Reach = readonly PathRule[];

export function reachAt(root: PathRoot, rules: CompareRules, ignoredByDefault: readonly string[] = []): Reach {
  const reach: PathRule[] = [];
  const add = (path: string, rule: Omit<PathRule, "remainder">): void => {
    const parsed = parsePath(path);
    if (parsed.root === root) reach.push({ ...rule, remainder: parsed.segments });
  };
  for (const path of ignoredByDefault) add(path, { effect: "ignore" });
  for (const path of rules.ignore ?? []) add(path, { effect: "ignore", written: path });
  for (const path of rules.unordered ?? []) add(path, { effect: "unordered", written: path });
  for (const [path, tolerance] of Object.entries(rules.tolerance ?? {})) {
    add(path, { effect: "tolerance", written: path, tolerance });
  }
  return reach;
}

export function reachBelow(reach: Reach, key: PathKey, child: Json, siblings: number): Reach {
  if (reach.length === 0) return reach;
  const below = reach.flatMap((rule) =>
    descend(rule.remainder, key, child, siblings).map((remainder) => ({ ...rule, remainder })),
  );
  // A tolerance on an array or object holds for every number in it that has no nearer one.
  const inherited = arrived(reach, "tolerance");
  return inherited && !arrived(below, "tolerance") ? [...below, inherited] : below;
}

/** A rule with this effect whose path ends here: of tolerances the smallest, else the last. */
export function arrived(reach: Reach, effect: PathRule["effect"]): PathRule | undefined {
  let found: PathRule | undefined;
  for (const rule of reach) {
    if (rule.effect !== effect || rule.remainder.length > 0) continue;
    if (!found || (rule.tolerance ?? 0) <= (found.tolerance ?? 0)) found = rule;
  }
  return found;
}
