import { expect, test } from "vitest";
import { project } from "../../support/cli.ts";
import { inProcess } from "../../support/in-process.ts";
import { entry, HANDSHAKE, NOTES, run, STATELESS, stepStatuses } from "./support.ts";

inProcess();

const one = [entry("a", NOTES)];
const say = (text) => `{ tool: { name: echo, arguments: { text: ${text} } } }`;
const said = (calls) => calls.map(({ name, arguments: input }) => input.text ?? name);

test("a failed step ends its test, and no other", async () => {
  const { verdicts, cases, calls, exitCode } = await run(
    one,
    `
tests:
  - { name: first, steps: [${say("one")}, { tool: { name: refuse } }, ${say("never")}] }
  - { name: second, steps: [${say("two")}] }`,
  );
  expect(verdicts).toEqual({ first: "failed: expectation", second: "passed" });
  expect(stepStatuses(cases.first.cells.a)).toEqual(["passed", "failed", "skipped"]);
  expect(said(calls("a"))).toEqual(["one", "refuse", "two"]);
  expect(exitCode).toBe(1);
});

test("the innermost deadline holds, and the call that misses it is cancelled", async () => {
  const { verdicts, cases, journal } = await run(
    one,
    `
defaults: { timeoutMs: 60 }
tests:
  - { name: file, steps: [{ tool: { name: hang }, assert: { status: any } }] }
  - { name: test, timeout: 70ms, steps: [{ tool: { name: hang } }] }
  - { name: step, timeout: 1m, steps: [${say("one")}, { tool: { name: hang }, timeoutMs: 80 }] }
  - { name: after, timeout: 1m, steps: [${say("two")}] }`,
  );
  expect(verdicts).toEqual({ file: "error: timeout", test: "error: timeout", step: "error: timeout", after: "passed" });
  const deadlines = ["file", "test", "step"].map((name) => cases[name].cells.a.message.match(/\d+ ms/)[0]);
  expect(deadlines).toEqual(["60 ms", "70 ms", "80 ms"]);
  expect(journal("a").filter(({ method }) => method === "notifications/cancelled")).toHaveLength(3);
});

test("requires and skip keep a case from running, and say why", async () => {
  const { cases, calls, exitCode } = await run(
    [entry("a", NOTES), entry("b", NOTES, { over: "http", protocol: STATELESS })],
    `
tests:
  - { name: met, requires: { capabilities: [tools, resources.subscribe] }, steps: [${say("met")}] }
  - { name: capability, requires: { capabilities: [prompts] }, steps: [${say("capability")}] }
  - { name: revision, requires: { protocolVersions: [${HANDSHAKE}] }, steps: [${say("revision")}] }
  - { name: transport, requires: { transports: [streamable-http] }, steps: [${say("transport")}] }
  - { name: skip, skip: not written yet, steps: [${say("skip")}] }
  - { name: skipFor, skipFor: [a], steps: [${say("skipFor")}] }
  - { name: onlyFor, onlyFor: [a], steps: [${say("onlyFor")}] }`,
  );
  expect(said(calls("a"))).toEqual(["met", "revision", "onlyFor"]);
  expect(said(calls("b"))).toEqual(["met", "transport", "skipFor"]);
  expect(cases.capability.cells.a).toMatchObject({ reason: "requires", message: "It needs the capability prompts." });
  expect(cases.skip.cells.b).toMatchObject({ status: "skipped", reason: "skip", message: "not written yet" });
  expect(cases.revision.parity).toBe("not-compared");
  expect(exitCode).toBe(0);
});

test("a run in which every requirement is unmet fails", async () => {
  const { exitCode } = await run(
    one,
    `\ntests: [{ name: t, requires: { capabilities: [prompts] }, steps: [${say("x")}] }]`,
  );
  expect(exitCode).toBe(1);
});

test("setup runs from the outside in, and teardown from the inside out", async () => {
  const { calls, exitCode } = await run(
    one,
    `
setup: [${say("open file")}]
teardown: [${say("close file")}]
tests:
  - { name: t, setup: [${say("open test")}], teardown: [${say("close test")}], steps: [${say("work")}] }`,
  );
  expect(said(calls("a"))).toEqual(["open file", "open test", "work", "close test", "close file"]);
  expect(exitCode).toBe(0);
});

test.for(["shared", "test"])("teardown runs after any failure, with isolation %s", async (isolation) => {
  const { verdicts, calls } = await run(
    one,
    `
teardown: [${say("clean")}]
tests:
  - { name: setup, setup: [{ tool: { name: refuse } }], steps: [${say("never")}] }
  - { name: step, steps: [{ tool: { name: refuse } }] }
  - { name: hang, steps: [{ tool: { name: hang }, timeoutMs: 50 }] }
  - { name: crash, steps: [{ tool: { name: crash } }] }`,
    { args: ["--isolation", isolation, "--parallel-tests", "1"] },
  );
  expect(Object.values(verdicts)).toEqual([
    "failed: expectation",
    "failed: expectation",
    "error: timeout",
    "error: crash",
  ]);
  expect(said(calls("a"))).toEqual(["refuse", "clean", "refuse", "clean", "hang", "clean", "crash", "clean"]);
});

test("a failed teardown is reported as such, hides no earlier failure, and stops no later teardown", async () => {
  const { verdicts, cases, calls, stdout } = await run(
    one,
    `
teardown: [{ tool: { name: refuse } }, ${say("clean")}]
tests:
  - { name: good, steps: [${say("work")}] }
  - { name: bad, steps: [{ tool: { name: read } }] }`,
  );
  expect(verdicts).toEqual({ good: "failed: teardown", bad: "failed: expectation" });
  expect(cases.bad.cells.a.message).toContain("The teardown failed");
  expect(said(calls("a"))).toEqual(["work", "refuse", "clean", "read", "refuse", "clean"]);
  expect(stdout).toContain("teardown");
});

test("a teardown step is skipped where what it cleans up was never captured", async () => {
  const { cases } = await run(
    one,
    `
tests:
  - name: t
    steps:
      - tool: { name: refuse }
      - { tool: { name: create, arguments: { text: x } }, capture: { handle: $.structuredContent.handle } }
    teardown: [{ tool: { name: read, arguments: { handle: "\${handle}" } } }, ${say("clean")}]`,
  );
  expect(stepStatuses(cases.t.cells.a)).toEqual(["failed", "skipped", "skipped", "passed"]);
});

test("files with targets of their own run without a registry, each on its target alone", async () => {
  const spec = (target, era) => ({
    target,
    tests: [{ name: "era", steps: [{ tool: { name: "era" }, assert: { content: [{ text: era }] } }] }],
  });
  const folder = project({
    "local.yaml": spec({ transport: "stdio", command: process.execPath, args: [NOTES] }, "stateless"),
    "web.yaml": spec({ ...entry("web", NOTES, { over: "http" }), transport: "streamable-http" }, "handshake"),
  });
  const { exitCode, results } = await folder.run(["test", "local.yaml", "web.yaml"]);
  expect(results.cases.map(({ id, cells }) => [id, Object.keys(cells)])).toEqual([
    ["local/era", ["local"]],
    ["web/era", ["web"]],
  ]);
  expect(exitCode).toBe(0);
});
