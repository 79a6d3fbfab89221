import { type JsonObject, member } from "../base/json/value.ts";
import { checkExpectation } from "../compare/expectations/expectation.ts";
import { checkFiles } from "../compare/expectations/files.ts";
import { type MatchContext, mismatch } from "../compare/expectations/mismatch.ts";
import type { StepAnswer } from "../model/answer.ts";
import type { Step } from "../model/case.ts";
import type { CellReason, Mismatch } from "../model/result.ts";
import type { Revision } from "../model/revision.ts";
import type { Warning } from "../model/session.ts";
import type { SentRequest } from "../model/upstream.ts";
import { taskIdOf } from "../protocol/session/tasks.ts";
import { errorProblems } from "../protocol/shape/error.ts";
import { shapeProblems } from "../protocol/shape/result.ts";
import type { ShapeProblem } from "../protocol/shape/rule.ts";
import { taskHandleProblems } from "../protocol/shape/task.ts";
import type { CellVerdict } from "./needs.ts";
import { outputProblems } from "./output-schema.ts";
import type { Performance } from "./perform.ts";
import { snapshot } from "./sandbox/snapshot.ts";

export type StepVerdict = CellVerdict & { mismatches?: Mismatch[] };

export const PASSED: StepVerdict = { status: "passed" };

/** A step that got an answer. */
export interface AnsweredStep {
  step: Step;
  answer: StepAnswer;
  performed: Performance;
  revision: Revision;
  /** The called tool's entry in the list. */
  tool?: JsonObject;
  sent?: SentRequest[];
  /** One for each capture that found nothing. */
  uncaptured: Mismatch[];
}

export interface StepSetting extends MatchContext {
  sandbox(): string;
  warn(warning: Warning): void;
}

const MOST_PROBLEMS = 5;

/** Holds an answer to its revision's shape, then to the spec, then to its tool's `outputSchema`. */
export async function judgeStep(answered: AnsweredStep, setting: StepSetting): Promise<StepVerdict> {
  const { step, answer, performed, revision, tool, uncaptured, sent } = answered;
  const { action, expect } = step;
  const { outcome, result } = answer;
  const { limits, warn } = setting;
  const misshapen: Pick<ShapeProblem, "path" | "message">[] =
    action.kind === "request" ? shapeProblemsOf(answer, revision) : [];
  misshapen.push(...(performed.breaches ?? []).map((message) => ({ path: "progress", message })));
  if (misshapen.length > 0) return failed("shape", misshapen, answered, setting);

  const { reply, progress, logs } = performed;
  const mismatches = await checkExpectation(
    expect,
    { answer, httpStatus: reply.httpStatus, progress, logs, sent },
    setting,
  );
  if (expect.files) mismatches.push(...checkFiles(expect.files, snapshot(setting.sandbox(), limits), setting));
  if (mismatches.length === 0) mismatches.push(...uncaptured);
  if (mismatches.length > 0) {
    const unprovided = outcome === "input-required" && expect.status !== "input_required";
    return { status: "failed", reason: unprovided ? "input-required" : "expectation", mismatches };
  }
  if (!tool?.outputSchema || outcome !== "success" || result === undefined) return PASSED;
  // The schema is for the task's result, not for its handle.
  if (action.kind === "request" && taskIdOf(result, action.params) !== undefined) return PASSED;
  const unfit = await outputProblems(tool, result, { revision, limits, warn });
  const problems = unfit.map((message) => ({ path: "$", message }));
  return problems.length > 0 ? failed("output-schema", problems, answered, setting) : PASSED;
}

function shapeProblemsOf({ method, outcome, result, error }: StepAnswer, revision: Revision): ShapeProblem[] {
  const completed = result !== undefined && (outcome === "success" || outcome === "tool-error");
  if (completed && member(result, "resultType") === "task") return taskHandleProblems(result);
  if (completed) return shapeProblems(method, result, revision);
  return error === undefined ? [] : errorProblems(error);
}

function failed(
  reason: CellReason,
  problems: Pick<ShapeProblem, "path" | "message">[],
  { step, answer }: AnsweredStep,
  context: MatchContext,
): StepVerdict {
  const actual = answer.result ?? answer.error;
  const mismatches = problems
    .slice(0, MOST_PROBLEMS)
    .map(({ path, message }) => mismatch(context, message, { subject: path, actual }, step.source));
  return { status: "failed", reason, mismatches };
}
