// What counts between a server and itself at an earlier commit, beyond what counts between two servers.

import { type CompareOptions, type Comparison, compareAnswers } from "../compare/answers/compare.ts";
import type { ColumnAnswer } from "../compare/answers/variant.ts";
import type { Difference, ImplementationResult } from "../model/result.ts";
import { byPrecedence } from "../model/sides.ts";

/** From the id of each earlier column to that of today's. */
export type EarlierIds = ReadonlyMap<string, string>;

export function earlierIn(columns: readonly Pick<ImplementationResult, "id" | "earlier">[]): EarlierIds {
  return new Map(columns.flatMap(({ id, earlier }) => (earlier ? [[id, earlier.of]] : [])));
}

/** Two languages word their errors differently, but one server should not from one commit to the next. */
export function withChangedWording(
  comparison: Comparison,
  answers: readonly ColumnAnswer[],
  earlier: EarlierIds,
  options: CompareOptions,
): Comparison {
  const rules = {
    ...options.rules,
    steps: options.rules.steps.map((own) => ({ ...own, errorText: own.errorText ?? true })),
  };
  let { findings, groups } = comparison;
  for (const [then, now] of earlier) {
    const pair = answers.filter(({ id }) => id === then || id === now);
    if (!pair.some(({ shown }) => shown.steps.some((step) => step?.outcome.endsWith("-error")))) continue;
    const told = compareAnswers(pair, { ...options, reference: then }).findings.map(({ difference }) =>
      differenceKey(difference),
    );
    const worded = compareAnswers(pair, { ...options, rules, reference: then });
    const more = worded.findings.filter(({ difference }) => !told.includes(differenceKey(difference)));
    if (more.length === 0) continue;
    findings = [...findings, ...more];
    groups = groups.flatMap((ids) =>
      ids.includes(then) && ids.includes(now) ? [ids.filter((id) => id !== now), [now]] : [ids],
    );
  }
  if (findings === comparison.findings) return comparison;
  return { ...comparison, parity: "diverge", findings, groups: groups.toSorted(byPrecedence(options.reference)) };
}

/** Whether today's column no longer lists a tool that its earlier one does. */
export function isGone(tool: string, columns: readonly ImplementationResult[]): boolean {
  const lists = ({ surface }: ImplementationResult): boolean =>
    [...(surface?.tools ?? []), ...(surface?.capable?.tools ?? [])].some(({ name }) => name === tool);
  return columns.some(
    (then) => then.earlier && lists(then) && columns.some((now) => now.id === then.earlier?.of && !lists(now)),
  );
}

function differenceKey({ step, path, kind }: Difference): string {
  return `${step} ${kind} ${path}`;
}
