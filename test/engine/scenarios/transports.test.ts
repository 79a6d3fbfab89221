import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { entry, everyWay, fixture, HANDSHAKE, NOTES, run, STATELESS, WAYS } from "./support.ts";

const BOTH = [HANDSHAKE, STATELESS];

test("a step can change or remove a header, and assert the status", async () => {
  const guarded = { over: "http", protocol: BOTH, env: { TOKEN: "${env.KEY}" } };
  const { verdicts, parities } = await run(
    [entry("a", NOTES, { ...guarded, headers: { Authorization: "Bearer ${env.KEY}" } })],
    `
tests:
  - name: removed, changed, then as before
    steps:
      - { tool: { name: echo }, headers: { authorization: null }, assert: { httpStatus: 401 } }
      - { tool: { name: echo }, headers: { AUTHORIZATION: Bearer wrong }, assert: { httpStatus: 403 } }
      - { tool: { name: echo }, assert: { httpStatus: 200 } }
  - { name: let in, steps: [{ tool: { name: echo }, assert: { httpStatus: 401 } }] }
  - { name: another status, steps: [{ tool: { name: echo }, headers: { Authorization: x }, assert: { httpStatus: 401 } }] }
  - { name: not expected, steps: [{ tool: { name: echo }, headers: { Authorization: null } }] }`,
    { env: { KEY: "swordfish-4711" } },
  );
  expect(Object.values(verdicts)).toEqual(["passed", ...Array(3).fill("failed: expectation")]);
  expect(new Set(Object.values(parities))).toEqual(new Set(["agree"]));
});

test("an HTTP status is never met on stdio", async () => {
  const spec = "\ntests: [{ name: t, steps: [{ tool: { name: echo }, assert: { httpStatus: 200 } }] }]";
  expect((await run([entry("a", NOTES)], spec)).verdicts).toEqual({ t: "failed: expectation" });
});

test("allPages joins the pages of a list, and a request without it gets one", async () => {
  const { verdicts, cases } = await run(
    everyWay(fixture("pages")),
    `
tests:
  - name: all
    steps:
      - request: { method: tools/list, allPages: true }
        assert: { json: [{ path: "$.tools[*].name", equals: [first, second, echo] }, { path: $.nextCursor, exists: false }] }
  - name: by hand
    steps:
      - { request: { method: tools/list }, capture: { cursor: $.nextCursor } }
      - request: { method: tools/list, params: { cursor: "\${cursor}" } }
        assert: { json: { path: "$.tools[*].name", equals: [second] } }`,
  );
  expect(verdicts).toEqual({ all: "passed", "by hand": "passed" });
  expect(cases.all.groups).toEqual([WAYS]);
});

const ERAS = `
tests:
  - { name: same, steps: [{ tool: { name: echo } }] }
  - { name: era, steps: [{ tool: { name: era } }] }`;

test("a list of revisions gives a column each, which the entry's id selects", async () => {
  const entries = [entry("a", NOTES, { protocol: BOTH }), entry("b", NOTES)];
  const { results, parities, exitCode } = await run(entries, ERAS, { args: ["-i", "a"] });
  expect(results.implementations).toMatchObject(BOTH.map((one) => ({ id: `a@${one}`, protocolVersion: one })));
  expect(parities).toEqual({ same: "agree", era: "diverge" });
  expect(exitCode).toBe(1);
});

test("a revision that the server lacks costs its column alone", async () => {
  const { cases, exitCode } = await run(
    [entry("a", NOTES, { protocol: BOTH, flags: ["--revisions", HANDSHAKE] })],
    ERAS,
  );
  expect(cases.same.cells).toMatchObject({
    [`a@${HANDSHAKE}`]: { status: "passed" },
    [`a@${STATELESS}`]: { status: "error", reason: "not-started" },
  });
  expect(exitCode).toBe(3);
});

test("Content-Length framing gives the same answers as lines", async () => {
  const framed = entry("framed", fixture("content-length"), { framing: "content-length" });
  const spec = "\ntests: [{ name: t, steps: [{ tool: { name: echo, arguments: { text: é😀 } } }] }]";
  const { cases, exitCode } = await run([entry("a", NOTES), framed], spec);
  expect(cases.t.groups).toEqual([["a", "framed"]]);
  expect(exitCode).toBe(0);
});

const TRACED = `
tests:
  - name: counts
    steps:
      - { tool: { name: count, arguments: { to: 2 } }, assert: { progress: { length: 2 } } }
      - { tool: { name: echo } }
  - { name: beside it, steps: [{ tool: { name: log, arguments: { data: x } } }] }`;

test("--trace writes each cell's own frames, in order and with times", async () => {
  const { cases, lines, folder } = await run(everyWay(fixture("plain")), TRACED, { args: ["--trace"] });
  for (const id of WAYS) {
    const frames = lines(`test-results/${cases.counts.cells[id].trace}`);
    const times = frames.map(({ atMs }) => atMs);
    expect(times).toEqual(times.toSorted((a, b) => a - b));
    expect(times.at(-1)).toBeGreaterThan(times[0]);
    const messages = frames.flatMap(({ direction, message }) =>
      message ? `${direction} ${message.method ?? "result"}` : [],
    );
    expect(messages).toEqual([
      "sent tools/call",
      "received notifications/progress",
      "received notifications/progress",
      "received result",
      "sent tools/call",
      "received result",
    ]);
  }
  await folder.run(["test", "--trace", "-i", "sse"]);
  expect(readdirSync(folder.path("test-results/traces"))).toEqual(["sse"]);
});
