import { isStateless, type Revision } from "../../model/revision.ts";
import {
  anyObject,
  anything,
  arrayOf,
  base64,
  depending,
  either,
  type Fields,
  fraction,
  integer,
  literal,
  object,
  type ShapeRule,
  string,
  strings,
  tagged,
} from "./rule.ts";

export const role = literal("user", "assistant");

const icons = arrayOf(
  object({ src: string, "mimeType?": string, "sizes?": strings, "theme?": literal("light", "dark") }),
);

export function metaField(revision: Revision): Fields {
  return { "_meta?": revision >= "2025-06-18" && anyObject };
}

export function nameFields(revision: Revision): Fields {
  return { name: string, "title?": revision >= "2025-06-18" && string };
}

export function iconsField(revision: Revision): Fields {
  return { "icons?": revision >= "2025-11-25" && icons };
}

/** What tools, resources, templates and prompts all have. */
export function listedFields(revision: Revision): Fields {
  return { ...nameFields(revision), "description?": string, ...iconsField(revision), ...metaField(revision) };
}

export function annotationsField(revision: Revision): Fields {
  return {
    "annotations?": object({
      "audience?": arrayOf(role),
      "priority?": fraction,
      "lastModified?": revision >= "2025-06-18" && string,
    }),
  };
}

export function resource(revision: Revision): ShapeRule {
  return object({
    uri: string,
    ...listedFields(revision),
    "mimeType?": string,
    "size?": integer,
    ...annotationsField(revision),
  });
}

export function resourceContents(revision: Revision): ShapeRule {
  const common = { uri: string, "mimeType?": string, ...metaField(revision) };
  const text = object({ ...common, text: string });
  const blob = object({ ...common, blob: base64 });
  const blobOrText = either(blob, text);
  return depending((contents) => (contents.blob === undefined ? text : blobOrText));
}

/** The kinds of block that a model can be given directly. */
export function mediaKinds(revision: Revision): Fields {
  const common = { ...annotationsField(revision), ...metaField(revision) };
  const binary = object({ data: base64, mimeType: string, ...common });
  return { text: object({ text: string, ...common }), image: binary, audio: revision >= "2025-03-26" && binary };
}

export function contentBlock(revision: Revision): ShapeRule {
  return tagged("type", {
    ...mediaKinds(revision),
    resource_link: revision >= "2025-06-18" && resource(revision),
    resource: object({ resource: resourceContents(revision), ...annotationsField(revision), ...metaField(revision) }),
  });
}

export function structuredContentField(revision: Revision): Fields {
  return { "structuredContent?": revision >= "2025-06-18" && (isStateless(revision) ? anything : anyObject) };
}
