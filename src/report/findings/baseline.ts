import { distinct, groupBy } from "../../base/lists.ts";
import { plural, some } from "../../base/text/words.ts";
import type { BaselineEntry } from "../../model/baseline.ts";
import { formatPlace } from "../../model/diagnostic.ts";
import { groupGaps } from "../../model/gap.ts";
import type { RunResult } from "../../model/result.ts";
import { type Line, prose, verbatim } from "../lines.ts";
import { causeTitle } from "./causes.ts";
import { cellsWhere, isFailure } from "./failures.ts";
import { type Room, type Section, sectionOf } from "./finding.ts";
import { gapTitle } from "./gaps.ts";
import { surfaceDifferences, surfaceName } from "./surface.ts";

export function knownSection(result: RunResult, room: Room): Section {
  const cells = cellsWhere(result, (cell) => cell.known && isFailure(cell));
  const surface = surfaceDifferences(result, ({ known }) => known);
  const checks = result.checks.filter(({ known, status }) => known && status === "fail");
  const titles = [
    ...result.causes.filter(({ known }) => known).map((cause) => `${causeTitle(cause)}, as in ${cause.example.case}`),
    ...groupBy(cells, ({ implementation, cell }) => `${implementation} ${cell.reason}`).map((group) => {
      const ids = group.map(({ caseResult }) => caseResult.id);
      const { implementation, cell } = group[0];
      return `${implementation} fails ${plural(ids.length, "case")} (${cell.reason}): ${some(ids, room(2))}`;
    }),
    ...groupBy(surface, ({ difference }) => difference.message).map((group) => {
      const names = distinct(group.map(({ item }) => surfaceName(item)));
      return `${some(names, room(2))}: ${group[0].difference.message}`;
    }),
    ...groupBy(checks, ({ implementation }) => implementation).map((group) => {
      const ids = group.map(({ id }) => id);
      return `${group[0].implementation} fails ${plural(ids.length, "check")}: ${some(ids, room(3))}`;
    }),
    ...groupGaps(result.gaps.filter(({ known }) => known)).map((group) => gapTitle(group, room)),
  ];
  return sectionOf("Known, in the baseline", titles, room(5, "findings"), (title) => ({
    title,
    level: "note",
    lines: [],
  }));
}

export function staleEntries(result: RunResult): BaselineEntry[] {
  return result.stale.flatMap((index) => result.baseline?.entries[index] ?? []);
}

export function entryTitle(entry: BaselineEntry): string {
  const subject = entry.case ?? entry.tool ?? entry.surface ?? entry.check;
  const detail = entry.failure ?? entry.path ?? entry.kind;
  return `${subject} on ${entry.implementation}${detail ? ` (${detail})` : ""}`;
}

export function entryLines(result: RunResult, { source, value, reason }: BaselineEntry): Line[] {
  return [
    ...verbatim("entry", source ? formatPlace(source) : result.baseline?.file),
    ...verbatim("pinned", value),
    ...prose("reason", reason, "dim"),
  ];
}

export function staleSection(result: RunResult, room: Room): Section {
  return sectionOf("Stale baseline entries", staleEntries(result), room(10, "findings"), (entry) => ({
    title: `${entryTitle(entry)} no longer applies`,
    level: "error",
    place: entry.source,
    lines: entryLines(result, entry),
    facts: { kind: "stale", implementations: [entry.implementation], path: entry.path },
  }));
}
