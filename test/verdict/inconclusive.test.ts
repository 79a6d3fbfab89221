import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { renderResult } from "../../src/report/terminal/result.ts";
import { INPUTS } from "../../src/verdict/checked.ts";
import { fold } from "../../src/verdict/fold.ts";
import { gapsOf } from "../../src/verdict/gaps.ts";
import { greenRun } from "../report/sample.ts";
import { inProcess } from "../support/in-process.ts";
import { caseOf, refusal, scripted } from "../support/scripted.ts";

inProcess();

const tool = (name, more = {}) => ({
  name,
  validInputs: 400,
  invalidInputs: 97,
  succeeded: { go: 400, rust: 400 },
  compared: true,
  ...more,
});
const many = (count, prefix, more) => Array.from({ length: count }, (_, at) => tool(`${prefix}_${at}`, more?.(at)));
const refused = (at) => ({
  succeeded: { go: 0, rust: 0 },
  compared: false,
  gap: { reason: "never-succeeded", detail: `No table ${at}` },
});
const leftOut = () => ({ leftOut: "may write", leftOutBy: "writes", compared: false, succeeded: {} });

function explored(exploration) {
  const { status, exitCode, problems, summary, ...run } = greenRun(["go", "rust"], 0);
  const record = { ...run, command: "explore", exploration: { seed: 1, ...exploration } };
  const result = fold({ ...record, gaps: gapsOf(record) }, INPUTS);
  const text = renderResult(result, { color: false, columns: 120 });
  return { result, text, last: text.trimEnd().split("\n").at(-1) };
}

describe("an exploration says how much it compared", () => {
  test.for([
    [0, "Passed. 9 of 9 tools compared, with 4,473 inputs.", { tools: many(9, "get") }],
    [
      0,
      "Passed. 3 of 9 tools compared; 6 that write were left out (see --writes).",
      { tools: [...many(3, "get"), ...many(6, "put", leftOut)] },
    ],
    [
      0,
      "Passed. 2 of 3 tools compared; 1 is listed by only one server.",
      { tools: [...many(2, "get"), tool("new", { compared: false, succeeded: { go: 9 } })] },
    ],
    [
      4,
      "Inconclusive. 12 of 46 tools compared; no difference in those. 34 never succeeded.",
      { tools: [...many(12, "get"), ...many(34, "find", refused)] },
    ],
    [
      4,
      "Inconclusive. 1 of 1 tool compared; no difference in those. Sequences of calls could not be run.",
      { tools: many(1, "get"), gaps: [{ reason: "no-sequences" }] },
    ],
  ])("%i: %s", ([exitCode, headline, exploration]) => {
    expect(explored(exploration)).toMatchObject({ result: { exitCode }, last: headline });
  });

  test("briefly, with no tick for a tool that was not compared", () => {
    const { text } = explored({ tools: [...many(150, "get"), ...many(150, "find", refused)] });
    expect(text.split("\n").length).toBeLessThan(45);
    expect(text).toMatch(/^find_0 +\? 0\/400/m);
    expect(text).toMatch(/why +find_0: No table 0[^!]*fix +Give it arguments that work/);
  });

  test("nor for one whose difference was not confirmed", () => {
    const { text } = explored({ tools: many(1, "get"), gaps: [{ reason: "unconfirmed", subject: "get_0" }] });
    expect(text).toMatch(/^get_0 +\? 400\/400/m);
  });

  test("and what became of the last run's findings", () => {
    const { text } = explored({ tools: many(1, "get"), replayed: { open: 0, mended: 1 }, mended: ["get_0/empty"] });
    expect(text).toMatch(/1 finding of the last run: 1 mended, 0 still open\.\n. Mended: get_0\/empty/);
  });
});

const listed = (name, key, readOnlyHint = true) => ({
  name,
  annotations: { readOnlyHint },
  inputSchema: { type: "object", properties: { key: { const: key } }, required: ["key"] },
});
const EXPLORE = ["explore", "--seed", "1", "--runs", "10", "--budget", "10m", "--timeout", "30s"];

