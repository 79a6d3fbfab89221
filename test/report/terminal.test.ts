import stringWidth from "string-width";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { renderDiagnostics } from "../../src/report/terminal/diagnostics.ts";
import { renderListing } from "../../src/report/terminal/listing.ts";
import { renderResult } from "../../src/report/terminal/result.ts";
import { wantsColor } from "../../src/report/terminal/style.ts";
import { check, difference, diverge, failedCell, greenRun, red } from "./sample.ts";

const render = (run, more = {}) => renderResult(run, { columns: 80, color: false, verbose: false, ...more });
const occurrences = (text, part) => text.split(part).length - 1;
const widest = (text) => Math.max(...text.split("\n").map((line) => stringWidth(line)));

describe("the table", () => {
  it("is all that a green run prints, with the closing line", () => {
    expect(render(greenRun())).toMatchInlineSnapshot(`
      "tool       go    rust  python  parity
      ─────────────────────────────────────
      add        ✓ 3   ✓ 3   ✓ 3     agree
      ─────────────────────────────────────
      at parity  100%  100%  100%
      ✓ passed

      Passed. 3 cases: 3 agree; 9 results: 9 passed; 812 ms
      "
    `);
  });

  it.each([5, 16, 40])("fits %i long ids in 80 columns and names each", (count) => {
    const ids = Array.from({ length: count }, (_, index) => `typescript-http${index}@2026-07-28`);
    const text = render(greenRun(ids));
    expect(widest(text)).toBeLessThanOrEqual(80);
    expect(occurrences(text, "100%")).toBe(count);
    for (const id of ids) expect(text).toContain(id);
  });

  it("keeps the row that differs among a thousand that do not", () => {
    const run = diverge(greenRun());
    run.tools.unshift(...Array.from({ length: 1000 }, (_, index) => ({ ...greenRun().tools[0], name: `t${index}` })));
    expect(render(run)).toMatch(/^add .*≠ 3\/3 +3 diverge$/m);
    expect(render(run)).toContain("1000 rows with no failure or difference left out");
    expect(render(run, { verbose: true })).toMatch(/^t999 /m);
  });

  it("counts a case that fails and another that differs as two", () => {
    const run = diverge(greenRun());
    for (const one of run.cases.slice(1)) Object.assign(one, { parity: "agree", differences: [] });
    run.cases[1].cells.python = failedCell();
    Object.assign(run.tools[0].implementations.python, { passed: 2, failed: 1, differing: 1 });
    expect(render(run)).toMatch(/^add .*✗ 2\/3/m);
  });

  it("speaks of no parity where there is one implementation", () => {
    expect(render(greenRun(["go"]))).toMatch(/^passed +100%$/m);
    expect(render(greenRun(["go"]))).not.toContain("parity");
  });

  it("lists the tools that no spec covers", () => {
    const run = greenRun();
    run.tools.push({ ...run.tools[0], name: "preview", cases: 0 });
    expect(render(run)).toContain("No spec covers preview.");
  });
});

