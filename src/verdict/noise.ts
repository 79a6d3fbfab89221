import { type CompareOptions, type Comparison, type Disagreement, isRefusal } from "../compare/answers/compare.ts";
import { describeDisagreements } from "../compare/answers/describe.ts";
import { CLOCK } from "../compare/answers/masks.ts";
import { isWhole, type NoisyPlace } from "../compare/answers/noise.ts";
import { generalPath, pathsAbove } from "../compare/answers/paths.ts";
import type { ColumnAnswer } from "../compare/answers/variant.ts";
import type { CellResult, Difference } from "../model/result.ts";
import { addRules, type CompareRules, type Mask } from "../model/rules.ts";
import { byStanding, splitOf } from "../model/sides.ts";

type Compare = (columnAnswers: readonly ColumnAnswer[], options: CompareOptions) => Comparison;
type ColumnNoise = NoisyPlace & { id: string };

/** Beyond this many, the masks of a list's items hold for every index. */
const MOST_MASKED_PATHS = 10;

/** What varies between a server's own repeats is told as noise. All around it is still compared between servers. */
export function compareBesideNoise(
  compare: Compare,
  columnAnswers: readonly ColumnAnswer[],
  cells: Record<string, CellResult>,
  options: CompareOptions,
): Comparison {
  const comparison = compare(columnAnswers, options);
  if (columnAnswers.length < 2 || columnAnswers.every(({ id }) => !cells[id]?.noise)) return comparison;
  if (isRefusal(comparison)) return comparison;
  const order = columnAnswers.map(({ id }) => id);
  const noises = order.flatMap((id) => (cells[id]?.noise ?? []).map((noise): ColumnNoise => ({ ...noise, id })));
  const steady = columnAnswers.flatMap((a, at) =>
    columnAnswers.slice(at + 1).flatMap((b) => {
      const ofThePair = noises.filter(({ id }) => id === a.id || id === b.id);
      return steadyDisagreements(compare, [a, b], ofThePair, options);
    }),
  );
  const noisy = new Set(noises.map(({ id }) => id));
  const groups = [
    ...comparison.groups.map((group) => group.filter((id) => !noisy.has(id))).filter((group) => group.length > 0),
    ...[...noisy].map((id) => [id]),
  ].sort(byStanding(options.reference));
  const found = splitOf(noises, ({ step, path }) => `${step} ${path}`).map((same) => ({
    difference: differenceOf(same),
    disagreements: [],
  }));
  const findings = [...describeDisagreements(steady, order, options.reference), ...found];
  return { ...comparison, parity: "diverge", groups, findings };
}

function steadyDisagreements(
  compare: Compare,
  pair: ColumnAnswer[],
  noises: ColumnNoise[],
  options: CompareOptions,
): Disagreement[] {
  const { rules } = options;
  const at = (step: number | undefined): ColumnNoise[] => noises.filter((noise) => noise.step === step);
  const steps = rules.steps.map((own, index) => withoutNoise(own, at(index + 1)));
  const quiet = compare(pair, {
    ...options,
    rules: { ...rules, steps, files: withoutNoise(rules.files, at(undefined)) },
  });
  const { findings } = isRefusal(quiet) ? compare(pair, options) : quiet;
  // No rule can name an outcome, or a key that is masked.
  const whole = new Set(noises.filter(isWhole).map(({ step, path }) => `${step} ${path}`));
  return findings
    .flatMap(({ disagreements }) => disagreements)
    .filter(({ step, path }) => ![...pathsAbove(path), path].some((above) => whole.has(`${step} ${above}`)));
}

/** Adds the rules for the noise. Its masks hold only where it was seen. */
function withoutNoise(rules: CompareRules, noises: ColumnNoise[]): CompareRules {
  if (noises.length === 0) return rules;
  const pathsOf = (key: "ignore" | "unordered"): string[] => [
    ...new Set(noises.flatMap(({ rule }) => rule?.[key] ?? [])),
  ];
  const tolerance = Object.assign({}, ...new Set(noises.map(({ rule }) => rule?.tolerance)));
  const masked = noises.filter(({ rule }) => rule?.mask);
  const isMany = masked.length > MOST_MASKED_PATHS || noises.some(({ rule }) => rule?.unordered);
  const maskAt = splitOf(masked, ({ path }) => (isMany ? generalPath(path) : path)).map((same): [string, Mask[]] => {
    const masks = same.flatMap(({ rule }) => rule?.mask ?? []).map((mask) => (mask === "timestamp" ? CLOCK : mask));
    return [
      isMany ? generalPath(same[0].path) : same[0].path,
      splitOf(masks, (mask) => JSON.stringify(mask)).map(([mask]) => mask),
    ];
  });
  const added = { ignore: pathsOf("ignore"), unordered: pathsOf("unordered"), tolerance };
  return addRules(rules, { ...added, ...(maskAt.length > 0 && { maskAt: Object.fromEntries(maskAt) }) }) ?? rules;
}

function differenceOf(same: ColumnNoise[]): Difference {
  const { step, path, rule } = same[0] as ColumnNoise;
  const against = same.map(({ id }) => id);
  const verb = against.length === 1 ? "disagrees with itself" : "disagree with themselves";
  return {
    step,
    path,
    kind: "noise",
    message: `${against.join(", ")} ${verb} at \`${path.replace(/^\$\./, "")}\``,
    sides: same.map(({ id, values }) => ({ implementations: [id], value: values.slice(0, 3).join(", then ") })),
    against,
    rule,
  };
}
