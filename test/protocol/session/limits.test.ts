import { describe, expect, test } from "vitest";
import { DEFAULT_LIMITS } from "../../../src/model/limits.ts";
import { requestAllPages } from "../../../src/protocol/session/pages.ts";
import { call, connect, HANDSHAKE, PATIENT, STATELESS, textOf } from "./servers.ts";

const past = (name) => ({ kind: "fault", reason: "limit", message: expect.stringContaining(`limits.${name} `) });
const TRANSPORTS = ["stdio", "streamable-http", "sse"];

describe.concurrent("limits", () => {
  test.for(TRANSPORTS)("a 20 MB result is within them on %s", async (transport, t) => {
    const { session } = await connect(t, "faulty", { transport });
    expect((await textOf(session, "large")).length).toBe(20_000_000);
  });

  test.for([
    ["faulty", "endless_line", "stdio"],
    ["faulty-http", "endless_event", "streamable-http"],
    ...TRANSPORTS.map((transport) => ["faulty", "large", transport]),
  ])("messageBytes stops %s's %s on %s", async ([name, tool, transport], t) => {
    const { session } = await connect(t, name, { transport, limits: { messageBytes: 500_000 } });
    expect(await call(session, tool, { megabytes: 1 })).toMatchObject(past("messageBytes"));
  });

  test.for(TRANSPORTS)("nesting fails only the deep call on %s", async (transport, t) => {
    const { session } = await connect(t, "faulty", { transport });
    const replies = await Promise.all([call(session, "deep"), textOf(session, "echo", { text: "fine" })]);
    expect(replies).toMatchObject([past("nesting"), "fine"]);
  });

  test("stderrBytes keeps the end of 50 MB", async (t) => {
    const { session } = await connect(t, "faulty", { limits: { stderrBytes: 100 } });
    expect(await textOf(session, "stderr_flood")).toBe("flooded");
    await t.expect.poll(() => session.stderr(), { timeout: 30_000 }).toBe(`…${"x".repeat(86)}the last words`);
  });

  test("notifications fails a flooded call, and later waits until a reset", async (t) => {
    const { session } = await connect(t, "faulty", { limits: { notifications: 10 } });
    expect(await call(session, "notification_flood", { count: 11 })).toEqual(past("notifications"));
    expect(await session.waitFor(() => false, PATIENT)).toEqual(past("notifications"));
    await session.reset();
    expect(await textOf(session, "notification_flood", { count: 10 })).toBe("flooded");
    expect(await session.waitFor(() => true, PATIENT)).toMatchObject({ result: { data: "again" } });
  });

  test("messageBytes bounds the notifications that are held", async (t) => {
    const { session } = await connect(t, "faulty", { limits: { messageBytes: 5000 } });
    await call(session, "notification_flood", { count: 6, data: "x".repeat(1000) });
    expect(await session.waitFor(() => false, PATIENT)).toEqual(past("messageBytes"));
  });

  test.for([HANDSHAKE, STATELESS])("inputRounds ends endless questions in %s", async (protocol, t) => {
    const { session } = await connect(t, "faulty", { protocol, limits: { inputRounds: 3 } });
    const reply = await call(session, "ask_for_ever", {}, { respond: { roots: [{ roots: [] }] } });
    expect(reply).toMatchObject(past("inputRounds"));
    expect(reply.asked).toHaveLength(4);
  });
});

describe.concurrent("pages", () => {
  async function list(t, mode) {
    const { session } = await connect(t, "pages", { flags: ["--mode", mode] });
    return requestAllPages(session, "tools/list", undefined, PATIENT, { ...DEFAULT_LIMITS, pages: 5 });
  }

  test("are joined, past an empty cursor", async (t) => {
    const { result } = await list(t, "finite");
    expect(result.tools.map(({ name }) => name)).toEqual(["first", "second", "echo"]);
    expect(result).not.toHaveProperty("nextCursor");
  });

  test("go on while one cursor gives new ones", async (t) => {
    expect((await list(t, "scroll")).result.tools.map(({ name }) => name)).toEqual(["first", "second", "echo"]);
  });

  test("stop at a repeated cursor", async (t) => {
    expect(await list(t, "repeat")).toMatchObject({
      reason: "protocol",
      message: expect.stringContaining('cursor "again"'),
    });
  });

  test("stop at the limit", async (t) => {
    expect(await list(t, "endless")).toEqual(past("pages"));
  });
});
