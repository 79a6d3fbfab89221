import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { inProcess } from "../support/in-process.ts";
import { caseOf, find, refusal, rpcError, scripted, structured } from "../support/scripted.ts";

inProcess();

function verdicts({ exitCode, problems, summary, stale, tools, causes, surface, cases, implementations }) {
  const cellsOf = (cells) =>
    Object.entries(cells).map(([id, { status, reason, known }]) => [id, status, reason, known]);
  return JSON.parse(
    JSON.stringify({
      ...{ exitCode, problems, summary, stale, tools, causes, surface },
      implementations: implementations.map(({ id, status, parityPercent }) => [id, status, parityPercent]),
      cases: cases.map(({ id, parity, known, groups, differences, masked, cells }) => [
        id,
        parity,
        known,
        groups,
        differences,
        masked,
        cellsOf(cells),
      ]),
    }),
  );
}

async function job(folder, name, options = {}) {
  await folder.test({ ...options, outputDir: name });
  return `${name}/results.json`;
}

const byImplementation = (folder, ids) => Promise.all([...ids].map((id) => job(folder, id, { implementations: [id] })));

test("any split of a run merges to the verdicts of the whole", async () => {
  const answer = fc.constantFrom(
    "1",
    "1",
    "2",
    refusal("no"),
    rpcError(-32602),
    structured({ n: 1, at: 1 }),
    structured({ n: 1, at: 2 }),
    structured({ n: 2 }),
    { files: { f: "1" } },
    { files: { f: "2" } },
    { crash: true },
  );
  const keys = [..."pqrst"];
  const script = fc.record(Object.fromEntries(keys.map((key) => [key, answer])), { noNullPrototype: true });
  const split = fc.constantFrom(["abc"], ["a", "bc"], ["ac", "b"], ["a", "b", "c"]);
  const tools = { c: [{ name: "say", description: "Says." }, { name: "extra" }] };
  const cases = keys.map((key, at) =>
    caseOf(key, {
      input: { key, dir: "${sandbox}" },
      expect: { success: at < 2 || "any" },
      compare: at % 2 ? { ignore: ["$.structuredContent.at"] } : undefined,
    }),
  );
  const property = fc.asyncProperty(
    fc.tuple(script, script, script, script),
    split,
    fc.integer({ min: 1, max: 2 }),
    fc.boolean(),
    async ([a, b, c, later], parts, count, hasReference) => {
      const folder = scripted(
        { a, b, c },
        { cases, tools, registry: { baseline: "baseline.yaml", reference: hasReference ? "b" : undefined } },
      );
      await folder.test({ updateBaseline: true });
      folder.script("c", { ...c, p: later.p, t: later.t });
      const files = [];
      for (const ids of parts) {
        for (let index = 1; index <= count; index++)
          files.unshift(await job(folder, `${ids}${index}`, { implementations: [...ids], shard: { index, count } }));
      }
      expect(verdicts(await folder.merge(files))).toEqual(verdicts(await folder.test()));
    },
  );
  await fc.assert(property, { seed: 6, numRuns: 8, endOnFailure: true });
});

describe("merge", () => {
  test("compares large answers exactly after they were cut, and numbers by their digits", async () => {
    const large = "x".repeat(100_000);
    const id = (digits) => ({ result: `{"content":[],"structuredContent":{"id":${digits}}}` });
    const folder = scripted({
      a: { same: large, tail: `${large}1`, id: id("9007199254740993") },
      b: { same: large, tail: `${large}2`, id: id("9007199254740992") },
    });
    const result = await folder.merge(await byImplementation(folder, "ab"));
    expect(result.cases.map(({ parity }) => parity)).toEqual(["agree", "diverge", "diverge"]);
  });

  test("writes every report, and its results merge again", async () => {
    const folder = scripted({ a: { x: "1" }, b: { x: "1" }, c: { x: "2" } });
    await byImplementation(folder, "abc");
    const first = await folder.run(["merge", "a", "b/results.json", "--output-dir", "ab"]);
    expect(first).toMatchObject({ exitCode: 0, results: { command: "merge" } });
    expect(first.stdout).toContain("No file has results of c.");
    for (const name of ["junit.xml", "summary.md", "report.html"]) expect(folder.read(`ab/${name}`)).toContain("say");
    const second = await folder.run(["merge", "ab", "c"]);
    expect(second).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining("mcp-rigor test -i a,b,c --case say/x"),
    });
  });

  test("a job whose server did not start makes the whole an error", async () => {
    const folder = scripted({ a: { x: "1" }, b: {} }, { entries: { b: { command: "./absent" } } });
    expect((await folder.merge(await byImplementation(folder, "ab"))).exitCode).toBe(3);
  });

  test("can update the baseline", async () => {
    const folder = scripted({ a: { x: "1" }, b: { x: "2" } });
    expect((await folder.merge(await byImplementation(folder, "ab"), { updateBaseline: true })).exitCode).toBe(0);
    expect((await folder.test({ baseline: "baseline.yaml" })).exitCode).toBe(0);
  });
});

