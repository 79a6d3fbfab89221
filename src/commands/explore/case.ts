import { legibleJson } from "../../base/json/stringify.ts";
import { clip } from "../../base/text/clip.ts";
import { digestOf } from "../../base/text/digest.ts";
import { fileInput } from "../../config/write/case-input.ts";
import { SANDBOX } from "../../json-schema/values/places.ts";
import type { Case } from "../../model/case.ts";
import { type Input, keyOf, sentArguments } from "./inputs/input.ts";

const LONGEST_NAME = 110;
const INVALID = "invalid input";

/** The name follows from the input alone, so that a baseline entry or a saved case finds it again in any run. */
function nameOf(input: Input): string {
  const files = Object.entries(input.files ?? {}).map(([path, entry]) => [path, fileInput(entry)]);
  const sandbox = files.length > 0 ? ` with ${legibleJson(Object.fromEntries(files))}` : "";
  const whole = legibleJson(sentArguments(input)).replaceAll(`${SANDBOX}/`, "") + sandbox;
  const text = whole
    .replace(/(.)\1{16,}/gu, (run, one: string) => `${one}×${run.length / one.length}`)
    .replace(
      /(?<=[[,])("[^"]{0,8}"|\d)(?:,\1(?=[,\]])){5,}/g,
      (run, one: string) => `${one}×${(run.length + 1) / (one.length + 1)}`,
    );
  const isWhole = text === whole && text.length <= LONGEST_NAME && input.fixture === undefined;
  const label = isWhole ? text : `${clip(text, LONGEST_NAME)} ${digestOf(keyOf(input)).slice(0, 6)}`;
  return input.breach ? `${INVALID} (${input.breach.kind}) ${label}` : label;
}

/** An input as an ordinary case that expects nothing but an answer. */
export function caseOf(input: Input, { tool, category }: { tool: string; category?: string }): Case {
  const { files, fixture, compare } = input;
  const name = nameOf(input);
  const params = { name: tool, arguments: sentArguments(input) ?? {} };
  return {
    id: `${tool}/${name}`,
    name,
    tool,
    category,
    isolation: "shared",
    steps: [
      { phase: "test", action: { kind: "request", method: "tools/call", params }, expect: { status: "any" }, compare },
    ],
    files,
    fixture,
    compare,
  };
}
