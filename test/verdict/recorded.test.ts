import { describe, expect, test } from "vitest";
import { runDiff, runReport } from "../../src/index.ts";
import { inProcess } from "../support/in-process.ts";
import { caseOf, find, scripted } from "../support/scripted.ts";

inProcess();

async function record(folder, options = {}) {
  await folder.test({ ...options, outputDir: "recorded" });
  return "recorded/results.json";
}

const says = (text) => ({ expect: { content: [{ text }] } });

describe("what a recording lacks", () => {
  test("is named, fails --strict and is not parity", async () => {
    const answers = { kept: "1", crashed: "1", skipped: "1", added: "1", off: "1" };
    const off = caseOf("off", { skip: "later" });
    const cases = [caseOf("kept"), caseOf("crashed"), caseOf("skipped", { skip: "later" }), off];
    const folder = scripted({ a: { ...answers, crashed: { crash: true } } }, { cases });
    const against = await record(folder);
    folder.script("a", answers);
    folder.specify([...["kept", "crashed", "skipped", "added"].map((key) => caseOf(key)), off]);

    const result = await folder.test({ against, strict: true });
    expect(result.exitCode).toBe(1);
    expect(result.gaps.map(({ subject }) => subject)).toEqual(["say/crashed", "say/skipped", "say/added"]);
    expect((await folder.test({ against })).status).toBe("inconclusive");
    expect(result.implementations.map(({ parityPercent }) => parityPercent)).toEqual([25, 25]);
  });

  test("includes the cases after an interruption, and a server that never started", async () => {
    const folder = scripted({ a: { x: "1", y: "1", z: "1" }, b: {} }, { entries: { b: { command: "./absent" } } });
    const stop = new AbortController();
    const onEvent = ({ type, implementation }) => type === "cell-finished" && implementation === "a" && stop.abort();
    const against = await record(folder, { signal: stop.signal, onEvent, parallelTests: 1 });
    const result = await folder.test({ against, implementations: ["a"], strict: true });
    expect(result.exitCode).toBe(1);
    expect(result.implementations[1].warnings.map(({ message }) => message)).toEqual([
      expect.stringContaining("holds nothing of b"),
    ]);
    expect(result.gaps.at(-1)).toMatchObject({ subject: "say/z", detail: expect.stringContaining("interrupted") });
  });
});

describe("a recorded answer is held to today's expectations", () => {
  test("so a mended typo passes, also where the answer was cut", async () => {
    const long = `${"x".repeat(100_000)}end`;
    const ends = (textPattern) => ({ expect: { content: [{ textPattern }] } });
    const cases = [caseOf("x", says("helo")), caseOf("long", ends("edn$"))];
    const folder = scripted({ a: { x: "hello", long } }, { cases });
    const against = await record(folder);
    expect((await folder.test({ against })).summary.failed).toBe(4);
    folder.specify([caseOf("x", says("hello")), caseOf("long", ends("end$"))]);
    expect(await folder.test({ against, strict: true })).toMatchObject({ exitCode: 0, summary: { agree: 2 } });
  });

  test("so a new expectation fails it, as it would a live server", async () => {
    const folder = scripted({ a: { x: "old" } });
    const against = await record(folder);
    folder.script("a", { x: "new" });
    folder.specify([caseOf("x", { ...says("new"), compare: { mode: "outcome" } })]);
    const { cells } = find(await folder.test({ against }), "x");
    expect(cells).toMatchObject({ a: { status: "passed" }, "a@recorded": { status: "failed", reason: "expectation" } });
  });

  test("and the steps that a typo kept from running are lacking, not different", async () => {
    const step = (text) => ({ tool: { name: "say", arguments: { key: "x" } }, assert: says(text).expect });
    const spec = (text) => ({ version: 1, tests: [{ name: "two", steps: [step(text), step("hello")] }] });
    const folder = scripted({ a: { x: "hello" } });
    folder.write("specs/steps.json", spec("helo"));
    const against = await record(folder);
    folder.write("specs/steps.json", spec("hello"));
    const result = await folder.test({ against });
    expect(find(result, "two")).toMatchObject({
      parity: "not-compared",
      cells: { "a@recorded": { reason: "not-recorded" } },
    });
    expect(result).toMatchObject({ exitCode: 4, gaps: [{ reason: "not-recorded" }] });
  });
});

test("diff compares with a stored surface, and report needs no output folder", async () => {
  const folder = scripted({ a: {} }, { cases: [caseOf("x")], tools: { a: [{ name: "say" }, { name: "more" }] } });
  await runDiff({ cwd: folder.dir, outputDir: "recorded" });
  expect((await runDiff({ cwd: folder.dir, against: "recorded" })).exitCode).toBe(0);
  folder.script("a", {}, [{ name: "say" }]);
  expect((await runDiff({ cwd: folder.dir, against: "recorded" })).problems).toEqual(["1 listed item differs."]);
  expect((await runReport({ cwd: folder.dir, files: ["recorded"] })).command).toBe("diff");
});
