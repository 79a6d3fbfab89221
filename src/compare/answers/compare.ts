import { REDACTION_MARK } from "../../model/redacted.ts";
import type { CellResult, Difference, Parity } from "../../model/result.ts";
import { blame, byStanding } from "../../model/sides.ts";
import { describeDisagreements } from "./describe.ts";
import { diffAnswers, type PairDifference, pathOf } from "./pair.ts";
import { isWithin } from "./paths.ts";
import { type CaseRules, rulesAt } from "./tree.ts";
import { type ColumnAnswer, comparableTrees, partiesOf, type Variant } from "./variant.ts";

export interface CompareOptions {
  rules: CaseRules;
  reference?: string;
  redact: (text: string) => string;
}

/** A difference between two variants. Every verdict on a case's parity follows from these. */
export interface Disagreement extends PairDifference {
  path: string;
  variants: [Variant, Variant];
}

export interface Comparison {
  parity: Parity;
  groups: string[][];
  /** Whom the case counts against. A single difference may count against fewer. */
  against: string[];
  variants: Variant[];
  /** Each difference, with the disagreements that it stands for. */
  findings: { difference: Difference; disagreements: Disagreement[] }[];
  masked: string[];
}

/** Compares any number of answers. The order of `columnAnswers` decides only the order in which ids are listed. */
export function compareAnswers(columnAnswers: readonly ColumnAnswer[], options: CompareOptions): Comparison {
  const variants = partiesOf(columnAnswers, options.rules, options.redact);
  const order = columnAnswers.map(({ id }) => id);
  const disagreements: Disagreement[] = [];
  const rivals = new Map(variants.map((variant) => [variant, new Set<Variant>()]));
  for (const [at, a] of variants.entries()) {
    for (const b of variants.slice(at + 1)) {
      const found = disagreementsBetween(a, b, options);
      for (const disagreement of found) disagreements.push(disagreement);
      if (found.length > 0) {
        rivals.get(a)?.add(b);
        rivals.get(b)?.add(a);
      }
    }
  }
  const groups = groupsOf(variants, rivals, order, options.reference);
  const blamed = blame(groups, options.reference);
  return {
    parity: columnAnswers.length < 2 ? "not-compared" : disagreements.length > 0 ? "diverge" : "agree",
    groups,
    against: order.filter((id) => blamed.includes(id)),
    variants,
    findings: describeDisagreements(disagreements, order, options.reference),
    masked: [...new Set(variants.flatMap((variant) => [...(variant.real ?? variant.shown).masked]))].sort(),
  };
}

function disagreementsBetween(a: Variant, b: Variant, { rules, redact }: CompareOptions): Disagreement[] {
  return diffAnswers(...comparableTrees(a, b)).map((difference) => {
    const disagreement: Disagreement = { ...difference, path: redact(pathOf(difference)), variants: [a, b] };
    if (disagreement.listed) {
      const [left, right] = disagreement.listed.values;
      disagreement.listed = { path: disagreement.path, values: [redact(left), redact(right)] };
    }
    // A mask might have hidden the secret that redaction took out of a stored answer.
    const lostToRedaction = (variant: Variant): boolean =>
      !variant.real && variant.pinAt(disagreement).includes(REDACTION_MARK);
    if (
      rulesAt(rules, difference.step).mask?.length &&
      disagreement.kind === "value" &&
      disagreement.variants.some(lostToRedaction)
    )
      disagreement.kind = "undecided";
    return disagreement;
  });
}

/** Agreement is not transitive under a tolerance, so a variant joins only a group of which it agrees with everyone. */
function groupsOf(
  variants: Variant[],
  rivals: Map<Variant, Set<Variant>>,
  order: string[],
  reference?: string,
): string[][] {
  const standing = byStanding(reference);
  const keyOf = (variant: Variant): string => (variant.real ?? variant.shown).key;
  const groups: Variant[][] = [];
  for (const variant of variants.toSorted((a, b) => standing(a.ids, b.ids) || (keyOf(a) < keyOf(b) ? -1 : 1))) {
    const group = groups.find((members) => members.every((other) => !rivals.get(variant)?.has(other)));
    if (group) group.push(variant);
    else groups.push([variant]);
  }
  return groups
    .map((members) => order.filter((id) => members.some((variant) => variant.ids.includes(id))))
    .sort((a, b) => standing(a, b) || order.indexOf(a[0] ?? "") - order.indexOf(b[0] ?? ""));
}

/** The places at which the repeats of one cell disagree. */
export function noiseAmong(repeats: readonly ColumnAnswer[], options: CompareOptions): CellResult["noise"] {
  const found = compareAnswers(repeats, { ...options, reference: undefined }).findings.map(
    ({ difference }) => difference,
  );
  const outermost = found.filter(
    (one) => found.find((other) => other.step === one.step && isWithin(one.path, other.path)) === one,
  );
  if (outermost.length === 0) return undefined;
  return outermost.map(({ step, path, sides, rule }) => ({
    step,
    path,
    values: sides.map(({ value }) => value),
    rule: rule ?? (path === "$" ? undefined : { ignore: [path] }),
  }));
}
