import { describe, expect, test } from "vitest";
import { REVISIONS } from "../../../src/model/revision.ts";
import { connect, fixture, HANDSHAKE, isRunning, STATELESS, textOf } from "./servers.ts";

describe.concurrent("revision detection", () => {
  const pairs = REVISIONS.flatMap((revision) => ["stdio", "streamable-http"].map((transport) => [revision, transport]));

  test.for(pairs)("finds %s on %s", async ([revision, transport], t) => {
    const { session, warnings } = await connect(t, "plain", { transport, flags: ["--revisions", revision] });
    expect(session.server).toMatchObject({
      protocolVersion: revision,
      serverInfo: { name: "fixture" },
      capabilities: { tools: {} },
    });
    expect(await textOf(session, "echo", { text: "hi" })).toBe("hi");
    expect(warnings).toEqual([]);
  });

  test("prefers the newest revision", async (t) => {
    const { session } = await connect(t, "plain");
    expect(session.server.protocolVersion).toBe(STATELESS);
  });

  test("sends no probe where the revision is pinned", async (t) => {
    const { session, journal } = await connect(t, "plain", { protocol: HANDSHAKE });
    await textOf(session, "echo");
    expect(journal().flatMap(({ method }) => method ?? [])).toEqual([
      "initialize",
      "notifications/initialized",
      "tools/call",
    ]);
  });

  test.for([
    ["exit", 4],
    ["ignore", 3],
    ["null-id", 3],
  ])("falls back when the probe meets %s, and probes once for all sessions", async ([mode, starts], t) => {
    const server = fixture(t, "probe-shy", { flags: ["--mode", mode] });
    const sessions = [...(await Promise.all([server.open(), server.open()])), await server.open()];
    for (const session of sessions) {
      expect(session.server.protocolVersion).toBe("2025-06-18");
      expect(await textOf(session, "echo", { text: "hi" })).toBe("hi");
    }
    expect(server.received("server/discover")).toHaveLength(1);
    expect(server.starts()).toHaveLength(starts);
    expect(server.warnings).toEqual([]);
  });

  test("replaces a server that the probe has wedged", async (t) => {
    const { session, starts } = await connect(t, "probe-shy", { flags: ["--mode", "wedge"], startupTimeoutMs: 4000 });
    expect(await textOf(session, "echo", { text: "hi" })).toBe("hi");
    expect(starts().map(isRunning)).toEqual([false, true]);
  });

  test("lets a late discovery result win", async (t) => {
    const { session, received, warnings } = await connect(t, "slow-start");
    expect(session.server.protocolVersion).toBe(STATELESS);
    expect(received("initialize")).toHaveLength(1);
    expect(warnings).toEqual([]);
  });

  test("does not keep a slow server of both eras that has also taken initialize", async (t) => {
    const flags = ["--mode", "1200", "--revisions", `${HANDSHAKE},${STATELESS}`];
    const { session, starts } = await connect(t, "slow-start", { flags });
    expect(session.server.protocolVersion).toBe(STATELESS);
    expect(starts().map(isRunning)).toEqual([false, true]);
  });

  test("says who is asking in each stateless request, and lets a spec overrule it", async (t) => {
    const server = fixture(t, "plain");
    const session = await server.open({ clientCapabilities: { sampling: {} } });
    await session.request("tools/list", undefined, { timeoutMs: 30_000 });
    await session.request(
      "tools/list",
      { _meta: { "io.modelcontextprotocol/protocolVersion": "x" } },
      { timeoutMs: 30_000 },
    );
    const meta = (version) => ({
      "io.modelcontextprotocol/protocolVersion": version,
      "io.modelcontextprotocol/clientCapabilities": { sampling: {} },
      "io.modelcontextprotocol/clientInfo": { name: "mcp-rigor", version: expect.any(String) },
    });
    expect(server.received("tools/list").map(({ params }) => params._meta)).toEqual([meta(STATELESS), meta("x")]);
  });
});
