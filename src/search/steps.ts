// A call as the step of a case.

import { stringifyJson } from "../base/json/stringify.ts";
import { entriesOf, type JsonObject, omit } from "../base/json/value.ts";
import type { Action, Step } from "../model/case.ts";
import { listOf } from "../model/surface.ts";
import { RESTART } from "./methods.ts";
import type { Call } from "./scenario.ts";
import { sentArguments } from "./values/input.ts";

const PROGRESS_TOKEN = "token";

export function stepOf(call: Call, respond: Step["respond"]): Step {
  const { takes, withPrevious, upstream, listens } = call;
  const action = actionOf(call);
  return {
    phase: "test",
    action,
    expect: { status: "any" },
    ...(takes && { captures: takes.map(({ capture }) => capture) }),
    ...(withPrevious && { withPrevious }),
    ...(upstream && { upstream: upstream.routes }),
    ...(respond && action.kind === "request" && { respond }),
    ...(listens && { compare: { notifications: "kinds" } }),
    ...(listens?.isHurried && { isHurried: true }),
  };
}

function actionOf({ operation, input, sentAs, listens }: Call): Action {
  const { method, params } = operation.request(input.omitsArguments ? undefined : (sentArguments(input) ?? {}));
  if (method === RESTART) return { kind: "restart" };
  if (sentAs === "subscription") return { kind: "subscribe", subscription: { resources: [String(params.uri)] } };
  if (typeof sentAs === "object") {
    const { name, kind } = operation;
    const ref: JsonObject = kind === "prompt" ? { type: "ref/prompt", name } : { type: "ref/resource", uri: name };
    const completion = { ref, ...completing(sentAs.completionOf, input.arguments) };
    return { kind: "request", method: "completion/complete", params: completion };
  }
  return {
    kind: "request",
    method,
    params: {
      ...params,
      ...(sentAs === "task" && { task: {} }),
      ...(listens?.hasToken && { _meta: { progressToken: PROGRESS_TOKEN } }),
    },
    ...(listens?.logLevel && { logLevel: listens.logLevel }),
    ...(listOf(method) && { allPages: true }),
  };
}

function completing(name: string, given: JsonObject): JsonObject {
  const texts = entriesOf(given).map(([key, value]) => [key, typeof value === "string" ? value : stringifyJson(value)]);
  const all: JsonObject = Object.fromEntries(texts);
  const others = omit(all, name);
  const argument = { name, value: all[name] ?? "" };
  return Object.keys(others).length > 0 ? { argument, context: { arguments: others } } : { argument };
}

/** What sets a call apart besides its input, for the name of its case and for shrinking. */
export function wordsForSending({ answers, sentAs, listens }: Call): string[] {
  return [
    typeof sentAs === "object" ? `completing ${sentAs.completionOf}` : sentAs && `as a ${sentAs}`,
    answers && `when ${answers.name}`,
    listens && "with its notifications",
    listens?.hasToken && "and a progress token",
    listens?.logLevel && `and logs from ${listens.logLevel}`,
  ].filter((words) => typeof words === "string");
}
