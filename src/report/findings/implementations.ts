import { groupBy } from "../../base/lists.ts";
import { clip } from "../../base/text/clip.ts";
import { some } from "../../base/text/words.ts";
import type { ImplementationResult, RunResult } from "../../model/result.ts";
import type { Diagnosis, Warning } from "../../model/session.ts";
import { type Line, plainText, prose, tailLines, verbatim } from "../lines.ts";
import { type Room, type Section, sectionOf } from "./finding.ts";

const TROUBLE: Record<Diagnosis["stage"], string> = {
  build: "could not be built",
  start: "could not be started",
  connect: "could not be reached",
  run: "could not be kept running",
};

export function troubleOf({ status, diagnosis }: ImplementationResult): string {
  return status === "skipped" ? "skipped" : TROUBLE[diagnosis?.stage ?? "start"];
}

export function diagnosisLines(diagnosis: Diagnosis | undefined, room: Room): Line[] {
  if (!diagnosis) return [];
  const { message, command, cwd, exitCode, signal, stderr, fix } = diagnosis;
  return [
    ...prose("why", message),
    ...verbatim("tried", command),
    ...verbatim("in", cwd),
    ...verbatim("exit", signal ?? exitCode?.toString()),
    ...tailLines("stderr", stderr, room(40)),
    ...prose("fix", fix, "strong"),
  ];
}

/** Columns of one entry that fail alike, such as its revisions, are told of together. */
export function implementationSection(result: RunResult, room: Room): Section {
  const troubled = result.implementations.filter(
    ({ status, diagnosis }) => diagnosis || status === "skipped" || status === "error",
  );
  const groups = groupBy(troubled, ({ status, diagnosis }) => JSON.stringify([status, diagnosis]));
  return sectionOf("Implementations", groups, Number.POSITIVE_INFINITY, (group) => ({
    title: `${group.map(({ id }) => id).join(", ")}: ${troubleOf(group[0])}`,
    level: group[0].status === "skipped" ? "warning" : "error",
    lines: diagnosisLines(group[0].diagnosis, room),
    facts: {
      kind: "implementation",
      implementations: group.map(({ id }) => id),
      why: plainText(diagnosisLines(group[0].diagnosis, () => 10)),
    },
  }));
}

export function warningsFail({ strict, command }: RunResult): boolean {
  return strict || command === "validate";
}

export function warningText({ code, message, count = 1 }: Warning): string {
  return `${message} [${code}${count > 1 ? `, ${count} times` : ""}]`;
}

export function warningSection(result: RunResult, room: Room): Section {
  const all = result.implementations.flatMap(({ id, warnings }) =>
    warnings.map((warning) => ({ id, text: warningText({ ...warning, message: clip(warning.message, room(500)) }) })),
  );
  const groups = groupBy(all, ({ text }) => text);
  return sectionOf("Warnings", groups, room(20, "findings"), (group) => {
    const ids = group.map(({ id }) => id);
    return {
      title: `${some(ids, room(5))}: ${group[0].text}`,
      level: warningsFail(result) ? "error" : "warning",
      lines: [],
      facts: { kind: "warning", implementations: ids },
    };
  });
}
