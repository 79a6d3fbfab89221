import { isStateless, type Revision } from "../../model/revision.ts";
import { contentBlock, mediaKinds, metaField, role, structuredContentField } from "./content.ts";
import { tool } from "./list-item.ts";
import {
  anyObject,
  arrayOf,
  boolean,
  depending,
  either,
  type Fields,
  fraction,
  identifier,
  integer,
  literal,
  number,
  object,
  oneOrMany,
  recordOf,
  type ShapeRule,
  string,
  strings,
  tagged,
} from "./rule.ts";

/** By method, what a server may ask of a client: as a request, or inside an `input_required` result. */
export function askingRules(revision: Revision): Fields {
  return {
    "sampling/createMessage": object({ params: sampling(revision) }),
    "elicitation/create": revision >= "2025-06-18" && object({ params: elicitation(revision) }),
    "roots/list": object({ "params?": object(isStateless(revision) ? metaField(revision) : requestMetaField) }),
  };
}

export const requestMetaField: Fields = { "_meta?": object({ "progressToken?": identifier }) };

function taskRequestFields(revision: Revision): Fields {
  return revision === "2025-11-25" ? { ...requestMetaField, "task?": object({ "ttl?": integer }) } : {};
}

function sampling(revision: Revision): ShapeRule {
  const hasTools = revision >= "2025-11-25";
  const block = tagged("type", {
    ...mediaKinds(revision),
    tool_use: hasTools && object({ id: string, name: string, input: anyObject, ...metaField(revision) }),
    tool_result:
      hasTools &&
      object({
        toolUseId: string,
        content: arrayOf(contentBlock(revision)),
        "isError?": boolean,
        ...structuredContentField(revision),
        ...metaField(revision),
      }),
  });
  return object({
    messages: arrayOf(object({ role, content: hasTools ? oneOrMany(block) : block, "_meta?": hasTools && anyObject })),
    maxTokens: integer,
    "systemPrompt?": string,
    "includeContext?": literal("none", "thisServer", "allServers"),
    "temperature?": number,
    "stopSequences?": strings,
    "metadata?": anyObject,
    "modelPreferences?": object({
      "hints?": arrayOf(object({ "name?": string })),
      "costPriority?": fraction,
      "speedPriority?": fraction,
      "intelligencePriority?": fraction,
    }),
    "tools?": hasTools && arrayOf(tool(revision)),
    "toolChoice?": hasTools && object({ "mode?": literal("auto", "required", "none") }),
    ...taskRequestFields(revision),
  });
}

function elicitation(revision: Revision): ShapeRule {
  const hasModes = revision >= "2025-11-25";
  const common = { message: string, ...taskRequestFields(revision) };
  const form = object({
    ...common,
    "mode?": hasModes && literal("form", "url"),
    requestedSchema: object({
      "$schema?": hasModes && string,
      type: literal("object"),
      properties: recordOf(formField(revision)),
      "required?": strings,
    }),
  });
  const link = object({ ...common, url: string, elicitationId: !isStateless(revision) && string });
  return depending(({ mode }) => (hasModes && mode === "url" ? link : form));
}

function formField(revision: Revision): ShapeRule {
  const modern = revision >= "2025-11-25";
  const field = (fallback: ShapeRule | false, fields: Fields): ShapeRule =>
    object({ "title?": string, "description?": string, "default?": fallback, ...fields });
  const titledChoices = arrayOf(object({ const: string, title: string }));
  const text = field(modern && string, {
    "minLength?": integer,
    "maxLength?": integer,
    "format?": literal("email", "uri", "date", "date-time"),
  });
  const numeric = field(modern && number, { "minimum?": number, "maximum?": number });
  return tagged("type", {
    string: modern
      ? either(text, field(string, { enum: strings }), field(string, { oneOf: titledChoices }))
      : either(text, field(false, { enum: strings, "enumNames?": strings })),
    number: numeric,
    integer: numeric,
    boolean: field(boolean, {}),
    array:
      modern &&
      field(strings, {
        items: either(object({ type: literal("string"), enum: strings }), object({ anyOf: titledChoices })),
        "minItems?": integer,
        "maxItems?": integer,
      }),
  });
}
