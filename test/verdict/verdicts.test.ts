import { describe, expect, test } from "vitest";
import { refusalNotes } from "../../src/verdict/refusals.ts";
import { inProcess } from "../support/in-process.ts";
import { caseOf, find, refusal, scripted, structured } from "../support/scripted.ts";

inProcess();

const percents = (result) => Object.fromEntries(result.implementations.map((one) => [one.id, one.parityPercent]));

describe("parity", () => {
  test("two answers that both meet the expectation still diverge", async () => {
    const cases = [caseOf("n", { expect: { content: [{ textPattern: "^\\d+$" }] } })];
    const result = await scripted({ a: { n: "5" }, b: { n: "6" } }, { cases }).test();
    expect(result).toMatchObject({ exitCode: 1, status: "failed", summary: { passed: 2, diverge: 1 } });
    expect(result.cases[0]).toMatchObject({
      groups: [["a"], ["b"]],
      differences: [{ path: "$.content[0].text", step: 1 }],
    });
    expect(percents(result)).toEqual({ a: 0, b: 0 });
  });

  test("a divergence counts against the smaller group, or against those outside the reference's", async () => {
    const folder = scripted({ a: { x: "1", y: "same" }, b: { x: "2", y: "same" }, c: { x: "2", y: "same" } });
    expect(percents(await folder.test())).toEqual({ a: 50, b: 100, c: 100 });
    expect(percents(await folder.test({ reference: "a" }))).toEqual({ a: 100, b: 50, c: 50 });
  });

  test("a tool that only ever refused gets a note", async () => {
    const folder = scripted({ a: { x: refusal("one") }, b: { x: refusal("two") } });
    expect((await folder.test()).notes.join()).toContain("Every call of say was refused");
    folder.script("a", { x: "fine" });
    expect((await folder.test()).notes.join()).not.toContain("refused");
  });

  test("errors that agree still fail where success is expected", async () => {
    const cases = [caseOf("x", { expect: {} })];
    const result = await scripted({ a: { x: refusal("one") }, b: { x: refusal("two") } }, { cases }).test();
    expect(result).toMatchObject({ exitCode: 1, summary: { agree: 1, failed: 2 } });
  });

  test("servers that both say saved, and write different bytes, diverge", async () => {
    const cases = [caseOf("w", { input: { key: "w", dir: "${sandbox}" } })];
    const folder = scripted(
      { a: { w: { files: { "f.txt": "x\n" } } }, b: { w: { files: { "f.txt": "x\r\n" } } } },
      { cases },
    );
    expect((await folder.test()).cases[0].differences).toMatchObject([
      { path: 'files["f.txt"]', diff: expect.any(String) },
    ]);
    folder.specify([{ ...cases[0], compare: { ignoreFiles: ["*.txt"] } }]);
    expect(await folder.test()).toMatchObject({ exitCode: 0, cases: [{ masked: [expect.stringContaining("*.txt")] }] });
  });

  test("the registry's rules apply, and are reported where they hid something", async () => {
    const registry = { compare: { ignore: ["$.structuredContent.at"] } };
    const result = await scripted(
      { a: { x: structured({ at: 1 }) }, b: { x: structured({ at: 2 }) } },
      { registry },
    ).test();
    expect(result).toMatchObject({
      exitCode: 0,
      cases: [{ parity: "agree", masked: ["ignore $.structuredContent.at"] }],
    });
  });

  test("each distinct answer is stored once, and a large one is cut", async () => {
    const large = "x".repeat(100_000);
    const result = await scripted({ a: { p: "1", q: "1", r: large }, b: { p: "1", q: "1", r: large } }).test();
    expect(Object.keys(result.answers)).toHaveLength(2);
    expect(result.answers[find(result, "r").cells.a.answer].cuts).toMatchObject([{ length: 100_000 }]);
  });

  test("large answers that wait on disk for a slower server compare exactly", async () => {
    const large = (end) => "x".repeat(3_000_000) + end;
    const keys = [..."abcdefgh"];
    const answers = (odd) => Object.fromEntries(keys.map((key) => [key, large(key === "h" ? odd : key)]));
    const result = await scripted({ a: answers("1"), b: answers("2") }).test({ parallelImpls: 1 });
    expect(result.cases.map(({ parity }) => parity)).toEqual([...Array(7).fill("agree"), "diverge"]);
  });

  test("a case with very many differences lists some, and counts the rest", async () => {
    const wide = (offset) => structured({ list: Array.from({ length: 300 }, (_, at) => at * 2 + offset) });
    const result = await scripted({ a: { x: wide(0) }, b: { x: wide(1) } }).test();
    expect(result.cases[0].differences.at(-1)).toMatchObject({ kind: "more", message: "200 more differences" });
    expect(result.causes).toMatchObject([{ path: "$.structuredContent.list[*]", cases: ["say/x"] }]);
  });
});

