import { isStateless, type Revision } from "../../model/revision.ts";
import { iconsField, nameFields } from "./content.ts";
import { anyObject, boolean, object, recordOf, type ShapeRule, string } from "./rule.ts";

export function serverInfo(revision: Revision): ShapeRule {
  const text = revision >= "2025-11-25" && string;
  return object({
    ...nameFields(revision),
    version: string,
    "description?": text,
    "websiteUrl?": text,
    ...iconsField(revision),
  });
}

const tasks = object({
  "list?": anyObject,
  "cancel?": anyObject,
  "requests?": object({ "tools?": object({ "call?": anyObject }) }),
});

export function capabilities(revision: Revision): ShapeRule {
  const changing = { "listChanged?": boolean };
  return object({
    "tools?": object(changing),
    "prompts?": object(changing),
    "resources?": object({ ...changing, "subscribe?": boolean }),
    "logging?": anyObject,
    "experimental?": recordOf(anyObject),
    "completions?": revision >= "2025-03-26" && anyObject,
    "tasks?": revision === "2025-11-25" && tasks,
    "extensions?": isStateless(revision) && recordOf(anyObject),
  });
}
