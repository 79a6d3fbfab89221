import { groupBy } from "../base/lists.ts";
import { plural } from "../base/text/words.ts";
import type { CaseResult, CheckResult, RunResult } from "../model/result.ts";
import { isNewFailure } from "../model/standing.ts";
import { comparedSentences } from "./compared.ts";

export const STATUS_WORDS: Record<RunResult["status"], string> = {
  passed: "Passed",
  inconclusive: "Inconclusive",
  failed: "Failed",
  error: "Error",
  interrupted: "Interrupted",
};

/** What follows the verdict: how much was compared, and the counts. */
export function headline(result: RunResult): string {
  const { summary, checks, surface, durationMs } = result;
  if (result.exploration) {
    const found =
      summary.cases > 0 ? ` ${plural(summary.cases, "case")} found${known(result.cases.filter(isKnown).length)}.` : "";
    return comparedSentences(result) + found;
  }
  const parts: string[] = [];
  if (summary.cases > 0) {
    const cases = tally(
      [summary.agree, "agree"],
      [summary.diverge, `diverge${known(summary.knownDivergences)}`],
      [summary.notCompared, "not compared"],
    );
    const { failed, errors, knownFailures } = summary;
    const excused = known(knownFailures, failed > 0 && errors > 0 ? ` of these ${failed + errors}` : "");
    const cells = tally(
      [summary.passed, "passed"],
      [failed, `failed${errors === 0 ? excused : ""}`],
      [errors, `${errors === 1 ? "error" : "errors"}${excused}`],
      [summary.skipped, "skipped"],
      [summary.flaky, "flaky"],
    );
    parts.push(`${plural(summary.cases, "case")}: ${cases}`, `${plural(summary.cells, "result")}: ${cells}`);
  } else if (surface.length > 0 && checks.length === 0) {
    const count = (parity: string): number => surface.filter((item) => item.parity === parity).length;
    const items = tally(
      [count("agree"), "agree"],
      [count("diverge"), `diverge${known(surface.filter((item) => item.known && item.parity === "diverge").length)}`],
      [count("not-compared"), "not compared"],
    );
    parts.push(`${plural(surface.length, "listed item")}: ${items}`);
  }
  if (checks.length > 0) parts.push(`${plural(checks.length, "check")}: ${checkTally(checks)}`, ...incomplete(checks));
  if (summary.warnings > 0) parts.push(plural(summary.warnings, "warning"));
  return [...parts, durationText(durationMs)].join("; ");
}

export function durationText(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

function isKnown({ differences, cells }: CaseResult): boolean {
  return differences.every((one) => one.known) && !Object.values(cells).some(isNewFailure);
}

function checkTally(checks: CheckResult[]): string {
  const count = (...statuses: string[]): number => checks.filter(({ status }) => statuses.includes(status)).length;
  return tally(
    [count("pass"), "passed"],
    [count("fail"), `failed${known(checks.filter((check) => check.known && check.status === "fail").length)}`],
    [count("inconclusive"), "inconclusive"],
    [count("capability-skipped", "not-applicable"), "do not apply"],
  );
}

/** From this share of inconclusive checks on, a pass says too little about a server. */
const MANY_INCONCLUSIVE = 0.2;

export function incomplete(checks: CheckResult[]): string[] {
  const applicable = checks.filter(({ status }) => status === "pass" || status === "fail" || status === "inconclusive");
  const servers = groupBy(applicable, ({ implementation }) => implementation).flatMap((own) => {
    const open = own.filter(({ status }) => status === "inconclusive").length;
    return open >= own.length * MANY_INCONCLUSIVE ? [`${own[0].implementation} (${open} of ${own.length})`] : [];
  });
  return servers.length > 0 ? [`INCOMPLETE: many checks were inconclusive on ${servers.join(", ")}`] : [];
}

function known(count: number, among = ""): string {
  return count > 0 ? ` (${count}${among} known)` : "";
}

function tally(...counts: [number, string][]): string {
  return counts.flatMap(([count, word]) => (count > 0 ? `${count} ${word}` : [])).join(", ") || "none";
}
