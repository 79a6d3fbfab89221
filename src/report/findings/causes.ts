import { plural } from "../../base/text/words.ts";
import type { Cause, RunResult } from "../../model/result.ts";
import { type Line, prose, some } from "../lines.ts";
import { caseLabel, differenceLines, inputLines, rerunLines, ruleLines } from "./evidence.ts";
import { type Finding, type Room, type Section, sectionOf } from "./finding.ts";

const MOST_WITH_EXAMPLE = 12;
const MOST_NAMED = 40;

export function causeTitle({ summary, cases }: Cause): string {
  return `${summary}: ${plural(cases.length, "case")}`;
}

export function causeSection(result: RunResult, room: Room): Section {
  const causes = result.causes.filter(({ known }) => !known);
  const cases = new Map(causes.length > 0 ? result.cases.map((caseResult) => [caseResult.id, caseResult]) : []);
  return sectionOf("Differences", causes, room(MOST_NAMED), (cause, index): Finding => {
    const example = cases.get(cause.example.case);
    const difference = example?.differences[cause.example.difference];
    const others = cause.cases.filter((id) => id !== cause.example.case);
    const lines: Line[] = prose("case", example ? caseLabel(example) : cause.example.case);
    if (example && difference && index < room(MOST_WITH_EXAMPLE)) {
      const details = [
        inputLines(example, difference.step, room),
        differenceLines(difference, example.steps.length > 1, room),
        ruleLines(cause.rule),
        rerunLines(result, example),
        prose("also", some(others, room(3)), "dim"),
      ];
      return { title: causeTitle(cause), level: "error", place: example.source, lines: lines.concat(...details) };
    }
    return { title: causeTitle(cause), level: "error", place: example?.source, lines };
  });
}
