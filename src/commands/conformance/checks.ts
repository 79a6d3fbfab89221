import { attempt } from "../../base/attempt.ts";
import { isObject, type Json, type JsonObject, member } from "../../base/json/value.ts";
import { clip, clipStart } from "../../base/text/clip.ts";
import type { CheckResult } from "../../model/result.ts";
import type { Frame } from "../../model/session.ts";
import { describeExit } from "../../process/child.ts";
import { SUITE_NAME } from "./locate.ts";
import type { SuiteScenario } from "./scenarios.ts";
import type { ScenarioOutput } from "./suite.ts";

/** A check of a scenario, before it is given its place. */
export type ScenarioCheck = Omit<CheckResult, "implementation" | "profile" | "suite">;
/** Says why a failure of the suite's is not the implementation's, where that is so. */
export type Excuse = (check: JsonObject) => Pick<ScenarioCheck, "status" | "message"> | undefined;

/** The one finding that is ours. */
export const WHOLE_SCENARIO = { id: "scenario", level: "must", title: "The scenario runs to its end" } as const;

const EXCERPT_LENGTH = 2000;
// The gravest first. A repeated id counts once, as it does in the suite's own baselines.
const VERDICTS = new Map<Json | undefined, Pick<ScenarioCheck, "status" | "level">>([
  ["FAILURE", { status: "fail", level: "must" }],
  ["WARNING", { status: "fail", level: "should" }],
  ["SUCCESS", { status: "pass", level: "must" }],
  ["SKIPPED", { status: "not-applicable", level: "must" }],
]);
const GRAVITY = [...VERDICTS.keys()];
const SHAPE_CHECK = "wire-schema-valid";
const VERDICT_MARK = "Test Results:";
const CLIENT_FAULT = /CLIENT (?:TIMED OUT|EXITED WITH ERROR \(code (-?\d+)\))/;

export function resultsOf(implementation: string, scenario: SuiteScenario, findings: ScenarioCheck[]): CheckResult[] {
  return findings.map((finding) => ({
    implementation,
    ...finding,
    id: `${scenario.name}:${finding.id}`,
    level: scenario.required ? finding.level : "should",
    profile: scenario.name,
    suite: SUITE_NAME,
  }));
}

export function scenarioChecksOf(outcome: ScenarioOutput, excuse?: Excuse): ScenarioCheck[] {
  const checks = checksIn(outcome.checks);
  if (!checks) return [broken(outcome, "without a checks.json that can be read")];
  const gravest = new Map<string, JsonObject>();
  const byGravity = (a: JsonObject, b: JsonObject): number => GRAVITY.indexOf(a.status) - GRAVITY.indexOf(b.status);
  for (const check of checks.filter(({ status }) => status !== "INFO")) {
    const earlier = gravest.get(String(check.id));
    if (!earlier || byGravity(check, earlier) < 0) gravest.set(String(check.id), check);
  }
  const all = [...gravest].map(([id, check]) => findingOf(id, check, excuse));
  // That the messages had the right shape does not make a pass of a scenario which tested nothing else.
  const tested = all.some(({ id, status }) => id !== SHAPE_CHECK && (status === "pass" || status === "fail"));
  const findings = all.filter(({ status }) => tested || status !== "pass");
  const explained = [...gravest.values()].some(({ status }) => status === "FAILURE" || status === "WARNING");
  return [...findings, ...endingOf(outcome, findings, explained)];
}

/** The suite judges a client's exit too, but only in what it prints. */
function endingOf(outcome: ScenarioOutput, findings: ScenarioCheck[], explained: boolean): ScenarioCheck[] {
  const { exit, output, clientOutput } = outcome;
  if (exit?.exitCode !== 0) {
    const fault = clientOutput === undefined ? null : CLIENT_FAULT.exec(output.slice(output.lastIndexOf(VERDICT_MARK)));
    if (fault) {
      const message = fault[1] ? `The client exited with code ${fault[1]}.` : "The client did not end in time.";
      return [{ ...WHOLE_SCENARIO, status: "fail", message, evidence: lastLines(clientOutput ?? "") }];
    }
    if (!explained) return [broken(outcome, "though no check failed")];
  }
  // A pass is given so that a baseline entry for it can go stale, but never as the only one.
  if (findings.some(({ status }) => status === "pass")) return [{ ...WHOLE_SCENARIO, status: "pass" }];
  return findings.length > 0
    ? []
    : [{ ...WHOLE_SCENARIO, status: "inconclusive", message: "The scenario gave no verdict." }];
}

function checksIn(text: string | undefined): JsonObject[] | undefined {
  const checks = attempt((): Json => JSON.parse(text ?? ""));
  return Array.isArray(checks) && checks.every(isObject) ? checks : undefined;
}

function findingOf(id: string, check: JsonObject, excuse: Excuse | undefined): ScenarioCheck {
  const { description, errorMessage, details, specReferences } = check;
  const verdict = VERDICTS.get(check.status) ?? { status: "fail", level: "must" };
  const url = Array.isArray(specReferences) ? member(specReferences[0], "url") : undefined;
  const message = errorMessage ?? member(details, "message") ?? member(details, "reason") ?? member(details, "note");
  const finding: ScenarioCheck = {
    id,
    ...verdict,
    ...(typeof description === "string" && { title: clip(description, EXCERPT_LENGTH) }),
    ...(typeof url === "string" && { url }),
    ...(verdict.status !== "pass" && typeof message === "string" && { message: clip(message, EXCERPT_LENGTH) }),
  };
  if (verdict.status !== "fail") return finding;
  const shown = JSON.stringify(details ?? {});
  const evidence = shown === "{}" ? [] : [note(clip(shown, EXCERPT_LENGTH))];
  return { ...finding, ...(excuse?.(check) ?? { evidence }) };
}

function broken({ exit, output }: ScenarioOutput, detail: string): ScenarioCheck {
  const message = `The suite ${exit ? describeExit(exit) : "did not end, and was stopped"} ${detail}.`;
  return { ...WHOLE_SCENARIO, status: "fail", message, evidence: lastLines(output) };
}

export function lastLines(text: string): Frame[] {
  // One frame, since a secret of several lines is found only while it is whole.
  return text.trim() ? [note(clipStart(text.trim(), EXCERPT_LENGTH))] : [];
}

function note(text: string): Frame {
  return { atMs: 0, direction: "note", text };
}
