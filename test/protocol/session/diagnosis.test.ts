import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { missesVersion } from "../../../src/protocol/session/diagnosis.ts";
import { fixture, HANDSHAKE, isRunning, SERVERS, STATELESS, temporaryFolder } from "./servers.ts";

test.for([
  ['Missing "protocolVersion": give one', true],
  [String.raw`invalid params: "{\"_meta\":{\"io.modelcontextprotocol/protocolVersion\":\"2026-07-28\"}}"`, false],
  ["invalid: {'io.modelcontextprotocol/protocolVersion': '2026-07-28'}", false],
])("an error that only quotes the request's version does not miss it: %s", ([message, misses]) => {
  expect(missesVersion({ kind: "error", error: { code: -32602, message } })).toBe(misses);
});

describe.concurrent("a server that will not start", () => {
  test.for([
    [{ command: "no-such-toolchain" }, /not on PATH/, /Install it/, true],
    [{ command: "./target/server" }, /target.server does not exist/, /Build it first/, undefined],
    [{ command: "plain.mjs" }, /not on PATH/, /Write \.\/plain\.mjs/, undefined],
    [{ command: "./README.md" }, /not an executable/, /chmod/, undefined],
    [{ command: "node plain.mjs" }, /no program named/, /No shell is used/, undefined],
    [{ cwd: join(SERVERS, "nowhere") }, /nowhere does not exist/, /`cwd`/, undefined],
    [{ command: "no-such-toolchain", cwd: join(SERVERS, "nowhere") }, /nowhere does not exist/, /`cwd`/, undefined],
  ])("is explained for %j", async ([entry, message, fix, toolchainMissing], t) => {
    const diagnosis = await fixture(t, "plain", entry).diagnosis();
    expect(diagnosis).toMatchObject({ stage: "start", cwd: entry.cwd ?? SERVERS });
    expect(diagnosis.message).toMatch(message);
    expect(diagnosis.fix).toMatch(fix);
    expect(diagnosis.toolchainMissing).toBe(toolchainMissing);
  });

  test("has its missing interpreter named", async (t) => {
    const cwd = temporaryFolder(t);
    writeFileSync(join(cwd, "server"), "#!/bin/sh\r\n", { mode: 0o755 });
    expect((await fixture(t, "plain", { cwd, command: "./server" }).diagnosis()).message).toMatch(/interpreter/);
  });

  test("has its unset variable named", async (t) => {
    const { message } = await fixture(t, "plain", { env: { KEY: "${env.UNSET}" } }).diagnosis();
    expect(message).toContain("${env.UNSET} has no value");
  });

  test.for(["stdio", "streamable-http"])("shows its command, exit code and stderr on %s", async (transport, t) => {
    const args = ["-e", "console.error('no database'); process.exit(4)"];
    expect(
      await fixture(t, "plain", { transport, args, flags: [], env: { PORT: "${port}" } }).diagnosis(),
    ).toMatchObject({
      message: expect.stringContaining("exited with code 4"),
      command: expect.stringContaining("no database"),
      cwd: SERVERS,
      exitCode: 4,
      stderr: "no database\n",
    });
  });

  test("is told to listen where it does not", async (t) => {
    const entry = { transport: "streamable-http", args: ["plain.mjs"], startupTimeoutMs: 300 };
    const { message, fix } = await fixture(t, "plain", entry).diagnosis();
    expect(message).toMatch(/did not listen on 127\.0\.0\.1:\d+ within 300 ms/);
    expect(fix).toContain("${port}");
  });

  const mistakes = [
    ["no-discover", /stateless, but has no server\/discover/],
    ["bare-version", /bare _meta\.protocolVersion/],
  ].flatMap((row) => [
    [...row, { protocol: "auto" }],
    [...row, { protocol: STATELESS }],
    [...row, { transport: "streamable-http" }],
  ]);

  test.for(mistakes)("%s is told %s under %j", async ([name, message, entry], t) => {
    const server = fixture(t, name, entry);
    expect((await server.diagnosis()).message).toMatch(message);
    expect(server.starts().filter(isRunning)).toEqual([]);
  });

  test.for([
    ["silent", 1000],
    ["eager", Number.POSITIVE_INFINITY],
  ])("gets framing suggested when it wants Content-Length and is %s", async ([mode, startupTimeoutMs], t) => {
    const { fix } = await fixture(t, "content-length", { flags: ["--mode", mode], startupTimeoutMs }).diagnosis();
    expect(fix).toContain("`framing: content-length`");
  });

  test.for([
    ["2025-03-26", HANDSHAKE, /does not agree to 2025-03-26.*chose "2025-11-25"/],
    [STATELESS, HANDSHAKE, /does not agree to 2026-07-28/],
    [HANDSHAKE, STATELESS, /does not agree to 2025-11-25/],
    ["auto", "2023-01-01", /no revision in common.*2023-01-01/],
  ])("is refused when %s is wanted and it speaks %s", async ([protocol, spoken, message], t) => {
    expect((await fixture(t, "plain", { protocol, flags: ["--revisions", spoken] }).diagnosis()).message).toMatch(
      message,
    );
  });

  test("is stopped when the run is interrupted", async (t) => {
    const controller = new AbortController();
    const server = fixture(t, "probe-shy", { flags: ["--mode", "wedge"], signal: controller.signal });
    const diagnosis = server.diagnosis();
    await t.expect.poll(server.starts, { timeout: 30_000 }).toHaveLength(1);
    controller.abort();
    expect((await diagnosis).message).toMatch(/interrupted/);
    expect(server.starts().map(isRunning)).toEqual([false]);
  });
});
