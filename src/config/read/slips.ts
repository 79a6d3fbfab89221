import type { Diagnostic } from "../../model/diagnostic.ts";
import type { TextFile } from "./text-file.ts";

/** A mistake that a parser reports only by its effects, found by the look of its line outside quotes. */
export type Slip = [look: RegExp, message: string, fix: string];

export const SPECIAL_SPACE = /[\u00a0\u2000-\u200b\u202f\u3000]/;
export const SPECIAL_SPACE_FIX = "Replace it with an ordinary space. Text copied from a web page often has these.";

const IN_ANY_FORMAT: Slip[] = [
  [/^ *```/, "This is a Markdown code fence.", "Remove the lines that begin with ```."],
  [/^(?:<{7}|={7}|>{7})/, "This is a merge conflict.", "Resolve it."],
  [new RegExp(`(?<=^ *|[:=,-] *)${SPECIAL_SPACE.source}`), "This is a special space.", SPECIAL_SPACE_FIX],
];
const QUOTED = /"(?:[^"\\]|\\.)*"|'[^']*'/g;
const LONGEST_LINE_READ = 2000;

/** The slip on the line of a syntax error, if it has a known one. */
export function slipAt(file: TextFile, offset: number, own: Slip[] = []): Diagnostic | undefined {
  const { place, sourceLine } = file.problemAt(offset, "", "");
  const unquoted = sourceLine.slice(0, LONGEST_LINE_READ).replace(QUOTED, (quoted) => "x".repeat(quoted.length));
  for (const [look, message, fix] of [...IN_ANY_FORMAT, ...own]) {
    const at = unquoted.search(look);
    if (at !== -1) return file.problemAt(offset - place.column + 1 + at, message, fix);
  }
  return undefined;
}
