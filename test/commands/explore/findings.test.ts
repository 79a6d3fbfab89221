import { expect, test } from "vitest";
import { project } from "../../support/cli.ts";
import { inProcess } from "../../support/in-process.ts";
import { BOOLEAN, EXPLORE, idsOf, object, ofNumber, ofText, registry, servers } from "./support.ts";

inProcess();

const explorePort = (bugs, ...args) => project({ "mcp-rigor.yaml": registry(...bugs) }).run([...EXPLORE, ...args]);

test("two copies of one server give no finding, and the counts of what they accepted", async () => {
  const { exitCode, results, stdout } = await explorePort([], "--runs", "30");
  expect([exitCode, results.cases]).toEqual([0, []]);
  const { validInputs, invalidInputs, sequenceCalls, succeeded } = results.exploration.tools.find(
    ({ name }) => name === "measure",
  );
  expect([validInputs + invalidInputs - sequenceCalls, succeeded]).toEqual([
    30,
    { right: validInputs, port: validInputs },
  ]);
  expect(stdout).toMatch(/Passed\. 8 of 9 tools compared; 1 that writes was left out/);
});

test("bugs that look alike in one tool are each shrunk, and each reported", async () => {
  const bugs = ["simple-case-mapping", "ascii-trim", "reverses-units", "plus-for-space"];
  const run = await explorePort(bugs, "-t", "transform");
  expect(run.exitCode).toBe(1);
  expect(idsOf(run).sort()).toEqual([
    'transform/{"text":" ","mode":"quote"}',
    'transform/{"text":"\\u00a0","mode":"trim"}',
    'transform/{"text":"ß","mode":"upper"}',
    'transform/{"text":"😀","mode":"reverse"}',
  ]);
  expect(run.results.causes.map(({ example }) => example.case)).toEqual(idsOf(run));
});

test("one bug that many inputs show is one case", async () => {
  expect(idsOf(await explorePort(["latin1-bytes"], "-t", "measure"))).toEqual(['measure/{"text":"é"}']);
});

test("invalid input is reported apart, after valid input", async () => {
  const { results, stdout } = await explorePort(["unchecked-minimum", "zero-is-absent"], "-t", "page");
  expect(results.cases.map(({ name, invalidInput }) => [name, invalidInput])).toEqual([
    ['{"items":["a"],"limit":0}', undefined],
    ['invalid input (below the minimum) {"items":["a"],"offset":-1}', true],
  ]);
  expect(stdout).toContain("port accepts a value that the schema rules out for `offset`");
  expect(results.causes.at(-1).example.case).toContain("invalid input");
});

test.each([
  ["a field", "({ n }) => json({ n })", "({ n }) => json({ n: n < 0 ? 0 : n, extra: 1 })", 2],
  ["words in the same text", "({ n }) => `${n}`", "({ n }) => `Result: ${n < 0 ? 0 : n}`", 2],
  ["noise", "({ n }) => json({ n, at: Math.random() })", "({ n }) => json({ n: n < 0 ? 0 : n, at: Math.random() })", 1],
])("%s added to every answer does not hide a rare bug", async (_, right, port, cases) => {
  const guarded = (run) => ofNumber(`(input) => Number.isInteger(input.n) ? (${run})(input) : refusal`);
  const run = await servers({ a: guarded(right), b: guarded(port) }).explore();
  expect(idsOf(run)).toHaveLength(cases);
  expect(idsOf(run)).toContain('f/{"n":-1}');
});

test("what every server varies in is listed as noise, with the rule that settles it, and fails only --strict", async () => {
  const tools = ofText("({ text }) => json({ text, at: Math.random() })");
  const byId = { a: tools, b: tools };
  const { exitCode, results } = await servers(byId).explore("--runs", "5");
  const [{ rule }] = results.exploration.noise;
  expect([exitCode, results.cases]).toEqual([0, []]);
  expect(results.exploration.noise).toMatchObject([
    { name: "say", implementations: ["a", "b"], path: "$.structuredContent.at" },
  ]);
  const strictly = async (settings) => (await servers(byId, settings).explore("--runs", "5", "--strict")).exitCode;
  const files = {
    "specs/say.yaml": { tools: [{ name: "say", compare: rule, testCases: [{ name: "x", input: { text: "x" } }] }] },
  };
  expect(await Promise.all([{}, { compare: rule }, { files }].map(strictly))).toEqual([1, 0, 0]);
});

test("a difference that only earlier calls of a read-only tool bring about is reported with those calls", async () => {
  const { results } = await servers({
    a: ofText('() => "same"'),
    b: ofText('() => (++calls > 4 ? "worn" : "same")'),
  }).explore("--runs", "8");
  expect(results.cases.map(({ steps, differences }) => [steps.length, differences[0].step])).toEqual([[5, 5]]);
});

