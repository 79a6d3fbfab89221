import type { JsonObject } from "../../base/json/value.ts";
import type { Action, Step } from "../../model/case.ts";
import { addRules, type CompareRules } from "../../model/rules.ts";
import type { ScriptedInput } from "../../model/session.ts";
import { LISTS, listOf } from "../../model/surface.ts";
import { checkHeaders } from "../implementation.ts";
import type { CallInput, DataInput, ExpectationInput, StepInput, ToolCaseInput } from "../input.ts";
import type { Document, Holder } from "../read/document.ts";
import { routesOf } from "../routes.ts";
import {
  checkPlaceholders,
  durationAt,
  type PlaceholderNames,
  rulesOf,
  withoutExtensions,
  withoutUndefined,
  writtenTimeoutOf,
} from "../values.ts";
import { capturesOf } from "./capture.ts";
import { type ExpectationContext, expectationOf } from "./expectation.ts";

export interface StepContext extends ExpectationContext {
  /** It grows by each step's captures. */
  names: PlaceholderNames & { known: string[] };
  timeoutMs?: number;
  compare?: CompareRules;
}

const ACTIONS = ["tool", "request", "notify", "subscribe", "wait", "restart", "together"] as const;

export function toolCaseStep(tool: string, input: ToolCaseInput, context: StepContext): Step {
  checkPlaceholders(context.document, input, "input", context.names);
  return stepAround(toolCall(tool, input.input), input, input.expect, "test", context);
}

/** One step, or those of a `together`. Each may use what an earlier one captured, but not one that is sent with it. */
export function stepsOf(input: StepInput, phase: Step["phase"], context: StepContext): Step[] {
  const steps = input.together ? togetherSteps(input, phase, context) : [stepOf(input, phase, context)];
  for (const { captures = [] } of steps) context.names.known.push(...captures.map(({ name }) => name));
  return steps;
}

function togetherSteps(input: StepInput, phase: Step["phase"], outer: StepContext): Step[] {
  const { document, names } = outer;
  const { together = [], name, timeout: _, timeoutMs: __, compare, upstream, ...others } = withoutExtensions(input);
  for (const key of Object.keys(others)) {
    document.report(input, key, `"${key}" cannot stand beside "together".`, "Move it into one of its steps.", "key");
  }
  const context = withSettingsOf(input, outer);
  const routes = upstream && routesOf(document, upstream, names);
  return together.filter(Boolean).map((member, index) => {
    checkMayOverlap(document, member);
    const step = stepOf(member, phase, context);
    if (name !== undefined) step.name ??= name;
    if (index > 0) step.withPrevious = true;
    else if (routes) step.upstream = [...(step.upstream ?? []), ...routes];
    return step;
  });
}

// A server's questions and logs do not say which request they belong to.
function checkMayOverlap(document: Document, member: StepInput): void {
  const refuse = (holder: Holder, key: string): void =>
    document.report(holder, key, `"${key}" cannot stand inside "together".`, "Give it a step of its own.", "key");
  for (const key of ["together", "subscribe", "restart", "respond", "logLevel"] as const)
    if (member[key]) refuse(member, key);
  if (member.assert?.logs) refuse(member.assert, "logs");
}

function withSettingsOf(input: StepInput, context: StepContext): StepContext {
  return {
    ...context,
    timeoutMs: writtenTimeoutOf(context.document, input) ?? context.timeoutMs,
    compare: addRules(context.compare, rulesOf(context.document, input.compare)),
  };
}

