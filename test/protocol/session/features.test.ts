import { describe, expect, test } from "vitest";
import { call, connect, fixture, PATIENT, STATELESS, textOf, WAYS } from "./servers.ts";

const named = (method) => (notification) => notification.method === method;
const UPDATED = named("notifications/resources/updated");
const accept = (content) => ({ action: "accept", content });

describe.concurrent.for(WAYS)("on $transport in $protocol", (way) => {
  test("progress and logs reach only their own request", async (t) => {
    const { session, received } = await connect(t, "plain", way);
    const progress = async (to) => {
      const seen = [];
      await call(session, "count", { to }, { onProgress: (params) => seen.push(params.progress) });
      return seen;
    };
    const logs = async (data) => {
      const seen = [];
      await call(session, "log", { data }, { logLevel: "debug", onLog: (params) => seen.push(params.data) });
      return seen;
    };
    const seen = await Promise.all([
      progress(2),
      progress(3),
      call(session, "log", { data: "c" }),
      logs("a"),
      logs("b"),
    ]);
    expect(seen).toEqual([[1, 2], [1, 2, 3], expect.anything(), ["a"], ["b"]]);
    const level =
      way.protocol === STATELESS
        ? received("tools/call").at(-1).params._meta["io.modelcontextprotocol/logLevel"]
        : received("logging/setLevel")[0].params.level;
    expect(level).toBe("debug");
  });

  test("a subscription brings notifications, early or late, until a reset", async (t) => {
    const { session, warnings } = await connect(t, "plain", way);
    const uri = "test://a";
    expect(await session.subscribe({ resources: [uri], listChanged: ["tools"] }, PATIENT)).toMatchObject({
      result: {},
    });
    await call(session, "touch", { uri });
    const changed = session.waitFor(named("notifications/tools/list_changed"), PATIENT);
    await call(session, "change_tools");
    expect(await changed).toMatchObject({ kind: "result" });
    expect(await session.waitFor(UPDATED, PATIENT)).toMatchObject({ result: { uri } });
    expect(await session.waitFor(UPDATED, { timeoutMs: 20 })).toMatchObject({ reason: "timeout" });

    await call(session, "log", { data: "left over" });
    await session.reset();
    await t.expect.poll(() => textOf(session, "touch", { uri }), { timeout: 30_000 }).toBe("false");
    expect(await session.waitFor(named("notifications/message"), { timeoutMs: 20 })).toMatchObject({
      reason: "timeout",
    });
    expect(await session.subscribe({ listChanged: ["prompts"] }, PATIENT)).toMatchObject({
      error: { code: -32601, message: expect.stringContaining("prompts") },
    });
    expect(warnings).toEqual([]);
  });

  test("questions get their scripted answers in order, with the schema's defaults", async (t) => {
    const { session } = await connect(t, "plain", way);
    const sample = { role: "assistant", model: "m", content: { type: "text", text: "hi" } };
    const roots = { roots: [{ uri: "file:///a" }] };
    const respond = { elicitation: [accept({ age: 7 }), { action: "decline" }], sampling: [sample], roots: [roots] };
    const kinds = ["elicitation", "sampling", "roots", "elicitation", "elicitation"];
    const { result, asked } = await call(session, "ask", { kinds }, { respond });
    const declined = { action: "decline" };
    const filled = accept({ name: "Ada", age: 7, verified: false });
    expect(JSON.parse(result.content[0].text)).toEqual([filled, sample, roots, declined, declined]);
    expect(asked.slice(0, 3)).toEqual([
      { method: "elicitation/create", params: expect.objectContaining({ message: "Who are you?" }) },
      { method: "sampling/createMessage", params: { messages: [], maxTokens: 1 } },
      { method: "roots/list" },
    ]);
  });

  test("a question never gets another request's answer", async (t) => {
    const { session } = await connect(t, "plain", way);
    const answering = (name) => textOf(session, "ask", {}, { respond: { elicitation: [accept({ name })] } });
    const unscripted = { kind: "input-required", asked: [{ method: "elicitation/create" }] };
    const replies = [
      call(session, "ask"),
      textOf(session, "slow", { ms: 50 }),
      answering("Bo"),
      call(session, "ask"),
      answering("Cy"),
    ];
    expect(await Promise.all(replies)).toMatchObject([
      unscripted,
      "done",
      expect.stringContaining('"Bo"'),
      unscripted,
      expect.stringContaining('"Cy"'),
    ]);
  });

  test("a signal cancels a request, and each request sees only its own frames", async (t) => {
    const { session } = await connect(t, "plain", way);
    const controller = new AbortController();
    const cancelled = call(session, "slow", { ms: 60_000 }, { signal: controller.signal });
    const frames = [];
    await Promise.all([
      call(session, "echo", { text: "theirs" }),
      call(session, "echo", { text: "mine" }, { onFrame: (frame) => frames.push(frame) }),
    ]);
    controller.abort();
    expect(await cancelled).toMatchObject({ kind: "fault", reason: "cancelled" });
    expect(frames.filter(({ direction }) => direction !== "note")).toMatchObject([
      { direction: "sent", text: expect.stringContaining("mine") },
      { direction: "received", text: expect.stringContaining("mine") },
    ]);
  });
});

test("roots that are asked for unprompted fail no request", async (t) => {
  const roots = { roots: [{ uri: "file:///a" }] };
  const session = await fixture(t, "early-roots").open({ clientCapabilities: { roots: {} }, roots });
  expect(await call(session, "roots")).toEqual({
    kind: "result",
    result: { content: [{ type: "text", text: JSON.stringify([roots, roots]) }] },
  });
});
