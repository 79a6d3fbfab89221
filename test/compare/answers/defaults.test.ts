import { describe, expect, it } from "vitest";
import { compare, data, differences, places, result, rpcError, step, text, toolError } from "./support.ts";

const SERVER_INFO = { "io.modelcontextprotocol/serverInfo": { name: "x", version: "1" } };
const missing = (revision, code, method = "resources/read") => ({ revision, ...rpcError(code, "no", {}, method) });
const tools = (items, more = {}) => result({ tools: items, ...more }, "tools/list");
const tool = (name, properties = {}, more = {}) => ({ name, inputSchema: { type: "object", properties }, ...more });
const asking = (params) => ({ steps: [{ ...step({}), asked: [{ method: "elicitation/create", params }] }] });

describe("equal by default", () => {
  it.each([
    ["key order and isError: false", text("5"), result('{"isError":false,"content":[{"text":"5","type":"text"}]}')],
    ["5 and 5.0", data('{"n":5}'), data('{"n":5.0}')],
    ["exponents", data("[1,1500,0.1,0,1e23]"), data("[1e0,1.5E+3,10e-2,-0.0,100000000000000000000000]")],
    ["JSON in text", text('{"a":1,"b":[2]}'), text('{ "b": [2.0], "a": 1 }\n')],
    ["escapes in JSON in text", text('["é"]'), text('["\\u00e9"]')],
    ["the wording of isError", toolError("no such file"), toolError("ENOENT")],
    ["the wording and data of an error", rpcError(-32602, "a"), rpcError(-32602, "b", { data: [1] })],
    [
      "a later revision",
      text("5"),
      text("5", { resultType: "complete", _meta: SERVER_INFO, ttlMs: 0, cacheScope: "x" }),
    ],
    ["other _meta", text("5", { _meta: { a: 1 } }), text("5", { _meta: { a: 1, ...SERVER_INFO } })],
    ["subscriptionId", text("5"), text("5", { _meta: { "io.modelcontextprotocol/subscriptionId": 1 } })],
    ["a missing resource across eras", missing("2025-11-25", -32002), missing("2026-07-28", -32602)],
    ["a list in another order", tools([tool("a"), tool("b")]), tools([tool("b"), tool("a", {}, { description: "x" })])],
    ["the text of a cursor", tools([], { nextCursor: "1" }), tools([], { nextCursor: "eyJ9" })],
    [
      "a question's plumbing",
      asking({ message: "?" }),
      asking({ message: "?", mode: "form", _meta: { progressToken: 1 } }),
    ],
  ])("%s", (_, a, b) => {
    expect(compare([a, b])).toMatchObject({ parity: "agree", groups: [["a", "b"]], findings: [], masked: [] });
  });
});

