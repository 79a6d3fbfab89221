// What `--repeat` finds is told as noise. All around it is still compared between servers.

import { canonicalJson } from "../base/json/stringify.ts";
import type { Json } from "../base/json/value.ts";
import { groupBy } from "../base/lists.ts";
import { type CompareOptions, type Comparison, isUncompared } from "../compare/answers/compare.ts";
import { describeDisagreements } from "../compare/answers/describe.ts";
import type { Disagreement } from "../compare/answers/disagreement.ts";
import { codeOf } from "../compare/answers/paths.ts";
import type { ColumnAnswer, Variant } from "../compare/answers/variant.ts";
import type { Answer } from "../model/answer.ts";
import type { CellResult, Difference } from "../model/result.ts";
import { byPrecedence } from "../model/sides.ts";
import { findNoise, type Noise, withRulesOf } from "../noise/find.ts";
import { placeAtPath } from "./causes/stored-case.ts";

type Compare = (columnAnswers: readonly ColumnAnswer[], options: CompareOptions) => Comparison;

export interface CaseNoise extends Noise {
  /** Those that were repeated too, and did not vary. */
  steady: string[];
}

/** The noise of a case: what its repeats show, which is noted in `cells`, and what its stored cells say of theirs. */
export function noiseInRepeats(
  entries: readonly { id: string; repeats?: Answer[]; isSteady?: boolean }[],
  cells: Record<string, CellResult>,
  options: CompareOptions,
  sent: () => Json,
): CaseNoise[] {
  if (!entries.some(({ id, repeats = [] }) => repeats.length > 1 || cells[id]?.noise)) return [];
  const sides = entries.flatMap(({ id, repeats = [] }) => (repeats.length > 1 ? { id, answers: repeats } : []));
  const stored = entries.flatMap(({ id }) => (cells[id]?.noise ?? []).map((noise) => ({ id, noise })));
  const ofStored = groupBy(stored, ({ noise }) => canonicalJson([noise.step ?? 0, (noise.rule as Json) ?? noise.path]));
  const { shared, oneSided } = findNoise(sides, options, options.reference, sent());
  for (const { step, path, values, rule, implementations } of [...shared, ...oneSided]) {
    for (const cell of implementations.map((id) => cells[id] as CellResult)) {
      cell.noise = [...(cell.noise ?? []), { step, path, values, rule }];
      cell.flaky = true;
    }
  }
  const steady = entries.flatMap(({ id, isSteady }) => (isSteady ? id : []));
  const others = ({ implementations }: Noise): string[] =>
    sides.map(({ id }) => id).filter((id) => !implementations.includes(id));
  return [
    ...ofStored.map((same) => ({ ...same[0].noise, implementations: same.map(({ id }) => id), steady })),
    ...shared.map((noise) => ({ ...noise, steady: [] })),
    ...oneSided.map((noise) => ({ ...noise, steady: others(noise) })),
  ];
}

export function compareBesideNoise(
  compare: Compare,
  columnAnswers: readonly ColumnAnswer[],
  noises: readonly CaseNoise[],
  options: CompareOptions,
): Comparison {
  const comparison = compare(columnAnswers, options);
  if (columnAnswers.length < 2 || noises.length === 0 || isUncompared(comparison)) return comparison;
  const order = columnAnswers.map(({ id }) => id);
  const steady = columnAnswers.flatMap((a, at) =>
    columnAnswers.slice(at + 1).flatMap((b) => {
      const ofThePair = noises.filter(({ implementations }) =>
        implementations.some((id) => id === a.id || id === b.id),
      );
      return steadyDisagreements(compare, [a, b], ofThePair, options);
    }),
  );
  const noisy = new Set(noises.flatMap(({ implementations }) => implementations));
  const groups = [
    ...comparison.groups.map((group) => group.filter((id) => !noisy.has(id))).filter((group) => group.length > 0),
    ...order.filter((id) => noisy.has(id)).map((id) => [id]),
  ].sort(byPrecedence(options.reference));
  const found = noises.map((noise) => ({ difference: differenceOf(noise, comparison.variants), disagreements: [] }));
  const findings = [...describeDisagreements(steady, order, options), ...found];
  return { ...comparison, parity: "diverge", groups, findings };
}

function steadyDisagreements(
  compare: Compare,
  pair: ColumnAnswer[],
  noises: Noise[],
  options: CompareOptions,
): Disagreement[] {
  const quiet = compare(pair, { ...options, rules: withRulesOf(noises, options.rules) });
  const { findings } = isUncompared(quiet) ? compare(pair, options) : quiet;
  // No rule sets an outcome aside.
  const isNoisy = ({ step, kind }: Disagreement): boolean =>
    kind === "outcome" && noises.some((noise) => noise.step === step && !noise.rule);
  return findings.flatMap(({ disagreements }) => disagreements).filter((one) => !isNoisy(one));
}

function differenceOf(noise: CaseNoise, variants: readonly Variant[]): Difference {
  const { step, path, rule, values, implementations, steady } = noise;
  const verb = implementations.length === 1 ? "disagrees with itself" : "disagree with themselves";
  const contrast = steady.length > 0 ? `, where ${steady.join(", ")} ${steady.length === 1 ? "is" : "are"} steady` : "";
  const place = placeAtPath(step, path);
  const steadySides = variants.flatMap((variant) => {
    const ids = variant.ids.filter((id) => steady.includes(id));
    return place && ids.length > 0 ? { implementations: ids, value: variant.pinAt(place) } : [];
  });
  return {
    step,
    path,
    kind: "noise",
    message: `${implementations.join(", ")} ${verb} at ${codeOf(path)}${contrast}`,
    sides: [...steadySides, { implementations, value: values.join(", then ") }],
    against: implementations,
    rule,
  };
}
