import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { loadSpecs } from "../../src/config/specs.ts";
import { oneCase, onlyProblem, problems, project, sentArguments, specs, steps, toolCase } from "./support.ts";

const BOTH = `version: 1
name: Core tools
isolation: shared
defaults: { timeoutMs: 5000 }
tools:
  - name: read_file
    category: files
    description: Reads a file as text
    testCases:
      - name: reads a file
        files: { notes/a.txt: "hello" }
        input: { path: "\${sandbox}/notes/a.txt" }
        expect:
          success: true
          content: [{ type: text, textPattern: "^hello$" }]
        skipFor: [go]
      - name: refuses a missing file
        input: { path: "\${sandbox}/none" }
        expect: { success: false, errorPattern: "(?i)not found" }
tests:
  - name: lists, then calls
    category: protocol
    requires: { capabilities: [tools] }
    steps:
      - request: { method: tools/list }
        assert: { json: { path: $.tools, contains: { name: add } } }
        capture: { first: "$.tools[0].name" }
      - tool: { name: "\${first}", arguments: { a: 2, b: 3 } }
        timeoutMs: 1000
        assert:
          status: success
          json: [{ path: "$.content[0].text", equals: "5" }]
`;

describe("a spec", () => {
  test("turns tool cases and tests into lists of steps", async () => {
    const loaded = await specs(BOTH);
    expect(loaded.tools).toEqual([{ name: "read_file", category: "files", description: "Reads a file as text" }]);
    const params = { name: "read_file", arguments: { path: "${sandbox}/notes/a.txt" } };
    expect(loaded.cases).toMatchObject([
      {
        id: "read_file/reads a file",
        category: "files",
        isolation: "shared",
        skipFor: ["go"],
        files: { "notes/a.txt": { kind: "text", text: "hello" } },
        source: { file: "s.yaml", line: 10, column: 9 },
        steps: [
          {
            action: { method: "tools/call", params },
            expect: { status: "success", content: [{ type: "text", textPattern: "^hello$" }] },
            timeoutMs: 5000,
          },
        ],
      },
      { steps: [{ expect: { status: "error", error: { matches: "(?i)not found" } } }] },
      {
        id: "Core tools/lists, then calls",
        requires: { capabilities: ["tools"] },
        steps: [
          { captures: [{ name: "first", path: "$.tools[0].name", opaque: false }], timeoutMs: 5000 },
          { expect: { json: [{ equals: "5", source: { line: 32 } }] }, timeoutMs: 1000 },
        ],
      },
    ]);
  });

  test("sends input as it was written", async () => {
    const sent =
      '{"a":30.0,"b":9007199254740993,"c":"01","d":1e3,"e":"no","f":"2024-01-01","2":1,"1":-0,"__proto__":null}';
    const yaml =
      'input: { a: 30.0, b: 9007199254740993, c: "01", d: 1e3, e: no, f: 2024-01-01, 2: 1, 1: -0, __proto__: ~ }';
    expect(sentArguments(await oneCase(yaml))).toBe(sent);
    const json = `{"tools":[{"name":"t","testCases":[{"name":"c","input":${sent}}]}]}`;
    expect(sentArguments((await specs(json, "s.json")).cases[0])).toBe(sent);
  });

  test.each([
    ["input: {}", "success"],
    ["expect: { success: any }", "any"],
    ["expect: { error: { code: -32602 } }", "error"],
    ["expect: { httpStatus: 401 }", "error"],
    ["cancel: { afterMs: 0 }", "cancelled"],
  ])("%s expects the status %s", async (keys, status) => {
    expect((await oneCase(keys)).steps[0].expect.status).toBe(status);
  });

  test("adds up rules and steps from the file inwards, and lets other inner settings win", async () => {
    const around = (name) =>
      `setup: [{ request: { method: ${name}-up } }], teardown: [{ request: { method: ${name}-down } }]`;
    const { cases } = await specs(`{ skip: later, skipFor: [a], compare: { ignore: [$.a] }, ${around("file")},
      tools: [{ name: t, timeout: 2s, skipFor: [b], ${around("tool")}, testCases: [
        { name: one, skip: false, compare: { ignore: [$.b], mode: exact } }, { name: two }] }] }`);
    const methods = cases[0].steps.map(({ action }) => action.method);
    expect(methods).toEqual(["file-up", "tool-up", "tools/call", "tool-down", "file-down"]);
    expect(cases[0].steps[2]).toMatchObject({ timeoutMs: 2000, compare: { ignore: ["$.a", "$.b"], mode: "exact" } });
    expect(cases[1].compare).toEqual({ ignore: ["$.a"] });
    expect(cases.map(({ skip }) => skip)).toEqual([undefined, "later"]);
    expect(cases[1].skipFor).toEqual(["a", "b"]);
  });

  test("names each row by its values", async () => {
    const text = toolCase('input: { a: "${n}" }\neach: [{ n: 1 }, { n: x }]');
    expect((await specs(text)).cases.map(({ id }) => id)).toEqual(["t/c [n=1]", 't/c [n="x"]']);
    expect((await specs(text.replace("name: c", "name: takes ${n}"))).cases).toMatchObject([
      { name: "takes 1", variables: { n: 1 } },
      { name: "takes x", variables: { n: "x" } },
    ]);
  });

  test("notes the variables that it needs, but not a literal ${", async () => {
    const { environment } = await specs(toolCase('input: { a: "${env.KEY}", b: "$${env.NOT} $${HOME}" }'));
    expect(environment).toEqual([{ name: "KEY", source: { file: "s.yaml", line: 5, column: 21 } }]);
  });

  test("shares a column with another file only where both targets are the same", async () => {
    const file = (command) =>
      `target: { transport: stdio, command: ${command} }\n${steps("request: { method: ping }")}`;
    const cwd = project({ "a.yaml": file("x"), "b.yaml": file("x"), "c.yaml": file("y") });
    const { cases, targets } = await loadSpecs(["."], { cwd });
    expect(cases.map(({ id, target }) => [id, target])).toEqual([
      ["a/c", "a"],
      ["b/c", "a"],
      ["c/c", "c"],
    ]);
    expect(targets.map(({ command }) => command)).toEqual(["x", "y"]);
  });

  test("of this repository loads", async () => {
    const { cases } = await loadSpecs(["specs/core"], { cwd: fileURLToPath(new URL("../..", import.meta.url)) });
    expect(cases.length).toBeGreaterThanOrEqual(100);
  });
});

