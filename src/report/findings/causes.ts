import { plural, some } from "../../base/text/words.ts";
import type { Cause, Difference, RunResult } from "../../model/result.ts";
import { ABSENT } from "../../model/sides.ts";
import { leaderOf } from "../../model/standing.ts";
import { type Line, prose } from "../lines.ts";
import { shownInCase } from "../shown.ts";
import { caseLabel, differenceLines, inputLines, rerunLines, ruleLines } from "./evidence.ts";
import { type ReportedFinding, type Room, type Section, sectionOf, WHOLE } from "./finding.ts";
import { listedUnder, messageLines } from "./surface.ts";

const MOST_NAMED = 40;

export function causeTitle({ summary, cases }: Cause): string {
  return `${summary}: ${plural(cases.length, "case")}`;
}

export function causeSection(result: RunResult, room: Room): Section {
  return describeCauses("Differences", result, room, false);
}

export function addedFieldSection(result: RunResult, room: Room): Section {
  return describeCauses(`Additions to the answers of ${leaderOf(result)}`, result, room, true);
}

function describeCauses(title: string, result: RunResult, room: Room, additions: boolean): Section {
  const causes = result.causes.filter(({ known }) => !known);
  const cases = new Map(causes.length > 0 ? result.cases.map((caseResult) => [caseResult.id, caseResult]) : []);
  const wholeOf = ({ example }: Cause): Difference | undefined =>
    cases.get(example.case)?.differences[example.difference];
  const chosen = causes.filter((cause) => addsField(wholeOf(cause), leaderOf(result)) === additions);
  return sectionOf(title, chosen, room(MOST_NAMED, "findings"), (cause): ReportedFinding => {
    const example = cases.get(cause.example.case);
    const whole = wholeOf(cause);
    const shown = example && whole && shownInCase(result, example, whole, cause.example.shown);
    const { step, path, line, sides, diff, hint } = shown ?? {};
    const { tools = [], against, rule } = cause;
    const lines: Line[] = prose("case", example ? caseLabel(example) : cause.example.case);
    if (example && shown) {
      const others = cause.cases.filter((id) => id !== cause.example.case);
      lines.push(
        ...inputLines(example, step, room),
        ...differenceLines(shown, example.steps.length > 1, room),
        ...messageLines("schema", listedUnder(result, cause), room(3)),
        ...prose("tools", tools.length > 1 ? some(tools, room(8)) : undefined),
        ...ruleLines(rule),
        ...rerunLines(result, example),
        ...prose("also", tools.length > 1 && room !== WHOLE ? undefined : some(others, room(3)), "dim"),
      );
    }
    const who = { implementations: against, subjects: tools, cases: cause.cases, addition: additions || undefined };
    return {
      title: causeTitle(cause),
      level: "error",
      place: example?.source,
      lines,
      about: { cause },
      facts: { kind: "cause", ...who, example, step, path, line, sides, diff, why: hint, rule },
    };
  });
}

/** A client passes over a field of a result that it does not know. It would notice another item, request or file. */
function addsField(difference: Difference | undefined, leader: string): boolean {
  if (difference?.kind !== "presence" || !/^\$.*(?<!\d\])$/s.test(difference.path)) return false;
  return difference.sides.some(({ implementations, value }) => value === ABSENT && implementations.includes(leader));
}
