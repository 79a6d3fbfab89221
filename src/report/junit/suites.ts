import { NOT_COMPARED } from "../../model/gap.ts";
import type { CaseResult, ImplementationResult, RunResult } from "../../model/result.ts";
import { entryLines, entryTitle, staleEntries } from "../findings/baseline.ts";
import { checkFails, checkLines } from "../findings/checks.ts";
import {
  differenceLines,
  failureLines,
  failureMessage,
  inputLines,
  rerunLines,
  ruleLines,
} from "../findings/evidence.ts";
import { BRIEF } from "../findings/finding.ts";
import { gapLines, gapTitle } from "../findings/gaps.ts";
import { diagnosisLines, troubleOf, warningsFail, warningText } from "../findings/implementations.ts";
import { surfaceFails, surfaceName } from "../findings/surface.ts";
import { type Line, prose, tailLines } from "../lines.ts";
import { shownInCase, shownInList } from "../shown.ts";

export interface TestCase {
  /** With the suite's name, it makes the `classname`. */
  group: string;
  name: string;
  durationMs?: number;
  /** `note` passes, with output. */
  outcome?: "failure" | "error" | "skipped" | "note";
  type?: string;
  message?: string;
  details?: () => Line[];
}

export interface Suite {
  name: string;
  /** Called twice, to count and to write, so that the cases are never all in memory. */
  cases: () => Iterable<TestCase>;
}

const MOST_DIFFERENCES = 10;

export function suitesOf(result: RunResult): Suite[] {
  return [
    ...result.implementations.map((one) => ({ name: one.id, cases: () => implementationCases(result, one) })),
    { name: "parity", cases: () => parityCases(result) },
    { name: "surface", cases: () => surfaceCases(result) },
    { name: "run", cases: () => runCases(result) },
  ];
}

function* implementationCases(result: RunResult, implementation: ImplementationResult): Generator<TestCase> {
  const { id, status, diagnosis, warnings } = implementation;
  if (diagnosis || status === "error" || status === "skipped") {
    const message = troubleOf(implementation);
    const details = (): Line[] => [{ text: `${id}: ${message}` }, ...diagnosisLines(diagnosis, BRIEF)];
    const outcome = status === "skipped" ? "skipped" : "error";
    yield { group: "server", name: "runs", outcome, type: diagnosis?.stage, message, details };
  }
  if (warnings.length > 0) {
    const outcome = warningsFail(result) ? "failure" : "note";
    const texts = warnings.map(warningText);
    const details = (): Line[] => texts.map((text) => ({ text }));
    yield { group: "server", name: "has no warnings", outcome, type: "warning", message: texts[0], details };
  }
  for (const caseResult of result.cases) {
    const cell = caseResult.cells[id];
    if (!cell) continue;
    const test: TestCase = { group: groupOf(caseResult), name: caseResult.id, durationMs: cell.durationMs };
    if (cell.status === "passed") {
      yield cell.flaky ? { ...test, outcome: "note", message: "flaky" } : test;
    } else if (cell.status === "skipped") {
      yield { ...test, outcome: "skipped", type: cell.reason, message: failureMessage(cell) };
    } else {
      const details = (): Line[] => [
        ...failureLines(caseResult, cell, BRIEF),
        ...tailLines("stderr", cell.stderr, 40),
        ...rerunLines(result, caseResult),
      ];
      const outcome = cell.status === "failed" ? "failure" : "error";
      yield excuse({ ...test, outcome, type: cell.reason, message: failureMessage(cell), details }, cell.known);
    }
  }
  for (const check of result.checks) {
    if (check.implementation !== id) continue;
    const test: TestCase = { group: check.profile ?? "checks", name: check.id, message: check.message ?? check.status };
    if (check.status === "pass") yield test;
    else if (check.status !== "fail") yield { ...test, outcome: "skipped", type: check.status };
    else {
      const outcome = checkFails(result, check) ? "failure" : "note";
      yield excuse({ ...test, outcome, type: check.level, details: () => checkLines(check, BRIEF) }, check.known);
    }
  }
}

