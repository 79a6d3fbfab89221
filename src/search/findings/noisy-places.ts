// Where the repeats of one cell disagree, and the narrowest rule that would settle each place.

import { formatPath } from "../../base/json/path.ts";
import { type Change, changesBetween } from "../../compare/answers/changes.ts";
import type { DescribedDifference, Disagreement } from "../../compare/answers/disagreement.ts";
import { textOf } from "../../compare/answers/node.ts";
import { generalPath, pathsAbove } from "../../compare/answers/paths.ts";
import { pinOfSide } from "../../compare/answers/pieces.ts";
import type { CellResult } from "../../model/result.ts";
import { addRules, type CompareRules } from "../../model/rules.ts";
import { splitOf } from "../../model/sides.ts";
import { masksAfterSteadyStart, masksForLines, masksForTokens } from "./noise-tokens.ts";

export type NoisyPlace = NonNullable<CellResult["noise"]>[number];

/** With more noisy items than this in one list, the rule is for every index. */
const MOST_NAMED_ITEMS = 10;
/** With more changes than this, the whole list is noise. */
const MOST_CHANGES = 50_000;

export function noisyPlaces(findings: readonly DescribedDifference[], limitMs: number): NoisyPlace[] {
  const places = findings.flatMap((finding) => narrowPlaces(finding, limitMs) ?? wholePlace(finding));
  const name = (step: number | undefined, path: string): string => `${step} ${path}`;
  const whole = new Set(places.filter(isWhole).map(({ step, path }) => name(step, path)));
  const outermost = places.filter(({ step, path }) => !pathsAbove(path).some((above) => whole.has(name(step, above))));
  const distinct = splitOf(outermost, ({ step, path }) => name(step, path)).map(
    (same) => same.find(isWhole) ?? same[0],
  );
  for (const alike of splitOf(distinct, ({ step, path }) => name(step, generalPath(path)))) {
    if (alike.length <= MOST_NAMED_ITEMS) continue;
    const rule = { ignore: [generalPath(alike[0].path)] };
    for (const place of alike) if (place.rule?.ignore) place.rule = rule;
  }
  return distinct;
}

/** Whether nothing at the place can be compared. */
export function isWhole({ rule }: NoisyPlace): boolean {
  return !rule || rule.ignore !== undefined;
}

function wholePlace({ difference: { step, path, sides, rule } }: DescribedDifference): NoisyPlace {
  const values = sides.map(({ value }) => value);
  return { step, path, values, rule: rule ?? (path === "$" ? undefined : { ignore: [path] }) };
}

/** The fields of a list's items that vary, the orders, and the tokens of a text. Undefined where more varies. */
function narrowPlaces({ difference, disagreements }: DescribedDifference, limitMs: number): NoisyPlace[] | undefined {
  const { step, kind, path, rule, sides } = difference;
  const [first] = disagreements;
  if (!first || first.listed || (kind !== "value" && kind !== "order") || rule?.tolerance) return undefined;
  const changes = changesIn(disagreements);
  if (!changes || changes.length === 0) return undefined;
  const isAboutText = textOf(first.variants[0].nodeAt(first)) !== undefined;
  const places = splitOf(changes, ({ keys }) => formatPath(first.root, keys)).map((same): NoisyPlace => {
    const at = formatPath(first.root, same[0].keys);
    const values = isAboutText ? sides.map(({ value }) => value) : same[0].sides.map(pinOfSide);
    return { step, path: at, values, rule: ruleFor(at, same, limitMs) };
  });
  if (isAboutText) return places.map((place) => ({ ...place, path }));
  if (
    changes.some(
      ({ kind, keys, sides }) => kind === "presence" && typeof keys.at(-1) === "number" && !sides.some(isLine),
    )
  ) {
    return undefined;
  }
  // An index means nothing in a list whose order varies.
  const hasMoved = changes.some((change) => change.kind === "order");
  return hasMoved ? places.map(forEveryIndex) : places;
}

function changesIn(disagreements: readonly Disagreement[]): Change[] | undefined {
  const changes: Change[] = [];
  for (const disagreement of disagreements) {
    const [a, b] = disagreement.variants;
    for (const change of changesBetween(
      a.nodeAt(disagreement),
      b.nodeAt(disagreement),
      a.shownPlace(disagreement).keys,
    )) {
      if (changes.push(change) > MOST_CHANGES) return undefined;
    }
  }
  return changes;
}

function ruleFor(path: string, changes: Change[], limitMs: number): CompareRules {
  const order = changes.some(({ kind }) => kind === "order") ? { unordered: [generalPath(path)] } : undefined;
  const others = changes.filter(({ kind }) => kind !== "order");
  if (order && others.length === 0) return order;
  const pairs = others.flatMap(({ sides: [a, b] }): [string, string][] => (isLine(a) && isLine(b) ? [[a, b]] : []));
  if (pairs.length < others.length) return { ignore: [path] };
  const mask =
    masksForTokens(pairs, limitMs) ??
    masksAfterSteadyStart(pairs, limitMs) ??
    (order ? undefined : masksForLines(others.flatMap(({ line }) => line ?? [])));
  return (mask && addRules(order, { mask })) ?? { ignore: [path] };
}

function forEveryIndex(place: NoisyPlace): NoisyPlace {
  const { ignore } = place.rule ?? {};
  return { ...place, rule: ignore ? { ignore: ignore.map(generalPath) } : place.rule };
}

function isLine(side: Change["sides"][number]): side is string {
  return typeof side === "string";
}
