import { compareAnswers } from "../../compare/answers/compare.ts";
import { holdsStandIn } from "../../compare/answers/masks.ts";
import { generalPath, isWithin } from "../../compare/answers/paths.ts";
import { REDACTION_MARK } from "../../model/redacted.ts";
import type { CaseResult } from "../../model/result.ts";
import { addRules, type CompareRules } from "../../model/rules.ts";
import { splitOf } from "../../model/sides.ts";
import { type Occurrence, occurrencesIn } from "./occurrences.ts";
import { type ComparedRun, StoredCase } from "./stored-case.ts";

const PATH_LISTS = ["ignore", "unordered", "emptyAlike"] as const;
const MOST_PATHS = 12;

/**
 * The rule that settles a cause and no other, if there is one. That is found out by comparing the stored answers again
 * under it. `byCase` has the occurrences of every cause.
 */
export function checkedRule(run: ComparedRun, own: Occurrence[], byCase: Occurrence[][]): CompareRules | undefined {
  const rule = ruleFor(own);
  if (!rule) return undefined;
  const settled = new Set(own);
  const reached = byCase.filter((all) => all.some((one) => settled.has(one) || mayReach(rule, one)));
  const isRight = ([all]: [Occurrence[], ...Occurrence[][]]): boolean => {
    const owner = all[0]?.owner as CaseResult;
    const left = new Set(occurrencesIn(run, comparedAgain(run, owner, rule)).map(identityOf));
    const others = all.filter((one) => !settled.has(one) && one.difference.kind !== "noise");
    // A case may have differences that it does not list, so only its own must be gone.
    return (
      others.every((one) => left.has(identityOf(one))) &&
      all.every((one) => !settled.has(one) || !left.has(identityOf(one))) &&
      (others.length < left.size ? !listsAll(owner) : true)
    );
  };
  return splitOf(reached, ([first]) => sameAnswers(first?.owner as CaseResult)).every(isRight) ? rule : undefined;
}

function ruleFor(occurrences: Occurrence[]): CompareRules | undefined {
  const rules = new Map<string, CompareRules>();
  for (const { habit, difference, copies } of occurrences) {
    if (!habit.rule) return undefined;
    for (const path of [difference.path, ...copies]) {
      const rule = movedRule(habit.rule, generalPath(difference.path), generalPath(path));
      rules.set(JSON.stringify(rule), rule);
    }
  }
  const widestLast = [...rules.values()].sort((a, b) => toleranceOf(a) - toleranceOf(b));
  const sum = widestLast.reduce<CompareRules | undefined>(addRules, undefined) ?? {};
  const paths = pathsOf(sum);
  // A rule's path is matched against the real keys, which a masked or redacted one no longer spells.
  if (paths.length > MOST_PATHS || paths.some((path) => holdsStandIn(path) || path.includes(REDACTION_MARK))) {
    return undefined;
  }
  const masks = sum.mask && splitOf(sum.mask, (mask) => JSON.stringify(mask)).map(([mask]) => mask);
  return masks ? { ...sum, mask: masks } : sum;
}

/** The same rule for a copy of the value at another path. */
function movedRule(rule: CompareRules, from: string, to: string): CompareRules {
  const move = (path: string): string => (isWithin(path, from) ? to + path.slice(from.length) : path);
  const moved = { ...rule };
  for (const name of PATH_LISTS) if (rule[name]) moved[name] = rule[name].map(move);
  if (rule.tolerance) {
    moved.tolerance = Object.fromEntries(Object.entries(rule.tolerance).map(([path, most]) => [move(path), most]));
  }
  return moved;
}

function pathsOf(rule: CompareRules): string[] {
  return [...PATH_LISTS.flatMap((name) => rule[name] ?? []), ...Object.keys(rule.tolerance ?? {})];
}

function toleranceOf({ tolerance = {} }: CompareRules): number {
  return Math.max(0, ...Object.values(tolerance));
}

function mayReach(rule: CompareRules, { difference, copies }: Occurrence): boolean {
  if (rule.mask) return true;
  const reached = rule.ignoreFiles || rule.fileFormats ? ["files"] : pathsOf(rule);
  return [difference.path, ...copies]
    .map(generalPath)
    .some((path) => reached.some((other) => isWithin(path, other) || isWithin(other, path)));
}

function comparedAgain(run: ComparedRun, owner: CaseResult, rule: CompareRules): CaseResult {
  const stored = new StoredCase(run, owner);
  const rules = stored.rulesWith(rule);
  const answers = Object.keys(owner.cells).flatMap((id) => {
    const shown = stored.answerOf(id);
    return shown ? { id, shown } : [];
  });
  const { findings } = compareAnswers(answers, { rules, reference: run.reference, redact: (text) => text });
  return {
    ...owner,
    steps: owner.steps.map((step, at) => ({ ...step, compare: rules.steps[at] })),
    compare: rules.files,
    differences: findings.map(({ difference }) => difference),
  };
}

function identityOf({ difference, shown, habit }: Occurrence): string {
  return `${difference.step} ${generalPath(shown.path)} ${habit.key}`;
}

function listsAll({ differences }: CaseResult): boolean {
  return !differences.some(({ kind, incidental }) => kind === "more" || kind === "noise" || incidental);
}

function sameAnswers({ cells, steps, compare }: CaseResult): string {
  return JSON.stringify([Object.values(cells).map(({ answer }) => answer), steps.map((step) => step.compare), compare]);
}
