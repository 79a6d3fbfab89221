import { type PathKey, type PathRoot, parsePath } from "../../base/json/path.ts";
import { descend, type Remainder } from "../../base/json/select.ts";
import type { Json } from "../../base/json/value.ts";
import type { CompareRules, FileFormat, Mask } from "../../model/rules.ts";

export interface PathRule {
  effect: "ignore" | "unordered" | "tolerance" | "emptyAlike" | "fileFormats" | "maskAt" | "maskKeys";
  /** The path as the user wrote it. Absent for a default, which reports do not list. */
  written?: string;
  remainder: Remainder;
  tolerance?: number;
  format?: FileFormat;
  masks?: Mask[];
  /** Its path ended further up. */
  inherited?: true;
}

/** The path rules that may still apply at some place or below it. */
export type RulesInReach = readonly PathRule[];

const NO_REACH: RulesInReach = [];
/** These hold for all that lies below their path, unless a nearer rule does. */
const INHERITED = ["tolerance", "emptyAlike"] as const;

export function reachAt(root: PathRoot, rules: CompareRules, ignoredByDefault: readonly string[] = []): RulesInReach {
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
  for (const path of rules.emptyAlike ?? []) add(path, { effect: "emptyAlike", written: path });
  for (const effect of ["maskAt", "maskKeys"] as const) {
    for (const [path, masks] of Object.entries(rules[effect] ?? {})) add(path, { effect, written: path, masks });
  }
  // A clock compares like a tolerance, so the values that it may reach must know of it.
  if (rules.mask?.includes("clock")) add(root, { effect: "maskAt", masks: ["clock"] });
  return reach;
}

export function reachBelow(reach: RulesInReach, key: PathKey, child: Json, siblings: number): RulesInReach {
  if (reach.length === 0) return reach;
  const below: PathRule[] = [];
  for (const rule of reach) {
    for (const remainder of descend(rule.remainder, key, child, siblings)) {
      below.push(remainder === rule.remainder ? rule : { ...rule, remainder });
    }
  }
  for (const effect of INHERITED) {
    const above = arrived(reach, effect);
    if (above && !arrived(below, effect)) below.push(inherited(above));
  }
  for (const rule of placedMasks(reach)) below.push(inherited(rule));
  // Every value of an answer holds its reach, so equal ones are shared.
  if (below.length === 0) return NO_REACH;
  return below.length === reach.length && below.every((rule, at) => rule === reach[at]) ? reach : below;
}

function inherited(rule: PathRule): PathRule {
  return rule.inherited ? rule : { ...rule, inherited: true };
}

/** The rules with masks that hold here. Unlike the others, they add up. */
export function placedMasks(reach: RulesInReach, wanted: PathRule["effect"] = "maskAt"): RulesInReach {
  return reach.filter(({ effect, remainder }) => effect === wanted && remainder.length === 0);
}

/** The rules that may change how a text is read: those whose path names it, and not just any member or its owner. */
export function aimedAtText(reach: RulesInReach): RulesInReach {
  if (reach.length === 0) return reach;
  return reach.filter(({ inherited, written = "" }) => !inherited && !/\.\*$|\.\.\[\*\]$/.test(written));
}

/** A rule with this effect whose path ends here: of tolerances the smallest, else the last. */
export function arrived(reach: RulesInReach, effect: PathRule["effect"]): PathRule | undefined {
  let found: PathRule | undefined;
  for (const rule of reach) {
    if (rule.effect !== effect || rule.remainder.length > 0) continue;
    if (!found || (rule.tolerance ?? 0) <= (found.tolerance ?? 0)) found = rule;
  }
  return found;
}
