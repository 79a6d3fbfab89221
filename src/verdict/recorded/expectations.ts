import { expandJson, type Lookup } from "../../base/json/placeholders.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { type Json, member } from "../../base/json/value.ts";
import { checkExpectation } from "../../compare/expectations/expectation.ts";
import { checkFiles } from "../../compare/expectations/files.ts";
import type { MatchContext } from "../../compare/expectations/mismatch.ts";
import type { RunContext } from "../../engine/context.ts";
import { captureFrom } from "../../ids/captures.ts";
import type { Answer, StepAnswer } from "../../model/answer.ts";
import type { Case, Step } from "../../model/case.ts";
import { REDACTION_MARK } from "../../model/redacted.ts";
import type { CellReason, CellResult, Mismatch, StepResult } from "../../model/result.ts";
import type { CellToJudge } from "../judge.ts";

// The other failures are faults of the answer itself, which no change to a spec mends.
const FROM_EXPECTATIONS: (CellReason | undefined)[] = [undefined, "expectation", "input-required", "teardown"];

/**
 * A recorded cell, judged by what the spec expects today. Undefined where the recording stopped at a failure that is
 * none today, and so lacks the later steps.
 */
export async function heldToToday(
  testCase: Case,
  entry: CellToJudge,
  run: RunContext,
): Promise<CellToJudge | undefined> {
  const { cell, answer } = entry;
  if (!answer || !FROM_EXPECTATIONS.includes(cell.reason)) return entry;
  const captures = new Map<string, Json>();
  const context = {
    lookup: lookupIn(testCase, captures, run),
    limits: run.limits,
    present: (value: Json) => run.redactor.json(value),
  };
  const answers = [...answer.steps];
  const steps: StepResult[] = [];
  let reason: CellReason | undefined;

  for (const [at, step] of testCase.steps.entries()) {
    const [before, stepAnswer] = [cell.steps[at], answers[at]];
    const { durationMs = 0, mismatches: earlier = [] } = before ?? {};
    if (reason && step.phase !== "teardown") {
      answers[at] = null;
      steps.push({ status: "skipped", durationMs: 0 });
      continue;
    }
    if (!stepAnswer) {
      // A step that could not even be sent failed for its input, which has not changed.
      if (!reason) return before?.status === "failed" ? entry : undefined;
      steps.push({ status: "skipped", durationMs: 0 });
      continue;
    }
    const uncaptured = capture(step, stepAnswer, captures, context);
    const found = await mismatchesOf(step, { ...stepAnswer, sent: sentWith(at, testCase, answer) }, answer, context);
    const isSure = isCheckable(step, stepAnswer) && !answer.cuts?.some((cut) => cut.at[1] === at);
    // Where the recording does not hold all that is checked, only a mismatch that it saw too can be trusted.
    const mismatches = found.flatMap((one) => earlier.find((old) => isSame(old, one)) ?? (isSure ? one : []));
    if (mismatches.length === 0) mismatches.push(...earlier.filter(({ subject }) => uncaptured.includes(subject)));
    if (mismatches.length > 0) reason ??= reasonOf(step, stepAnswer);
    steps.push(mismatches.length > 0 ? { status: "failed", durationMs, mismatches } : { status: "passed", durationMs });
  }

  const message = reason === cell.reason ? cell.message : undefined;
  const judged: CellResult = { ...cell, status: reason ? "failed" : "passed", reason, message, steps };
  const isWhole = answers.every((one, at) => one === answer.steps[at]);
  return { ...entry, cell: judged, answer: isWhole ? answer : { ...answer, steps: answers } };
}

/** A stored answer says `${sandbox}` where the path stood, so that is what the placeholder stands for here. */
function lookupIn({ variables }: Case, captures: Map<string, Json>, { lookup }: RunContext): Lookup {
  const surroundings: Lookup = (name) => lookup(name) ?? `\${${name}}`;
  return (name) => {
    if (captures.has(name)) return captures.get(name);
    const variable = member(variables, name);
    return variable === undefined ? surroundings(name) : expandJson(variable, surroundings);
  };
}

/** Gives the paths at which there was nothing to capture. */
function capture(
  step: Step,
  { result, error }: StepAnswer,
  captures: Map<string, Json>,
  context: MatchContext,
): string[] {
  return (step.captures ?? []).flatMap((wanted) => {
    const taken = captureFrom(result ?? error, wanted, context);
    if ("problem" in taken) return wanted.path;
    captures.set(wanted.name, taken.value);
    return [];
  });
}

/** Steps that are sent together have their requests on the last of them. */
function sentWith(at: number, { steps }: Case, answer: Answer): StepAnswer["sent"] {
  let last = at;
  while (steps[last + 1]?.withPrevious) last++;
  return answer.steps[last]?.sent;
}

async function mismatchesOf(
  { expect }: Step,
  answer: StepAnswer,
  whole: Answer,
  context: MatchContext,
): Promise<Mismatch[]> {
  const found = await checkExpectation(expect, { answer, progress: [], logs: [], sent: answer.sent }, context);
  return expect.files ? [...found, ...checkFiles(expect.files, whole.files ?? {}, context)] : found;
}

/** Whether the stored answer is as the server gave it, and is all that the step's expectation reads. */
function isCheckable({ expect }: Step, { sent, ...reply }: StepAnswer): boolean {
  const answer = expect.sent ? { ...reply, sent } : reply;
  if (expect.sent && !sent) return false;
  if (expect.progress || expect.logs || expect.files || expect.httpStatus !== undefined) return false;
  const text = stringifyJson([answer, expect]);
  return !text.includes("${") && !text.includes(REDACTION_MARK);
}

function isSame(a: Mismatch, b: Mismatch): boolean {
  return a.subject === b.subject && a.message === b.message && a.expected === b.expected;
}

function reasonOf({ phase, expect }: Step, { outcome }: StepAnswer): CellReason {
  if (phase === "teardown") return "teardown";
  return outcome === "input-required" && expect.status !== "input_required" ? "input-required" : "expectation";
}
