import type { Json } from "../../base/json/value.ts";
import { isStateless, type Revision } from "../../model/revision.ts";
import type { List } from "../../model/surface.ts";
import { annotationsField, listedFields, nameFields, resource } from "./content.ts";
import {
  anyObject,
  arrayOf,
  boolean,
  literal,
  object,
  perRevision,
  recordOf,
  type ShapeProblem,
  type ShapeRule,
  shapeProblemsOf,
  string,
  strings,
} from "./rule.ts";

/** What is wrong with one entry of a list. Paths start at the entry. */
export function itemProblems(list: List, item: Json, revision: Revision): ShapeProblem[] {
  return shapeProblemsOf(itemRules(revision)[list.kind], item);
}

const itemRules = perRevision(
  (revision): Record<List["kind"], ShapeRule> => ({
    tool: tool(revision),
    resource: resource(revision),
    template: object({
      uriTemplate: string,
      ...listedFields(revision),
      "mimeType?": string,
      ...annotationsField(revision),
    }),
    prompt: object({
      ...listedFields(revision),
      "arguments?": arrayOf(object({ ...nameFields(revision), "description?": string, "required?": boolean })),
    }),
  }),
);

const toolAnnotations = object({
  "title?": string,
  "readOnlyHint?": boolean,
  "destructiveHint?": boolean,
  "idempotentHint?": boolean,
  "openWorldHint?": boolean,
});

export function tool(revision: Revision): ShapeRule {
  const stateless = isStateless(revision);
  const dialect = { "$schema?": revision >= "2025-11-25" && string };
  const objectSchema = object({
    ...dialect,
    type: literal("object"),
    "properties?": !stateless && recordOf(anyObject),
    "required?": !stateless && strings,
  });
  return object({
    ...listedFields(revision),
    inputSchema: objectSchema,
    "outputSchema?": revision >= "2025-06-18" && (stateless ? object(dialect) : objectSchema),
    "annotations?": revision >= "2025-03-26" && toolAnnotations,
    "execution?": revision === "2025-11-25" && object({ "taskSupport?": literal("forbidden", "optional", "required") }),
  });
}
