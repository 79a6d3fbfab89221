import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { inProcess } from "../support/in-process.ts";
import { caseOf, find, refusal, rpcError, scripted, structured } from "../support/scripted.ts";

inProcess();

async function accepted(answers, more = {}) {
  const folder = scripted(answers, {
    ...more,
    registry: { reference: "a", baseline: "baseline.yaml", ...more.registry },
  });
  expect((await folder.test({ updateBaseline: true })).problems).toEqual([]);
  return { ...folder, entries: () => parse(folder.read("baseline.yaml")).entries };
}

function written(answers, entries, more = {}) {
  const folder = scripted(answers, { ...more, registry: { reference: "a", baseline: "baseline.yaml" } });
  folder.write("baseline.yaml", { version: 1, entries });
  return folder;
}

describe("a generated entry", () => {
  test("pins both values, and its case still runs and shows as known", async () => {
    const folder = await accepted({ a: { x: "1" }, b: { x: "2" } });
    expect(folder.entries()).toEqual([
      {
        implementation: "b",
        case: "say/x",
        step: 1,
        path: "$.content[0].text",
        kind: "value",
        value: '"2"',
        others: '"1"',
      },
    ]);
    const result = await folder.test();
    expect(result).toMatchObject({
      exitCode: 0,
      cases: [{ parity: "diverge", known: true }],
      causes: [{ known: true }],
    });
    expect(result.tools[0].implementations.b.state).toBe("known");
  });

  test.each([
    ["a new value at the known path", "b", structured({ n: 3, m: 0 })],
    ["a new value on the other side", "a", structured({ n: 3, m: 0 })],
    ["a new difference in the same case", "b", structured({ n: 2, m: 9 })],
    ["a new outcome", "b", refusal("no")],
  ])("does not excuse %s", async (_, id, answer) => {
    const folder = await accepted({ a: { x: structured({ n: 1, m: 0 }) }, b: { x: structured({ n: 2, m: 0 }) } });
    folder.script(id, { x: answer });
    const result = await folder.test();
    expect(result.problems).toContain("1 case diverges.");
  });

  test("does not excuse another implementation that comes to differ in the same way", async () => {
    const folder = await accepted({ a: { x: "1" }, b: { x: "2" }, c: { x: "1" } });
    folder.script("c", { x: "2" });
    const result = await folder.test();
    expect(result).toMatchObject({ exitCode: 1, causes: [{ summary: expect.stringContaining("(new for c)") }] });
  });

  test("holds for every selection of implementations", async () => {
    const folder = await accepted({
      a: { x: structured({ n: 1 }), y: "1" },
      b: { x: structured({ n: 2 }), y: "2" },
      c: { x: rpcError(-32602), y: "2" },
      d: { x: structured({}), y: "3" },
    });
    expect(folder.entries().map(({ implementation }) => implementation)).toEqual([..."bbccdd"]);
    for (const ids of ["b", "ab", "bc", "bd", "cd", "bcd"]) {
      expect((await folder.test({ implementations: [...ids] })).problems, ids).toEqual([]);
    }
  });

  test("pins why a cell failed", async () => {
    const cases = [caseOf("x", { expect: { content: [{ text: "1" }] } })];
    const folder = await accepted({ a: { x: "2" } }, { cases });
    expect(await folder.test()).toMatchObject({
      exitCode: 0,
      cases: [{ cells: { a: { status: "failed", known: true } } }],
    });
    for (const answer of [{ crash: true }, refusal("no")]) {
      folder.script("a", { x: answer });
      expect((await folder.test()).problems).toContain("1 result did not pass.");
    }
  });

  test("stands for a whole missing tool, and is stale once the tool is there", async () => {
    const folder = await accepted({ a: { x: "ok", y: "ok" }, b: {} }, { tools: { b: [] } });
    expect(folder.entries()).toEqual([{ implementation: "b", tool: "say", failure: "missing-tool" }]);
    expect((await folder.test({ strict: true })).problems).toEqual([]);
    folder.script("b", {}, [{ name: "say" }]);
    expect(await folder.test({ grep: "say/x" })).toMatchObject({ exitCode: 1, stale: [0] });
  });

  test("covers a difference of surface, which is new again when it changes", async () => {
    const tool = (type) => [{ name: "say", inputSchema: { type: "object", properties: { n: { type } } } }];
    const folder = await accepted(
      { a: { x: "1" }, b: { x: "1" } },
      { tools: { a: tool("integer"), b: tool("number") } },
    );
    expect(folder.entries()).toMatchObject([{ implementation: "b", surface: "tool/say" }]);
    expect((await folder.test()).exitCode).toBe(0);
    folder.script("b", { x: "1" }, tool("string"));
    expect((await folder.test()).problems).toContain("1 listed item differs.");
    folder.script("b", { x: "1" }, tool("integer"));
    expect((await folder.test()).stale).toEqual([0]);
  });

  test("that told a gained choice as absent properties is stale only once the choice is gone", async () => {
    const old = { type: "object", properties: { id: { type: "string" } } };
    const tool = (x) => [{ name: "say", inputSchema: { type: "object", properties: { x } } }];
    const at = { implementation: "b", surface: "tool/say" };
    const path = "$.inputSchema.properties.x";
    const folder = written(
      { a: { x: "1" }, b: { x: "1" } },
      [
        { ...at, path: `${path}.anyOf`, kind: "type", value: "object | object #2", others: "(absent)" },
        { ...at, path: `${path}.properties.id`, kind: "presence", value: "(absent)", others: "present" },
      ],
      { tools: { a: tool(old), b: tool({ anyOf: [old, { type: "object", required: ["url"] }] }) } },
    );
    expect((await folder.test()).exitCode).toBe(0);
    folder.script("b", { x: "1" }, tool(old));
    expect((await folder.test()).stale).toEqual([0, 1]);
  });

  test("takes a star in a case's name literally", async () => {
    const folder = await accepted({ a: { "*": "1", other: "1" }, b: { "*": "2", other: "1" } });
    folder.script("b", { "*": "2", other: "2" });
    const result = await folder.test();
    expect([find(result, "*").known, find(result, "other").known]).toEqual([true, undefined]);
  });
});

