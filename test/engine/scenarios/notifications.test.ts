import { expect, test } from "vitest";
import { entry, everyWay, fixture, HANDSHAKE, NOTES, run, STATELESS, WAYS } from "./support.ts";

const plain = everyWay(fixture("plain"));

test("progress and logs are asserted in the same way on every transport and in both eras", async () => {
  const { verdicts, cases, calls, journal } = await run(
    plain,
    `
tests:
  - name: progress
    steps: [{ tool: { name: count, arguments: { to: 3 } }, assert: { progress: { path: "$[*].progress", equals: [1, 2, 3] } } }]
  - name: too little progress
    steps: [{ tool: { name: count, arguments: { to: 2 } }, assert: { progress: { length: 3 } } }]
  - name: logs
    steps:
      - { tool: { name: log, arguments: { data: one } }, logLevel: info }
      - { tool: { name: log, arguments: { data: two } }, assert: { logs: { path: "$[*].data", equals: [two] } } }
  - name: no log
    steps: [{ tool: { name: echo }, assert: { logs: { contains: { level: info } } } }]`,
  );
  expect(verdicts).toEqual({
    progress: "passed",
    "too little progress": "failed: expectation",
    logs: "passed",
    "no log": "failed: expectation",
  });
  expect(cases.progress.groups).toEqual([WAYS]);
  expect(journal("stdio").find(({ method }) => method === "logging/setLevel").params).toEqual({ level: "info" });
  expect(calls("stdio").map(({ _meta }) => _meta?.["io.modelcontextprotocol/logLevel"])).toContain("info");
});

test("subscriptions bring updates and list changes, which wait takes once, even where they came early", async () => {
  const { verdicts, cases, journal } = await run(
    plain,
    `
tests:
  - name: updates
    steps:
      - subscribe: { resources: ["test://a", "test://b"] }
      - tool: { name: touch, arguments: { uri: "test://a" } }
      - tool: { name: touch, arguments: { uri: "test://b" } }
      - wait: { method: notifications/resources/updated, params: { uri: "test://b" } }
      - wait: { method: notifications/resources/updated }
        assert: { json: { path: $.uri, equals: "test://a" } }
  - name: list changes
    steps:
      - subscribe: { listChanged: [tools] }
      - tool: { name: change_tools }
      - wait: { method: notifications/tools/list_changed }
  - name: taken twice
    steps:
      - subscribe: { resources: ["test://c"] }
      - tool: { name: touch, arguments: { uri: "test://c" } }
      - wait: { method: notifications/resources/updated }
      - { wait: { method: notifications/resources/updated }, timeoutMs: 50 }
  - name: not offered
    steps: [{ subscribe: { listChanged: [prompts] } }]`,
  );
  expect(verdicts).toEqual({
    updates: "passed",
    "list changes": "passed",
    "taken twice": "error: timeout",
    "not offered": "failed: expectation",
  });
  for (const name of ["updates", "list changes", "not offered"]) expect(cases[name].groups).toEqual([WAYS]);
  expect(cases["taken twice"].cells.sse.message).toContain("within 50 ms");
  expect(journal("http").map(({ method }) => method)).toEqual(
    expect.arrayContaining(["resources/subscribe", "resources/unsubscribe", "subscriptions/listen"]),
  );
});

test("a notification of one test does not satisfy the next", async () => {
  const { verdicts } = await run(
    [entry("a", fixture("plain"))],
    `
tests:
  - { name: logs, steps: [{ tool: { name: log, arguments: { data: one } } }] }
  - { name: waits, steps: [{ wait: { method: notifications/message }, timeoutMs: 50 }] }`,
  );
  expect(verdicts).toEqual({ logs: "passed", waits: "error: timeout" });
});

test("a cancellation reaches the server in the way of its transport and era", async () => {
  const stateless = entry("stateless", NOTES, { over: "http", protocol: STATELESS });
  const { verdicts, journal } = await run(
    [entry("stdio", NOTES, { protocol: STATELESS }), entry("session", NOTES, { over: "http" }), stateless],
    `
tests:
  - name: after progress
    steps: [{ tool: { name: crawl }, cancel: { afterProgress: 1 } }, { tool: { name: echo } }]
  - name: after a time
    steps: [{ tool: { name: hang }, cancel: { afterMs: 20 } }, { tool: { name: echo } }]
  - name: too late
    steps: [{ tool: { name: echo }, cancel: { afterMs: 60000 } }]`,
  );
  expect(verdicts).toEqual({ "after progress": "passed", "after a time": "passed", "too late": "failed: expectation" });
  const cancelled = (id) => journal(id).filter(({ method }) => method === "notifications/cancelled");
  for (const id of ["stdio", "session"]) {
    const crawl = journal(id).find(({ params }) => params?.name === "crawl");
    expect(cancelled(id).map(({ params }) => params.requestId)).toEqual([crawl.id, expect.any(Number)]);
  }
  expect(cancelled("stateless")).toEqual([]);
  expect(journal("stateless")).toContainEqual({ hungUp: "tools/call" });
});

test("a notification carries the revision where there is no handshake", async () => {
  const { journal, exitCode } = await run(
    [entry("old", NOTES, { protocol: HANDSHAKE }), entry("new", NOTES, { protocol: STATELESS })],
    "\ntests: [{ name: t, steps: [{ notify: { method: notifications/hello, params: { n: 1 } } }, { tool: { name: echo } }] }]",
  );
  const sent = (id) => journal(id).find(({ method }) => method === "notifications/hello").params;
  expect(sent("old")).toEqual({ n: 1 });
  expect(sent("new")).toMatchObject({ n: 1, _meta: { "io.modelcontextprotocol/protocolVersion": STATELESS } });
  expect(exitCode).toBe(0);
});
