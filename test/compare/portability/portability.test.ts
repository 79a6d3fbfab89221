import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { hostRefusals, portabilityNotes } from "../../../src/compare/portability/portability.ts";
import { HOST_RULES } from "../../../src/compare/portability/rules.ts";

const tool = (schema, name = "t") => ({ name, inputSchema: { type: "object", properties: {}, ...schema } });
const taking = (a) => tool({ properties: { a } });
const hostsOf = (...tools) =>
  [...new Set(hostRefusals(tools, "server").flatMap(({ rule }) => Object.keys(rule.sources)))].sort().join(" ");

const REFUSED = [
  ["anthropic openai", tool({ anyOf: [{ required: ["a"] }] })],
  ["openai", tool({ not: { required: ["a"] } })],
  ["openai", { name: "t", inputSchema: { type: "object" } }],
  ["gemini openai vscode", taking({ anyOf: [{ type: "array", items: { type: "array" } }] })],
  ["gemini openai", tool({ $defs: { a: { type: "array" } } })],
  ["vscode", taking({ type: "array", prefixItems: [{}], items: false })],
  ["anthropic vscode", taking({ type: "str" })],
  ["anthropic vscode", taking({ type: "string", required: true })],
  ["vscode", taking({ enum: ["a", "a"] })],
  ["anthropic", taking({ type: "array", items: [{}] })],
  ["anthropic gemini", taking({ minimum: 0, exclusiveMinimum: true })],
  ["anthropic", tool({ properties: { "ids[]": true } })],
  ["gemini", taking({ type: ["string", "null"] })],
  ["gemini", taking({ const: "a" })],
  ["gemini", tool({ additionalProperties: false })],
  ["gemini", taking({ enum: [1, 2] })],
  ["gemini", taking({ enum: ["a", ""] })],
  ["gemini", tool({ required: ["a"] })],
  ["anthropic cursor openai", tool({}, "notes.add")],
  ["gemini", tool({}, "2fa")],
  ["cursor", tool({}, "a".repeat(54))],
  ["cursor openai", tool({}, "a".repeat(65))],
];

test.for(REFUSED)("%s: %j", ([hosts, refused]) => {
  expect(hostsOf(refused)).toBe(hosts);
});

test("every rule has an example, and its sources are in the manual", () => {
  const tools = [...REFUSED.map(([, refused]) => refused), ...Array(128).fill(tool({}))];
  expect(new Set(hostRefusals(tools, "server").map(({ rule }) => rule))).toEqual(new Set(HOST_RULES));
  const manual = readFileSync(new URL("../../../docs/portability.md", import.meta.url), "utf8");
  for (const [url, date] of HOST_RULES.flatMap(({ sources }) => Object.values(sources))) {
    expect(manual).toContain(`${date}](${url})`);
  }
});

test.for([
  taking({ anyOf: [{ type: "string" }, { type: "null" }] }),
  taking({ type: "object", properties: { "odd name": { type: "string" } }, default: { type: "array", const: 1 } }),
  tool({ properties: { const: { enum: ["a"] }, additionalProperties: {}, anyOf: { type: "object" } } }),
  tool({}, "get-sum"),
  tool({}, "a".repeat(53)),
])("nobody refuses %j", (accepted) => {
  expect(hostsOf(accepted)).toBe("");
});

test("a refusal has its place, and a spelling that is accepted", () => {
  expect(hostRefusals([taking({ type: "array", items: { type: ["string", "null"] } })], "server")).toMatchObject([
    { place: "t at inputSchema.properties.a.items", accepted: '"anyOf": [{"type":"string"},{"type":"null"}]' },
  ]);
});

test("a note is for a rule that one implementation breaks and another keeps", () => {
  const [bare, typed] = [taking({ type: "array" }), taking({ type: "array", items: {} })];
  const notes = (a, b) =>
    portabilityNotes([
      { id: "go", tools: a },
      { id: "py", tools: b },
    ]);
  expect(notes([bare], [bare])).toEqual([]);
  expect(notes([bare, { ...bare, name: "more" }], [bare])).toEqual([]);
  expect(notes([typed], [bare])).toEqual([
    expect.stringMatching(
      /^OpenAI, Gemini, VS Code may refuse an array without items\. It is in py and not in go: t at/,
    ),
  ]);
  expect(notes([tool({}, "a_b")], [tool({}, "a.b")]).join()).toContain("Cursor may refuse a dot");
});