describe("a written entry", () => {
  const answers = {
    a: { x: structured({ l: [{ n: 1 }] }), y: structured({}) },
    b: { x: structured({ l: [{ n: 2 }] }), y: structured({ z: 1 }) },
  };

  test.each([
    [{ tool: "s*", path: "$.structuredContent" }, [true, true]],
    [{ case: "say/*", kind: "presence" }, [undefined, true]],
    [{ case: "say/x", path: "$.structuredContent.l[*].n" }, [true, undefined]],
    [{ case: "say/x", path: "$.structuredContent.l", value: '[{"n":2}]' }, [true, undefined]],
    [{ case: "say/x", path: "$.structuredContent.l", value: '[{"n":3}]' }, [undefined, undefined]],
    [{ tool: "say", path: "$.structured" }, [undefined, undefined]],
    [{ tool: "say", path: "$", step: 2 }, [undefined, undefined]],
    [{ tool: "say", failure: "*" }, [undefined, undefined]],
  ])("%j", async (entry, known) => {
    const result = await written(answers, [{ implementation: "b", ...entry }]).test();
    expect(result.cases.map((one) => one.known)).toEqual(known);
  });

  test("excuses no server that will not start", async () => {
    const entries = [{ implementation: "*", case: "*", failure: "*" }];
    const result = await written({ a: { x: "1" }, b: {} }, entries, {
      entries: { b: { args: ["-e", "process.exit(1)"] } },
    }).test();
    expect(result).toMatchObject({ exitCode: 3, summary: { knownFailures: 0 }, stale: [] });
  });
});

