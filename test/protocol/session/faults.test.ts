import { describe, expect, test } from "vitest";
import { ExactNumber } from "../../../src/base/json/value.ts";
import { call, connect, HANDSHAKE, PATIENT, STATELESS, textOf, WAYS } from "./servers.ts";

const faultOf = (reason, message) => ({ kind: "fault", reason, message: expect.stringMatching(message) });
const codesOf = (warnings) => warnings.map(({ code }) => code);

describe.concurrent("output that can still be read", () => {
  test("a banner and log lines are warnings", async (t) => {
    const { session, warnings } = await connect(t, "chatty", { protocol: STATELESS });
    expect(await textOf(session, "echo", { text: "hi" })).toBe("hi");
    expect(codesOf(warnings)).toEqual(["stray-output", "stray-output", "stray-output"]);
    expect(warnings[0].message).toContain("Fixture 1.0 is ready");
  });

  test.for([
    ["odd-bytes", "newline"],
    ["content-length", "content-length"],
  ])("%s gives back the same text", async ([name, framing], t) => {
    const { session, warnings } = await connect(t, name, { framing });
    const text = "a\u2028b\u2029 😀 é \uFFFD\r\n";
    expect(await textOf(session, "echo", { text })).toBe(text);
    expect(warnings).toEqual([]);
  });

  test("an error for a notification is a warning", async (t) => {
    const { session, warnings } = await connect(t, "null-id");
    expect(await textOf(session, "echo", { text: "hi" })).toBe("hi");
    expect(codesOf(warnings)).toEqual(["null-id"]);
  });

  test.for([
    ['\uFEFF{"jsonrpc":"2.0","id":ID,"result":{}}', ["byte-order-mark"]],
    ['{"id":ID,"result":{}}', ["bad-envelope"]],
    ['{"jsonrpc":"2.0","id":ID,"result":{},"error":null}', ["bad-envelope"]],
    ['[{"jsonrpc":"2.0","id":ID,"result":{}}]', ["batch"]],
    ['\n{"jsonrpc":"2.0","id":ID,"result":{}}', ["stray-output"]],
    ['{"jsonrpc":"2.0","id":"s","method":"ping"}\n{"jsonrpc":"2.0","id":ID,"result":{}}', ["server-request"]],
    ['{"jsonrpc":"2.0","id":ID.0,"result":{}}', []],
  ])("%j is an answer, with the warnings %j", async ([text, codes], t) => {
    const { session, warnings } = await connect(t, "faulty");
    expect(await call(session, "raw", { text })).toEqual({ kind: "result", result: {} });
    expect(codesOf(warnings)).toEqual(codes);
  });

  test.for(WAYS)(
    "digits, unknown fields and hostile text arrive as sent on $transport in $protocol",
    async (way, t) => {
      const { session } = await connect(t, "faulty", { ...way, env: { SECRET: "s3cret" } });
      const text = '{"jsonrpc":"2.0","id":ID,"result":{"n":9007199254740993,"extra":1}}';
      expect((await call(session, "raw", { text })).result).toEqual({
        n: new ExactNumber("9007199254740993"),
        extra: 1,
      });
      expect(await textOf(session, "hostile_text")).toBe("s3cret \x1b[31m \0 ]]> </script>\n::error::injected");
    },
  );
});

describe.concurrent("answers that belong to no request", () => {
  test("an id of another type answers nothing", async (t) => {
    const { session, warnings } = await connect(t, "faulty");
    const controller = new AbortController();
    const reply = call(session, "id_as_text", {}, { signal: controller.signal });
    await textOf(session, "echo");
    controller.abort();
    expect(await reply).toMatchObject({ kind: "fault", reason: "cancelled" });
    expect(codesOf(warnings)).toEqual(["unknown-id"]);
  });

  test.for([
    ["twice", "first", "duplicate-response"],
    ["unsent_id", "right", "unknown-id"],
  ])("%s gives no other call its answer", async ([tool, text, code], t) => {
    const { session, warnings } = await connect(t, "faulty");
    expect(await textOf(session, tool)).toBe(text);
    expect(await textOf(session, "echo", { text: "next" })).toBe("next");
    expect(codesOf(warnings)).toEqual([code]);
  });

  test("a late answer is neither an answer nor a warning", async (t) => {
    const { session, warnings } = await connect(t, "plain");
    expect(await call(session, "slow", { ms: 200 }, { timeoutMs: 1 })).toEqual(faultOf("timeout", /within 1 ms/));
    expect(await textOf(session, "slow", { ms: 300 })).toBe("done");
    expect(warnings).toEqual([]);
  });
});

