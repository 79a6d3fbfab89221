import { entriesOf, isObject, type Json, type JsonObject, member, objectFrom } from "../../base/json/value.ts";
import type { Limits } from "../../model/limits.ts";
import type { Message, RequestOptions, ScriptedInput } from "../../model/session.ts";
import { type Fault, limitFault } from "../wire/transport.ts";
import { messageFrom } from "./envelope.ts";

export const QUESTION_KINDS = new Map<string, keyof ScriptedInput>([
  ["elicitation/create", "elicitation"],
  ["sampling/createMessage", "sampling"],
  ["roots/list", "roots"],
]);

export function isQuestion(method: string): boolean {
  return QUESTION_KINDS.has(method);
}

/** A question as it is recorded. Empty `params` and none are the same. */
export function recorded({ method, params }: Message): Message {
  return params && Object.keys(params).length > 0 ? { method, params } : { method };
}

/** The script's result for a question, given the ones that came before it. */
export function scriptedAnswer(
  script: ScriptedInput | undefined,
  { method, params }: Message,
  earlier: readonly Message[],
): JsonObject | undefined {
  const kind = QUESTION_KINDS.get(method);
  const answers = (kind && script?.[kind]) || [];
  const turn = earlier.filter((question) => question.method === method).length;
  const answer = answers[Math.min(turn, answers.length - 1)];
  return kind === "elicitation" && answer?.action === "accept" ? withDefaults(answer, params) : answer;
}

/** Adds some `inputRequests` to `asked`. Gives the `inputResponses`, if the script answers all of them. */
export function responsesTo(
  requests: Json | undefined,
  { respond, firstRoundOnly }: RequestOptions,
  asked: Message[],
): JsonObject | undefined {
  const responses: [string, Json][] = [];
  let answered = !firstRoundOnly;
  for (const [key, request] of isObject(requests) ? entriesOf(requests) : []) {
    const method = member(request, "method");
    const question = recorded(messageFrom(typeof method === "string" ? method : "", member(request, "params")));
    const answer = scriptedAnswer(respond, question, asked);
    asked.push(question);
    if (answer) responses.push([key, answer]);
    else answered = false;
  }
  return answered ? objectFrom(responses) : undefined;
}

/** The wait before a request is repeated for a result that `asksNothing`, as in the official TypeScript client. */
export const RETRY_PAUSE_MS = 250;

/** Whether a result only says to come back with its `requestState`, as a busy server's may. */
export function asksNothing(result: Json | undefined): boolean {
  const requests = member(result, "inputRequests") ?? {};
  return (
    member(result, "resultType") === "input_required" &&
    member(result, "requestState") !== undefined &&
    Object.keys(requests).length === 0
  );
}

export function tooManyRounds(limits: Limits): Fault {
  return limitFault("The server kept asking for more input.", "inputRounds", limits);
}

function withDefaults(answer: JsonObject, params: JsonObject | undefined): JsonObject {
  const fields = member(member(params, "requestedSchema"), "properties");
  const { content = {} } = answer;
  if (!isObject(fields) || !isObject(content)) return answer;
  const defaults = entriesOf(fields).flatMap(([name, schema]): [string, Json][] => {
    const value = member(schema, "default");
    return value === undefined || Object.hasOwn(content, name) ? [] : [[name, value]];
  });
  return { ...answer, content: objectFrom([...entriesOf(content), ...defaults]) };
}
