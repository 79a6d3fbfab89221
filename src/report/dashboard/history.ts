import type { CheckResult, RunResult } from "../../model/result.ts";
import { type History, type HistoryChange, Mark } from "./data.ts";
import { checkMark, differenceMark, markOf } from "./marks.ts";

/** A case, an item of the surface or a check, as one run saw it. */
interface Subject {
  kind: HistoryChange["kind"];
  id: string;
  groups: string[][];
  markOn(column: string): Mark;
}

export function historyOf(earlier: readonly RunResult[], run: RunResult): History | undefined {
  const previous = earlier.at(-1);
  if (!previous) return undefined;
  const columns = run.implementations.map(({ id }) => id);
  const trend = [...earlier, run].map(({ startedAt, status, summary, implementations }) => ({
    startedAt,
    status,
    summary,
    percents: columns.map((column) => implementations.find(({ id }) => id === column)?.parityPercent ?? null),
  }));
  const history: History = { trend, broke: [], mended: [] };
  const before = new Map(subjectsOf(previous).map((subject) => [`${subject.kind} ${subject.id}`, subject]));
  for (const now of subjectsOf(run)) {
    const { kind, id } = now;
    const then = before.get(`${kind} ${id}`);
    const broke = columns.filter((column) => hasBroken(then?.markOn(column) ?? Mark.none, now.markOn(column)));
    const mended = then ? columns.filter((column) => isMended(then, now, column)) : [];
    if (broke.length > 0) history.broke.push({ kind, id, implementations: broke, added: then ? undefined : true });
    if (mended.length > 0) history.mended.push({ kind, id, implementations: mended });
  }
  return history;
}

function hasBroken(then: Mark, now: Mark): boolean {
  return (now >= Mark.differs && then < Mark.differs) || (now > Mark.passed && then === Mark.passed);
}

function isMended(then: Subject, now: Subject, column: string): boolean {
  const was = then.markOn(column);
  if (was <= Mark.passed || now.markOn(column) !== Mark.passed) return false;
  if (was !== Mark.differs && was !== Mark.knownDifference) return true;
  // A difference also goes away when the other side stops answering, which mends nothing.
  const opponents = then.groups.filter((group) => !group.includes(column)).flat();
  const allies = now.groups.find((group) => group.includes(column)) ?? [];
  return opponents.length === 0 || opponents.some((other) => allies.includes(other));
}

function subjectsOf(run: RunResult): Subject[] {
  const checks = new Map<string, CheckResult[]>();
  for (const check of run.checks) checks.set(check.id, [...(checks.get(check.id) ?? []), check]);
  return [
    ...run.cases.map(
      (each): Subject => ({ kind: "case", id: each.id, groups: each.groups, markOn: (column) => markOf(each, column) }),
    ),
    ...run.surface.map(
      ({ kind, name, groups, differences }): Subject => ({
        kind: "surface",
        id: `${kind}/${name}`,
        groups,
        markOn: (column) => differenceMark(differences, column),
      }),
    ),
    ...[...checks].map(
      ([id, results]): Subject => ({
        kind: "check",
        id,
        groups: [],
        markOn: (column) => checkMark(results.find((check) => check.implementation === column)),
      }),
    ),
  ];
}
