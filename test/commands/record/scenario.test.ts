import { describe, expect, test } from "vitest";
import { parseJson } from "../../../src/base/json/parse.ts";
import { stringifyJson } from "../../../src/base/json/stringify.ts";
import { Conversation } from "../../../src/commands/record/conversation.ts";
import { RecordedScenario } from "../../../src/commands/record/scenario.ts";
import { caseInput } from "../../../src/config/write/case-input.ts";
import { DEFAULT_LIMITS } from "../../../src/model/limits.ts";
import { Redactor } from "../../../src/secrets/redactor.ts";

const UUID = "3f2b8c1e-9a4d-4e7f-b1c2-5d6e7f8a9b0c";
const text = (value) => ({ content: [{ type: "text", text: value }] });
const data = (structuredContent) => ({ content: [], structuredContent });
const call = (id, name, input, more = {}) => ({
  id,
  method: "tools/call",
  params: { name, arguments: input, ...more },
});

/** The steps that these messages give. Each is `[">", message]` from the host, or `["<", message]` from the server. */
function stepsOf(messages, { entry = {}, redactor = new Redactor() } = {}) {
  const conversation = new Conversation(DEFAULT_LIMITS, () => {});
  const scenario = new RecordedScenario(conversation, { toolNames: {}, ...entry }, redactor);
  scenario.places.push(["/tmp/box", "sandbox"]);
  for (const [way, message] of messages) conversation[way === ">" ? "fromHost" : "fromServer"](stringifyJson(message));
  return caseInput(scenario.toCase("a"), ".").steps;
}

const inTurn = (...calls) =>
  calls.flatMap(([name, input, result = text("ok")], id) => [
    [">", call(id, name, input)],
    ["<", { id, result }],
  ]);
const lastInput = (...calls) => stepsOf(inTurn(...calls)).at(-1).tool.arguments;

test("a call that becomes a task is one step, which ends as its task does", () => {
  const ask = (id, method, more) => [">", { id, method, params: { taskId: "t", ...more } }];
  const inputRequests = { q: { method: "elicitation/create" } };
  const steps = stepsOf([
    [">", call(1, "old", {}, { task: {} })],
    ["<", { id: 1, result: { task: { taskId: "t" } } }],
    ask(2, "tasks/get"),
    ["<", { id: 2, result: { status: "completed" } }],
    ask(3, "tasks/result"),
    ["<", { id: 3, result: text("ok") }],
    [">", call(4, "new", {})],
    ["<", { id: 4, result: { resultType: "task", taskId: "t" } }],
    ask(5, "tasks/get"),
    ["<", { id: 5, result: { status: "input_required", inputRequests } }],
    ask(6, "tasks/update", { inputResponses: { q: { action: "decline" } } }),
    ask(7, "tasks/get"),
    ["<", { id: 7, result: { status: "failed", error: { code: 1, message: "No." } } }],
  ]);
  expect(steps).toEqual([
    { request: { method: "tools/call", params: { name: "old", arguments: {}, task: {} } } },
    {
      tool: { name: "new", arguments: {} },
      respond: { elicitation: { action: "decline" } },
      assert: { success: false },
    },
  ]);
});

describe("an id that comes back", () => {
  test.each([
    ["a counter", data({ id: 1 }), { noteId: 1, count: 1 }, { noteId: "${id}", count: 1 }],
    ["in prose", text("Created note #41."), { id: 41 }, { id: "${id}" }],
    ["in JSON text", text('{"ticket":{"key":"T-9"}}'), { key: "T-9" }, { key: "${key}" }],
    ["inside a text", data({ id: UUID }), { uri: `note://${UUID}/x` }, { uri: "note://${id}/x" }],
    ["late in a list", data({ all: [...Array(30).keys()].map((id) => ({ id })) }), { id: 3 }, { id: "${id}" }],
    ["under any name", text("Session: k3Jx9Qm2Lp7Zr4Tw"), { s: "k3Jx9Qm2Lp7Zr4Tw" }, { s: "${id}" }],
    ["as a credential", data({ token: "k3Jx9Qm2Lp7Z" }), { token: "k3Jx9Qm2Lp7Z" }, { token: "${token}" }],
  ])("%s is captured", (_, result, sent, written) => {
    expect(lastInput(["make", {}, result], ["use", sent])).toEqual(written);
  });

  test("is taken from the call about its own kind of thing", () => {
    const steps = stepsOf(
      inTurn(
        ["create_project", {}, data({ id: 1 })],
        ["create_issue", { projectId: 1 }, data({ id: 1, projectId: 1 })],
        ["link", { issueId: 1, projectId: 1 }],
      ),
    );
    expect(steps.map(({ capture }) => Object.keys(capture ?? {}))).toEqual([["id"], ["id2"], []]);
    expect(steps[2].tool.arguments).toEqual({ issueId: "${id2}", projectId: "${id}" });
  });

  test("is not captured where the host chose it, or sent it before it was given", () => {
    expect(lastInput(["put", { id: UUID }, data({ id: UUID })], ["get", { id: UUID }])).toEqual({ id: UUID });
    const [ask, answer, use, used] = inTurn(["make", {}, data({ id: 5 })], ["get", { id: 5 }]);
    expect(stepsOf([ask, use, answer, used])[1].tool.arguments).toEqual({ id: 5 });
  });
});

