import { expect, test } from "vitest";
import { captured, placesOfIds } from "../../../src/ids/find.ts";
import { repeatedAnswers } from "../../../src/search/findings/noise.ts";
import { inProcess } from "../../support/in-process.ts";
import { BOOLEAN, idsOf, object, STRING, servers } from "./support.ts";

inProcess();

const RANDOM = "Math.random().toFixed(12).slice(2)";
const NOW = `"2026-01-01T00:00:00." + ${RANDOM} + "Z"`;
/** At no round distance from the call, which would make it a clock. */
const inDays = (days) => new Date(Date.now() + (days * 1440 + 14) * 60_000).toISOString().replace(/\.\d+/, "");

test.each([
  ["a time", NOW, inDays(1), inDays(2)],
  ["a random word", `[...${RANDOM}].map((digit) => "ghijklmnop"[digit]).join("")`, "twelve_chars", "twelve-chars"],
])("%s that is noise in one field hides no wrong one in another, also once saved", async (_, noise, right, wrong) => {
  const tools = (due) => ({ get: { input: object({}), run: `() => json({ made: ${noise}, due: "${due}" })` } });
  const folder = servers({ a: tools(right), b: tools(wrong) });
  const found = await folder.explore("--save", "found.yaml");
  expect(idsOf(found)).toEqual(["get/{}"]);
  expect(found.results.exploration.noise.map(({ path }) => path)).toEqual(["$.structuredContent.made"]);
  const { results } = await folder.run(["test", "found.yaml"]);
  expect(results.cases[0].differences.map(({ path }) => path)).toEqual(["$.structuredContent.due"]);
});

const AT_NOON = (day) => `"2026-01-${day}T12:00:00." + ${RANDOM} + "Z"`;
const SECONDS = `(1798275000 + ${RANDOM} % 900)`;

test.each([
  ["another day in a field", `json({ due: ${AT_NOON("08")} })`, `json({ due: ${AT_NOON("07")} })`],
  ["another hour in a text", `"It is 12:00:00." + ${RANDOM}`, `"It is 21:00:00." + ${RANDOM}`],
  [
    "a fixed date beside it",
    `"Made " + ${NOW} + ", due 2027-01-01T00:00:00Z"`,
    `"Made " + ${NOW} + ", due 2027-01-02T00:00:00Z"`,
  ],
  ["seconds for milliseconds in a field", `json({ at: ${SECONDS} * 1000 })`, `json({ at: ${SECONDS} })`],
  ["seconds for milliseconds in a text", `"Made at " + ${SECONDS} * 1000`, `"Made at " + ${SECONDS}`],
])("a running clock does not hide %s, and the saved case passes between copies", async (_, right, wrong) => {
  const tools = (answer) => ({ get: { input: object({}), run: `() => ${answer}` } });
  const folder = servers({ a: tools(right), copy: tools(right), b: tools(wrong) });
  const found = await folder.explore("-i", "a", "b", "--save", "found.yaml");
  expect([found.exitCode, idsOf(found)]).toEqual([1, ["get/{}"]]);
  const exitCodeOn = async (...ids) => (await folder.run(["test", "found.yaml", "-i", ...ids])).exitCode;
  expect([await exitCodeOn("a", "b"), await exitCodeOn("a", "copy")]).toEqual([1, 0]);
});

test("a value that varies on one side only comes with its rule, and stays accepted though it is another", async () => {
  const tools = (n) => ({ get: { input: object({}), run: `() => json({ n: ${n} })` } });
  const folder = servers({ a: tools(42), b: tools("Math.random()") });
  expect((await folder.explore()).results.causes).toMatchObject([
    { summary: "b disagrees with itself at `structuredContent.n`, where a is steady", rule: { tolerance: {} } },
  ]);
  await folder.run(["accept", "1", "--reason", "It draws lots."]);
  expect((await folder.explore("--baseline", "baseline.yaml")).exitCode).toBe(0);
});

test("a time that varies by more than a clock does is noise as a whole", async () => {
  const tools = {
    get: { input: object({ a: STRING }), run: "({ a }) => json({ a, at: new Date(Math.random() * 2e12) })" },
  };
  const { exitCode, results } = await servers({ a: tools, b: tools }).explore();
  expect([exitCode, results.exploration.noise.map(({ path }) => path)]).toEqual([0, ["$.structuredContent.at"]]);
});