describe("findings", () => {
  it("shows a cause once, with its smallest example and a rule that is YAML", () => {
    const rule = { tolerance: { '$["it\'s"]': 1e-9 }, mask: [{ pattern: "\\d+ #" }] };
    const text = render(red(diverge(greenRun(undefined, 41), { rule }), "41 cases diverge."));
    expect(text).toMatchInlineSnapshot(`
      "tool       go    rust  python   parity
      ──────────────────────────────────────────
      add        ✓ 41  ✓ 41  ≠ 41/41  41 diverge
      ──────────────────────────────────────────
      at parity  100%  100%  100%
      ✓ passed, ≠ differs

      Differences
      ✗ [1] python differs at \`content[0].text\`: 41 cases
        case      add/case 1 (specs/add.yaml:6:9)
        input     add {"a":1,"b":3}
        at        $.content[0].text
                  go, rust: "5"
                  python:   "5.0"
        to allow  compare: { tolerance: {"$[\\"it's\\"]":1e-9}, mask: [{"pattern":"\\\\d+ #"}] }
        rerun     mcp-rigor test --case 'add/case 1'
        also      add/case 0, add/case 2, add/case 3 and 37 more

      ✗ 41 cases diverge.
      Failed. 41 cases: 41 agree; 123 results: 123 passed; 812 ms
      "
    `);
    expect(parse(/compare: .*/.exec(text)[0])).toEqual({ compare: rule });
  });

  it("shows a failure that implementations share once", () => {
    const run = red(greenRun());
    Object.assign(run.cases[0].cells, { go: failedCell(), rust: failedCell({}, { stderr: "thread panicked\n" }) });
    const text = render(run);
    expect(text).toContain("add/case 0 on go, rust");
    expect(occurrences(text, '"six"')).toBe(1);
    expect(text).toMatch(/specs\/add.yaml:40:11\n +stderr +of rust:\n +thread panicked\n.*--case 'add\/case 0'/);
  });

  it("bounds failures without losing the odd one out", () => {
    const run = red(greenRun(undefined, 200));
    for (const one of run.cases) one.cells.go = failedCell();
    run.cases[199].cells.rust = {
      status: "error",
      reason: "crash",
      message: "exited with 101",
      durationMs: 1,
      steps: [],
    };
    expect(render(run)).toContain("exited with 101");
    expect(render(run)).toContain("and 191 more: see --verbose");
  });

  it("gives the diagnosis of a server that did not start once", () => {
    const run = red(greenRun(), "go could not be started.", "error", 3);
    const diagnosis = { stage: "start", message: "no such program", command: "./server", fix: "Build it first." };
    Object.assign(run.implementations[0], { status: "error", diagnosis });
    const cell = { status: "error", reason: "not-started", message: diagnosis.message, durationMs: 0, steps: [] };
    for (const one of run.cases) one.cells.go = cell;
    const text = render(run);
    expect(occurrences(text, "no such program")).toBe(1);
    expect(text).toMatch(/\.\/server\n.*Build it first\./);
  });

  it("folds minor differences of surface, and spells out breaking ones", () => {
    const run = greenRun();
    const item = (name, more) => ({ kind: "tool", name, parity: "agree", groups: [], differences: [difference(more)] });
    const minor = { severity: "minor", kind: "metadata", path: "$.description", message: "worded differently" };
    run.surface = Array.from({ length: 30 }, (_, index) => item(`t${index}`, minor));
    run.surface.push({ ...item("grep", { message: "go: `limit` is required" }), parity: "diverge", underTest: true });
    expect(render(run)).toContain("✗ [1] tool grep: go: `limit` is required");
    expect(render(run)).toContain("`description` differs in 30 items");
    expect(occurrences(render(run), "worded differently")).toBe(1);
    expect(occurrences(render(run, { verbose: true }), "worded differently")).toBe(30);
  });

  it("keeps known differences brief, and places stale entries", () => {
    const run = diverge(greenRun(), { known: true });
    const source = { file: "baseline.yaml", line: 7, column: 3 };
    Object.assign(run, { stale: [0], baseline: { entries: [{ implementation: "go", tool: "add", source }] } });
    expect(render(run)).toContain("· python differs at `content[0].text`: 3 cases");
    expect(render(run)).not.toContain('"5.0"');
    expect(render(run)).toMatch(/add on go no longer applies\n.*baseline.yaml:7:3/);
  });

  it("folds checks to profiles, and gives a failure its evidence", () => {
    const run = Object.assign(greenRun(["go", "rust"], 0), { command: "validate", tools: [] });
    const evidence = [{ atMs: 0, direction: "received", text: '{"id":2}' }];
    run.checks = ["go", "rust"].flatMap((id) => [check(id, "tools/unique", "pass"), check(id, "tools/named", "pass")]);
    run.checks.push(
      check("go", "jsonrpc/id-echo", "fail", { message: "id 1 came back as 2", url: "https://x/y", evidence }),
    );
    const text = render(red(run));
    expect(text).toMatch(/^tools +✓ 2 +✓ 2$/m);
    expect(text).not.toContain("tools/unique");
    expect(text).toMatch(/MUST jsonrpc\/id-echo on go\n.*came back as 2\n.*https:\/\/x\/y\n.*← \{"id":2\}/);
  });

  it("does not let a tool that refused every input look explored", () => {
    const tool = { validInputs: 50, invalidInputs: 9, compared: true, succeeded: { go: 0, rust: 48 } };
    const tools = [
      { ...tool, name: "grep" },
      { ...tool, name: "bash", leftOut: "not read-only" },
    ];
    const text = render({ ...greenRun(["go", "rust"], 0), exploration: { seed: 42, tools } });
    expect(text).toMatch(/^grep +\? 0\/50 +✓ 48\/50 +9$/m);
    expect(text).toContain("bash: not read-only");
    expect(text).toContain("Seed 42");
  });

  it("shows every case and its whole answer when verbose", () => {
    expect(occurrences(render(greenRun(), { verbose: true }), '{"content":[],"whole":"answer"}')).toBe(3);
  });
});

describe("diagnostics", () => {
  it("puts the caret under the place, after tabs and wide characters", () => {
    const diagnostic = {
      message: "Unknown key.",
      fix: 'Did you mean "input"?',
      place: { file: "a.yaml", line: 12, column: 6 },
      sourceLine: "\t日本: inptu",
    };
    expect(renderDiagnostics([diagnostic], { color: false })).toMatchInlineSnapshot(`
      "error: Unknown key.
        --> a.yaml:12:6
        12 | \\t日本: inptu
           |         ^
        fix: Did you mean "input"?
      "
    `);
  });

  it("shows only the part of a long line around the caret", () => {
    const sourceLine = `${"a".repeat(5000)}X${"b".repeat(5000)}`;
    const place = { file: "a.json", line: 1, column: 5001 };
    const [, , line, caret] = renderDiagnostics([{ message: "Bad.", place, sourceLine }], { color: false }).split("\n");
    expect(line.length).toBeLessThan(160);
    expect(line[caret.indexOf("^")]).toBe("X");
  });
});

it("wraps a listing to the terminal and loses no word", () => {
  const text = renderListing(["id", "about"], [["日本語", "word ".repeat(40)]], { columns: 60, color: false });
  expect(widest(text)).toBeLessThanOrEqual(60);
  expect(occurrences(text, "word")).toBe(40);
  expect(text).toContain("日本語");
});

it.each([
  [true, {}, true],
  [false, {}, false],
  [true, { NO_COLOR: "1" }, false],
  [true, { NO_COLOR: "" }, true],
  [true, { TERM: "dumb" }, false],
  [false, { FORCE_COLOR: "1" }, true],
  [true, { FORCE_COLOR: "0" }, false],
])("colour on a TTY (%s) with %o is %s", (isTTY, env, wanted) => {
  expect(wantsColor({ isTTY }, env)).toBe(wanted);
});