describe("causes", () => {
  test("one kind of difference is told once, largest first, with its smallest example and its rule", async () => {
    const plain = structured({});
    const adds = structured({ result: 1 });
    const result = await scripted(
      { a: { other: "1", "a long key": plain, k: plain }, b: { other: "2", "a long key": adds, k: adds } },
      { registry: { reference: "a" } },
    ).test();
    expect(result.causes).toMatchObject([
      {
        summary: "b adds `structuredContent.result`",
        cases: ["say/a long key", "say/k"],
        example: { case: "say/k" },
        rule: { ignore: ["$.structuredContent.result"] },
      },
      { cases: ["say/other"], rule: undefined },
    ]);
  });

  test("a refusal is one cause, with its wording, although the files differ too", async () => {
    const cases = [caseOf("w", { input: { key: "w", dir: "${sandbox}" } })];
    const result = await scripted(
      { a: { w: { files: { f: "1" } } }, b: { w: refusal("read-only") } },
      { cases },
    ).test();
    expect(result.cases[0].differences).toMatchObject([{ hint: 'b says "read-only"' }, { path: 'files["f"]' }]);
    expect(result.causes).toMatchObject([{ kind: "outcome" }]);
  });

  test("a proposed rule settles its cause, also where the value comes as text too", async () => {
    const both = (value) => ({
      result: JSON.stringify({ content: [{ type: "text", text: JSON.stringify(value) }], structuredContent: value }),
    });
    const folder = scripted({ a: { x: both({ list: [1, 2] }) }, b: { x: both({ list: [2, 1] }) } });
    const { causes } = await folder.test();
    expect(causes).toHaveLength(1);
    folder.specify([caseOf("x", { compare: causes[0].rule })]);
    expect((await folder.test()).exitCode).toBe(0);
  });
});

describe("noise and retries", () => {
  test("a path on which a server disagrees with itself is told from a true difference", async () => {
    const folder = scripted({ a: { x: { random: { n: 1 } } }, b: { x: { random: { n: 2 } } } });
    const result = await folder.test({ repeat: 3 });
    expect(result.exitCode).toBe(1);
    expect(result.cases[0].differences).toMatchObject([
      { path: "$.structuredContent.n", kind: "value" },
      {
        path: "$.structuredContent.id",
        kind: "noise",
        against: ["a", "b"],
        rule: { maskAt: { "$.structuredContent.id": ["uuid"] } },
      },
    ]);
  });

  test("a server that agrees only now and then is not at parity", async () => {
    const result = await scripted({ a: { x: "1" }, b: { x: { turns: ["1", "2"] } } }).test({ repeat: 2 });
    expect(result).toMatchObject({
      exitCode: 1,
      cases: [{ parity: "diverge", differences: [{ kind: "noise", against: ["b"] }] }],
    });
  });

  test("noise in a lone server is shown, and fails only --strict", async () => {
    const folder = scripted({ a: { x: { random: {} } } });
    expect(await folder.test({ repeat: 2 })).toMatchObject({ exitCode: 0, cases: [{ flaky: true }] });
    expect((await folder.test({ repeat: 2, strict: true })).exitCode).toBe(1);
  });

  test("a cell that passes only on a retry is flaky", async () => {
    const cases = [caseOf("x", { expect: {} })];
    const result = await scripted({ a: { x: "1" }, b: { x: { turns: [refusal("no"), "1"] } } }, { cases }).test({
      retries: 1,
    });
    expect(result).toMatchObject({
      exitCode: 0,
      cases: [{ flaky: true, cells: { b: { status: "passed", flaky: true } } }],
    });
  });

  test("--bail skips what has not started", async () => {
    const cases = ["x", "y", "z"].map((key) => caseOf(key, { expect: {} }));
    const result = await scripted({ a: { x: refusal("no") } }, { cases }).test({ bail: true });
    expect(result.cases.map(({ cells }) => cells.a.reason)).toEqual(["expectation", "bail", "bail"]);
    expect(result.exitCode).toBe(1);
  });
});

