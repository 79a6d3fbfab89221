import type { YAMLError } from "yaml";
import type { Diagnostic } from "../../model/diagnostic.ts";
import { type Slip, slipAt } from "./slips.ts";
import type { TextFile } from "./text-file.ts";

const QUOTE = "Put the value in quotes.";
const INDENT = "Line it up with the keys or items beside it, and quote a text that holds a colon and a space.";
const FIXES: Partial<Record<YAMLError["code"], string>> = {
  BAD_DQ_ESCAPE: "Use single quotes, or write \\\\ for a backslash.",
  BAD_INDENT: "Check the indentation, and close every { and [ above.",
  BAD_SCALAR_START: QUOTE,
  BLOCK_AS_IMPLICIT_KEY: INDENT,
  MULTILINE_IMPLICIT_KEY: INDENT,
  TAB_AS_INDENT: "Write spaces, not tabs.",
  TAG_RESOLVE_FAILED: "Remove the tag. A text that begins with ! needs quotes.",
  RESOURCE_EXHAUSTION: "Nest it less deeply; see limits.nesting.",
};

const TAB: Slip = [/(?<=^[ -]*)\t/, "A tab cannot indent YAML.", "Indent with spaces, not tabs."];

/** Outside brackets these are sound, so they are blamed only after one, or where the parser stumbled on a token. */
function unquotedSlips(after: string): Slip[] {
  return [
    [
      new RegExp(String.raw`${after}\$\{`),
      "An unquoted ${…} cannot stand inside { } or [ ].",
      'Put the value in quotes, as in "${sandbox}/a.txt".',
    ],
    [
      new RegExp(String.raw`${after}\$[\w.*]*\[`),
      "An unquoted path with [ ] cannot stand inside { } or [ ].",
      'Quote it, as in "$.content[0].text".',
    ],
  ];
}

const AT_A_TOKEN = [TAB, ...unquotedSlips("")];
const ELSEWHERE = [TAB, ...unquotedSlips("(?<=(?:\\[|(?<!\\$)\\{).*)")];

/** At most one problem for each line, and one for a run of lines: the rest follow from it. */
export function syntaxProblems(file: TextFile, errors: YAMLError[]): Diagnostic[] {
  const problems: Diagnostic[] = [];
  let lastLine = -1;
  for (const { code, message, pos } of errors.toSorted((a, b) => a.pos[0] - b.pos[0])) {
    const offset = Math.min(pos[0], file.text.length);
    const cause = `This is not YAML: ${message.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase())}.`;
    const plain = file.problemAt(offset, cause, FIXES[code] ?? "Check the quotes, brackets and indentation here.");
    const { line } = plain.place;
    const slips = code === "UNEXPECTED_TOKEN" ? AT_A_TOKEN : ELSEWHERE;
    const known = line === lastLine ? undefined : slipAt(file, offset, slips);
    if (known || line > lastLine + 1) problems.push(known ?? plain);
    lastLine = line;
  }
  return problems;
}
