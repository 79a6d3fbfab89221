import { expect, test } from "vitest";
import { call, cellOf, echo, matrix, server, verdicts } from "../support/faulty.ts";

const warningsOf = ({ implementations }) => implementations.map(({ warnings }) => warnings.map(({ code }) => code));
const answers = (text) => ({ assert: { json: { path: "$.content[0].text", equals: text } } });

test("quirks that can be read past cost no cell, and the answers agree", async () => {
  const { exitCode, results, stdout } = await matrix(
    [
      server("chatty"),
      server("null-id"),
      server("odd-bytes"),
      server("pages"),
      server("content-length", { framing: "content-length" }),
      server("faulty-http", { http: true, flags: ["--mode", "redirect"] }),
    ],
    [echo("one"), echo("odd", "a\u2028😀\r\né")],
  ).test();
  expect(results.summary).toMatchObject({ cells: 12, passed: 12, agree: 2 });
  expect(exitCode).toBe(0);
  expect(warningsOf(results)).toEqual([["stray-output"], ["null-id"], [], [], [], []]);
  expect(results.implementations[3].surface.tools).toHaveLength(3);
  expect(stdout.replace(/\s+/g, " ").match(/Fixture 1.0 is ready \[stray-output, \d+ times\]/g)).toHaveLength(1);
});

test("stray output is one warning over all sessions, and fails --strict", async () => {
  const { exitCode, results } = await matrix([server("chatty")], [echo("a"), echo("b")]).test([
    "--strict",
    "--isolation=test",
  ]);
  expect(warningsOf(results)).toEqual([["stray-output"]]);
  expect([exitCode, results.problems]).toEqual([1, ["1 warning fails --strict."]]);
});

test.for(["1", "4"])("an answer to the wrong id goes to no case, with %s at once", async (atOnce) => {
  const { results } = await matrix(
    [server("faulty")],
    [
      call("twice", "twice", {}, answers("first")),
      echo("next"),
      call("unsent", "unsent_id", {}, answers("right")),
      call("text", "id_as_text", {}, { timeoutMs: 300 }),
      echo("last"),
    ],
  ).test(["--parallel-tests", atOnce]);
  expect(verdicts(results)).toEqual({
    twice: "passed",
    next: "passed",
    unsent: "passed",
    text: "timeout",
    last: "passed",
  });
  expect(warningsOf(results)[0].sort()).toEqual(["duplicate-response", "unknown-id"]);
});

test("a server that cannot be used is told why, and the others run", async () => {
  const folder = matrix(
    [
      server("plain"),
      server("content-length", { id: "eager", flags: ["--mode", "eager"] }),
      server("content-length", { id: "silent", startupTimeout: 1500 }),
      server("pages", { flags: ["--mode", "repeat"] }),
    ],
    [echo("one")],
  );
  const { exitCode, results, stdout } = await folder.test();
  expect(exitCode).toBe(3);
  expect(Object.values(results.cases[0].cells).map(({ status, reason }) => reason ?? status)).toEqual([
    "passed",
    ...Array(3).fill("not-started"),
  ]);
  const [, eager, silent, pages] = results.implementations.map(({ diagnosis }) => diagnosis);
  for (const { fix } of [eager, silent]) expect(fix).toContain("`framing: content-length`");
  expect(pages.message).toContain('repeats the cursor "again"');
  for (const text of [stdout, folder.read("test-results/junit.xml"), folder.read("test-results/summary.md")]) {
    expect(text).toContain("content-length");
    expect(text).toContain("repeats the cursor");
  }
  expect(folder.leftovers()).toEqual([]);
});

test("a server that takes server/discover badly is probed once a run", async () => {
  const modes = ["exit", "ignore", "null-id"];
  const folder = matrix(
    modes.map((id) => server("probe-shy", { id, flags: ["--mode", id] })),
    [echo("a"), echo("b")],
  );
  const { exitCode, results } = await folder.test(["--isolation=test", "--strict"]);
  expect([exitCode, results.summary.passed]).toEqual([0, 6]);
  for (const { id, protocolVersion } of results.implementations) {
    expect(protocolVersion).toBe("2025-06-18");
    expect(folder.journal(id).filter(({ method }) => method === "server/discover")).toHaveLength(1);
  }
});

test("a stateless server that takes 3 s to start is found to be stateless, and no step pays for that", async () => {
  const { exitCode, results } = await matrix([server("slow-start")], [echo("a")]).test(["--timeout=2500", "--strict"]);
  expect([exitCode, results.implementations[0].protocolVersion]).toEqual([0, "2026-07-28"]);
});

test("stdin stays open until every answer is in", async () => {
  const tests = [300, 200, 100].map((ms) => call(`${ms}`, "slow", { ms }, answers("done")));
  const { exitCode, results } = await matrix([server("plain")], tests).test(["--parallel-tests=3"]);
  expect([exitCode, results.summary.passed]).toEqual([0, 3]);
});

test("a server with env finds its command on PATH, and sees none of our other variables", async () => {
  const json = [
    { path: "$.content[0].text.K", equals: "v" },
    { path: "$.content[0].text.RUNNER_ONLY", exists: false },
  ];
  const { results } = await matrix(
    [
      server("plain", { command: "node", env: { K: "v" } }),
      server("plain", { id: "heir", inheritEnv: true, env: { K: "v" } }),
    ],
    [call("env", "environment", {}, { assert: { json } })],
  ).test([], { RUNNER_ONLY: "1" });
  expect([verdicts(results), verdicts(results, "heir")]).toEqual([{ env: "passed" }, { env: "expectation" }]);
});

test("an HTTP fault costs its own cell, and a page is shown by its status and start", async () => {
  const { results, stdout } = await matrix(
    [server("faulty-http", { http: true, protocol: "2025-11-25" })],
    [
      ...[413, 502].map((status) => call(`${status}`, "html_page", { status })),
      call("dropped", "drop_connection"),
      call("broken", "drop_stream"),
      call("odd", "odd_stream", {}, answers("é😀")),
    ],
  ).test();
  expect(verdicts(results)).toEqual({
    413: "expectation",
    502: "expectation",
    dropped: "connection",
    broken: "connection",
    odd: "passed",
  });
  expect(stdout).toMatch(/HTTP 413 .*Sorry[\s\S]*HTTP 502 .*Sorry/);
  expect(JSON.stringify(cellOf(results, "502")).length).toBeLessThan(1500);
});

test("a gateway's error page is not the error that a case expects of the server", async () => {
  const tools = [
    { name: "html_page", testCases: [{ name: "502", input: { status: 502 }, expect: { success: false } }] },
  ];
  const { exitCode } = await matrix([server("faulty-http", { http: true })], undefined, { spec: { tools } }).test();
  expect(exitCode).toBe(1);
});
