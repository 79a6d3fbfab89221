import { describe, expect, test } from "vitest";
import { call, connect, fixture, HANDSHAKE, PATIENT, STATELESS, textOf } from "../session/servers.ts";

const transport = "streamable-http";
const requestsOf = (journal) => journal().filter(({ http }) => http);
const containing = (text) => expect.stringContaining(text);

describe.concurrent.for([HANDSHAKE, STATELESS])("Streamable HTTP in %s", (protocol) => {
  const faulty = (t, mode = "none", entry = {}) =>
    connect(t, "faulty-http", { transport, protocol, flags: ["--mode", mode], ...entry });

  test("reads a stream with CRLF, comments, an empty first event and data on two lines", async (t) => {
    const { session, warnings } = await faulty(t);
    expect(await textOf(session, "odd_stream")).toBe("é😀");
    expect(warnings).toEqual([]);
  });

  test("keeps its connections over JSON and stream replies", async (t) => {
    const { session, journal } = await faulty(t);
    for (let turn = 0; turn < 20; turn++) await call(session, turn % 2 ? "echo" : "odd_stream");
    const calls = requestsOf(journal).filter(({ carries }) => carries === "tools/call");
    expect(calls).toHaveLength(20);
    expect(new Set(calls.map(({ connection }) => connection)).size).toBeLessThanOrEqual(3);
  });

  test.for([413, 502])("reports status %i with a short excerpt, and goes on", async (status, t) => {
    const { session } = await faulty(t);
    const reply = await call(session, "html_page", { status });
    expect(reply).toEqual({ kind: "http", httpStatus: status, message: containing("<html> <h1>Sorry</h1>") });
    expect(reply.message).toMatch(new RegExp(`^HTTP ${status} .{0,250}$`));
    expect(await call(session, "echo")).toMatchObject({ kind: "result", httpStatus: 200 });
  });

  test("takes an error in the body of an error status for the answer", async (t) => {
    const { session } = await faulty(t);
    expect(await call(session, "error_status")).toEqual({
      kind: "error",
      httpStatus: 400,
      error: { code: -32600, message: "No" },
    });
  });

  test("warns of a wrong media type", async (t) => {
    const { session, warnings } = await faulty(t);
    expect(await textOf(session, "wrong_type")).toBe("typed");
    expect(warnings).toEqual([{ code: "media-type", message: containing("text/plain") }]);
  });

  test.for([
    ["drop_connection", "dropped the connection"],
    ["drop_stream", "dropped the stream"],
  ])("names %s, and does not call the tool again", async ([tool, message], t) => {
    const { session, received } = await faulty(t);
    expect(await call(session, tool)).toMatchObject({
      kind: "fault",
      reason: "connection",
      message: containing(message),
    });
    expect(received("tools/call")).toHaveLength(1);
    expect(await textOf(session, "echo", { text: "next" })).toBe("next");
  });

  test("sends the entry's headers, which a step can change or remove", async (t) => {
    const { session } = await faulty(t, "token", { headers: { Authorization: "Bearer ${env.TOKEN}" } });
    for (const authorization of [null, "Bearer wrong"]) {
      expect(await call(session, "echo", {}, { headers: { authorization } })).toMatchObject({
        kind: "http",
        httpStatus: 401,
      });
    }
    expect(await call(session, "echo", {}, { headers: { "X-Note": "a\r\nb" } })).toMatchObject({
      message: containing("A header cannot be sent"),
    });
    expect(await textOf(session, "echo", { text: "in" })).toBe("in");
  });

  test("follows a 307 within the origin, with its credentials", async (t) => {
    const { session, journal } = await faulty(t, "redirect", { headers: { "X-Key": "k" } });
    expect(await textOf(session, "echo", { text: "hi" })).toBe("hi");
    expect(requestsOf(journal).at(-1)).toMatchObject({ path: "/mcp/", headers: { "x-key": "k" } });
  });

  test("follows a 307 to another origin, without its credentials", async (t) => {
    const other = await connect(t, "plain", { transport, protocol: STATELESS });
    const address = `http://${requestsOf(other.journal)[0].headers.host}/mcp`;
    const headers = { Authorization: "Bearer ${env.TOKEN}", "X-Key": "${env.TOKEN}", Cookie: "k=${env.TOKEN}" };
    const { session, journal } = await faulty(t, address, { headers });
    expect(await textOf(session, "echo", { text: "hi" }, { headers: { "X-Step": "open-sesame" } })).toBe("hi");
    expect(JSON.stringify(journal())).toContain("open-sesame");
    expect(other.received("tools/call")).toHaveLength(1);
    expect(JSON.stringify(other.journal())).not.toContain("open-sesame");
  });
});