describe("a spec's problems", () => {
  test("come at once from every file, whether it parses or not", async () => {
    const cwd = project({
      "a.yaml": "tools:\n\t- name: a\n",
      "b.yaml": toolCase("inpt: {}\ntimeout: soon"),
      "c.json": "{",
    });
    const places = (await problems(loadSpecs([".", "none.yaml"], { cwd }))).map((problem) => problem.split(" ")[0]);
    expect(places).toEqual(["a.yaml:2:1", "b.yaml:5:9", "b.yaml:6:18", "c.json:1:2", "none.yaml"]);
  });

  test("name both places of a duplicate case", async () => {
    const cwd = project({ "a.yaml": toolCase(""), "b.yaml": toolCase("") });
    expect(await onlyProblem(loadSpecs(["."], { cwd }))).toMatch(/^b.yaml:4:15 Duplicate case "t\/c".* a.yaml:4:9/);
  });

  test.each([
    ["assert: {}", /Did you mean "expect"/],
    ["success: false", /belongs under "expect"/],
    ["expect: { content: [{ txt: a }] }", /:5:31 Unknown key "txt". Did you mean "text"/],
    ["expect: { success: true, errorPattern: a }", /cannot hold where the status is success/],
    ["expect: { success: true, status: error }", /the same setting/],
    ["expect: { errorPattern: '(' }", /not a pattern/],
    ["expect: { json: { path: $.a } }", /checks nothing/],
    ["expect: { json: { path: $.a, length: {} } }", /checks no length/],
    ["expect: { json: { path: a, exists: true } }", /not a JSONPath/],
    ["expect: { json: { exists: false, equals: 1 } }", /cannot be checked further/],
    ["expect: { json: { schema: { type: text } } }", /not a JSON Schema/],
    ["expect: { content: [{ minLength: 2, maxLength: 1 }] }", /is more than/],
    ["expect: { files: { a: { exists: false, text: x } } }", /cannot be checked further/],
    ["expect: { files: { a: x, ./a: y } }", /named twice/],
    ['input: { a: "${sandbx}" }', /Did you mean \$\{sandbox\}/],
    ['input: { a: "${n}" }\neach: [{ n: 1 }, { m: 2 }]', /every row/],
    ["each: [{ n: 1 }, { n: 1 }]", /Duplicate case/],
    ["each: []", /is empty/],
    ["onlyFor: []", /is empty/],
    ["timeout: 1s\ntimeoutMs: 5", /the same setting/],
    ["compare: { ignore: [elapsed] }", /not a JSONPath/],
    ["compare: { maskAt: { at: [uuid] } }", /not a JSONPath/],
    ['compare: { maskAt: { $.at: [{ pattern: "(" }] } }', /not a pattern/],
    ["compare: { mask: [uid] }", /Did you mean "uuid"/],
    ["cancel: {}", /when to cancel/],
  ])("%j", async (keys, expected) => {
    expect(await onlyProblem(specs(toolCase(keys)))).toMatch(expected);
  });

  test.each([
    ["name: idle", /does nothing/],
    ["{ tool: { name: a }, request: { method: b } }", /both "tool" and "request"/],
    ['{ tool: { name: "${id}" }, capture: { id: $.id } }', /only after the step that captures it/],
    ["{ tool: { name: a }, capture: { sandbox: $.id } }", /cannot name a placeholder/],
    ["request: { method: ping, allPages: true }", /has no pages/],
    ["{ notify: { method: a }, logLevel: info }", /is for a tool or request step/],
    ["subscribe: {}", /subscribes to nothing/],
  ])("the step %j", async (step, expected) => {
    expect(await onlyProblem(specs(steps(step)))).toMatch(expected);
  });

  test.each([
    ["# nothing\n", /is empty/],
    ["version: 1\n", /no tools and no tests/],
    ["- a\n", /not a spec/],
    ["version: 2\ntools: [{ name: a }]", /"version" cannot be 2/],
  ])("the file %j", async (text, expected) => {
    expect(await onlyProblem(specs(text))).toMatch(expected);
  });
});