describe.concurrent("a fault costs its own call", () => {
  test.for([
    ["raw", '{"jsonrpc":"2.0","id":ID}', /neither a result nor an error/],
    ["raw", '{"jsonrpc":"2.0","id":ID,"result":{},"error":{}}', /both a result and an error/],
    ["raw", '{"jsonrpc":"2.0","id":ID,"result":{"n":NaN}}', /not valid JSON/],
    ["raw", '{"result":{"n":NaN},"jsonrpc":"2.0","id":ID}', /not valid JSON/],
    ["bad_utf8", "", /not valid UTF-8/],
  ])("%s %s", async ([tool, text, message], t) => {
    const { session } = await connect(t, "faulty");
    const replies = await Promise.all([call(session, tool, { text }), textOf(session, "echo", { text: "fine" })]);
    expect(replies).toEqual([faultOf("protocol", message), "fine"]);
  });

  test.for(WAYS)("a hang is timed out and cancelled on $transport in $protocol", async (way, t) => {
    const { session, journal, received } = await connect(t, "faulty", way);
    expect(await call(session, "hang", {}, { timeoutMs: 500 })).toMatchObject(
      faultOf("timeout", /tools\/call within 500 ms/),
    );
    const byHangingUp = way.transport !== "stdio" && way.protocol === STATELESS;
    await t.expect.poll(() => received("tools/call"), { timeout: 30_000 }).toHaveLength(1);
    const requestId = received("tools/call")[0].id;
    const told = byHangingUp
      ? { hungUp: "tools/call" }
      : { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId, reason: "timeout" } };
    await t.expect.poll(journal, { timeout: 30_000 }).toContainEqual(told);
    expect(await session.responds()).toBe(true);
    expect(received("notifications/cancelled")).toHaveLength(byHangingUp ? 0 : 1);
  });

  test.for([HANDSHAKE, STATELESS])("a frozen server no longer responds in %s", async (protocol, t) => {
    const { session } = await connect(t, "faulty", { protocol });
    expect(await call(session, "freeze", {}, { timeoutMs: 100 })).toMatchObject({ reason: "timeout" });
    expect(await session.responds()).toBe(false);
  });
});

describe.concurrent("a server that goes away", () => {
  test.for(WAYS)("fails every wait with its exit code on $transport in $protocol", async (way, t) => {
    const { session, open, received } = await connect(t, "faulty", way);
    const bystanders = [call(session, "hang"), session.waitFor(() => true, PATIENT)];
    await t.expect.poll(() => received("tools/call"), { timeout: 30_000 }).toHaveLength(1);
    const replies = [...(await Promise.all([call(session, "crash"), ...bystanders])), await call(session, "echo")];
    for (const reply of replies) expect(reply).toMatchObject(faultOf("crash", /exited with code 3/));
    expect(session.alive).toBe(false);
    expect(session.stderr()).toContain("out of cheese");
    expect(await textOf(await open(), "echo", { text: "again" })).toBe("again");
  });

  test.for([
    ["kill_self", /ended by SIGKILL/],
    ["close_stdout", /closed its stdout without exiting/],
  ])("by %s is a crash", async ([tool, message], t) => {
    const { session } = await connect(t, "faulty");
    expect(await call(session, tool)).toEqual(faultOf("crash", message));
  });

  test("at the end of stdin first gives its pending answers", async (t) => {
    const { session } = await connect(t, "plain");
    expect(await Promise.all([50, 100].map((ms) => textOf(session, "slow", { ms })))).toEqual(["done", "done"]);
  });
});
