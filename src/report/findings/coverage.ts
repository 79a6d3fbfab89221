import { plural, some } from "../../base/text/words.ts";
import { isMeasured, type Measured, missedChanges, shareOf } from "../../model/coverage.ts";
import type { RunResult } from "../../model/result.ts";
import { type Line, prose, verbatim } from "../lines.ts";
import type { ReportedFinding, Room, Section } from "./finding.ts";

export function coverageSection({ implementations }: RunResult, room: Room): Section {
  const findings = implementations.flatMap(({ id, coverage }): ReportedFinding[] => {
    if (!coverage) return [];
    if (!isMeasured(coverage)) {
      return [{ title: `${id} could not be measured`, level: "warning", lines: prose("why", coverage.unmeasured) }];
    }
    const { lines, covered, changed, changedCovered } = coverage;
    const share = `${shareOf(covered, lines)} of its lines (${covered} of ${lines})`;
    if (changed === undefined)
      return [{ title: `${id}: ${share} ran`, level: "note", lines: neverRan(coverage, room) }];
    const missed = coverage.sources.flatMap((source) => missedChanges(source).map((line) => `${source.file}:${line}`));
    const head = changed > 0 ? `${changedCovered} of ${plural(changed, "changed line")} ran` : "no line changed";
    return [
      {
        title: changed > 0 ? `${id}: ${head}, and ${share}` : `${id}: ${head}; ${share} ran`,
        level: missed.length > 0 ? "warning" : "note",
        lines: prose("never ran", some(missed, room(50))),
      },
    ];
  });
  return { title: "Coverage", findings, more: 0 };
}

/** The largest functions that never ran, without those inside one of them. */
function neverRan({ sources }: Measured, room: Room): Line[] {
  const idle = sources.flatMap(({ file, hits, functions }) => {
    const all = functions.filter(({ count }) => count === 0);
    return all
      .filter((one) => !all.some((outer) => outer.line < one.line && one.end <= outer.end))
      .map(({ name, line, end }) => ({
        text: `${file}:${line} ${name}`,
        size: hits.filter(([at, count]) => count === 0 && line <= at && at <= end).length,
      }))
      .filter(({ size }) => size > 0);
  });
  const shown = idle.sort((a, b) => b.size - a.size).slice(0, room(3));
  const texts = shown.map(({ text, size }) => `${text}, ${plural(size, "line")}`);
  if (idle.length > shown.length) texts.push(`and ${plural(idle.length - shown.length, "more function")}`);
  return texts.flatMap((text, at) => verbatim(at === 0 ? "never ran" : "", text));
}
