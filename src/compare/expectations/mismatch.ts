import type { Lookup } from "../../base/json/placeholders.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { isObject, type Json, type JsonObject, objectFrom } from "../../base/json/value.ts";
import { clip } from "../../base/text/clip.ts";
import { textDiff } from "../../base/text/diff.ts";
import { lookAlikeHint } from "../../base/text/look-alike.ts";
import type { SourcePlace } from "../../model/diagnostic.ts";
import type { Limits } from "../../model/limits.ts";
import type { Mismatch } from "../../model/result.ts";

export interface MatchContext {
  lookup: Lookup;
  limits: Limits;
  /** Makes a value fit to print: secrets are redacted, and the sandbox's path is `${sandbox}` again. */
  present(value: Json): Json;
}

const LONGEST_SHOWN = 400;

export function mismatch(
  context: MatchContext,
  message: string,
  values: { subject: string; expected?: Json; actual: Json | undefined },
  source: SourcePlace | undefined,
): Mismatch {
  // A value is redacted under its key, which may be all that shows it to be a password.
  const key = /[\w-]*(?=["'\]]*$)/.exec(values.subject)?.[0] ?? "";
  const [actual, expected] = [values.actual, values.expected].map((value) =>
    value === undefined ? undefined : Object.values(context.present({ [key]: value }) as JsonObject)[0],
  );
  const show = (value: Json): string => clip(stringifyJson(value), LONGEST_SHOWN);
  return {
    subject: values.subject,
    message,
    expected: expected === undefined ? undefined : show(expected),
    actual: actual === undefined ? "(absent)" : show(actual),
    diff: expected === undefined || actual === undefined ? undefined : diffOf(expected, actual),
    source,
  };
}

function diffOf(expected: Json, actual: Json): string | undefined {
  if (typeof expected === "string" && typeof actual === "string") {
    if (expected === actual) return undefined;
    const hint = lookAlikeHint(expected, actual);
    const lines = expected.includes("\n") || actual.includes("\n") ? textDiff(expected, actual) : undefined;
    return [lines, hint && `@@ ${hint} @@`].filter(Boolean).join("\n") || undefined;
  }
  const [before, after] = [sortedText(expected), sortedText(actual)];
  return before.includes("\n") && after.includes("\n") ? textDiff(`${before}\n`, `${after}\n`) : undefined;
}

/** Key order never fails a matcher, so it stays out of the diff. */
function sortedText(value: Json): string {
  return stringifyJson(sorted(value), 2);
}

function sorted(value: Json): Json {
  if (Array.isArray(value)) return value.map(sorted);
  if (!isObject(value)) return value;
  return objectFrom(
    Object.keys(value)
      .sort()
      .map((key) => [key, sorted(value[key] as Json)]),
  );
}