describe("surfaces and progress", () => {
  const needs = {
    name: "say",
    inputSchema: { type: "object", properties: { key: { type: "string" } }, required: ["key"] },
  };
  const takes = { name: "say", inputSchema: { type: "object", properties: { key: { type: "string" } } } };

  test("a breaking difference in a tool under test fails the run, and costs parity", async () => {
    const result = await scripted(
      { a: { x: "1" }, b: { x: "1" } },
      { tools: { a: [takes], b: [needs] }, registry: { reference: "a" } },
    ).test();
    expect(result).toMatchObject({ exitCode: 1, problems: ["1 listed item differs."], summary: { agree: 1 } });
    expect(result.tools[0]).toMatchObject({
      parity: "diverge",
      implementations: { a: { state: "parity" }, b: { state: "differs" } },
    });
    expect(percents(result)).toEqual({ a: 100, b: 50 });
  });

  test("a tool that no spec names, and a minor difference, fail only --strict", async () => {
    for (const b of [[{ name: "say" }, { name: "extra" }], [{ name: "say", description: "Says." }]]) {
      const folder = scripted({ a: { x: "1" }, b: { x: "1" } }, { tools: { b } });
      expect([(await folder.test()).exitCode, (await folder.test({ strict: true })).exitCode]).toEqual([0, 1]);
    }
  });

  test("a missing tool fails, unless its category is not expected", async () => {
    const tools = { a: [{ name: "say" }, { name: "more" }] };
    const spec = { tools: ["say", "more"].map((name) => ({ name, category: name, testCases: [caseOf("x")] })) };
    const missing = await scripted({ a: {}, b: {} }, { tools, spec }).test();
    expect(missing).toMatchObject({ exitCode: 1, tools: [{}, { implementations: { b: { state: "missing" } } }] });
    expect(missing.cases[1].cells.b).toMatchObject({ status: "failed", reason: "missing-tool" });
    const spared = await scripted(
      { a: {}, b: {} },
      { tools, spec, entries: { b: { expectedCategories: ["say"] } } },
    ).test({ strict: true });
    expect(spared).toMatchObject({ exitCode: 0, tools: [{}, { implementations: { b: { state: "untested" } } }] });
  });

  test("a wrong tool count warns, and fails --strict", async () => {
    const folder = scripted({ a: { x: "1" } }, { entries: { a: { expectedToolCount: 2 } } });
    expect(await folder.test()).toMatchObject({
      exitCode: 0,
      implementations: [{ warnings: [{ code: "tool-count" }] }],
    });
    expect((await folder.test({ strict: true })).exitCode).toBe(1);
  });
});

test("a tool that works in a later step of another case is not said to be refused every time", () => {
  const cases = [{ tool: "use", steps: [{ phase: "test", expect: { status: "any" } }] }];
  const result = (answer, ...names) => ({
    cells: { a: { answer } },
    steps: names.map((name) => ({ params: { name } })),
  });
  const answers = { no: { steps: [{ outcome: "tool-error" }] }, yes: { steps: Array(2).fill({ outcome: "success" }) } };
  expect(refusalNotes(cases, [result("no", "use")], answers)).toHaveLength(1);
  expect(refusalNotes(cases, [result("no", "use"), result("yes", "login", "use")], answers)).toEqual([]);
});
