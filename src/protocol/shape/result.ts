import type { Json } from "../../base/json/value.ts";
import { isStateless, type Revision } from "../../model/revision.ts";
import { LISTS } from "../../model/surface.ts";
import { askingRules } from "./asking.ts";
import { contentBlock, resourceContents, role, structuredContentField } from "./content.ts";
import {
  anyObject,
  anything,
  arrayOf,
  boolean,
  depending,
  either,
  type Fields,
  identifier,
  integer,
  literal,
  naturalNumber,
  object,
  perRevision,
  recordOf,
  refuse,
  type ShapeProblem,
  type ShapeRule,
  shapeProblemsOf,
  string,
  strings,
  tagged,
} from "./rule.ts";
import { capabilities, serverInfo } from "./server.ts";
import { taskFields } from "./task.ts";

/**
 * How a result breaks the shape that its revision gives the method. A method that the revision lacks is held only to
 * what every result has. The entries of the four lists are left to `itemProblems`.
 */
export function shapeProblems(method: string, result: Json, revision: Revision): ShapeProblem[] {
  const { byMethod, other } = resultRules(revision);
  return shapeProblemsOf(byMethod.get(method) ?? other, result);
}

interface ResultRules {
  byMethod: Map<string, ShapeRule>;
  other: ShapeRule;
}

const resultRules = perRevision((revision) => (isStateless(revision) ? statelessRules : handshakeRules)(revision));

const MOST_COMPLETIONS = 100;

function featureFields(revision: Revision): Record<string, Fields> {
  const block = contentBlock(revision);
  const cache = cacheFields(revision);
  return {
    ...Object.fromEntries(
      LISTS.map(({ method, key }) => [method, { [key]: arrayOf(anything), "nextCursor?": string, ...cache }]),
    ),
    "tools/call": { content: arrayOf(block), "isError?": boolean, ...structuredContentField(revision) },
    "resources/read": { contents: arrayOf(resourceContents(revision)), ...cache },
    "prompts/get": { messages: arrayOf(object({ role, content: block })), "description?": string },
    "completion/complete": {
      completion: object({ values: arrayOf(string, MOST_COMPLETIONS), "total?": integer, "hasMore?": boolean }),
    },
  };
}

function cacheFields(revision: Revision): Fields {
  return isStateless(revision) ? { ttlMs: naturalNumber, cacheScope: literal("public", "private") } : {};
}

function handshakeRules(revision: Revision): ResultRules {
  const result = (fields: Fields): ShapeRule => object({ ...fields, "_meta?": anyObject });
  const methods: Record<string, Fields> = {
    ...featureFields(revision),
    initialize: {
      protocolVersion: string,
      capabilities: capabilities(revision),
      serverInfo: serverInfo(revision),
      "instructions?": string,
    },
  };
  const byMethod = new Map(Object.entries(methods).map(([method, fields]) => [method, result(fields)]));
  if (revision === "2025-11-25") {
    const task = object(taskFields);
    const finished = byMethod.get("tools/call") as ShapeRule;
    const started = either(result({ task }), finished);
    byMethod
      .set(
        "tools/call",
        depending((value) => (value.task === undefined ? finished : started)),
      )
      .set("tasks/get", result(taskFields))
      .set("tasks/cancel", result(taskFields))
      .set("tasks/list", result({ tasks: arrayOf(task), "nextCursor?": string }));
  }
  return { byMethod, other: result({}) };
}

const MAY_ASK_FOR_INPUT = ["tools/call", "resources/read", "prompts/get"];

function statelessRules(revision: Revision): ResultRules {
  const metaFields = { "io.modelcontextprotocol/serverInfo?": serverInfo(revision) };
  const meta = { "_meta?": object(metaFields) };
  const asking = object({
    "inputRequests?": recordOf(tagged("method", askingRules(revision))),
    "requestState?": string,
    ...meta,
  });
  const askingNothing = refuse("needs inputRequests or requestState");
  const inputRequired = depending(({ inputRequests, requestState }) =>
    inputRequests === undefined && requestState === undefined ? askingNothing : asking,
  );
  const result = (fields: Fields, mayAsk: boolean): ShapeRule => {
    const resultType = mayAsk ? literal("complete", "input_required") : literal("complete");
    const complete = object({ resultType, ...fields, ...("_meta" in fields ? {} : meta) });
    return depending((value) => (mayAsk && value.resultType === "input_required" ? inputRequired : complete));
  };
  const methods: Record<string, Fields> = {
    ...featureFields(revision),
    "server/discover": {
      supportedVersions: strings,
      capabilities: capabilities(revision),
      "instructions?": string,
      ...cacheFields(revision),
    },
    "subscriptions/listen": { _meta: object({ ...metaFields, "io.modelcontextprotocol/subscriptionId": identifier }) },
  };
  return {
    byMethod: new Map(
      Object.entries(methods).map(([method, fields]) => [method, result(fields, MAY_ASK_FOR_INPUT.includes(method))]),
    ),
    // An extension's method may have result types of its own.
    other: object({ resultType: string, ...meta }),
  };
}
