import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { inProcess } from "../../support/in-process.ts";
import { entry, mismatchesOf, NOTES, run } from "./support.ts";

inProcess();

const one = [entry("a", NOTES)];
const two = [...one, entry("b", NOTES)];

test("a capture keeps its type and its digits as a whole value, and becomes text inside a longer one", async () => {
  const { verdicts, cases, lines, folder } = await run(
    one,
    `
tests:
  - name: captures
    steps:
      - tool: { name: reflect, arguments: { n: 7, list: [1, { a: null }], next: echo } }
        capture: { n: $.structuredContent.n, list: "$.content[0].text.list", next: $.structuredContent.next }
      - tool: { name: "\${next}", arguments: { text: "n=\${n} $\${n}", n: "\${n}", list: "\${list}", big: 9007199254740993 } }
        assert: { content: [{ textPattern: "^n=\${n} " }] }
  - name: finds nothing
    steps:
      - tool: { name: reflect }
        capture: { n: $.structuredContent.n }
      - tool: { name: echo, arguments: { text: "\${n}" } }
  - name: captures from an error
    steps:
      - request: { method: no/such }
        assert: { status: error }
        capture: { code: $.code }
      - tool: { name: echo, arguments: { text: "code \${code}" } }
        assert: { content: [{ text: code -32601 }] }`,
    { args: ["--trace"] },
  );
  expect(verdicts).toEqual({
    captures: "passed",
    "finds nothing": "failed: expectation",
    "captures from an error": "passed",
  });
  const trace = `test-results/${cases.captures.cells.a.trace}`;
  expect(lines(trace).at(-2).message.params).toMatchObject({
    name: "echo",
    arguments: { text: "n=7 ${n}", n: 7, list: [1, { a: null }] },
  });
  expect(folder.read(trace)).toContain('"big":9007199254740993');
  expect(mismatchesOf(cases["finds nothing"].cells.a)[0].message).toContain("$.structuredContent.n");
});

const note = (name, capture) => `
  - name: ${name}
    steps:
      - tool: { name: create, arguments: { text: hello } }
        capture: { handle: ${capture} }
      - tool: { name: read, arguments: { handle: "\${handle}" } }`;
const OPAQUE = note("opaque", "{ path: $.structuredContent.handle, opaque: true }");

test("an opaque capture is masked wherever it comes back, and the report says so", async () => {
  const { parities, stdout } = await run(two, `\ntests:${OPAQUE}${note("plain", "$.structuredContent.handle")}`);
  expect(parities).toEqual({ opaque: "agree", plain: "diverge" });
  expect(stdout).toContain("opaque ${handle}");
});

test("an opaque capture hides nothing beside it", async () => {
  const forgetful = entry("b", NOTES, { flags: ["--mode", "forgetful"] });
  const { cases, exitCode } = await run([...one, forgetful], `\ntests:${OPAQUE}`);
  expect(cases.opaque.differences).toMatchObject([{ step: 2, path: "$.content[0].text" }]);
  expect(exitCode).toBe(1);
});

const SECRET_SPEC = `
tests:
  - name: sends it
    steps:
      - tool: { name: echo, arguments: { text: "key \${env.NOTES_KEY}" } }
        assert: { content: [{ text: something else }] }`;

test("a variable reaches the server, and no report or trace", async () => {
  const env = { NOTES_KEY: "swordfish-4711" };
  const { calls, folder, stdout, stderr, exitCode } = await run(one, SECRET_SPEC, { env, args: ["--trace"] });
  expect(calls("a")[0].arguments.text).toBe("key swordfish-4711");
  expect(exitCode).toBe(1);
  const files = readdirSync(folder.path("test-results"), { recursive: true }).filter((name) => /\.\w+$/.test(name));
  expect(files.some((name) => name.endsWith(".jsonl"))).toBe(true);
  for (const text of [stdout, stderr, ...files.map((name) => folder.read(`test-results/${name}`))]) {
    expect(text).not.toContain("swordfish");
  }
});

test("a variable that is not set is refused, with the case that needs it", async () => {
  const { exitCode, stderr } = await run(one, SECRET_SPEC);
  expect(exitCode).toBe(2);
  expect(stderr).toContain("NOTES_KEY");
  expect(stderr).toContain("s.yaml:3:");
});

test("each makes a case of every row, and a row can hold all the arguments", async () => {
  const { verdicts, calls } = await run(
    one,
    `
tools:
  - name: echo
    testCases:
      - name: says \${word}
        each: [{ word: one, heard: one }, { word: two, heard: three }]
        input: { text: "\${word}" }
        expect: { content: [{ text: "\${heard}" }] }
      - name: takes
        each: [{ all: { text: x, n: 1 } }]
        input: "\${all}"`,
  );
  expect(verdicts).toEqual({
    "says one": "passed",
    "says two": "failed: expectation",
    'takes [all={"text":"x","n":1}]': "passed",
  });
  expect(calls("a").at(-1).arguments).toEqual({ text: "x", n: 1 });
});

test("other text in place of the arguments is refused", async () => {
  const { exitCode, stderr } = await run(
    one,
    "\ntests: [{ name: t, steps: [{ tool: { name: echo, arguments: hi } }] }]",
  );
  expect(exitCode).toBe(2);
  expect(stderr).toContain('"arguments" must be a map, but is "hi".');
});
