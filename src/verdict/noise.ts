import type { Comparison, Disagreement } from "../compare/answers/compare.ts";
import { describeDisagreements } from "../compare/answers/describe.ts";
import { isWithin } from "../compare/answers/paths.ts";
import type { CellResult, Difference } from "../model/result.ts";
import { byStanding, splitOf } from "../model/sides.ts";

type Noise = NonNullable<CellResult["noise"]>[number] & { id: string };

/** A place at which a server disagrees with itself is told as noise, and not as a difference between servers. */
export function withNoise(
  comparison: Comparison,
  cells: Record<string, CellResult>,
  reference: string | undefined,
): Comparison {
  // A refusal to compare stands, whatever the noise.
  if (Object.values(cells).every(({ noise }) => !noise) || comparison.findings[0]?.disagreements.length === 0)
    return comparison;
  const order = Object.keys(cells).filter((id) => comparison.groups.some((group) => group.includes(id)));
  const noises = order.flatMap((id) => (cells[id]?.noise ?? []).map((noise): Noise => ({ ...noise, id })));
  if (noises.length === 0 || order.length < 2) return comparison;
  const isSteady = (id: string, { step, path }: Disagreement): boolean =>
    !noises.some((noise) => noise.id === id && noise.step === step && isWithin(path, noise.path));
  const steady = comparison.findings
    .flatMap(({ disagreements }) => disagreements)
    .filter((disagreement) => disagreement.variants.every(({ ids }) => ids.some((id) => isSteady(id, disagreement))));
  const noisy = new Set(noises.map(({ id }) => id));
  const groups = [
    ...comparison.groups.map((group) => group.filter((id) => !noisy.has(id))).filter((group) => group.length > 0),
    ...[...noisy].map((id) => [id]),
  ].sort(byStanding(reference));
  const found = splitOf(noises, ({ step, path }) => `${step} ${path}`).map((same) => ({
    difference: differenceOf(same),
    disagreements: [],
  }));
  return {
    ...comparison,
    parity: "diverge",
    groups,
    findings: [...describeDisagreements(steady, order, reference), ...found],
  };
}

function differenceOf(same: Noise[]): Difference {
  const { step, path, rule } = same[0] as Noise;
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
