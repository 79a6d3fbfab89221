import { distinctBy, groupBy } from "../../base/lists.ts";
import { compareAnswers } from "../../compare/answers/compare.ts";
import { holdsStandIn } from "../../compare/answers/masks.ts";
import { generalPath, isWithin } from "../../compare/answers/paths.ts";
import { REDACTION_MARK } from "../../model/redacted.ts";
import type { CaseResult } from "../../model/result.ts";
import { addRules, type CompareRules } from "../../model/rules.ts";
import type { CauseGroup } from "./groups.ts";
import { type Occurrence, occurrencesIn } from "./occurrences.ts";
import { StoredCase } from "./stored-case.ts";

const PATH_LISTS = ["ignore", "unordered", "emptyAlike"] as const;
const MOST_PATHS = 12;

/**
 * The rule that settles a cause and no other, if there is one. That is found out by comparing the stored answers again
 * under it. `byCase` has the occurrences of every cause.
 */
export function checkedRule({ members, followers }: CauseGroup, byCase: Occurrence[][]): CompareRules | undefined {
  const settled = new Set([...members, ...followers]);
  const rule = members.every(({ description }) => description.rule) ? ruleFor([...settled]) : undefined;
  if (!rule) return undefined;
  const reached = byCase.filter((all) => all.some((one) => settled.has(one) || mayReach(rule, one)));
  const isRight = ([all]: [Occurrence[], ...Occurrence[][]]): boolean => {
    const { stored, owner } = all[0] as Occurrence;
    const left = new Set(occurrencesIn(comparedAgain(stored, rule)).map(identityOf));
    const others = new Set(all.filter((one) => !settled.has(one) && one.difference.kind !== "noise").map(identityOf));
    // A case may have differences that it does not list, so only its own must be gone.
    return (
      [...others].every((one) => left.has(one)) &&
      all.every((one) => !settled.has(one) || !left.has(identityOf(one))) &&
      (others.size === left.size || !listsAll(owner))
    );
  };
  return groupBy(reached, ([first]) => sameAnswers(first?.owner as CaseResult)).every(isRight) ? rule : undefined;
}

function ruleFor(occurrences: Occurrence[]): CompareRules | undefined {
  const rules = new Map(occurrences.map(({ description: { rule = {} } }) => [JSON.stringify(rule), rule]));
  const widestLast = [...rules.values()].sort((a, b) => toleranceOf(a) - toleranceOf(b));
  const sum = widestLast.reduce<CompareRules | undefined>(addRules, undefined) ?? {};
  const paths = pathsOf(sum);
  // A rule's path is matched against the real keys, which a masked or redacted one no longer spells.
  if (paths.length > MOST_PATHS || paths.some((path) => holdsStandIn(path) || path.includes(REDACTION_MARK))) {
    return undefined;
  }
  const masks = sum.mask && distinctBy(sum.mask, (mask) => JSON.stringify(mask));
  return masks ? { ...sum, mask: masks } : sum;
}

function pathsOf(rule: CompareRules): string[] {
  return [...PATH_LISTS.flatMap((name) => rule[name] ?? []), ...Object.keys(rule.tolerance ?? {})];
}

function toleranceOf({ tolerance = {} }: CompareRules): number {
  return Math.max(0, ...Object.values(tolerance));
}

function mayReach(rule: CompareRules, { difference }: Occurrence): boolean {
  if (rule.mask || rule.maskAt || rule.maskKeys) return true;
  const reached = rule.ignoreFiles || rule.fileFormats ? ["files"] : pathsOf(rule);
  const path = generalPath(difference.path);
  return reached.some((other) => isWithin(path, other) || isWithin(other, path));
}

function comparedAgain(stored: StoredCase, rule: CompareRules): StoredCase {
  const { run, result: owner } = stored;
  const rules = stored.rulesWith(rule);
  const answers = Object.keys(owner.cells).flatMap((id) => {
    const shown = stored.answerOf(id);
    return shown ? { id, shown } : [];
  });
  const { findings } = compareAnswers(answers, { rules, reference: run.reference, redact: (text) => text });
  return new StoredCase(run, {
    ...owner,
    steps: owner.steps.map((step, at) => ({ ...step, compare: rules.steps[at] })),
    compare: rules.files,
    differences: findings.map(({ difference }) => difference),
  });
}

function identityOf({ difference, shown, description }: Occurrence): string {
  return `${difference.step} ${generalPath(shown.path)} ${description.key}`;
}

function listsAll({ differences }: CaseResult): boolean {
  return !differences.some(({ kind }) => kind === "more" || kind === "noise");
}

function sameAnswers({ cells, steps, compare }: CaseResult): string {
  return JSON.stringify([Object.values(cells).map(({ answer }) => answer), steps.map((step) => step.compare), compare]);
}
