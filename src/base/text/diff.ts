import { structuredPatch } from "diff";
import { clip } from "./clip.ts";

const MOST_LINES = 40;
const MOST_EDITS = 500;
const MOST_CHARACTERS = 16_000_000;

/** A short unified diff. Undefined where the texts are too long, or have too little in common, for one to help. */
export function textDiff(before: string, after: string): string | undefined {
  if (before.length + after.length > MOST_CHARACTERS) return undefined;
  const patch = structuredPatch("", "", before, after, "", "", { context: 2, maxEditLength: MOST_EDITS });
  if (!patch) return undefined;
  const lines = patch.hunks.flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines,
  ]);
  const shown = lines.slice(0, MOST_LINES).map((line) => clip(line.replace(/^\\ /, " \\ "), 200));
  if (lines.length > MOST_LINES) shown.push(`@@ ${lines.length - MOST_LINES} more lines @@`);
  return shown.join("\n");
}