describe.concurrent("sessions over HTTP", () => {
  test("before 2026-07-28, every request after the handshake names the session, and DELETE ends it", async (t) => {
    const { session, journal } = await connect(t, "plain", { transport, protocol: HANDSHAKE });
    await call(session, "echo");
    await session.close();
    const [first, ...rest] = requestsOf(journal).filter(({ carries }) => carries !== "ping");
    expect(first.headers.accept).toBe("application/json, text/event-stream");
    expect(first.headers).not.toHaveProperty("mcp-session-id");
    expect(rest.map(({ http, carries }) => carries ?? http)).toEqual([
      "notifications/initialized",
      "GET",
      "tools/call",
      "DELETE",
    ]);
    const named = new Set(rest.map(({ headers }) => `${headers["mcp-protocol-version"]} ${headers["mcp-session-id"]}`));
    expect([...named]).toEqual([expect.stringMatching(/^2025-11-25 [\da-f-]{36}$/)]);
  });

  test("2026-07-28 has only POST, and resumes nothing", async (t) => {
    const { session, journal } = await connect(t, "faulty-http", { transport });
    expect(await call(session, "interrupt_stream")).toMatchObject({ message: containing("dropped the stream") });
    await session.close();
    expect(requestsOf(journal).map(({ http }) => http)).toEqual(["POST", "POST"]);
  });

  test("a stream is resumed from its last event, after the server's retry time", async (t) => {
    const { session, journal } = await connect(t, "faulty-http", { transport, protocol: HANDSHAKE });
    expect(await textOf(session, "interrupt_stream")).toBe("resumed");
    expect(requestsOf(journal).at(-1)).toMatchObject({ http: "GET", headers: { "last-event-id": "e1" } });
    expect(journal()).toContainEqual({ resumedEarly: false });
  });

  test.for(["no-get", "quiet-get"])("a server with %s is used without a warning", async (mode, t) => {
    const { session, warnings } = await connect(t, "faulty-http", {
      transport,
      protocol: HANDSHAKE,
      flags: ["--mode", mode],
    });
    expect(await textOf(session, "echo", { text: "hi" })).toBe("hi");
    expect(warnings).toEqual([]);
  });

  test("a session that the server has forgotten is no longer alive", async (t) => {
    const { session } = await connect(t, "faulty-http", { transport, protocol: HANDSHAKE });
    await call(session, "forget_session");
    expect(await session.request("ping", undefined, PATIENT)).toMatchObject({ kind: "http", httpStatus: 404 });
    expect(session.alive).toBe(false);
  });

  test("each start gets a port of its own, and is awaited", async (t) => {
    const server = fixture(t, "slow-start", { transport, protocol: STATELESS, flags: ["--mode", "300"] });
    await Promise.all([server.open(), server.open(), server.open()]);
    expect(new Set(requestsOf(server.journal).map(({ headers }) => headers.host)).size).toBe(3);
  });

  test("a challenge is passed to the authorization, whose token is then sent", async (t) => {
    let token: string | undefined;
    const authorization = {
      token: async () => token,
      challenged: async ({ headers }) => {
        token = headers["www-authenticate"] === "Bearer" ? "open-sesame" : undefined;
        return true;
      },
    };
    const { session } = await connect(t, "faulty-http", { transport, flags: ["--mode", "token"], authorization });
    expect(await textOf(session, "echo", { text: "in" })).toBe("in");
  });
});
