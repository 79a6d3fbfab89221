import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "report-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

const PASSED = { status: "passed", durationMs: 1.5, steps: [{ status: "passed", durationMs: 1.5 }], answer: "a" };
const each = (ids, value) => Object.fromEntries(ids.map((id) => [id, structuredClone(value)]));

/** A run in which `count` cases of one tool pass and agree. */
export function greenRun(ids = ["go", "rust", "python"], count = 3) {
  const cells = ids.length * count;
  const counts = { passed: count, failed: 0, error: 0, skipped: 0, state: "parity", differing: 0 };
  return {
    schemaVersion: 1,
    runner: { name: "mcp-rigor", version: "0.1.0" },
    command: "test",
    status: "passed",
    exitCode: 0,
    problems: [],
    startedAt: "2026-01-02T03:04:05.000Z",
    durationMs: 812,
    strict: false,
    rerun: ["mcp-rigor", "test"],
    implementations: ids.map((id) => ({ id, status: "ran", transport: "stdio", warnings: [], parityPercent: 100 })),
    cases: Array.from({ length: count }, (_, index) => ({
      id: `add/case ${index}`,
      name: `case ${index}`,
      tool: "add",
      source: { file: "specs/add.yaml", line: 5 + index, column: 9 },
      steps: [{ method: "tools/call", params: { name: "add", arguments: { a: index, b: 3 } } }],
      inputDigest: "0".repeat(32),
      parity: "agree",
      groups: [ids],
      differences: [],
      cells: each(ids, PASSED),
    })),
    surface: [],
    checks: [],
    answers: { a: { steps: [{ method: "tools/call", outcome: "success", result: { content: [], whole: "answer" } }] } },
    notes: [],
    gaps: [],
    summary: {
      ...{ cases: count, cells, passed: cells, failed: 0, errors: 0, skipped: 0, agree: count, diverge: 0 },
      ...{ notCompared: 0, knownFailures: 0, knownDivergences: 0, flaky: 0, warnings: 0 },
    },
    tools: [
      { name: "add", kind: "tool", cases: count, parity: "agree", diverging: 0, implementations: each(ids, counts) },
    ],
    causes: [],
    stale: [],
  };
}

export function red(run, problem = "Something is wrong.", status = "failed", exitCode = 1) {
  return Object.assign(run, { status, exitCode, problems: [...run.problems, problem] });
}

export function difference(more = {}) {
  return {
    step: 1,
    path: "$.content[0].text",
    kind: "value",
    message: "python differs at `content[0].text`",
    sides: [
      { implementations: ["go", "rust"], value: '"5"' },
      { implementations: ["python"], value: '"5.0"' },
    ],
    against: ["python"],
    ...more,
  };
}

/** Makes python differ in every case, for one cause. */
export function diverge(run, more = {}) {
  const { known } = more;
  const { message, kind, path, against, rule } = difference(more);
  for (const one of run.cases) Object.assign(one, { parity: "diverge", known, differences: [difference(more)] });
  const cases = run.cases.map(({ id }) => id);
  run.causes.push({
    summary: message,
    kind,
    path,
    against,
    cases,
    rule,
    known,
    example: { case: cases[1], difference: 0 },
  });
  Object.assign(run.tools[0], { parity: "diverge", diverging: cases.length, known });
  Object.assign(run.tools[0].implementations.python, { state: known ? "known" : "differs", differing: cases.length });
  return run;
}

export function failedCell(mismatch = {}, more = {}) {
  const source = { file: "specs/add.yaml", line: 40, column: 11 };
  const mismatches = [
    {
      subject: "$.content[0].text",
      message: "the text is wrong",
      expected: '"five"',
      actual: '"six"',
      source,
      ...mismatch,
    },
  ];
  const steps = [{ status: "failed", durationMs: 2, mismatches }];
  return { status: "failed", reason: "expectation", durationMs: 2, steps, ...more };
}

export function check(implementation, id, status, more = {}) {
  return { implementation, id, level: "must", status, profile: `2026-07-28/${id.split("/")[0]}`, ...more };
}

/** A red run with something in every section, and `text` in every place that a user or a server can fill. */
export function runFullOf(text) {
  const rule = { ignore: [text] };
  const place = { file: text, line: 3, column: 2 };
  const sides = [text, `${text}2`].map((id) => ({ implementations: [id], value: text }));
  const differs = { path: text, message: text, hint: text, diff: text, sides, against: [text], rule };
  const run = red(diverge(greenRun([text, `${text}2`, "python"]), differs), text);
  const diagnosis = { stage: "start", message: text, fix: text, command: text, cwd: text, signal: text, stderr: text };
  const warnings = [{ code: text, message: text, count: 2 }];
  Object.assign(run.implementations[1], { status: "error", diagnosis, warnings });
  const noise = [{ path: text, values: [text, text], rule }];
  const mismatch = { message: text, expected: text, actual: text, diff: text, source: place };
  Object.assign(run.cases[0], { id: text, tool: text, source: place, masked: [text] });
  run.cases[0].steps = [{ method: text, params: { [text]: text } }];
  run.cases[0].cells[text] = failedCell(mismatch, { message: `${text}!`, stderr: text, trace: text, noise });
  run.cases[1].cells[text] = { status: "skipped", reason: "skip", message: text, durationMs: 0, steps: [] };
  run.cases[2].cells[text].flaky = true;
  run.tools.push({ ...run.tools[0], name: text }, { ...run.tools[0], name: text, cases: 0 });
  const differences = [differs, { ...differs, severity: "minor" }, { ...differs, known: true }].map(difference);
  run.surface = [{ kind: "tool", name: text, parity: "diverge", underTest: true, groups: [], differences }];
  const evidence = [{ atMs: 1, direction: "received", text }];
  const said = { title: text, message: text, url: text, suite: text, profile: text, evidence };
  run.checks = [check(text, text, "fail", said), check("python", text, "inconclusive", said)];
  run.answers.a.files = { [text]: { kind: "file", text } };
  run.baseline = {
    file: text,
    entries: [{ implementation: text, case: text, value: text, reason: text, source: place }],
  };
  return Object.assign(run, { stale: [0], notes: [text], rerun: ["mcp-rigor", text] });
}
