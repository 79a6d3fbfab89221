import { describe, expect, it } from "vitest";
import { parseJson } from "../../../src/base/json/parse.ts";
import { listOf } from "../../../src/model/surface.ts";
import { errorProblems } from "../../../src/protocol/shape/error.ts";
import { itemProblems } from "../../../src/protocol/shape/list-item.ts";
import { messageProblems } from "../../../src/protocol/shape/message.ts";
import { shapeProblems } from "../../../src/protocol/shape/result.ts";

const messagesOf = (problems) => problems.map(({ message }) => message);

describe("a result", () => {
  it.each([
    ["2025-06-18", "tools/call", '{"content":[{"type":"text"}]}', ["$.content[0].text is missing"]],
    [
      "2025-06-18",
      "tools/call",
      '{"content":null,"isError":"no"}',
      ["$.content must be an array, not null", '$.isError must be true or false, not "no"'],
    ],
    ["2025-06-18", "tools/call", "[]", ["$ must be an object, not an array"]],
    [
      "2024-11-05",
      "tools/call",
      '{"content":[{"type":"audio"}]}',
      ['$.content[0].type must be "text", "image" or "resource", not "audio"'],
    ],
    [
      "2025-06-18",
      "tools/call",
      '{"content":[{"type":"constructor"}]}',
      [expect.stringContaining("$.content[0].type must be")],
    ],
    [
      "2025-11-25",
      "tools/call",
      '{"content":[],"structuredContent":[]}',
      ["$.structuredContent must be an object, not an array"],
    ],
    ["2026-07-28", "tools/call", '{"resultType":"complete","content":[],"structuredContent":[]}', []],
    ["2026-07-28", "tools/call", '{"content":[]}', ["$.resultType is missing"]],
    [
      "2026-07-28",
      "tools/call",
      '{"resultType":"later","content":[]}',
      ['$.resultType must be "complete" or "input_required", not "later"'],
    ],
    ["2026-07-28", "tools/call", '{"resultType":"input_required"}', ["$ needs inputRequests or requestState"]],
    ["2026-07-28", "tools/call", '{"resultType":"input_required","requestState":"s"}', []],
    ["2026-07-28", "tools/list", '{"resultType":"complete","tools":[5],"ttlMs":30.0,"cacheScope":"public"}', []],
    [
      "2025-06-18",
      "completion/complete",
      '{"completion":{"values":[],"total":9007199254740993.5}}',
      ["$.completion.total must be an integer, not 9007199254740993.5"],
    ],
    [
      "2025-06-18",
      "resources/read",
      '{"contents":[{"uri":"a:b","blob":5}]}',
      ["$.contents[0].blob must be a string, not 5"],
    ],
    ["2025-06-18", "constructor", '{"anything":1}', []],
  ])("in %s of %s, %s", (revision, method, text, problems) => {
    expect(messagesOf(shapeProblems(method, parseJson(text), revision))).toEqual(problems);
  });

  it("has at most ten problems, each of one short line", () => {
    const problems = shapeProblems("tools/call", { content: Array(50_000).fill("a\n".repeat(500)) }, "2025-06-18");
    expect(problems).toHaveLength(10);
    expect(problems[9].message).toMatch(/^\$\.content\[9\] .{1,100}$/);
  });
});

it("judges an entry of a list by its revision", () => {
  const tool = { name: "a", inputSchema: { type: "object", properties: { "any thing": true } } };
  expect(messagesOf(itemProblems(listOf("tools/list"), tool, "2025-11-25"))).toEqual([
    '$.inputSchema.properties["any thing"] must be an object, not true',
  ]);
  expect(messagesOf(itemProblems(listOf("tools/list"), tool, "2026-07-28"))).toEqual([]);
});

it("starts the paths of an error at `error`", () => {
  expect(messagesOf(errorProblems({ code: "5" }))).toEqual([
    'error.code must be an integer, not "5"',
    "error.message is missing",
  ]);
  expect(messagesOf(errorProblems({ code: -32000, message: "", data: null }))).toEqual([]);
});

describe("a message", () => {
  const error = { code: -32700, message: "Parse error" };
  it.each([
    ["2025-06-18", { jsonrpc: "2.0", id: 1, result: {}, extra: 1 }, []],
    ["2025-06-18", { id: 1, result: {} }, ["$.jsonrpc is missing"]],
    ["2025-06-18", { jsonrpc: "2.0", id: 1 }, ["$ needs a method, a result or an error"]],
    ["2025-06-18", { jsonrpc: "2.0", id: 1, result: {}, error: null }, ["$ has both result and error"]],
    ["2025-06-18", { jsonrpc: "2.0", id: null, error }, []],
    ["2025-06-18", { jsonrpc: "2.0", error }, ["$.id is missing"]],
    ["2025-11-25", { jsonrpc: "2.0", error }, []],
    [
      "2025-06-18",
      { jsonrpc: "2.0", method: "notifications/progress", params: { progress: 1 } },
      ["$.params.progressToken is missing"],
    ],
    [
      "2026-07-28",
      { jsonrpc: "2.0", id: 1, method: "ping" },
      ["$ is a request, which a server may not send in 2026-07-28"],
    ],
    ["2025-03-26", [{ jsonrpc: "2.0", id: 1, result: {} }], []],
    ["2025-06-18", [{ jsonrpc: "2.0", id: 1, result: {} }], ["$ must be an object, not an array"]],
  ])("in %s, %j", (revision, message, problems) => {
    expect(messagesOf(messageProblems(message, revision))).toEqual(problems);
  });
});
