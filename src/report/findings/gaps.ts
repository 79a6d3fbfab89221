import { groupBy } from "../../base/lists.ts";
import { clip } from "../../base/text/clip.ts";
import { some } from "../../base/text/words.ts";
import { describeGaps, GAP_WORDS, type Gap, groupGaps } from "../../model/gap.ts";
import type { RunResult } from "../../model/result.ts";
import { type Line, prose } from "../lines.ts";
import { type Room, type Section, sectionOf } from "./finding.ts";

/** One finding for each reason, so that it stays short however many tools have it. */
export function gapSection({ gaps }: RunResult, room: Room): Section {
  const groups = groupGaps(gaps.filter(({ known }) => !known));
  return sectionOf("Not compared", groups, Number.POSITIVE_INFINITY, (group) => ({
    title: gapTitle(group, room),
    level: "warning",
    lines: gapLines(group, room),
    about: { gaps: group },
    facts: { kind: "gap", subjects: subjectsOf(group), why: group[0].detail },
  }));
}

export function gapTitle(group: [Gap, ...Gap[]], room: Room): string {
  return [describeGaps(group), some(subjectsOf(group), room(6))].filter(Boolean).join(": ");
}

/** The commonest details first, each with its own fix if it has one. */
export function gapLines(group: [Gap, ...Gap[]], room: Room): Line[] {
  const alike = groupBy(group, ({ detail, fix }) => JSON.stringify([detail, fix])).sort((a, b) => b.length - a.length);
  const shown = alike.slice(0, room(4));
  const fixOf = ({ fix, reason }: Gap): string => fix ?? GAP_WORDS[reason].fix;
  return [
    ...groupBy(shown, ([gap]) => fixOf(gap)).flatMap((withOneFix) => [
      ...withOneFix.flatMap((same) => {
        const told = [alike.length > 1 && some(subjectsOf(same), room(2)), clip(same[0].detail ?? "", room(300))];
        return prose("why", told.filter(Boolean).join(": ") || undefined);
      }),
      ...prose("fix", fixOf(withOneFix[0][0]), "strong"),
    ]),
    ...prose("", alike.length > shown.length ? "--verbose and results.json tell of the others." : undefined, "dim"),
  ];
}

function subjectsOf(gaps: Gap[]): string[] {
  return gaps.flatMap(({ subject }) => subject ?? []);
}