function stepOf(input: StepInput, phase: Step["phase"], context: StepContext): Step {
  const { document } = context;
  const [first, second] = ACTIONS.filter((key) => input[key] !== undefined);
  if (!first) document.reportLack(input, "This step does nothing.", `Add one of ${ACTIONS.join(", ")}.`);
  else checkPlaceholders(document, input, first, context.names);
  if (second) {
    const fix = 'Begin a new step with "- ".';
    document.report(input, second, `This step has both "${first}" and "${second}".`, fix, "key");
  }
  const step = stepAround(actionOf(document, input), input, input.assert, phase, withSettingsOf(input, context));
  if (input.name !== undefined) step.name = input.name;
  if (input.capture) step.captures = capturesOf(document, input.capture, context.names);
  if (input.upstream) step.upstream = routesOf(document, input.upstream, context.names);
  return step;
}

function toolCall(name: string, args: DataInput | string = {}): Action {
  return { kind: "request", method: "tools/call", params: { name, arguments: args as JsonObject } };
}

function actionOf(document: Document, { tool, request, notify, subscribe, wait, restart }: StepInput): Action {
  if (restart) return { kind: "restart" };
  if (tool) return toolCall(tool.name, tool.arguments);
  if (subscribe) {
    const { resources, listChanged } = subscribe;
    if (!resources?.length && !listChanged?.length) {
      document.reportLack(subscribe, "This subscribes to nothing.", 'Add "resources" or "listChanged".');
    }
    return { kind: "subscribe", subscription: withoutUndefined({ resources, listChanged }) };
  }
  const { method = "", params } = request ?? notify ?? wait ?? {};
  const message = withoutUndefined({ method, params: params as JsonObject | undefined });
  if (notify || wait) return { kind: notify ? "notify" : "wait", ...message };
  if (request?.allPages && !listOf(method) && !method.includes("${")) {
    const lists = LISTS.map((list) => list.method).join(", ");
    document.report(request, "allPages", `${method} has no pages.`, `"allPages" is for ${lists}.`, "key");
  }
  return withoutUndefined({ kind: "request", ...message, allPages: request?.allPages });
}

function stepAround(
  action: Action,
  input: CallInput,
  expected: ExpectationInput | undefined,
  phase: Step["phase"],
  context: StepContext,
): Step {
  const { document, names, timeoutMs, compare } = context;
  const source = document.place(input);
  const status = input.cancel ? "cancelled" : "success";
  const expect = expected ? expectationOf(expected, status, names, context) : ({ status, source } as const);
  const step: Step = { phase, action, expect, source };
  if (timeoutMs !== undefined) step.timeoutMs = timeoutMs;
  if (compare) step.compare = compare;
  if (input.headers) {
    checkHeaders(document, input.headers);
    checkPlaceholders(document, input, "headers", names);
    step.headers = input.headers;
  }
  if (input.respond) {
    checkPlaceholders(document, input, "respond", names);
    step.respond = scriptOf(input.respond);
  }
  if (action.kind === "request") {
    if (input.logLevel) action.logLevel = input.logLevel;
    if (input.cancel) action.cancel = cancelOf(document, input.cancel);
  } else {
    for (const key of (["respond", "logLevel", "cancel"] as const).filter((key) => input[key] !== undefined)) {
      document.report(input, key, `"${key}" is for a tool or request step.`, "Move it there, or remove it.", "key");
    }
  }
  return step;
}

function cancelOf(document: Document, cancel: NonNullable<CallInput["cancel"]>): { afterMs?: number } {
  const when = withoutUndefined({
    afterMs: durationAt(document, cancel, "afterMs", 0),
    afterProgress: cancel.afterProgress,
  });
  if (Object.keys(when).length === 0) {
    document.reportLack(cancel, "This does not say when to cancel.", 'Add "afterMs" or "afterProgress".');
  }
  return when;
}

function scriptOf({ elicitation, sampling, roots }: NonNullable<CallInput["respond"]>): ScriptedInput {
  const listed = (results?: DataInput | DataInput[]) => results && ([results].flat() as JsonObject[]);
  const areRoots = Array.isArray(roots) && roots.every((root) => "uri" in root);
  return withoutUndefined({
    elicitation: listed(elicitation),
    sampling: listed(sampling),
    roots: listed(areRoots ? { roots } : roots),
  });
}
