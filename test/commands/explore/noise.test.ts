import { expect, test } from "vitest";
import { masksForTokens } from "../../../src/compare/answers/tokens.ts";
import { idsOf, object, servers } from "./support.ts";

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

test("a dash that two random words share by chance is no steady part of them", () => {
  expect(masksForTokens([["xQ7-bLw_k", "Hz-9pTrmE"]], 1000)).toBeUndefined();
  expect(masksForTokens([["job-xQz", "job-Hzp"]], 1000)).toHaveLength(1);
});
