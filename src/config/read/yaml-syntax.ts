import type { YAMLError } from "yaml";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { TextFile } from "./text-file.ts";

const QUOTE = "Put the value in quotes.";
const INDENT = "Line it up with the keys or items beside it, and quote a text that holds a colon and a space.";
const FIXES: Partial<Record<YAMLError["code"], string>> = {
  BAD_DQ_ESCAPE: "Use single quotes, or write \\\\ for a backslash.",
  BAD_INDENT: "Check the indentation, and close every { and [ above.",
  BAD_SCALAR_START: QUOTE,
  BLOCK_AS_IMPLICIT_KEY: INDENT,
  MULTILINE_IMPLICIT_KEY: INDENT,
  TAG_RESOLVE_FAILED: "Remove the tag. A text that begins with ! needs quotes.",
  RESOURCE_EXHAUSTION: "Nest it less deeply; see limits.nesting.",
};

/** Slips that the parser reports only by their effects, each found by the look of its line. */
const CAUSES: [look: RegExp, message: string, fix: string][] = [
  [/(?<=^ *)\t/, "A tab cannot indent YAML.", "Indent with spaces, not tabs."],
  [/(?<=^ *)[\u00a0\u2000-\u200a\u3000]/, "A special space cannot indent YAML.", "Indent with ordinary spaces."],
  [/^(?:<{7}|={7}|>{7})/, "This is a merge conflict.", "Resolve it."],
  [/\$\{/, "An unquoted ${…} cannot stand inside { } or [ ].", 'Put the value in quotes, as in "${sandbox}/a.txt".'],
  [/\$[\w.*]*\[/, "An unquoted path with [ ] cannot stand inside { } or [ ].", 'Quote it, as in "$.content[0].text".'],
];
const QUOTED = /"(?:[^"\\]|\\.)*"|'[^']*'/g;
const LONGEST_LINE_READ = 2000;

/** At most one problem for each line, and one for a run of lines: the rest follow from it. */
export function syntaxProblems(file: TextFile, errors: YAMLError[]): Diagnostic[] {
  const problems: Diagnostic[] = [];
  let lastLine = -1;
  for (const { code, message, pos } of errors.toSorted((a, b) => a.pos[0] - b.pos[0])) {
    const offset = Math.min(pos[0], file.text.length);
    const cause = `This is not YAML: ${message.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase())}.`;
    const plain = file.problemAt(offset, cause, FIXES[code] ?? "Check the quotes, brackets and indentation here.");
    const { line, column } = plain.place;
    const known = line === lastLine ? undefined : knownCause(file, offset - column + 1, plain.sourceLine, code);
    if (known || line > lastLine + 1) problems.push(known ?? plain);
    lastLine = line;
  }
  return problems;
}

function knownCause(file: TextFile, start: number, line: string, code: YAMLError["code"]): Diagnostic | undefined {
  const unquoted = line.slice(0, LONGEST_LINE_READ).replace(QUOTED, (quoted) => "x".repeat(quoted.length));
  for (const [look, message, fix] of CAUSES) {
    const at = unquoted.search(look);
    const outsideBrackets = unquoted[at] === "$" && code !== "UNEXPECTED_TOKEN" && !/[[{]/.test(unquoted.slice(0, at));
    if (at !== -1 && !outsideBrackets) return file.problemAt(start + at, message, fix);
  }
  return undefined;
}
