import type { RunResult } from "../../model/result.ts";
import { flakySection, maskedSection, noiseSection, noteSection, unexploredSection } from "./asides.ts";
import { knownSection, staleSection } from "./baseline.ts";
import { causeSection } from "./causes.ts";
import { checkSection, inconclusiveSection } from "./checks.ts";
import { failureSection } from "./failures.ts";
import type { Room, Section } from "./finding.ts";
import { implementationSection, warningSection } from "./implementations.ts";
import { breakingSection, minorSection } from "./surface.ts";

const SECTIONS = [
  implementationSection,
  warningSection,
  causeSection,
  failureSection,
  checkSection,
  inconclusiveSection,
  noiseSection,
  flakySection,
  breakingSection,
  minorSection,
  knownSection,
  staleSection,
  maskedSection,
  unexploredSection,
  noteSection,
];

/** Everything that stands under the tables, in reading order. */
export function sectionsOf(result: RunResult, room: Room): Section[] {
  return SECTIONS.map((section) => section(result, room)).filter(({ findings }) => findings.length > 0);
}