describe("a stale entry", () => {
  test("fails the run, but only where its case ran and both sides answered", async () => {
    const folder = await accepted({ a: { x: "1", y: "1" }, b: { x: "2", y: "1" } });
    folder.script("b", { x: "1", y: "1" });
    expect(await folder.test()).toMatchObject({ exitCode: 1, stale: [0] });
    expect((await folder.test({ grep: "say/y" })).exitCode).toBe(0);
    expect((await folder.test({ implementations: ["b"] })).exitCode).toBe(0);
    folder.script("a", { x: { crash: true }, y: "1" });
    expect((await folder.test()).stale).toEqual([]);
  });

  test("is not told from a side that agrees only because it lacks a cache field", async () => {
    const scoped = (cacheScope) => ({ x: { result: JSON.stringify({ content: [], cacheScope }) } });
    const folder = await accepted({
      a: scoped("private"),
      b: scoped("public"),
      c: scoped(undefined),
      d: scoped("private"),
    });
    expect(folder.entries()).toMatchObject([{ implementation: "b", path: "$.cacheScope" }]);
    expect(await folder.test({ implementations: ["b", "c"] })).toMatchObject({ exitCode: 0, stale: [] });
    folder.script("a", scoped("public"));
    expect((await folder.test({ implementations: ["a", "b"] })).stale).toEqual([0]);
  });

  test("is not told from a part of what a glob covers", async () => {
    const folder = written({ a: { x: "1", y: "1" }, b: { x: "2", y: "1" } }, [
      { implementation: "b", tool: "say", kind: "value" },
    ]);
    for (const part of [{ grep: "say/y" }, { shard: { index: 2, count: 2 } }, {}])
      expect((await folder.test(part)).exitCode).toBe(0);
    folder.script("b", { x: "1", y: "1" });
    expect((await folder.test()).stale).toEqual([0]);
  });
});

describe("--update-baseline", () => {
  test("keeps reasons, comments and the entries of cases that did not run", async () => {
    const folder = await accepted({ a: { p: "1", q: "1", r: "1", n: "1" }, b: { p: "2", q: "2", r: "2", n: "1" } });
    const annotated = folder
      .read("baseline.yaml")
      .replace(/ {2}- (implementation: b\n {4}case: say\/(\w))/g, "  # about $2\n  - $1\n    reason: because $2");
    folder.write("baseline.yaml", annotated);
    folder.script("b", { p: "3", q: "1", r: "1", n: "2" });
    const result = await folder.test({ updateBaseline: true, cases: ["say/p", "say/q", "say/n"] });
    expect(result).toMatchObject({ exitCode: 0, notes: ["Updated baseline.yaml: 1 added, 1 changed, 1 removed."] });
    expect(folder.entries()).toMatchObject([
      { case: "say/n" },
      { case: "say/p", value: '"3"', reason: "because p" },
      { case: "say/r", value: '"2"', reason: "because r" },
    ]);
    expect(folder.read("baseline.yaml")).toMatch(
      /^# Known failures.*# about p\n {2}- implementation: b\n {4}case: say\/p.*# about r/s,
    );
    expect(result.baseline.entries[find(result, "p").baseline.used[0]].case).toBe("say/p");
  });

  test("writes the same file again", async () => {
    const folder = await accepted({ a: { z: "1", y: "1" }, c: { z: "2", y: "3" }, b: { z: "4", y: "5" } });
    const first = folder.read("baseline.yaml");
    await folder.test({ updateBaseline: true });
    expect(folder.read("baseline.yaml")).toBe(first);
    expect(folder.entries().map((entry) => `${entry.implementation} ${entry.case}`)).toEqual([
      "b say/y",
      "b say/z",
      "c say/y",
      "c say/z",
    ]);
  });

  test("writes beside the registry where none is named, and says how to use it", async () => {
    const folder = scripted({ a: { x: "1" }, b: { x: "2" } });
    expect((await folder.test({ updateBaseline: true })).notes[0]).toContain("--baseline");
    expect([(await folder.test()).exitCode, (await folder.test({ baseline: "baseline.yaml" })).exitCode]).toEqual([
      1, 0,
    ]);
  });

  test("a baseline that is named and absent is an error", async () => {
    await expect(scripted({ a: { x: "1" } }).test({ baseline: "none.yaml" })).rejects.toThrow("--update-baseline");
  });
});
