import { stringifyJson } from "../base/json/stringify.ts";
import { type Json, type JsonObject, member } from "../base/json/value.ts";
import { messageOf } from "../base/text/words.ts";
import type { SchemaChecker } from "../json-schema/check/validate.ts";
import type { Limits } from "../model/limits.ts";
import type { Revision } from "../model/revision.ts";
import type { Warning } from "../model/session.ts";

const FIRST_STRUCTURED_REVISION: Revision = "2025-06-18";
const checkers = new WeakMap<JsonObject, Promise<SchemaChecker | undefined>>();

/** How a successful result breaks its tool's own `outputSchema`. */
export async function outputProblems(
  tool: JsonObject,
  result: Json,
  { revision, limits, warn }: { revision: Revision; limits: Limits; warn(warning: Warning): void },
): Promise<string[]> {
  const structured = member(result, "structuredContent");
  if (structured === undefined) {
    return revision < FIRST_STRUCTURED_REVISION ? [] : ["the tool has an outputSchema, but no structuredContent"];
  }
  const uncheckable = (why: string): string[] => {
    const message = `The outputSchema of ${stringifyJson(tool.name)} cannot be checked: ${why}`;
    warn({ code: "unusable-output-schema", message });
    return [];
  };
  const checker =
    checkers.get(tool) ??
    import("../json-schema/check/validate.ts")
      .then(({ compileSchema }) => compileSchema(tool.outputSchema ?? true, limits))
      .catch((error) => void uncheckable(messageOf(error)));
  checkers.set(tool, checker);
  const problems = (await checker)?.(structured, uncheckable) ?? [];
  return problems.map((problem) => `structuredContent breaks the outputSchema: ${problem}`);
}
