import { basename, join, resolve } from "node:path";
import { z } from "zod";
import { listFolder } from "../listing.ts";
import { Place } from "../place.ts";
import { splitLines } from "../text.ts";
import { defineTool, integer, Refusal, structuredResult } from "../tool.ts";

const match = z.object({ path: z.string(), line: z.int(), text: z.string() });

interface TextFile {
  path: string;
  content: string;
}

export const grep = defineTool({
  name: "grep",
  description: "Finds the lines that contain a fixed string.",
  annotations: { readOnlyHint: true },
  inputSchema: z.object({
    pattern: z.string(),
    path: z.string().default("."),
    ignore_case: z.boolean().default(false),
    max_results: integer(1, 1000).default(100),
  }),
  outputSchema: z.object({ matches: z.array(match), truncated: z.boolean() }),
  run({ pattern, path, ignore_case, max_results }, { root }) {
    if (pattern === "") throw new Refusal("pattern is empty");
    const place = Place.inside(root, path);
    const files = place.stat().isDirectory()
      ? textFilesIn(place)
      : [{ path: basename(resolve(root, path)), content: place.readText() }];
    const fold = ignore_case ? foldAscii : (text: string): string => text;
    const wanted = fold(pattern);
    const matches: z.output<typeof match>[] = [];
    for (const file of files) {
      for (const [index, line] of splitLines(file.content).entries()) {
        const text = line.replace(/\r?\n$/, "");
        if (!fold(text).includes(wanted)) continue;
        if (matches.length === max_results) return structuredResult({ matches, truncated: true });
        matches.push({ path: file.path, line: index + 1, text });
      }
    }
    return structuredResult({ matches, truncated: false });
  },
});

function* textFilesIn(folder: Place): Generator<TextFile> {
  for (const { path, type } of listFolder(folder, true)) {
    if (type !== "file") continue;
    try {
      yield { path, content: new Place(path, join(folder.real, path)).readText() };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }
}

function foldAscii(text: string): string {
  return text.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase());
}
