import type { Json } from "../../base/json/value.ts";
import { isStateless, type Revision } from "../../model/revision.ts";
import { askingRules, requestMetaField } from "./asking.ts";
import { errorObject } from "./error.ts";
import {
  anyObject,
  anything,
  boolean,
  both,
  depending,
  either,
  type Fields,
  identifier,
  literal,
  must,
  number,
  object,
  oneOrMany,
  perRevision,
  refuse,
  type ShapeProblem,
  type ShapeRule,
  shapeProblemsOf,
  string,
  strings,
} from "./rule.ts";
import { taskFields } from "./task.ts";

/**
 * What is wrong with a message from a server: its envelope, and the parameters of a notification or request that the
 * revision defines. What a result holds is left to `shapeProblems`, which knows the method.
 */
export function messageProblems(message: Json, revision: Revision): ShapeProblem[] {
  return shapeProblemsOf(messageRule(revision), message);
}

const jsonrpc = literal("2.0");
const success = object({ jsonrpc, id: identifier, result: anyObject });
const ambiguous = refuse("has both result and error");
const empty = refuse("needs a method, a result or an error");

// JSON-RPC answers a request whose id it could not read with a null id.
const failedId = either(
  identifier,
  must("null", (id) => id === null),
);

const messageRule = perRevision((revision): ShapeRule => {
  const failure = object({ jsonrpc, [revision >= "2025-11-25" ? "id?" : "id"]: failedId, error: errorObject });
  const paramsWith = (meta: Fields): Fields => ({ "params?": revision < "2025-11-25" ? object(meta) : anyObject });
  const notification = call(paramsWith({ "_meta?": anyObject }), notificationRules(revision));
  const request = isStateless(revision)
    ? refuse(`is a request, which a server may not send in ${revision}`)
    : call({ id: identifier, ...paramsWith(requestMetaField) }, requestRules(revision));
  const single = depending(({ id, method, result, error }) => {
    if (method !== undefined) return id === undefined ? notification : request;
    if (result !== undefined) return error === undefined ? success : ambiguous;
    return error === undefined ? empty : failure;
  });
  return revision === "2025-03-26" ? oneOrMany(single) : single;
});

function call(envelope: Fields, byMethod: Fields): ShapeRule {
  const rules = new Map<Json | undefined, ShapeRule | false>(Object.entries(byMethod));
  return both(
    object({ jsonrpc, method: string, ...envelope }),
    depending(({ method }) => rules.get(method) || anything),
  );
}

function requestRules(revision: Revision): Fields {
  const hasTasks = revision === "2025-11-25";
  const aboutTask = hasTasks && object({ params: object({ taskId: string }) });
  return {
    ...askingRules(revision),
    ping: object({ "params?": object(requestMetaField) }),
    "tasks/get": aboutTask,
    "tasks/result": aboutTask,
    "tasks/cancel": aboutTask,
    "tasks/list": hasTasks && object({ "params?": object({ "cursor?": string, ...requestMetaField }) }),
  };
}

function notificationRules(revision: Revision): Fields {
  const hasTasks = revision === "2025-11-25";
  const meta = isStateless(revision) ? object({ "io.modelcontextprotocol/subscriptionId?": identifier }) : anyObject;
  const carrying = (fields: Fields): ShapeRule => object({ params: object({ ...fields, "_meta?": meta }) });
  const listChanged = object({ "params?": object({ "_meta?": meta }) });
  return {
    "notifications/cancelled": carrying({ [hasTasks ? "requestId?" : "requestId"]: identifier, "reason?": string }),
    "notifications/progress": carrying({
      progressToken: identifier,
      progress: number,
      "total?": number,
      "message?": revision >= "2025-03-26" && string,
    }),
    "notifications/message": carrying({
      level: literal("debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"),
      data: anything,
      "logger?": string,
    }),
    "notifications/resources/updated": carrying({ uri: string }),
    "notifications/resources/list_changed": listChanged,
    "notifications/tools/list_changed": listChanged,
    "notifications/prompts/list_changed": listChanged,
    "notifications/tasks/status": hasTasks && carrying(taskFields),
    "notifications/elicitation/complete": hasTasks && object({ params: object({ elicitationId: string }) }),
    "notifications/subscriptions/acknowledged":
      isStateless(revision) &&
      carrying({
        notifications: object({
          "toolsListChanged?": boolean,
          "promptsListChanged?": boolean,
          "resourcesListChanged?": boolean,
          "resourceSubscriptions?": strings,
        }),
      }),
  };
}