test("a test run that calls no tool is not green in any report, until one command records the gap", async () => {
  const tests = [{ name: "answers", steps: [{ request: { method: "ping" } }] }];
  const folder = scripted({ a: {}, b: {} }, { cases: [caseOf("x", { skip: "later" })], spec: { tests } });
  const { exitCode, stdout, results } = await folder.run(["test", "--format", "json"]);
  expect(exitCode).toBe(4);
  expect(JSON.parse(stdout)).toMatchObject({
    status: "inconclusive",
    problems: ["1 tool was skipped in every case, so no tool was called."],
    gaps: [{ subject: "say", fix: expect.stringContaining("`skip`") }],
  });
  expect(results.implementations.map(({ parityPercent }) => parityPercent)).toEqual([undefined, undefined]);
  expect(folder.read("test-results/junit.xml")).toMatch(/name="tool say \[run\]"[^>]*><error type="inconclusive"/);
  expect(folder.read("test-results/summary.md")).toMatch(/^## ⚠️ mcp-rigor test: inconclusive/);
  expect((await folder.run(["report", "test-results", "--output-dir", "site"])).exitCode).toBe(4);
  expect(folder.read("site/badges/a.svg")).toContain("a parity: inconclusive");

  const baseline = "baseline.yaml";
  const updated = await folder.test({ baseline, updateBaseline: true });
  expect(updated.baseline.entries).toEqual([{ implementation: "*", tool: "say", failure: "not-compared" }]);
  expect((await folder.test({ baseline })).exitCode).toBe(0);
  folder.specify([caseOf("x")]);
  expect(await folder.test({ baseline })).toMatchObject({ exitCode: 0, stale: [], gaps: [] });
  folder.script("b", { x: "other" });
  expect((await folder.test({ baseline })).exitCode).toBe(1);
});

test("a merge of one implementation is inconclusive, unless -i asks for just that one", async () => {
  const folder = scripted({ a: { x: "1" }, b: { x: "2" } });
  expect((await folder.test({ implementations: ["a"], outputDir: "a" })).exitCode).toBe(0);
  const alone = { exitCode: 4, gaps: [{ reason: "one-implementation", detail: "No file has results of b." }] };
  expect(await folder.merge(["a"])).toMatchObject(alone);
  expect(await folder.merge(["a"], { updateBaseline: true })).toMatchObject(alone);
  expect((await folder.merge(["a"], { implementations: ["a"] })).exitCode).toBe(0);
});

test("explore fails on a tool that one server lacks, though it may not be called, unless a filter leaves it out", async () => {
  const tools = { a: [listed("get", "x"), listed("put", "x", false)], b: [listed("get", "x")] };
  const folder = scripted({ a: {}, b: {} }, { tools, cases: [caseOf("x")] });
  const lacking = await folder.run(EXPLORE);
  expect(lacking.results).toMatchObject({ exitCode: 1, problems: ["1 listed item differs."] });
  for (const filter of ["--exclude-tools=put", "--tools=get"]) {
    const { stdout } = await folder.run([...EXPLORE, filter]);
    expect(stdout).toContain("Passed. 1 of 2 tools compared; 1 was left out by a filter.");
  }
});

test("explore fails on a breaking difference in the schema of a tool that it may not call, and on no lesser one", async () => {
  const put = listed("put", "x", false);
  const folder = scripted({ a: {}, b: {} }, { tools: { a: [listed("get", "x"), put] }, cases: [caseOf("x")] });
  folder.script("b", {}, [listed("get", "x"), listed("put", "y", false)]);
  expect((await folder.run(EXPLORE)).results).toMatchObject({ exitCode: 1, problems: ["1 listed item differs."] });
  expect((await folder.run([...EXPLORE, "--exclude-tools=put"])).exitCode).toBe(0);
  folder.script("b", {}, [listed("get", "x"), { ...put, description: "Puts." }]);
  expect((await folder.run(EXPLORE)).exitCode).toBe(0);
});

test("a run takes away the last one's reports as it starts, so that none is left green if it is killed", async () => {
  const folder = scripted({ a: { x: "1" }, b: { x: "1" } });
  await folder.test({ outputDir: "out" });
  folder.write("out/mine.md", "mine");
  let meanwhile: string[] | undefined;
  await folder.test({ outputDir: "out", onEvent: () => (meanwhile ??= readdirSync(folder.path("out"))) });
  expect(meanwhile).toEqual(["mine.md"]);
});

test("the shards of an exploration merge to the verdict of one run, and never without one of them", async () => {
  const all = [listed("get", "x"), listed("find", "no"), listed("count", "n")];
  const answers = { a: { no: refusal("no"), n: "1" }, b: { no: refusal("no"), n: "2" } };
  const folder = scripted(answers, { tools: { a: all, b: all } });
  const { results: whole } = await folder.run(EXPLORE);
  for (const index of "12") await folder.run([...EXPLORE, "--shard", `${index}/2`, "--output-dir", index]);
  const verdictOf = ({ exitCode, problems, gaps, causes, exploration }) => [
    [exitCode, problems, gaps.map(({ subject }) => subject), causes.map(({ summary }) => summary)],
    exploration.tools.map(({ name, compared }) => [name, compared]).sort(),
  ];
  expect(whole).toMatchObject({ exitCode: 1, gaps: [{ subject: "find" }] });
  expect(verdictOf(await folder.merge(["2", "1"]))).toEqual(verdictOf(whole));
  await expect(folder.merge(["1"])).rejects.toThrow("Shard 2/2 is missing.");
  await expect(folder.merge(["1", "2", "1"])).rejects.toThrow("Shard 1/2 is present twice");
  await expect(folder.merge(["1", "test-results"])).rejects.toThrow("not shards of one exploration");
  expect((await folder.merge(["1", "2"], { updateBaseline: true })).exitCode).toBe(0);
  const { stdout } = await folder.run([...EXPLORE, "--baseline", "baseline.yaml"]);
  expect(stdout).toMatch(/Passed\. 2 of 3 tools compared, with \d+ inputs\. 1 gap is in the baseline\./);
});
