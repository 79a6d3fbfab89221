import { describe, expect, test } from "vitest";
import { call, cellOf, echo, matrix, server, verdicts } from "../support/faulty.ts";

const BRIEF = { timeoutMs: 300 };
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

describe("a fault costs its own cell and no other", () => {
  const FAULTS = [
    ["crash", call("crash")],
    ["crash", call("exit 0", "crash", { code: 0 })],
    ["crash", call("kill_self")],
    ["timeout", call("hang", "hang", {}, BRIEF)],
    ["timeout", call("freeze", "freeze", {}, BRIEF)],
    ["limit", call("deep")],
  ];
  const ON_PIPES = [
    ["crash", call("close_stdout")],
    ["limit", call("endless_line")],
    ["protocol", call("bad_utf8")],
    ["protocol", call("half", "raw", { text: '{"jsonrpc":"2.0","id":ID,"result":{"content":' })],
  ];

  test.for([
    ["shared", "stdio"],
    ["shared", "http"],
    ["test", "stdio"],
  ])("with isolation %s on %s", async ([isolation, transport]) => {
    const http = transport === "http";
    const rows = [...FAULTS, ...(http ? [] : ON_PIPES)].flatMap((row) => [
      row,
      ["passed", echo(`after ${row[1].name}`)],
    ]);
    const folder = matrix(
      [server("faulty", { http })],
      rows.map(([, test]) => test),
      { registry: { limits: { messageBytes: 2_000_000, restarts: 20 } } },
    );
    const { exitCode, results, stdout } = await folder.test(["--isolation", isolation]);
    expect(verdicts(results)).toEqual(Object.fromEntries(rows.map(([verdict, { name }]) => [name, verdict])));
    expect(exitCode).toBe(1);
    expect(stdout).toMatch(/exited with code 3[\s\S]*panic: out of cheese/);
    expect(folder.read("test-results/junit.xml")).toContain("panic: out of cheese");
    expect(folder.leftovers()).toEqual([]);
  });

  test("a call that hangs is cancelled, and a server that still answers is kept", async () => {
    const folder = matrix([server("faulty")], [call("hang", "hang", {}, BRIEF), echo("next")]);
    expect(verdicts((await folder.test()).results)).toEqual({ hang: "timeout", next: "passed" });
    expect(folder.journal().filter(({ method }) => method === "notifications/cancelled")).toHaveLength(1);
    expect(folder.starts()).toHaveLength(1);
  });

  test("one implementation's crash leaves the others compared, and is no expected error", async () => {
    const expectsError = call("crash", "crash", {}, { assert: { status: "error" } });
    const healthy = ["a", "b"].map((id) => server("faulty", { id, toolNames: { crash: "refuse" } }));
    const { results } = await matrix([server("faulty"), ...healthy], [expectsError]).test();
    expect(results.cases[0]).toMatchObject({
      groups: [["a", "b"]],
      cells: { faulty: { status: "error", reason: "crash" }, a: { status: "passed" }, b: { status: "passed" } },
    });
  });

  test("a session that an HTTP server has forgotten is opened again", async () => {
    const entry = server("faulty-http", { http: true, protocol: "2025-11-25" });
    const { results } = await matrix([entry], [call("forget_session"), echo("meets it"), echo("next")]).test();
    expect(verdicts(results)).toEqual({ forget_session: "passed", "meets it": "connection", next: "passed" });
  });

  test("a server that dies while its tools are listed again has crashed, and lacks no tool", async () => {
    const { results } = await matrix(
      [server("faulty")],
      [{ name: "late", steps: [call("", "crash_at_next").steps[0], call("", "unlisted").steps[0]] }],
    ).test();
    expect(verdicts(results)).toEqual({ late: "crash" });
  });

  test("a crash that an earlier call may have caused is red, and says how to tell", async () => {
    const { exitCode, results } = await matrix(
      [server("faulty")],
      [call("crash_at_next"), echo("victim"), echo("next")],
    ).test();
    expect([exitCode, verdicts(results)]).toEqual([1, { crash_at_next: "passed", victim: "crash", next: "passed" }]);
    expect(cellOf(results, "victim").message).toMatch(/earlier cases; --isolation test/);
  });
});

describe("calls in flight beside a crash", () => {
  const crashBeside = (bystander) =>
    matrix([server("faulty")], [call("beside", bystander, { ms: 1000 }), call("crash"), echo("later")]);

  test("are lost where a second run could do harm", async () => {
    const folder = crashBeside("slow_write");
    const { results } = await folder.test(["--parallel-tests=2"]);
    expect(verdicts(results)).toEqual({ beside: "lost", crash: "lost", later: "passed" });
    expect(cellOf(results, "crash").message).toContain("--parallel-tests 1");
    expect(folder.journal().filter(({ params }) => params?.name === "slow_write")).toHaveLength(1);
  });

  test("are run again where the tool is read-only", async () => {
    const { results } = await crashBeside("slow_read").test(["--parallel-tests=2"]);
    expect(verdicts(results)).toEqual({ beside: "passed", crash: "crash", later: "passed" });
  });
});

describe("giving up", () => {
  const casesOf = (name, count) => ({ name, testCases: times(count, (at) => ({ name: `${name} ${at}` })) });

  test("on a tool that always crashes spares the other tools, and every report says so", async () => {
    const tools = [casesOf("crash", 5), casesOf("echo", 1)];
    const folder = matrix([server("faulty")], undefined, { spec: { tools } });
    const { exitCode, results, stdout } = await folder.test(["--limit", "restarts=2"]);
    expect(Object.values(verdicts(results))).toEqual(["crash", "crash", "crash", "given-up", "given-up", "passed"]);
    expect([exitCode, folder.starts().length]).toEqual([1, 4]);
    for (const text of [stdout, folder.read("test-results/junit.xml"), folder.read("test-results/summary.md")]) {
      expect(text).toContain("crash was given up after 3 crashes or hangs in a row");
    }
  });

  test("on a server that no longer starts is an error of the run", async () => {
    const tools = [casesOf("crash", 1), casesOf("echo", 20)];
    const folder = matrix([server("faulty", { flags: ["--mode", "starts-once"] })], undefined, { spec: { tools } });
    const { exitCode, results } = await folder.test(["--limit", "restarts=1"]);
    const reasons = Object.values(verdicts(results));
    expect(reasons).toEqual(["crash", "not-started", "not-started", ...Array(18).fill("given-up")]);
    expect(exitCode).toBe(3);
    expect(results.implementations[0].diagnosis.stderr).toContain("the lock is held");
  });

  test("is excused by no baseline", async () => {
    const folder = matrix([server("faulty")], undefined, { spec: { tools: [casesOf("crash", 2)] } });
    const flags = ["--limit", "restarts=0", "--baseline", "known.yaml"];
    await folder.test([...flags, "--update-baseline"]);
    expect((await folder.test(flags)).results).toMatchObject({ exitCode: 1, summary: { errors: 2, knownFailures: 1 } });
  });
});
