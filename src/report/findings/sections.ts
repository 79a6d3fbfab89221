import type { RunResult } from "../../model/result.ts";
import {
  exploredNoiseSection,
  flakySection,
  maskedSection,
  noiseSection,
  noteSection,
  replaySection,
  unexploredSection,
} from "./asides.ts";
import { knownSection, staleSection } from "./baseline.ts";
import { addedFieldSection, causeSection } from "./causes.ts";
import { checkSection, inconclusiveSection } from "./checks.ts";
import { coverageSection } from "./coverage.ts";
import { failureSection, hasNewError } from "./failures.ts";
import type { Room, Section } from "./finding.ts";
import { gapSection } from "./gaps.ts";
import { implementationSection, warningSection } from "./implementations.ts";
import { addedItemSection, breakingSection, minorSection } from "./surface.ts";

/** Everything that a report says besides its tables and counts. What fails the run comes first, the worst on top. */
export function sectionsOf(result: RunResult, room: Room): Section[] {
  const sections = [
    implementationSection,
    ...(hasNewError(result) ? [failureSection, causeSection] : [causeSection, failureSection]),
    checkSection,
    breakingSection,
    addedFieldSection,
    addedItemSection,
    gapSection,
    warningSection,
    inconclusiveSection,
    noiseSection,
    exploredNoiseSection,
    flakySection,
    minorSection,
    knownSection,
    staleSection,
    maskedSection,
    replaySection,
    unexploredSection,
    coverageSection,
    noteSection,
  ]
    .map((section) => section(result, room))
    .filter(({ findings }) => findings.length > 0);
  return numbered([...sections.filter(hasErrors), ...sections.filter((section) => !hasErrors(section))]);
}

/** Those that a brief report leaves out are counted too, so that a number means the same in every report. */
function numbered(sections: Section[]): Section[] {
  let before = 0;
  for (const { findings, more, numbering } of sections) {
    if (!findings.some(({ facts, level }) => facts && level !== "note")) continue;
    for (const [at, finding] of findings.entries()) finding.id = before + (numbering?.indexes[at] ?? at) + 1;
    before += numbering?.count ?? findings.length + more;
  }
  return sections;
}

export function hasErrors({ findings }: Section): boolean {
  return findings.some(({ level }) => level === "error");
}
