import { attempt } from "../../base/attempt.ts";
import { parseJson } from "../../base/json/parse.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { entriesOf, isObject, type Json, type JsonObject, member, objectFrom, omit } from "../../base/json/value.ts";
import type { Limits } from "../../model/limits.ts";
import type { ScriptedInput } from "../../model/session.ts";
import type { SentRequest, UpstreamReply } from "../../model/upstream.ts";
import { META } from "../../protocol/session/meta.ts";
import { QUESTION_KINDS } from "../../protocol/session/script.ts";
import { outcomeOfTask, TASKS_EXTENSION, taskIdOf } from "../../protocol/session/tasks.ts";
import { excerptOf } from "./excerpt.ts";

/** One request of the host's, with all that it led to. */
export interface RecordedCall {
  method: string;
  params: JsonObject;
  /** The calls that had been answered when it was sent, counted in the order of their answers. */
  answersBefore: number;
  /** Absent until it ends. */
  outcome?: "success" | "error" | "input_required";
  /** An excerpt, where it is large. It is dropped once its ids have been read. */
  result?: Json;
  respond: ScriptedInput;
  exchanges: UpstreamExchange[];
}

export interface UpstreamExchange {
  request: SentRequest;
  reply: UpstreamReply;
}

/** Where a message travelled. Ids are unique only within a session, and without one only within an HTTP request. */
export interface Channel {
  session?: string;
  request?: object;
}

interface OpenRequest extends Channel {
  id: string;
  call: RecordedCall;
  /** Of the call's task, where it asks after that. */
  taskId?: Json;
  /** Its answer is the task's state. */
  poll?: boolean;
}

interface Question extends Channel {
  id: string;
  kind: keyof ScriptedInput;
  call: RecordedCall | undefined;
}

/** The runner opens its own session and lists the surface by itself. What depends on timing would not replay. */
const NOT_A_STEP =
  /^(?:initialize|ping|server\/discover|logging\/.*|subscriptions\/.*|resources\/(?:un)?subscribe|(?:tools|prompts|resources\/templates)\/list)$/;

/** Follows the messages between a host and a server, in any revision, and gathers them into calls. */
export class Conversation {
  /** In the order in which they were sent. */
  readonly calls: RecordedCall[] = [];
  /** In the order in which they ended. */
  readonly answered: RecordedCall[] = [];
  /** What the host says that it can be asked. */
  capabilities: JsonObject = {};
  /** The host's answer to a `roots/list` that belonged to no call. */
  roots: JsonObject | undefined;
  readonly #limits: Limits;
  readonly #onChange: () => void;
  readonly #waiting: OpenRequest[] = [];
  readonly #questions: Question[] = [];
  /** From 2026-07-28 on, a call that needs input ends, and is sent again with it. */
  readonly #unfinished = new Set<RecordedCall>();

  /** The calls that were answered with a task, by its id. Each ends when its task does. */
  readonly #tasks = new Map<Json | undefined, RecordedCall>();

  constructor(limits: Limits, onChange: () => void) {
    this.#limits = limits;
    this.#onChange = onChange;
  }

  /** The call that the server is most likely working on. */
  get current(): RecordedCall | undefined {
    return this.#waiting.at(-1)?.call;
  }

  get inFlight(): RecordedCall[] {
    return this.#waiting.map(({ call }) => call);
  }

  /** A long session must not hold every answer. */
  dropResults(): void {
    for (const call of this.answered) call.result = undefined;
  }

