import { plural, some } from "../../base/text/words.ts";
import type { Cause, RunResult } from "../../model/result.ts";
import { type Line, prose } from "../lines.ts";
import { shownDifference } from "../shown.ts";
import { caseLabel, differenceLines, inputLines, rerunLines, ruleLines, sideLines } from "./evidence.ts";
import { type Finding, type Room, type Section, sectionOf, WHOLE } from "./finding.ts";

const MOST_WITH_EXAMPLE = 12;
const MOST_NAMED = 40;

export function causeTitle({ summary, cases }: Cause): string {
  return `${summary}: ${plural(cases.length, "case")}`;
}

export function causeSection(result: RunResult, room: Room): Section {
  const causes = result.causes.filter(({ known }) => !known);
  const cases = new Map(causes.length > 0 ? result.cases.map((caseResult) => [caseResult.id, caseResult]) : []);
  return sectionOf("Differences", causes, room(MOST_NAMED, "findings"), (cause, index): Finding => {
    const example = cases.get(cause.example.case);
    const whole = example?.differences[cause.example.difference];
    const difference = whole && shownDifference(cause, whole);
    const { step, path, sides, hint } = difference ?? {};
    const { tools = [], against, rule } = cause;
    const line = cause.example.shown?.line;
    const lines: Line[] = prose("case", example ? caseLabel(example) : cause.example.case);
    if (example && difference && index < room(MOST_WITH_EXAMPLE, "findings")) {
      const others = cause.cases.filter((id) => id !== cause.example.case);
      lines.push(
        ...inputLines(example, step, room),
        ...differenceLines(difference, example.steps.length > 1, room, line),
        ...prose("tools", tools.length > 1 ? some(tools, room(8)) : undefined),
        ...ruleLines(rule),
        ...rerunLines(result, example),
        ...prose("also", tools.length > 1 && room !== WHOLE ? undefined : some(others, room(3)), "dim"),
      );
    } else if (difference) {
      lines.push(...sideLines(difference, room));
    }
    const about = { implementations: against, subjects: tools, cases: cause.cases };
    return {
      title: causeTitle(cause),
      level: "error",
      place: example?.source,
      lines,
      facts: { kind: "cause", ...about, example, step, path, line, sides, why: hint, rule },
    };
  });
}