test("a hang is a finding, and a timeout that does not come again is a note", async () => {
  const args = ["--timeout", "1s", "--runs", "6"];
  const hung = await servers({ a: ofText('({ text }) => (text === "" ? undefined : "ok")') }).explore(...args);
  expect(hung.results.cases.map(({ id, cells }) => [id, cells.a.reason])).toEqual([['say/{"text":""}', "timeout"]]);
  const isFirstTime = '!fs.existsSync("hung") && !fs.writeFileSync("hung", "")';
  const late = await servers({ a: ofText(`({ text }) => (text === "" && ${isFirstTime} ? undefined : "ok")`) }).explore(
    ...args,
  );
  expect(late.results.cases).toEqual([]);
  expect(late.results.notes.join()).toContain('say/{"text":""} timed out once');
});

test("refusing everything does not pass for parity", async () => {
  const { exitCode, stdout } = await servers({ a: ofText("() => refusal"), b: ofText("() => refusal") }).explore();
  expect(exitCode).toBe(4);
  expect(stdout).toContain("Inconclusive. 0 of 1 tool compared");
});

test("a tool that one implementation lacks fails the run", async () => {
  const { exitCode, results } = await servers({
    a: { ...ofText('() => "ok"'), ...ofNumber('() => "ok"') },
    b: ofText('() => "ok"'),
  }).explore("--runs", "5");
  expect(exitCode).toBe(1);
  expect(results.surface.find(({ name }) => name === "f")).toMatchObject({ parity: "diverge", underTest: true });
});

test("a baseline excuses the same findings under another seed, and no new one", async () => {
  const port = (test) => ofNumber(`({ n }) => (Number.isInteger(n) && (${test}) ? "odd" : "ok")`);
  const folder = servers({ a: port("false"), b: port("n < 0") });
  expect((await folder.explore("--baseline", "known.yaml", "--update-baseline")).exitCode).toBe(0);
  expect((await folder.explore("--baseline", "known.yaml", "--seed", "2")).exitCode).toBe(0);
  const worse = servers(
    { a: port("false"), b: port("n < 0 || n === 2 ** 31") },
    { files: { "known.yaml": folder.read("known.yaml") } },
  );
  const { exitCode, results } = await worse.explore("--baseline", "known.yaml");
  expect([exitCode, results.cases.map(({ known }) => known)]).toEqual([1, [true, undefined]]);
});

test("a baseline entry for one input does not excuse another wrong answer to longer ones", async () => {
  const length = (count) => ofText(`({ text }) => (typeof text === "string" ? json({ length: ${count} }) : refusal)`);
  const right = length("[...text].length");
  const folder = servers({ a: right, b: length("text.length") });
  await folder.explore("--baseline", "known.yaml", "--update-baseline");
  const explore = (b) =>
    servers({ a: right, b }, { files: { "known.yaml": folder.read("known.yaml") } }).explore(
      "--baseline",
      "known.yaml",
    );
  const worse = length('text !== "😀" && text.length !== [...text].length ? -1 : text.length');
  expect((await Promise.all([length("text.length"), worse].map(explore))).map((run) => run.exitCode)).toEqual([0, 1]);
});

test("a baseline entry written for the specs is not stale here", async () => {
  const files = {
    "known.yaml": { version: 1, entries: [{ implementation: "b", tool: "f", path: "$.content[0].type" }] },
  };
  const folder = servers({ a: ofNumber('() => "x"'), b: ofNumber('() => "y"') }, { files, baseline: "known.yaml" });
  const { results } = await folder.explore("--runs", "3");
  expect([results.cases.length, results.stale]).toEqual([1, []]);
});

test("what follows from one side's refusal is no finding of its own, also in a tool that is marked read-only", async () => {
  const tools = (isRefused) => ({
    count: { input: object({ on: BOOLEAN }), run: `({ on }) => (${isRefused} ? refusal : json({ calls: ++calls }))` },
  });
  const found = await servers({ a: tools("false"), b: tools("on === true") }).explore("--runs", "10");
  expect(idsOf(found)).toEqual(['count/{"on":true}']);
});

test("the order of a lone server's list, which changes from process to process, is listed as noise", async () => {
  const run = `() => {
    globalThis.turn ??= (fs.appendFileSync("starts", "."), fs.statSync("starts").size);
    return json({ tags: globalThis.turn % 2 ? ["a", "b"] : ["b", "a"] });
  }`;
  const { exitCode, results } = await servers({ a: { tags: { input: object({}), run } } }).explore();
  expect([exitCode, results.exploration.noise.map(({ rule }) => rule)]).toEqual([
    0,
    [{ unordered: ["$.structuredContent.tags"] }],
  ]);
});
