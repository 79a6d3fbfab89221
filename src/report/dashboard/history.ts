import { groupBy } from "../../base/lists.ts";
import type { CaseResult, RunResult } from "../../model/result.ts";
import { differencesAgainst } from "../../model/standing.ts";
import { failureMessage } from "../findings/evidence.ts";
import { shownInCase } from "../shown.ts";
import { type History, type HistoryChange, Mark, type TrendPoint } from "./data.ts";
import { cellMarkOf, checkMark, differenceMark } from "./marks.ts";

/** A case, an item of the surface or a check, as one run saw it. */
interface Subject {
  kind: HistoryChange["kind"];
  id: string;
  groups: string[][];
  /** `none` where the run found out nothing about it on that column. */
  markOn(column: string): Mark;
  faultOn(column: string): HistoryChange["was"];
}

/** Holds each cell of `run` against the last earlier run that found out the same thing. */
export function historyOf(earlier: readonly RunResult[], run: RunResult): History | undefined {
  if (earlier.length === 0) return undefined;
  const columns = run.implementations.map(({ id }) => id);
  const history: History = { trend: [...earlier, run].map((each) => pointOf(each, run)), broke: [], mended: [] };
  const latestFirst = earlier
    .toReversed()
    .map((each) => new Map(subjectsOf(each).map((one) => [subjectKey(one), one])));
  const wholeRuns = earlier.filter((each) => !isPartial(each, run));

  for (const now of subjectsOf(run)) {
    const { kind, id } = now;
    const past = latestFirst.flatMap((subjects) => subjects.get(subjectKey(now)) ?? []);
    const thenOn = (column: string): Subject | undefined => past.find((then) => isComparable(then, now, column));
    // Only a whole run that lacked it shows that it is new.
    const isNew = past.length === 0 && wholeRuns.length > 0;
    const broke = columns.filter((column) => {
      const then = thenOn(column);
      return then ? hasBroken(then.markOn(column), now.markOn(column)) : isNew && now.markOn(column) >= Mark.differs;
    });
    const mended = columns.filter((column) => isMended(thenOn(column), now, column));
    if (broke.length > 0) history.broke.push({ kind, id, implementations: broke, added: isNew || undefined });
    const [first] = mended;
    if (first !== undefined)
      history.mended.push({ kind, id, implementations: mended, was: thenOn(first)?.faultOn(first) });
  }
  return history;
}

function pointOf(each: RunResult, latest: RunResult): TrendPoint {
  const { startedAt, status, summary, implementations } = each;
  const partial = isPartial(each, latest) || undefined;
  const percents = latest.implementations.map(
    (column) => (partial ? undefined : implementations.find(({ id }) => id === column.id)?.parityPercent) ?? null,
  );
  return { startedAt, status, summary, partial, percents };
}

function isPartial({ command, selection, interrupted, implementations }: RunResult, latest: RunResult): boolean {
  const runsSpecs = (name: RunResult["command"]): boolean => name === "test" || name === "merge";
  return Boolean(
    (command !== latest.command && !(runsSpecs(command) && runsSpecs(latest.command))) ||
      selection?.filtered ||
      selection?.shard ||
      interrupted ||
      implementations.some(({ status }) => status === "error"),
  );
}

/** A column that agreed only because the other side was not there says nothing about their difference. */
function isComparable(then: Subject, now: Subject, column: string): boolean {
  const was = then.markOn(column);
  if (was <= Mark.skipped) return false;
  return was !== Mark.passed || !isDifference(now.markOn(column)) || metOpponent(now, then.groups.flat(), column);
}

function hasBroken(then: Mark, now: Mark): boolean {
  return now > then && (now >= Mark.differs || then === Mark.passed);
}

function isMended(then: Subject | undefined, now: Subject, column: string): boolean {
  if (!then || then.markOn(column) <= Mark.passed || now.markOn(column) !== Mark.passed) return false;
  // A difference also goes away when the other side stops answering, which mends nothing.
  const allies = now.groups.find((group) => group.includes(column)) ?? [];
  return !isDifference(then.markOn(column)) || metOpponent(then, allies, column);
}

function isDifference(mark: Mark): boolean {
  return mark === Mark.differs || mark === Mark.knownDifference;
}

/** Whether `present` has one of those that the column differs from in `subject`. */
function metOpponent({ groups }: Subject, present: string[], column: string): boolean {
  const opponents = groups.filter((group) => !group.includes(column)).flat();
  return opponents.length === 0 || opponents.some((other) => present.includes(other));
}

function subjectKey({ kind, id }: Subject): string {
  return `${kind} ${id}`;
}

function subjectsOf(run: RunResult): Subject[] {
  const { cases, surface, checks } = run;
  return [
    ...cases.map(
      (each): Subject => ({
        kind: "case",
        id: each.id,
        groups: each.groups,
        markOn: (column) => (neverRan(each, column) ? Mark.none : cellMarkOf(each, column)),
        faultOn(column) {
          const [difference] = differencesAgainst(column, each.differences);
          const cell = each.cells[column];
          if (!difference) return cell && { message: failureMessage(cell) };
          return { message: difference.message, sides: shownInCase(run, each, difference).sides };
        },
      }),
    ),
    ...surface.map(
      ({ kind, name, groups, differences }): Subject => ({
        kind: "surface",
        id: `${kind}/${name}`,
        groups,
        markOn: (column) => (groups.flat().includes(column) ? differenceMark(differences, column) : Mark.none),
        faultOn: (column) => differencesAgainst(column, differences).map(({ message }) => ({ message }))[0],
      }),
    ),
    ...groupBy(checks, ({ id }) => id).map(
      (results): Subject => ({
        kind: "check",
        id: results[0].id,
        groups: [],
        markOn: (column) =>
          Math.max(
            Mark.none,
            ...results.filter(({ implementation }) => implementation === column).map(checkMark),
          ) as Mark,
        faultOn: (column) =>
          results
            .filter(({ implementation, status }) => implementation === column && status === "fail")
            .map(({ message = "It failed." }) => ({ message }))[0],
      }),
    ),
  ];
}

function neverRan({ cells }: CaseResult, column: string): boolean {
  const reason = Object.hasOwn(cells, column) ? cells[column]?.reason : undefined;
  return reason === "not-started" || reason === "given-up";
}
