import { z } from "zod";
import { listFolder } from "../listing.ts";
import { Place } from "../place.ts";
import { splitLines } from "../text.ts";
import { defineTool, integer, Refusal, structuredResult, textResult } from "../tool.ts";

const lineCount = integer(0, 1_000_000).default(0);

export const readFile = defineTool({
  name: "read_file",
  description: "Reads a UTF-8 file, or some of its lines.",
  annotations: { readOnlyHint: true },
  inputSchema: z.object({ path: z.string(), offset: lineCount, limit: lineCount }),
  run({ path, offset, limit }, { root }) {
    const lines = splitLines(Place.inside(root, path).readText());
    return textResult(lines.slice(offset, limit === 0 ? undefined : offset + limit).join(""));
  },
});

export const writeFile = defineTool({
  name: "write_file",
  description: "Writes a UTF-8 file, creating its folders.",
  annotations: { readOnlyHint: false },
  inputSchema: z.object({ path: z.string(), content: z.string() }),
  run({ path, content }, { root }) {
    Place.inside(root, path).writeText(content);
    return textResult(`Wrote ${Buffer.byteLength(content)} bytes to ${path}`);
  },
});

export const listFiles = defineTool({
  name: "list_files",
  description: "Lists a folder.",
  annotations: { readOnlyHint: true },
  inputSchema: z.object({ path: z.string().default("."), recursive: z.boolean().default(false) }),
  outputSchema: z.object({ entries: z.array(z.object({ path: z.string(), type: z.string(), size: z.int() })) }),
  run: ({ path, recursive }, { root }) =>
    structuredResult({ entries: listFolder(Place.inside(root, path), recursive) }),
});

export const editFile = defineTool({
  name: "edit_file",
  description: "Replaces text in a file.",
  annotations: { readOnlyHint: false },
  inputSchema: z.object({
    path: z.string(),
    old_text: z.string(),
    new_text: z.string(),
    replace_all: z.boolean().default(false),
  }),
  run({ path, old_text, new_text, replace_all }, { root }) {
    if (old_text === "") throw new Refusal("old_text is empty");
    const file = Place.inside(root, path);
    // Split and join, because `replace` would expand `$&` in the new text.
    const pieces = file.readText().split(old_text);
    const matches = pieces.length - 1;
    if (matches === 0) throw new Refusal(`No match in ${path}`);
    if (matches > 1 && !replace_all) throw new Refusal(`${matches} matches in ${path}`);
    file.writeText(pieces.join(new_text));
    return textResult(`Replaced ${matches} in ${path}`);
  },
});
