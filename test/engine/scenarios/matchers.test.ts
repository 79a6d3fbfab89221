import { expect, test } from "vitest";
import { inProcess } from "../../support/in-process.ts";
import { entry, mismatchesOf, NOTES, run } from "./support.ts";

inProcess();

const one = [entry("a", NOTES)];

// Each has a matcher that holds, and one that does not.
const MATCHERS = {
  equals: ["path: $.n, equals: 5.0", "path: $.n, equals: '5'"],
  notEquals: ["path: $.n, notEquals: 6", "path: $.n, notEquals: 5"],
  "notEquals of nothing": ["path: $.word, notEquals: null", "path: $.none, notEquals: 5"],
  exists: ["path: $.none, exists: false", "path: $.empty, exists: false"],
  type: ["path: $.n, type: integer", "path: $.list, type: object"],
  "contains a substring": ["path: $.word, contains: ll", "path: $.word, contains: LL"],
  "contains a member": ["path: $.list, contains: 1", "path: $.list, contains: 3"],
  "contains a subset": ["path: $.list, contains: { a: 1 }", "path: $.list, contains: { a: 2 }"],
  length: ["path: $.word, length: 6", "path: $.list, length: { min: 3 }"],
  matches: ["path: $.word, matches: (?i)^HELLO", "path: $.word, matches: ^HELLO"],
  schema: ["path: $.n, schema: { maximum: 5 }", "path: $.n, schema: { maximum: 4 }"],
};

test("every matcher can hold and can fail, and a failure names its own line", async () => {
  const caseOf = (name, matcher) => `
      - name: ${name}
        input: { n: 5, word: hello😀, empty: null, list: [1, { a: 1, b: 2 }] }
        expect:
          json:
            - { path: $.content, exists: true }
            - { ${matcher.replace("$", "$.structuredContent")} }`;
  const written = Object.entries(MATCHERS).map(
    ([name, [good, bad]]) => caseOf(name, good) + caseOf(`not ${name}`, bad),
  );
  const { verdicts, cases, folder } = await run(one, `\ntools:\n  - name: reflect\n    testCases:${written.join("")}`);
  const lines = folder.read("specs/s.yaml").split("\n");
  for (const [name, [, bad]] of Object.entries(MATCHERS)) {
    expect([name, verdicts[name], verdicts[`not ${name}`]]).toEqual([name, "passed", "failed: expectation"]);
    const [{ source }, ...others] = mismatchesOf(cases[`not ${name}`].cells.a);
    expect(lines[source.line - 1]).toContain(bad.replace("$", "$.structuredContent"));
    expect(others).toEqual([]);
  }
});

test("a failed matcher prints a diff and its place", async () => {
  const { stdout, exitCode } = await run(
    one,
    `
tests:
  - name: differs
    steps:
      - tool: { name: reflect, arguments: { name: Ada, tags: [one, two, three], age: 36 } }
        assert:
          json: { path: $.structuredContent, equals: { name: Ada, tags: [one, deux, three], age: 36 } }`,
  );
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/specs[\\/]s\.yaml:7:\d+/);
  expect(stdout).toMatch(/^\s*- .*"deux"/m);
  expect(stdout).toMatch(/^\s*\+ .*"two"/m);
});

test("an expected error is met by that error alone", async () => {
  const { verdicts } = await run(
    one,
    `
tests:
  - name: protocol error
    steps: [{ tool: { name: read, arguments: { handle: x } }, assert: { error: { code: -32602, message: No note x } } }]
  - name: tool error
    steps: [{ tool: { name: refuse }, assert: { error: { matches: ^Not } } }]
  - name: unknown tool
    steps: [{ tool: { name: none }, assert: { error: { code: -32602 } } }]
  - name: no name
    steps: [{ request: { method: tools/call, params: {} }, assert: { error: { code: -32602 } } }]
  - name: another code
    steps: [{ tool: { name: read }, assert: { error: { code: -32601 } } }]
  - name: a code of a tool error
    steps: [{ tool: { name: refuse }, assert: { error: { code: -32602 } } }]
  - name: success
    steps: [{ tool: { name: echo }, assert: { status: error } }]
  - name: not expected
    steps: [{ tool: { name: refuse } }]
  - name: crash
    steps: [{ tool: { name: crash }, assert: { status: any } }]`,
  );
  expect(verdicts).toEqual({
    "protocol error": "passed",
    "tool error": "passed",
    "unknown tool": "passed",
    "no name": "passed",
    "another code": "failed: expectation",
    "a code of a tool error": "failed: expectation",
    success: "failed: expectation",
    "not expected": "failed: expectation",
    crash: "error: crash",
  });
});