test("secrets become variables wherever they stand, and each its own", () => {
  const redactor = new Redactor([{ name: "API_KEY", value: "made-up-key-1" }], ["sk-\\w+"]);
  const input = {
    note: "first made-up-Pass9, then $made-up-key-1",
    db: "postgres://me:made-up-db-2@h/d",
    body: '{"client_secret":"made-up-3"}',
    keys: ["sk-one", "sk-two", "sk-one"],
  };
  const steps = stepsOf(inTurn(["a", input], ["b", { password: "made-up-Pass9", pin: "12" }]), { redactor });
  expect(steps.map(({ tool }) => tool.arguments)).toEqual([
    {
      note: "first ${env.PASSWORD}, then ${env.API_KEY}",
      db: "postgres://me:${env.URL_CREDENTIAL}@h/d",
      body: '{"client_secret":"${env.CLIENT_SECRET}"}',
      keys: ["${env.KEYS}", "${env.KEYS_2}", "${env.KEYS}"],
    },
    { password: "${env.PASSWORD}", pin: "${env.PIN}" },
  ]);
});

test("digits, keys and the sandbox are kept, under the names that the specs use", () => {
  const input = parseJson('{"n":9007199254740993,"f":30.0,"${k}":"/tmp/box/a","ids":[]}');
  const entry = { toolNames: { ours: "theirs" }, argumentNames: { ours: { names: "ids" } } };
  expect(stringifyJson(stepsOf(inTurn(["theirs", input]), { entry })[0].tool)).toBe(
    '{"name":"ours","arguments":{"n":9007199254740993,"f":30.0,"$${k}":"${sandbox}/a","names":[]}}',
  );
});

test("a call that is sent again with its input is one step", () => {
  const accepted = { action: "accept", content: { name: "Ada" } };
  const asking = {
    resultType: "input_required",
    inputRequests: { q: { method: "elicitation/create" } },
    requestState: "s",
  };
  const steps = stepsOf([
    [">", call(1, "ask", {}, { _meta: { progressToken: 1 } })],
    ["<", { id: 1, result: asking }],
    [">", call(2, "ask", {}, { inputResponses: { q: accepted }, requestState: "s" })],
    ["<", { id: 2, result: text("ok") }],
    [">", call(3, "ask", {})],
    ["<", { id: 3, result: asking }],
  ]);
  const tool = { name: "ask", arguments: {} };
  expect(steps).toEqual([
    { tool, respond: { elicitation: accepted } },
    { tool, assert: { status: "input_required" } },
  ]);
});

test("steps keep the order of their requests, less those that got no answer", () => {
  const roots = { roots: [{ uri: "file:///tmp/box" }] };
  const steps = stepsOf([
    ["<", { id: 1, method: "roots/list" }],
    [">", { id: 1, result: roots }],
    [">", [call(1, "slow", {}), call("1", "quick", {}), call(2, "cancelled", {}), call(3, "lost", {})]],
    [">", { method: "notifications/cancelled", params: { requestId: 2 } }],
    ["<", { id: "1", error: { code: -32602, message: "no" } }],
    [
      "<",
      [
        { id: 2, result: {} },
        { id: 1, result: {} },
      ],
    ],
  ]);
  expect(steps).toEqual([
    { tool: { name: "slow", arguments: {} }, respond: { roots: { roots: [{ uri: "file://${sandbox}" }] } } },
    { tool: { name: "quick", arguments: {} }, assert: { success: false } },
  ]);
});
