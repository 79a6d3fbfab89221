import { relative, sep } from "node:path";
import { isMap, isSeq, parseDocument } from "yaml";
import { parseJson } from "../../base/json/parse.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { fileInput, legibleJson } from "./case.ts";
import type { Trial } from "./search/trial.ts";

const HEADER = "# Written by `mcp-rigor explore`. Each case expects only that the servers answer, and agree.\n";

/** Findings as the `tools` of a spec in `folder`. */
export function toolsOf(cases: readonly Trial[], folder: string): JsonObject[] {
  const tools = new Map<string | undefined, JsonObject & { testCases: Json[] }>();
  for (const { testCase, cells, timeoutMs } of cases) {
    const { tool, category, name, steps, files, fixture, compare } = testCase;
    const entry = tools.get(tool) ?? ({ name: tool, category, testCases: [] } as JsonObject & { testCases: Json[] });
    tools.set(tool, entry);
    const written = {
      name,
      fixture: fixture && (relative(folder, fixture).split(sep).join("/") || "."),
      files: files && Object.fromEntries(Object.entries(files).map(([path, file]) => [path, fileInput(file)])),
      input: steps[0]?.action.kind === "request" ? steps[0].action.params?.arguments : undefined,
      // `test` would wait longer, and a slow call might then pass.
      timeoutMs: [...cells.values()].some(({ cell }) => cell.reason === "timeout") ? timeoutMs : undefined,
      compare,
      expect: { success: "any" },
    };
    entry.testCases.push(written as unknown as Json);
  }
  return [...tools.values()];
}

/** A spec's text with more tools. What was there stays, comments included. Undefined where they cannot be added. */
export function withTools(
  before: string | undefined,
  tools: readonly JsonObject[],
  isJson: boolean,
): string | undefined {
  if (isJson) {
    const spec = before === undefined ? { version: 1, isolation: "shared" } : parseJson(before);
    if (!isObject(spec)) return undefined;
    return `${stringifyJson({ ...spec, tools: [...(Array.isArray(spec.tools) ? spec.tools : []), ...tools] }, 2)}\n`;
  }
  const text = (before ?? `${HEADER}version: 1\nisolation: shared\n`).replace(/(?<!\n)$/, "\n");
  const { contents, errors } = parseDocument(text);
  if (errors.length > 0 || !isMap(contents) || contents.flow) return undefined;
  const list = contents.get("tools", true);
  const lines = (indent: string): string =>
    tools
      .flatMap(toolLines)
      .map((line) => `${indent}${line}\n`)
      .join("");
  if (list === undefined) return `${text}tools:\n${lines("  ")}`;
  if (!isSeq(list) || list.flow || !list.range) return undefined;
  const [start, end] = list.range;
  const lineEnd = text[end - 1] === "\n" ? end : text.indexOf("\n", end) + 1;
  return text.slice(0, lineEnd) + lines(" ".repeat(start - text.lastIndexOf("\n", start) - 1)) + text.slice(lineEnd);
}

// JSON on one line is YAML too, and keeps the digits of numbers.
function toolLines({ testCases, ...tool }: JsonObject): string[] {
  const item = (fields: JsonObject): string[] =>
    Object.entries(fields)
      .filter(([, value]) => value !== undefined)
      .map(([key, value], at) => `${at === 0 ? "-" : " "} ${key}: ${scalar(value)}`);
  return [...item(tool), "  testCases:", ...(testCases as JsonObject[]).flatMap(item).map((line) => `    ${line}`)];
}

function scalar(value: Json): string {
  const json = legibleJson(value);
  const isQuoted = typeof value === "string" && value.includes('"') && !/[\p{C}\p{Zl}\p{Zp}]/u.test(value);
  return isQuoted ? `'${value.replaceAll("'", "''")}'` : json;
}
