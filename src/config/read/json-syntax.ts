import { printParseErrorCode, visit } from "jsonc-parser";
import { NestingError } from "../../base/json/parse.ts";
import { type Diagnostic, UsageError } from "../../model/diagnostic.ts";
import type { Limits } from "../../model/limits.ts";
import { slipAt } from "./slips.ts";
import type { TextFile } from "./text-file.ts";

const QUOTES = "Put keys and texts in straight double quotes.";
const ESCAPES = "Write \\\\ for a backslash, \\n for a line end and \\t for a tab.";
const FIXES: Record<string, string> = {
  InvalidSymbol: QUOTES,
  PropertyNameExpected: QUOTES,
  InvalidEscapeCharacter: ESCAPES,
  InvalidCharacter: ESCAPES,
  InvalidUnicode: ESCAPES,
  CommaExpected: "Add a comma before this.",
  EndOfFileExpected: "Keep one value in the file.",
};

/** The text with spaces for its comments and trailing commas, so that offsets stay true. Throws a `UsageError`. */
export function strictJson(file: TextFile, limits: Limits): string {
  const blanks: [offset: number, length: number][] = [];
  const problems: Diagnostic[] = [];
  let comma: number | undefined;
  let depth = 0;
  const open = (): void => {
    comma = undefined;
    if (++depth > limits.nesting) throw new NestingError(limits.nesting);
  };
  const close = (): void => {
    if (comma !== undefined) blanks.push([comma, 1]);
    comma = undefined;
    depth--;
  };
  visit(
    file.text,
    {
      onObjectBegin: open,
      onArrayBegin: open,
      onObjectEnd: close,
      onArrayEnd: close,
      onLiteralValue: () => {
        comma = undefined;
      },
      onSeparator: (character, offset) => {
        comma = character === "," ? offset : undefined;
      },
      onComment: (offset, length) => void blanks.push([offset, length]),
      // Later errors mostly follow from the first.
      onError: (code, offset) => {
        problems[0] ??= syntaxProblem(file, printParseErrorCode(code), offset);
      },
    },
    { allowTrailingComma: true },
  );
  if (problems.length > 0) throw new UsageError(problems);
  let text = "";
  for (const [offset, length] of blanks.sort(([a], [b]) => a - b)) {
    text += file.text.slice(text.length, offset) + " ".repeat(length);
  }
  return text + file.text.slice(text.length);
}

function syntaxProblem(file: TextFile, code: string, offset: number): Diagnostic {
  const word = /^(?:-?Infinity|NaN|None|True|False|undefined)\b/.exec(file.text.slice(offset, offset + 10))?.[0];
  if (word) return file.problemAt(offset, `JSON has no ${word}.`, "Write a number, true, false, null or a text.");
  const slip = slipAt(file, offset);
  if (slip) return slip;
  const cause = code.replace(/\B[A-Z]/g, " $&").toLowerCase();
  return file.problemAt(
    offset,
    `This is not JSON: ${cause}.`,
    FIXES[code] ?? "Check the quotes and brackets up to here.",
  );
}
