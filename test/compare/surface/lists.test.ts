import { expect, it } from "vitest";
import { classOf, compare, messages, required } from "./support.ts";

const tool = (more = {}, revision = "2025-11-25") => ({
  revision,
  tools: [{ name: "t", inputSchema: { type: "object" }, ...more }],
});
const prompt = (...list) => ({ prompts: [{ name: "p", arguments: list }] });
const resource = (more = {}) => ({ resources: [{ uri: "a:b", name: "r", ...more }] });
const output = (type) => ({ outputSchema: required({ type }) });

it.each([
  [
    "cosmetic",
    "annotations at their defaults",
    tool({ annotations: { readOnlyHint: false, openWorldHint: true } }),
    tool(),
  ],
  ["cosmetic", "execution at its default", tool({ execution: { taskSupport: "forbidden" } }), tool()],
  ["cosmetic", "execution across revisions", tool({ execution: { taskSupport: "optional" } }), tool({}, "2026-07-28")],
  ["cosmetic", "a field from a later revision", tool({ title: "T", ...output("string") }), tool({}, "2024-11-05")],
  [
    "cosmetic",
    "a flag at its default",
    { capabilities: { tools: { listChanged: false }, experimental: {} } },
    { capabilities: { tools: {} } },
  ],
  [
    "cosmetic",
    "the order of arguments",
    prompt({ name: "a" }, { name: "b" }),
    prompt({ name: "b", required: false }, { name: "a" }),
  ],
  ["minor", "a description", tool({ description: "a" }), tool({ description: "b" })],
  ["minor", "an annotation", tool({ annotations: { readOnlyHint: true } }), tool()],
  ["minor", "icons", tool({ icons: [{ src: "data:," }] }), tool()],
  ["minor", "an outputSchema on one side", tool(output("string")), tool()],
  ["minor", "instructions", { instructions: "Be kind" }, {}],
  ["minor", "a capability", { capabilities: { logging: {} } }, {}],
  ["minor", "a capability's flag", { capabilities: { tools: { listChanged: true } } }, { capabilities: { tools: {} } }],
  ["breaking", "a tool", tool(), {}],
  ["breaking", "a tool listed twice", { tools: [...tool().tools, ...tool().tools] }, tool()],
  ["breaking", "an entry without a name", { tools: [{ id: 1 }] }, { tools: [{ id: 2 }] }],
  ["breaking", "a missing inputSchema", { tools: [{ name: "t" }] }, tool()],
  ["breaking", "two outputSchemas", tool(output("string")), tool(output("number"))],
  ["breaking", "an unknown field", tool({ cost: 1 }), tool()],
  ["breaking", "a resource", resource(), {}],
  ["breaking", "a resource's type", resource({ mimeType: "text/plain" }), resource({ mimeType: "text/html" })],
  [
    "breaking",
    "a template",
    { resourceTemplates: [{ uriTemplate: "a:{b}" }] },
    { resourceTemplates: [{ uriTemplate: "a:{c}" }] },
  ],
  ["breaking", "a prompt", prompt(), {}],
  ["breaking", "a prompt's argument", prompt({ name: "a" }), prompt()],
  ["breaking", "a required argument", prompt({ name: "a", required: true }), prompt({ name: "a" })],
])("%s: %s", (expected, _, a, b) => {
  expect(classOf(...compare({ a, b }))).toBe(expected);
  expect(classOf(...compare({ b, a }))).toBe(expected);
  expect(classOf(...compare({ a, b: structuredClone(a) }))).toBe("cosmetic");
});

it("has a row for the server and for each name, in order", () => {
  const rows = compare({ a: { ...prompt(), ...tool() }, b: { ...tool(), ...resource() }, c: tool() });
  expect(rows.map(({ kind, name, parity }) => `${kind} ${name} ${parity}`)).toEqual([
    "server server agree",
    "tool t agree",
    "resource a:b diverge",
    "prompt p diverge",
  ]);
  expect(messages(rows[3])).toEqual(["a: the prompt `p` is present, elsewhere absent"]);
});

it("compares those that list a tool, though another lacks it", () => {
  const [, row] = compare({ a: tool(output("string")), b: tool(output("number")), c: {} });
  expect(row.groups).toEqual([["a"], ["b"], ["c"]]);
});

it("does not compare one surface", () => {
  expect(compare({ a: tool() }).map(({ parity }) => parity)).toEqual(["not-compared", "not-compared"]);
});