function* parityCases(result: RunResult): Generator<TestCase> {
  const rules = new Map<string, Line[]>();
  for (const { cases, rule } of result.causes) {
    for (const id of rule ? cases : []) rules.set(id, [...(rules.get(id) ?? []), ...ruleLines(rule)]);
  }
  for (const caseResult of result.cases) {
    const { id, parity, known, steps } = caseResult;
    if (parity === "not-compared") continue;
    const test: TestCase = { group: groupOf(caseResult), name: id };
    if (parity === "agree") {
      yield test;
      continue;
    }
    const differences = caseResult.differences.filter((difference) => known || !difference.known);
    const details = (): Line[] => [
      ...inputLines(caseResult, undefined, BRIEF),
      ...differences
        .slice(0, MOST_DIFFERENCES)
        .flatMap((difference) => [
          ...prose("why", difference.message),
          ...differenceLines(shownInCase(result, caseResult, difference), steps.length > 1, BRIEF),
        ]),
      ...(rules.get(id) ?? []),
      ...rerunLines(result, caseResult),
    ];
    const message = differences[0]?.message ?? "The answers differ";
    yield excuse({ ...test, outcome: "failure", type: "diverge", message, details }, known);
  }
}

function* surfaceCases(result: RunResult): Generator<TestCase> {
  for (const item of result.surface) {
    if (item.parity === "not-compared") continue;
    const test: TestCase = { group: item.kind, name: surfaceName(item) };
    if (item.parity === "agree") {
      yield test;
      continue;
    }
    const breaking = item.differences.filter(({ severity, known }) => !severity && (item.known || !known));
    const details = (): Line[] =>
      breaking.flatMap((difference) => [
        ...prose("why", difference.message),
        ...differenceLines(shownInList(difference), false, BRIEF),
      ]);
    const diverging = { ...test, type: "diverge", message: breaking[0]?.message, details };
    if (item.known || surfaceFails(result, item)) yield excuse({ ...diverging, outcome: "failure" }, item.known);
    else yield { ...diverging, outcome: "skipped", message: `Not under test: ${diverging.message}` };
  }
}

function* runCases(result: RunResult): Generator<TestCase> {
  for (const [index, entry] of staleEntries(result).entries()) {
    const message = "This baseline entry no longer applies. Remove it, or run with --update-baseline.";
    const details = (): Line[] => [{ text: message }, ...entryLines(result, entry)];
    const name = `stale entry ${index + 1}: ${entryTitle(entry)}`;
    yield { group: "baseline", name, outcome: "failure", type: "stale", message, details };
  }
  for (const gap of result.gaps) {
    const message = gapTitle([gap], BRIEF);
    const name = `${gap.kind} ${gap.subject ?? gap.reason}`;
    const details = (): Line[] => [{ text: message }, ...gapLines([gap], BRIEF)];
    yield excuse({ group: NOT_COMPARED, name, outcome: "error", type: "inconclusive", message, details }, gap.known);
  }
  // This one case makes the file red whenever the run is, for reasons that no other case shows too.
  const { exitCode, status, problems, command } = result;
  const outcome = exitCode === 0 ? undefined : status === "failed" ? "failure" : "error";
  const details = (): Line[] => [...problems, `Exit code ${exitCode}`].map((text) => ({ text }));
  yield { group: "verdict", name: `mcp-rigor ${command}`, outcome, type: status, message: problems.join(" "), details };
}

function excuse(test: TestCase, known: boolean | undefined): TestCase {
  return known ? { ...test, outcome: "skipped", type: "known", message: `Known: ${test.message}` } : test;
}

function groupOf({ tool, suite }: CaseResult): string {
  return tool ?? suite ?? "tests";
}