  fromHost(text: string, channel: Channel = {}): void {
    for (const message of messagesInLine(text, this.#limits)) {
      const { id, method, params } = message;
      if (typeof method !== "string") this.#answer(message, channel);
      else if (id !== undefined) this.#request(stringifyJson(id), method, isObject(params) ? params : {}, channel);
      else if (method === "notifications/cancelled") take(this.#waiting, member(params, "requestId"), channel);
    }
  }

  fromServer(text: string, channel: Channel = {}): void {
    for (const message of messagesInLine(text, this.#limits)) {
      const { id, method } = message;
      const kind = typeof method === "string" ? QUESTION_KINDS.get(method) : undefined;
      if (method === undefined) this.#response(message, channel);
      else if (kind && id !== undefined) {
        const own = this.#waiting.find(({ request }) => request !== undefined && request === channel.request);
        this.#questions.push({ ...channel, id: stringifyJson(id), kind, call: own?.call ?? this.current });
      }
    }
  }

  #request(id: string, method: string, sent: JsonObject, channel: Channel): void {
    const declared = method === "initialize" ? sent.capabilities : member(sent._meta, META.clientCapabilities);
    if (isObject(declared)) {
      const kinds: string[] = [...QUESTION_KINDS.values()];
      this.capabilities = objectFrom(entriesOf(declared).filter(([name]) => kinds.includes(name)));
      if (member(declared.extensions, TASKS_EXTENSION)) this.capabilities.extensions = { [TASKS_EXTENSION]: {} };
    }
    if (method.startsWith("tasks/")) {
      this.#askOfTask(id, method, sent, channel);
      return;
    }
    // A list of resources tells something only once calls may have changed it.
    const isIdleList = method === "resources/list" && (this.calls.length === 0 || sent.cursor !== undefined);
    if (NOT_A_STEP.test(method) || isIdleList) return;

    const params = omit(sent, "_meta", "inputResponses", "requestState");
    const isRetry = sent.inputResponses !== undefined || sent.requestState !== undefined;
    let call = isRetry ? this.#resumed(method, params, sent.inputResponses) : undefined;
    if (!call) {
      call = { method, params, answersBefore: this.answered.length, respond: {}, exchanges: [] };
      this.calls.push(call);
    }
    this.#waiting.push({ ...channel, id, call });
  }

  #askOfTask(id: string, method: string, { taskId, inputResponses }: JsonObject, channel: Channel): void {
    const call = this.#tasks.get(taskId);
    if (!call) return;
    if (method === "tasks/update") addResponses(call, inputResponses);
    // In 2025-11-25, `tasks/get` tells only the status.
    const isPoll = method === "tasks/get" && call.params.task === undefined;
    if (isPoll || method === "tasks/result") this.#waiting.push({ ...channel, id, call, poll: isPoll, taskId });
  }

  #resumed(method: string, params: JsonObject, responses: Json | undefined): RecordedCall | undefined {
    const sent = stringifyJson([method, params]);
    const call = [...this.#unfinished].findLast((one) => stringifyJson([one.method, one.params]) === sent);
    if (!call) return undefined;
    this.#unfinished.delete(call);
    addResponses(call, responses);
    call.outcome = undefined;
    return call;
  }

  #answer({ id, result }: JsonObject, channel: Channel): void {
    const question = take(this.#questions, id, channel);
    if (!question) return;
    const { call, kind } = question;
    // A spec cannot answer with an error, so it stops at the question.
    if (call && !isObject(result) && kind !== "roots") call.outcome = "input_required";
    else if (call && isObject(result)) addAnswer(call, kind, result);
    else if (kind === "roots" && isObject(result)) this.roots ??= result;
  }

  #response({ id, result, error }: JsonObject, channel: Channel): void {
    const { call, poll, taskId } = take(this.#waiting, id, channel) ?? {};
    if (!call || (taskId !== undefined && !this.#tasks.has(taskId))) return;
    const started = taskIdOf(result, call.params);
    if (poll && error === undefined) {
      const outcome = outcomeOfTask(result);
      if (!outcome) call.result = result;
      else if (outcome.kind !== "fault")
        this.#end(call, outcome.kind === "result" ? outcome.result : undefined, taskId);
    } else if (started !== undefined) this.#tasks.set(started, call);
    else if (member(result, "resultType") === "input_required") {
      call.result = result;
      call.outcome = "input_required";
      this.#unfinished.add(call);
    } else this.#end(call, result, taskId);
    this.#onChange();
  }

  /** With no `result`, it ended in an error. */
  #end(call: RecordedCall, result: Json | undefined, taskId: Json | undefined): void {
    this.#tasks.delete(taskId);
    call.result = result === undefined ? undefined : excerptOf(result);
    call.outcome ??= result === undefined || member(result, "isError") === true ? "error" : "success";
    this.answered.push(call);
  }
}

/** None for a line that is not JSON-RPC, which is passed on all the same. */
export function messagesInLine(text: string, limits: Limits): JsonObject[] {
  return attempt(() => [parseJson(text, limits.nesting)].flat().filter(isObject)) ?? [];
}

function take<T extends Channel & { id: string }>(open: T[], id: Json | undefined, channel: Channel): T | undefined {
  const alike = open.filter((one) => one.id === stringifyJson(id) && one.session === channel.session);
  const found = alike.find(({ request }) => request === channel.request) ?? alike[0];
  if (found) open.splice(open.indexOf(found), 1);
  return found;
}

/** `responses` answer the `inputRequests` that the call was last given. */
function addResponses(call: RecordedCall, responses: Json | undefined): void {
  const asked = member(call.result, "inputRequests");
  for (const [key, question] of isObject(asked) ? entriesOf(asked) : []) {
    const [kind, answer] = [QUESTION_KINDS.get(String(member(question, "method"))), member(responses, key)];
    if (kind && isObject(answer)) addAnswer(call, kind, answer);
  }
}

function addAnswer({ respond }: RecordedCall, kind: keyof ScriptedInput, answer: JsonObject): void {
  respond[kind] = [...(respond[kind] ?? []), omit(answer, "_meta")];
}