test("a saved case that is about something else sets the clock aside, so that it passes once that is mended", async () => {
  const tools = (count) => ({ get: { input: object({}), run: `() => json({ made: new Date(), count: ${count} })` } });
  const folder = servers({ a: tools(1), b: tools(2) });
  await folder.explore("--save", "found.yaml");
  folder.write("b.mjs", folder.read("a.mjs"));
  expect((await folder.run(["test", "found.yaml"])).exitCode).toBe(0);
});

test("a counter at the end of a long text is state, and a wrong step in it is found", async () => {
  const run = (step) => `() => "${"Long words. ".repeat(20)}This is task-" + (calls += ${step})`;
  const tools = (step) => ({ add: { input: object({}), run: run(step), annotations: {} } });
  const { exitCode, results } = await servers({ a: tools("1"), b: tools("calls + 1") }).explore(
    "-t",
    "add",
    "--runs",
    "3",
  );
  expect([exitCode, results.exploration.noise]).toEqual([1, []]);
});

test("a set that one answer lists in any order hides nothing in the tool's other answers", async () => {
  const shuffled = '["thin", "thick", "dashed", "dotted", "double", "hair"].sort(() => Math.random() - 0.5).join(", ")';
  const run = (word) =>
    `({ plain }) => plain === true ? "Drew a ${word}" : "The style must be one of {" + ${shuffled} + "}"`;
  const tools = (word) => ({ draw: { input: object({ plain: BOOLEAN }), run: run(word) } });
  const found = await servers({ a: tools("line"), b: tools("box") }).explore();
  expect(idsOf(found)).toEqual(['draw/{"plain":true}']);
});

test("a time since 1970 is no id", () => {
  const text = (text) => ({ content: [{ type: "text", text }] });
  const pathsIn = (result) =>
    [...placesOfIds(result, false)].flatMap((place) => (captured(result, place) ? place.path : []));
  expect(pathsIn({ structuredContent: { modified: 1798275927727, digest: "0a7dc52892" } })).toEqual([
    "$.structuredContent.digest",
  ]);
  expect(pathsIn(text("Modified 1798277354.72"))).toEqual([]);
});

function twoCopiesInSandboxes(tools) {
  const folder = servers({ a: tools, b: tools });
  const { implementations } = folder.json("mcp-rigor.yaml");
  const env = { FOLDER: "${sandbox}" };
  folder.write("mcp-rigor.yaml", { implementations: implementations.map((entry) => ({ ...entry, env })) });
  return folder;
}

test("what a server makes of its sandbox's path is noise, and no difference between two copies", async () => {
  const run = '() => json({ key: Buffer.from(process.env.FOLDER).toString("base64") })';
  const { exitCode, results } = await twoCopiesInSandboxes({ get: { input: object({}), run } }).explore();
  expect([exitCode, results.exploration.noise.map(({ path }) => path)]).toEqual([0, ["$.structuredContent.key"]]);
});

test("a sandbox's path is never sent as content, which would make two copies store different things", async () => {
  const input = object({ path: STRING, content: STRING });
  const run = `({ path, content }) =>
    fs.promises.writeFile(path, content).then(() => json({ stored: Buffer.from(content).toString("hex") }), () => refusal)`;
  const folder = twoCopiesInSandboxes({ write: { input, run, annotations: { readOnlyHint: false } } });
  const { exitCode, results } = await folder.explore("--writes");
  expect([exitCode, results.exploration.noise]).toEqual([0, []]);
  expect(results.exploration.tools[0].sequenceCalls).toBeGreaterThan(50);
  expect(folder.calls("a").filter((call) => String(call.arguments?.content).includes("mcp-rigor-"))).toEqual([]);
});

test("a number after a path is not captured from the path's own digits, which would pass for state that lasts", async () => {
  const run = '({ text }) => "Wrote " + process.env.FOLDER + " as 7 for " + text';
  const folder = twoCopiesInSandboxes({ send: { input: object({ text: STRING }), run, annotations: {} } });
  const { exitCode, results } = await folder.explore("--writes", "--runs", "5");
  expect([exitCode, results.exploration.noise]).toEqual([0, []]);
  expect(results.exploration.tools[0].sequenceCalls).toBeGreaterThan(0);
});

test("a run that stops early is held against the others only as far as it got", () => {
  const trial = (...steps) => ({ cells: new Map([["a", { answer: { steps, files: { left: steps.length } } }]]) });
  expect(repeatedAnswers([trial("x", "y"), trial("z", null)], "a")).toEqual([{ steps: ["x"] }, { steps: ["z"] }]);
});