describe("everything else differs", () => {
  const TEXT = "value $.content[0].text";
  const DATA = "$.structuredContent";
  const unknown = (words) => ({ steps: [{ ...text(words).steps[0], outcome: "unknown" }] });
  it.each([
    [TEXT, text("5"), text("5.0")],
    [TEXT, text("a"), text("a\n")],
    [TEXT, text("a\r\n"), text("a\n")],
    [TEXT, text("true"), text("True")],
    [TEXT, text('"a"'), text('"\\u0061"')],
    [TEXT, text("\ud800"), text("\ufffd")],
    [TEXT, text(`${"x".repeat(500)}\ud800`), text(`${"x".repeat(500)}\ud801`)],
    [TEXT, text('{"v":NaN}'), text('{"v":null}')],
    [TEXT, text("[1]"), text("\ufeff[1]")],
    [TEXT, text('{"a":1,"a":2}'), text('{"a":2}')],
    [TEXT, text('[{"a":1,"\\u0061":2}]'), text('[{"a":2}]')],
    [TEXT, text(`${"[".repeat(9000)}1${"]".repeat(9000)}`), text(`${"[".repeat(9000)}2${"]".repeat(9000)}`)],
    [TEXT, unknown("a"), unknown("b")],
    [`${TEXT}.id`, text('{"id":9007199254740993}'), text('{"id":9007199254740992}')],
    ["type $.content[0].text.hits", text('{"hits":[]}'), text('{"hits":null}')],
    ["type $.content[0].text", text("[]"), result({ content: [{ type: "text", text: [] }] })],
    ["presence $.content[0].text", text(""), result({ content: [{ type: "text" }] })],
    [`value ${DATA}.id`, data('{"id":9007199254740993}'), data('{"id":9007199254740992}')],
    [`value ${DATA}[0]`, data("[0.1]"), data("[0.10000000000000001]")],
    [`value ${DATA}[0]`, data("[1e400]"), data("[1e401]")],
    [`type ${DATA}[0]`, data([1]), data(["1"])],
    [`type ${DATA}[0]`, data([0]), data([false])],
    [`type ${DATA}`, data([]), data({})],
    [`presence ${DATA}.a`, data({ a: null }), data({})],
    [`presence ${DATA}.constructor`, data({ constructor: 1 }), data({})],
    [`value ${DATA}.__proto__.a`, data('{"__proto__":{"a":1}}'), data('{"__proto__":{"a":2}}')],
    [`value ${DATA}.text`, data({ text: "[1]" }), data({ text: "[ 1 ]" })],
    [`order ${DATA}.files`, data({ files: ["a", "b"] }), data({ files: ["b", "a"] })],
    [`value ${DATA}.timestamp`, data({ timestamp: 1 }), data({ timestamp: 2 })],
    [`presence ${DATA}.isError`, data({ isError: false }), data({})],
    ["outcome $", toolError("no"), rpcError(-32602)],
    ["outcome $", toolError("5"), text("5")],
    ["outcome $", rpcError(-32601), rpcError(-32602)],
    ["outcome $", missing("2025-11-25", -32002), missing("2025-11-25", -32602)],
    ["outcome $", missing("2025-11-25", -32602), missing("2026-07-28", -32002)],
    ["outcome $", missing("2025-11-25", -32002, "prompts/get"), missing("2026-07-28", -32602, "prompts/get")],
    ["presence $.isError", text("5"), text("5", { isError: "true" })],
    ["presence $.isError", text("5"), { steps: [{ ...toolError("5").steps[0], outcome: "success" }] }],
    ["presence $.structuredContent", toolError("a"), text("a", { isError: true, structuredContent: {} })],
    ["presence $._meta", text("5"), text("5", { _meta: { trace: 1, ...SERVER_INFO } })],
    ["value $.ttlMs", text("5", { ttlMs: 1 }), text("5", { ttlMs: 2 })],
    ["value asked[0].params.message", asking({ message: "a" }), asking({ message: "b" })],
    ['presence $.tools[?(@.name == "b")]', tools([tool("a")]), tools([tool("a"), tool("b")])],
    ['presence $.tools[?(@.name == "a")]', tools([tool("a")]), tools([tool("a"), tool("a")])],
    ["presence $.nextCursor", tools([tool("a")]), tools([tool("a")], { nextCursor: "2" })],
    [
      'default $.tools[?(@.name == "a")].inputSchema.properties.x.default',
      tools([tool("a", { x: { default: { text: "[1]" } } })]),
      tools([tool("a", { x: { default: { text: [1] } } })]),
    ],
  ])("%s (row %#)", (place, a, b) => {
    for (const pair of [
      [a, b],
      [b, a],
    ]) {
      const comparison = compare(pair);
      expect(comparison).toMatchObject({ parity: "diverge", groups: [["a"], ["b"]] });
      expect(places(comparison)).toEqual([place]);
      expect(new Set(differences(comparison)[0].sides.map(({ value }) => value)).size).toBe(2);
    }
  });

  it("an empty list as structured content, and as one block", () => {
    expect(places(compare([data({ result: [] }), text("[]")]))).toEqual([
      "length $.content",
      "presence $.structuredContent",
    ]);
  });

  it("shows code points where two texts look alike", () => {
    expect(differences(compare([text("é"), text("Ã©")]))[0].hint).toBe("Code points: U+00E9 against U+00C3 U+00A9.");
    expect(differences(compare([text("é"), text("e\u0301")]))[0].hint).toContain("U+0065 U+0301");
  });
});

describe("steps", () => {
  const [one, two] = [step({ n: 1 }), step({ n: 2 })];

  it("a difference names its step", () => {
    expect(differences(compare([{ steps: [one, one] }, { steps: [one, two] }]))).toMatchObject([
      { step: 2, path: "$.n" },
    ]);
  });

  it.each([[[one, null, null]], [[one]]])("an answer that stops early is not the whole one", (steps) => {
    for (const answers of [
      { whole: { steps: [one, one, one] }, short: { steps } },
      { short: { steps }, whole: { steps: [one, one, one] } },
    ]) {
      expect(differences(compare(answers, {}, "whole"))).toMatchObject([
        { step: 2, kind: "outcome", message: "the outcome differs (short: no answer; elsewhere success)" },
      ]);
    }
  });

  it("the steps that a difference cut off are not reported as well", () => {
    expect(places(compare([{ steps: [one, one] }, { steps: [two, null] }]))).toEqual(["value $.n"]);
  });
});
