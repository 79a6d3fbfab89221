// Follows a task to its result: with `tasks/result` in 2025-11-25, and by polling under the Tasks extension.

import { isObject, type Json, type JsonObject, member, omit } from "../../base/json/value.ts";
import type { Limits } from "../../model/limits.ts";
import type { Message, Reply, RequestOptions, Session } from "../../model/session.ts";
import { pause } from "../../process/wait.ts";
import { fault } from "../wire/transport.ts";
import { META } from "./meta.ts";
import { responsesTo, tooManyRounds } from "./script.ts";

export const TASKS_EXTENSION = "io.modelcontextprotocol/tasks";

/** Servers suggest seconds between looks, but most tasks of a test end at once. So the wait begins short, and doubles. */
const POLL_MS = { first: 20, longest: 1000 };
const CANCEL_MS = 1000;

interface Follower {
  send: Session["request"];
  options: RequestOptions;
  /** Of the request and its task together, on the clock of `performance.now()`. */
  deadline: number;
  limits: Limits;
}

/** The id of the task that a result hands out in place of an answer. */
export function taskIdOf(result: Json | undefined, params: JsonObject | undefined): string | undefined {
  const task = member(result, "resultType") === "task" ? result : params?.task && member(result, "task");
  const id = member(task, "taskId");
  return typeof id === "string" ? id : undefined;
}

/** What a task of the extension has come to, once it has ended. */
export function outcomeOfTask(task: Json | undefined): Reply | undefined {
  const [status, result, error] = ["status", "result", "error"].map((key) => member(task, key));
  if (status === "completed" && isObject(result))
    return { kind: "result", result: { resultType: "complete", ...result } };
  if (status === "failed" && error !== undefined) return { kind: "error", error };
  if (status === "working" || status === "input_required") return undefined;
  return fault("protocol", `The task has the status ${JSON.stringify(status)}, and no result or error.`);
}

/** Any other reply comes back as it is. */
export async function followTask(
  first: Reply & { kind: "result" },
  params: JsonObject | undefined,
  follower: Follower,
): Promise<Reply> {
  const taskId = taskIdOf(first.result, params);
  if (taskId === undefined) return first;
  const asked = [...(first.asked ?? [])];
  let reply = await (member(first.result, "resultType") === "task"
    ? poll(taskId, asked, follower)
    : follower.send("tasks/result", { taskId }, optionsLeft(follower)));
  if (reply.kind === "fault" || reply.kind === "input-required") {
    const { headers, onFrame, timeoutMs } = follower.options;
    await follower.send("tasks/cancel", { taskId }, { timeoutMs: CANCEL_MS, headers, onFrame });
    if (reply.kind === "fault" && reply.reason === "timeout")
      reply = fault("timeout", `The task did not end within ${timeoutMs} ms.`);
  }
  if (reply.kind === "result" && isObject(reply.result)) reply = { ...reply, result: withoutTaskId(reply.result) };
  const questions = [...asked, ...(reply.asked ?? [])].map(({ method, params: own }) =>
    own ? { method, params: withoutTaskId(own) } : { method },
  );
  return questions.length > 0 ? { ...reply, asked: questions } : reply;
}

async function poll(taskId: string, asked: Message[], follower: Follower): Promise<Reply> {
  const { send, options, deadline, limits } = follower;
  // A question may stay listed for a while after its answer.
  const answered: string[] = [];
  let waitMs = POLL_MS.first;
  for (let round = 0; performance.now() < deadline; ) {
    const reply = await send("tasks/get", { taskId }, optionsLeft(follower));
    if (reply.kind !== "result") return reply;
    const outcome = outcomeOfTask(reply.result);
    if (outcome) return outcome;

    const requests = member(reply.result, "inputRequests");
    const open = isObject(requests) ? omit(requests, ...answered) : {};
    if (Object.keys(open).length > 0) {
      const inputResponses = responsesTo(open, options, asked);
      if (!inputResponses) return { kind: "input-required" };
      if (round++ >= limits.inputRounds) return tooManyRounds(limits);
      answered.push(...Object.keys(open));
      const update = await send("tasks/update", { taskId, inputResponses }, optionsLeft(follower));
      if (update.kind !== "result") return update;
    } else {
      await pause(Math.min(waitMs, deadline - performance.now()), options.signal);
      waitMs = Math.min(2 * waitMs, POLL_MS.longest);
    }
  }
  return fault("timeout", "");
}

/** Progress goes on under the first request's token, so these carry none. */
function optionsLeft({ options, deadline }: Follower): RequestOptions {
  const timeoutMs = Math.max(1, Math.ceil(deadline - performance.now()));
  return { ...options, timeoutMs, onProgress: undefined, logLevel: undefined };
}

function withoutTaskId(holder: JsonObject): JsonObject {
  if (!isObject(holder._meta)) return holder;
  const _meta = omit(holder._meta, META.relatedTask);
  return Object.keys(_meta).length > 0 ? { ...holder, _meta } : omit(holder, "_meta");
}
