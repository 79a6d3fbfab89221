import type { JsonObject } from "../../base/json/value.ts";
import type { Action, Capture, Step } from "../../model/case.ts";
import { addRules, type CompareRules } from "../../model/rules.ts";
import type { ScriptedInput } from "../../model/session.ts";
import { LISTS, listOf } from "../../model/surface.ts";
import { checkHeaders } from "../implementation.ts";
import type { CallInput, DataInput, ExpectationInput, StepInput, ToolCaseInput } from "../input.ts";
import type { Document, Holder } from "../read/document.ts";
import { checkPlaceholders, durationAt, type Names, present, rulesOf, timeoutOf } from "../values.ts";
import { checkResultPath, type ExpectationContext, expectationOf } from "./expectation.ts";

export interface StepContext extends ExpectationContext {
  /** It grows by each step's captures. */
  names: Names & { known: string[] };
  timeoutMs?: number;
  compare?: CompareRules;
}

const ACTIONS = ["tool", "request", "notify", "subscribe", "wait"] as const;

export function toolCaseStep(tool: string, input: ToolCaseInput, context: StepContext): Step {
  checkPlaceholders(context.document, input, "input", context.names);
  return stepAround(toolCall(tool, input.input), input, input.expect, "test", context);
}

export function stepOf(input: StepInput, phase: Step["phase"], context: StepContext): Step {
  const { document } = context;
  const [first, second] = ACTIONS.filter((key) => input[key] !== undefined);
  if (!first) document.reportLack(input, "This step does nothing.", `Add one of ${ACTIONS.join(", ")}.`);
  else checkPlaceholders(document, input, first, context.names);
  if (second) {
    const fix = 'Begin a new step with "- ".';
    document.report(input, second, `This step has both "${first}" and "${second}".`, fix, "key");
  }
  const step = stepAround(actionOf(document, input), input, input.assert, phase, {
    ...context,
    timeoutMs: timeoutOf(document, input) ?? context.timeoutMs,
    compare: addRules(context.compare, rulesOf(document, input.compare)),
  });
  if (input.name !== undefined) step.name = input.name;
  if (input.capture) step.captures = capturesOf(input.capture, context);
  return step;
}

function toolCall(name: string, args: DataInput | string = {}): Action {
  return { kind: "request", method: "tools/call", params: { name, arguments: args as JsonObject } };
}

function actionOf(document: Document, { tool, request, notify, subscribe, wait }: StepInput): Action {
  if (tool) return toolCall(tool.name, tool.arguments);
  if (subscribe) {
    const { resources, listChanged } = subscribe;
    if (!resources?.length && !listChanged?.length) {
      document.reportLack(subscribe, "This subscribes to nothing.", 'Add "resources" or "listChanged".');
    }
    return { kind: "subscribe", subscription: present({ resources, listChanged }) };
  }
  const { method = "", params } = request ?? notify ?? wait ?? {};
  const message = present({ method, params: params as JsonObject | undefined });
  if (notify || wait) return { kind: notify ? "notify" : "wait", ...message };
  if (request?.allPages && !listOf(method) && !method.includes("${")) {
    const lists = LISTS.map((list) => list.method).join(", ");
    document.report(request, "allPages", `${method} has no pages.`, `"allPages" is for ${lists}.`, "key");
  }
  return present({ kind: "request", ...message, allPages: request?.allPages });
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
  const when = present({ afterMs: durationAt(document, cancel, "afterMs", 0), afterProgress: cancel.afterProgress });
  if (Object.keys(when).length === 0) {
    document.reportLack(cancel, "This does not say when to cancel.", 'Add "afterMs" or "afterProgress".');
  }
  return when;
}

function scriptOf({ elicitation, sampling, roots }: NonNullable<CallInput["respond"]>): ScriptedInput {
  const listed = (results?: DataInput | DataInput[]) => results && ([results].flat() as JsonObject[]);
  const areRoots = Array.isArray(roots) && roots.every((root) => "uri" in root);
  return present({
    elicitation: listed(elicitation),
    sampling: listed(sampling),
    roots: listed(areRoots ? { roots } : roots),
  });
}

function capturesOf(written: NonNullable<StepInput["capture"]>, { document, names }: StepContext): Capture[] {
  const captures = Object.entries(written).map(([name, capture]) => {
    checkName(document, written, name);
    checkPlaceholders(document, written, name, names);
    if (typeof capture === "string") {
      checkResultPath(document, written, name);
      return { name, path: capture, opaque: false };
    }
    checkResultPath(document, capture, "path");
    return { name, path: capture.path, opaque: capture.opaque ?? false };
  });
  names.known.push(...Object.keys(written));
  return captures;
}

/** Of a capture, or of a column of `each`. */
export function checkName(document: Document, holder: Holder, name: string): void {
  if (name !== "sandbox" && /^[\p{L}_][\p{L}\p{N}_-]*$/u.test(name)) return;
  const fix = 'Use letters, digits, _ and -, and any name but "sandbox".';
  document.report(holder, name, `"${name}" cannot name a placeholder.`, fix, "key");
}
