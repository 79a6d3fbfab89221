import { distinct, groupBy } from "../../base/lists.ts";
import { clip } from "../../base/text/clip.ts";
import { plural, some } from "../../base/text/words.ts";
import type { CheckResult, RunResult } from "../../model/result.ts";
import type { Frame } from "../../model/session.ts";
import { type Line, prose, verbatim } from "../lines.ts";
import { type Room, type Section, sectionOf } from "./finding.ts";

const ARROWS: Record<Frame["direction"], string> = { sent: "→", received: "←", note: "·" };

export function checkFails(result: RunResult, check: CheckResult): boolean {
  return check.status === "fail" && !check.known && (check.level === "must" || result.strict);
}

export function checkLines({ title, message, url, suite, evidence = [] }: CheckResult, room: Room): Line[] {
  const frames = evidence.slice(-room(6)).map(({ direction, text }) => `${ARROWS[direction]} ${clip(text, room(240))}`);
  if (evidence.length > frames.length) frames.unshift(`(${plural(evidence.length - frames.length, "earlier frame")})`);
  return [
    ...prose("rule", title),
    ...prose("why", message && clip(message, room(4000))),
    ...verbatim("see", url),
    ...prose("suite", suite, "dim"),
    ...frames.flatMap((frame, index) => verbatim(index === 0 ? "frames" : "", frame, "dim")),
  ];
}

export function checkSection(result: RunResult, room: Room): Section {
  const failed = result.checks.filter(({ status, known }) => status === "fail" && !known);
  const groups = groupBy(failed, ({ id, level, message }) => JSON.stringify([id, level, message]));
  groups.sort(([a], [b]) => Number(b.level === "must") - Number(a.level === "must"));
  return sectionOf("Failed checks", groups, room(40, "findings"), (group) => ({
    title: `${group[0].level.toUpperCase()} ${group[0].id} on ${whoOf(group, room)}`,
    level: checkFails(result, group[0]) ? "error" : "warning",
    lines: checkLines(group[0], room),
    about: { checks: group },
    facts: {
      kind: "check",
      implementations: distinct(group.map(({ implementation }) => implementation)),
      subjects: [group[0].id],
      why: [group[0].title, group[0].message].filter(Boolean).join(": "),
    },
  }));
}

export function inconclusiveSection(result: RunResult, room: Room): Section {
  const open = result.checks.filter(({ status }) => status === "inconclusive");
  const byReason = groupBy(open, ({ message = "" }) => message);
  return sectionOf("Inconclusive checks", byReason, room(8, "findings"), (group) => {
    const checks = distinct(group.map(({ id }) => id));
    const why = group[0].message ? `: ${clip(group[0].message, room(300))}` : "";
    return { title: `${some(checks, room(3))} on ${whoOf(group, room)}${why}`, level: "note", lines: [] };
  });
}

function whoOf(checks: CheckResult[], room: Room): string {
  return some(distinct(checks.map(({ implementation }) => implementation)), room(5));
}