describe("merge refuses", () => {
  const pair = () => scripted({ a: { x: "1", y: "1", z: "1" }, b: { x: "1", y: "1", z: "1" } });

  test("a missing shard, a cell present twice and a missing implementation", async () => {
    const folder = pair();
    const [first, whole] = [
      await job(folder, "1", { shard: { index: 1, count: 3 } }),
      await job(folder, "a", { implementations: ["a"] }),
    ];
    await expect(folder.merge([first])).rejects.toThrow("Shards 2/3, 3/3 of a are missing.");
    await expect(folder.merge([whole, first])).rejects.toThrow(
      'The result "say/x" of a is present twice, in a/results.json and in 1/results.json.',
    );
    await expect(folder.merge([whole, whole])).rejects.toThrow("present twice");
    await expect(folder.merge([whole], { implementations: ["a", "b"] })).rejects.toThrow('No file has results of "b".');
  });

  test.each([
    ["an input", { input: { key: "other" } }],
    ["an expectation", { expect: { success: true } }],
    ["a rule", { compare: { mode: "outcome" } }],
  ])("specs that differ in %s", async (_, change) => {
    const folder = pair();
    const a = await job(folder, "a", { implementations: ["a"] });
    folder.specify([caseOf("x", change), caseOf("y"), caseOf("z")]);
    await expect(folder.merge([a, await job(folder, "b", { implementations: ["b"] })])).rejects.toThrow(
      "The specs of b/results.json differ",
    );
  });

  test("files that are truncated, damaged, interrupted or of an unknown version, all at once", async () => {
    const folder = pair();
    const text = folder.read(await job(folder, "whole"));
    const whole = JSON.parse(text);
    folder.write("cut.json", text.slice(0, -40));
    folder.write("future.json", { ...whole, schemaVersion: 99 });
    folder.write("hollow.json", { ...whole, answers: {} });
    folder.write("odd.json", { ...whole, cases: [{}] });
    const { exitCode, stderr } = await folder.run([
      "merge",
      "cut.json",
      "future.json",
      "hollow.json",
      "odd.json",
      "mcp-rigor.yaml",
      "none.json",
    ]);
    expect(exitCode).toBe(2);
    for (const words of [
      "cut.json is truncated",
      "format version 99",
      "hollow.json is damaged",
      "odd.json is damaged",
      "not a results file",
      "none.json does not exist",
    ]) {
      expect(stderr).toContain(words);
    }
    folder.write("short.json", { ...whole, cases: whole.cases.slice(1) });
    await expect(folder.merge(["short.json"])).rejects.toThrow("some of its cases are missing");
    await expect(folder.merge([await job(folder, "stopped", { signal: AbortSignal.abort() })])).rejects.toThrow(
      "interrupted",
    );
  });
});

describe("--against", () => {
  test("ports against a recording, with no need of its server", async () => {
    const folder = scripted({ old: { x: "1", y: "1" }, port: { x: "1", y: "2" } });
    const against = await job(folder, "recorded", { implementations: ["old"] });
    folder.write("old.json", "gone");
    const result = await folder.test({ implementations: ["port"], against, reference: "old" });
    expect(result.implementations).toMatchObject([
      { id: "port", parityPercent: 50 },
      { id: "old", status: "recorded", parityPercent: 100 },
    ]);
    expect(result).toMatchObject({ exitCode: 1, cases: [{ parity: "agree" }, { parity: "diverge" }] });
  });

  test("is a snapshot test of one server", async () => {
    const folder = scripted({ a: { x: "1" } });
    const against = await job(folder, "recorded");
    expect(await folder.test({ against })).toMatchObject({ exitCode: 0, cases: [{ groups: [["a", "a@recorded"]] }] });
    folder.script("a", { x: "2" });
    expect((await folder.test({ against })).exitCode).toBe(1);
  });

  test("never compares a case whose input has changed", async () => {
    const folder = scripted({ a: { x: "1", y: "1", other: "1" } }, { cases: [caseOf("x"), caseOf("y")] });
    const against = await job(folder, "recorded");
    folder.specify([caseOf("x"), caseOf("y", { input: { key: "other" } })]);
    const result = await folder.test({ against });
    expect(find(result, "y")).toMatchObject({
      parity: "not-compared",
      cells: { "a@recorded": { reason: "not-recorded" } },
    });
    expect(result).toMatchObject({ exitCode: 4, gaps: [{ subject: "say/y", reason: "not-recorded" }] });
    expect((await folder.test({ against, grep: "say/y" })).problems).toEqual([
      "No case was compared with the recorded run.",
      "1 case could not be compared with the recording.",
    ]);
  });

  test("refuses to say agree where a new rule needs what was cut", async () => {
    const list = Array.from({ length: 20_000 }, (_, at) => at);
    const folder = scripted({ a: { x: structured({ list }) } });
    const against = await job(folder, "recorded");
    folder.specify([caseOf("x", { compare: { unordered: ["$.structuredContent.list"] } })]);
    const { differences } = (await folder.test({ against })).cases[0];
    expect(differences).toMatchObject([
      { kind: "undecided", message: expect.stringContaining("limits.storedValueBytes") },
    ]);
  });

  test("does not overwrite its own recording", async () => {
    const folder = scripted({ a: { x: "1" } });
    const against = await job(folder, "out");
    await expect(folder.test({ against, outputDir: "out" })).rejects.toThrow("would overwrite");
  });
});
