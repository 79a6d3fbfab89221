import { expect, test } from "vitest";
import { repeatedAnswers } from "../../../src/commands/explore/run/sessions.ts";
import { masksForTokens } from "../../../src/compare/answers/tokens.ts";
import { idsOf, object, STRING, servers } from "./support.ts";

const RANDOM = "Math.random().toFixed(12).slice(2)";
const NOW = `"2026-01-01T00:00:00." + ${RANDOM} + "Z"`;

test.each([
  ["a time", NOW, "2027-01-01T00:00:00Z", "2027-01-02T00:00:00Z"],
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
  const run = '() => "Wrote " + process.env.FOLDER + " as 7"';
  const folder = twoCopiesInSandboxes({ write: { input: object({ text: STRING }), run, annotations: {} } });
  const { exitCode, results } = await folder.explore("--writes", "--runs", "5");
  expect([exitCode, results.exploration.noise]).toEqual([0, []]);
  expect(results.exploration.tools[0].sequenceCalls).toBeGreaterThan(0);
});

test("a run that stops early is held against the others only as far as it got", () => {
  const trial = (...steps) => ({ cells: new Map([["a", { answer: { steps, files: { left: steps.length } } }]]) });
  expect(repeatedAnswers([trial("x", "y"), trial("z", null)], "a")).toEqual([{ steps: ["x"] }, { steps: ["z"] }]);
});

test("a dash that two random words share by chance is no steady part of them", () => {
  expect(masksForTokens([["xQ7-bLw_k", "Hz-9pTrmE"]], 1000)).toBeUndefined();
  expect(masksForTokens([["job-xQz", "job-Hzp"]], 1000)).toHaveLength(1);
});
