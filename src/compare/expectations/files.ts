import { posix } from "node:path";
import { expandText } from "../../base/json/placeholders.ts";
import type { Json } from "../../base/json/value.ts";
import { digestOf } from "../../base/text/digest.ts";
import type { FileState } from "../../model/answer.ts";
import type { FileExpectation } from "../../model/case.ts";
import type { Mismatch } from "../../model/result.ts";
import { matchesPattern } from "./matcher.ts";
import { type MatchContext, mismatch } from "./mismatch.ts";

export function checkFiles(
  expected: Record<string, FileExpectation>,
  files: Record<string, FileState>,
  context: MatchContext,
): Mismatch[] {
  return Object.entries(expected).flatMap(([name, wanted]) => {
    const path = posix.normalize(expandText(name.replace(/^\$\{sandbox\}\//, ""), context.lookup)).replace(/\/$/, "");
    // A snapshot lists a folder only when it is empty.
    const isFolder = Object.keys(files).some((other) => other.startsWith(`${path}/`));
    const file: FileState | undefined = Object.hasOwn(files, path)
      ? files[path]
      : isFolder
        ? { kind: "directory" }
        : undefined;
    return checkFile(`files[${JSON.stringify(name)}]`, wanted, file, context);
  });
}

function checkFile(
  label: string,
  wanted: FileExpectation,
  file: FileState | undefined,
  context: MatchContext,
): Mismatch[] {
  const found: Mismatch[] = [];
  const fail = (problem: string, actual: Json | undefined, expected?: Json): void => {
    found.push(mismatch(context, `${label} ${problem}`, { subject: label, expected, actual }, wanted.source));
  };
  if (!file || wanted.exists === false) {
    if (file) fail("should not exist", file.text ?? file.kind);
    else if (wanted.exists !== false) fail("is missing", undefined);
    return found;
  }
  const shown = file.text ?? file;
  const size = file.text === undefined ? file.bytes : Buffer.byteLength(file.text);
  const digest = (): string | undefined => (file.text === undefined ? file.digest : digestOf(file.text));
  const text = wanted.text === undefined ? undefined : expandText(wanted.text, context.lookup);
  if (text !== undefined && digestOf(text) !== digest()) fail("does not have the expected text", shown, text);
  if (wanted.base64 !== undefined && digestOf(Buffer.from(wanted.base64, "base64")) !== digest())
    fail("does not have the expected bytes", shown);
  if (wanted.matches !== undefined && !matchesPattern(file.text, wanted.matches, context))
    fail(`does not match /${wanted.matches}/`, shown);
  if (wanted.size !== undefined && size !== wanted.size) fail("does not have the expected size", size, wanted.size);
  if (wanted.executable !== undefined && (file.executable ?? false) !== wanted.executable) {
    fail(wanted.executable ? "is not executable" : "is executable", file.executable ?? false);
  }
  return found;
}
