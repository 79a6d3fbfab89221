import { z } from "zod";
import { Place } from "../place.ts";
import { defineTool } from "../tool.ts";

/** Matched against the first twelve bytes, in hexadecimal. */
const SIGNATURES = [
  { mimeType: "image/png", start: /^89504e470d0a1a0a/ },
  { mimeType: "image/jpeg", start: /^ffd8ff/ },
  { mimeType: "image/gif", start: /^474946383[79]61/ },
  { mimeType: "image/webp", start: /^52494646.{8}57454250/ },
];

export const previewImage = defineTool({
  name: "preview_image",
  description: "Returns an image file as image content.",
  annotations: { readOnlyHint: true },
  inputSchema: z.object({ path: z.string() }),
  run({ path }, { root }) {
    const file = Place.inside(root, path);
    const bytes = file.readBytes();
    const head = bytes.toString("hex", 0, 12);
    const mimeType = SIGNATURES.find(({ start }) => start.test(head))?.mimeType;
    if (!mimeType) throw file.refusal("Not an image");
    return {
      content: [
        { type: "image", data: bytes.toString("base64"), mimeType },
        { type: "text", text: `${mimeType}, ${bytes.length} bytes` },
      ],
    };
  },
});
