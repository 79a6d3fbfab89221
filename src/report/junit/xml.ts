import { sum } from "../../base/lists.ts";
import { clip } from "../../base/text/clip.ts";
import type { RunResult } from "../../model/result.ts";
import { plainText } from "../lines.ts";
import { xmlLine, xmlLines } from "../xml.ts";
import { type Suite, suitesOf, type TestCase } from "./suites.ts";

type SuiteCounts = Record<"tests" | "failure" | "error" | "skipped" | "note" | "durationMs", number>;

/** Flat suites, since GitHub's reporters read only the top level. It is red exactly when the run is. */
export function* junitXml(result: RunResult): Generator<string> {
  const outcomeOf = ({ outcome }: TestCase): TestCase["outcome"] =>
    result.exitCode === 0 && (outcome === "failure" || outcome === "error") ? "note" : outcome;
  const count = ({ cases }: Suite): SuiteCounts => {
    const counts = { tests: 0, failure: 0, error: 0, skipped: 0, note: 0, durationMs: 0 };
    for (const test of cases()) {
      const outcome = outcomeOf(test);
      counts.tests++;
      counts.durationMs += test.durationMs ?? 0;
      if (outcome) counts[outcome]++;
    }
    return counts;
  };
  const suites = suitesOf(result).map((suite) => ({ ...suite, ...count(suite) }));
  const total = (key: keyof SuiteCounts): number => sum(suites, (suite) => suite[key]);

  yield '<?xml version="1.0" encoding="UTF-8"?>\n';
  yield `<testsuites name="mcp-rigor" tests="${total("tests")}" failures="${total("failure")}" errors="${total("error")}"`;
  yield ` time="${seconds(result.durationMs)}">\n`;
  for (const { name, cases, tests, failure, error, skipped, durationMs } of suites) {
    if (tests === 0) continue;
    const suite = xmlLine(name);
    yield `<testsuite name="${suite}" tests="${tests}" failures="${failure}" errors="${error}" skipped="${skipped}"`;
    yield ` time="${seconds(durationMs)}" timestamp="${xmlLine(result.startedAt)}">\n`;
    for (const test of cases()) yield testCaseXml(suite, test, outcomeOf(test));
    yield "</testsuite>\n";
  }
  yield "</testsuites>\n";
}

function testCaseXml(suite: string, test: TestCase, outcome: TestCase["outcome"]): string {
  // Jenkins splits `classname` at its last dot, and GitLab keeps only the first of two equal names.
  const classname = `${suite}.${xmlLine(test.group.replaceAll(".", "_"))}`;
  const start = `<testcase classname="${classname}" name="${xmlLine(test.name)} [${suite}]" time="${seconds(test.durationMs)}"`;
  if (!outcome) return `${start}/>\n`;
  const message = clip(test.message ?? outcome, 500);
  // GitLab shows only the body.
  const body = xmlLines((test.details && plainText(test.details())) || message);
  if (outcome === "note") return `${start}><system-out>${body}</system-out></testcase>\n`;
  const attributes = `type="${xmlLine(test.type ?? outcome)}" message="${xmlLine(message)}"`;
  return `${start}><${outcome} ${attributes}>${body}</${outcome}></testcase>\n`;
}

function seconds(durationMs = 0): string {
  return String(Math.round(Math.max(0, durationMs)) / 1000);
}
