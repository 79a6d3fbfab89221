import { parseJson } from "../../../src/base/json/parse.ts";
import { stringifyJson } from "../../../src/base/json/stringify.ts";
import { compareAnswers } from "../../../src/compare/answers/compare.ts";
import { cutAnswer } from "../../../src/compare/answers/cut.ts";
import { treeOf } from "../../../src/compare/answers/tree.ts";

/** A result is JSON text where its spelling matters. */
export function step(written, method = "tools/call") {
  const result = typeof written === "string" ? parseJson(written) : written;
  return { method, outcome: result.isError === true ? "tool-error" : "success", result };
}

export const result = (written, method?) => ({ steps: [step(written, method)] });
export const text = (value, more = {}) => result({ content: [{ type: "text", text: value }], ...more });
export const toolError = (message) => text(message, { isError: true });
export const data = (value) =>
  result(`{"content":[],"structuredContent":${typeof value === "string" ? value : stringifyJson(value)}}`);
export const rpcError = (code, message = "no", more = {}, method = "tools/call") => ({
  steps: [{ method, outcome: "protocol-error", error: { code, message, ...more } }],
});
export const files = (entries) => ({
  ...text("saved"),
  files: Object.fromEntries(
    Object.entries(entries).map(([path, file]) => [
      path,
      typeof file === "string" ? { kind: "file", text: file } : file,
    ]),
  ),
});

export const caseRules = (rules = {}) => ({ steps: [rules, rules, rules], files: rules, limitMs: 200 });
const named = (answers) =>
  Array.isArray(answers) ? answers.map((one, at) => ["abcdef"[at], one]) : Object.entries(answers);

/** `answers` is by id, or a list whose ids are a, b, c. */
export function compare(answers, rules = {}, reference?) {
  const entrants = named(answers).map(([id, answer]) => ({ id, real: answer, shown: answer }));
  return compareAnswers(entrants, { rules: caseRules(rules), reference, redact: (same) => same });
}

/** As `merge` does, with nothing but what was stored. */
export function compareStored(answers, rules = {}) {
  const entrants = named(answers).map(([id, shown]) => ({ id, shown }));
  return compareAnswers(entrants, { rules: caseRules(rules), redact: (same) => same });
}

export function stored(answer, rules = {}, limit = 40) {
  return parseJson(stringifyJson(cutAnswer(answer, treeOf(answer, caseRules(rules)), caseRules(rules), limit)));
}

export const differences = ({ findings }) => findings.map(({ difference }) => difference);
export const places = (comparison) => differences(comparison).map(({ kind, path }) => `${kind} ${path}`);

export const UUIDS = ["1", "2", "3", "4"].map((digit) => `${digit.repeat(8)}-aaaa-4bbb-8ccc-0123456789ab`);
