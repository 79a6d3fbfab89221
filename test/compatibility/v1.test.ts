// The files in v1/ were written by the first release of format version 1. Never regenerate them: users have the like.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { runMatrix, runMerge, runReport } from "../../src/index.ts";
import { project } from "../support/cli.ts";

const cwd = fileURLToPath(new URL("v1/", import.meta.url));
const summary = { cases: 10, agree: 3, diverge: 6, knownDivergences: 6, failed: 2, knownFailures: 2 };
const green = { problems: [], stale: [], summary };

test("a registry, its specs and its baseline give the same verdicts", async () => {
  expect(await runMatrix({ cwd })).toMatchObject(green);
});

test("stored results merge, with each other and with a new job", async () => {
  expect(await runMerge({ cwd, files: ["results-old.json", "results-port.json"] })).toMatchObject(green);
  const folder = project();
  await runMatrix({ cwd, implementations: ["port"], outputDir: folder.dir });
  expect(await runMerge({ cwd, files: ["results-old.json", folder.dir] })).toMatchObject(green);
});

test("a recording still compares in every case, with its cut values", async () => {
  const result = await runMatrix({ cwd, implementations: ["old"], against: "results-old.json" });
  expect(result).toMatchObject({ problems: [], summary: { agree: 10, warnings: 0 } });
  expect(Object.values(result.answers).some(({ cuts }) => cuts)).toBe(true);
});

test.each([
  "v1/results-old.json",
  "v1/results-port.json",
  "v1-effects/results-both.json",
  "v1-effects/results-explore.json",
])("%s is rendered again, whole", async (name) => {
  const file = fileURLToPath(new URL(name, import.meta.url));
  const folder = project();
  await runReport({ cwd, files: [file], outputDir: folder.dir });
  // A later release may add keys.
  expect(folder.json("results.json")).toMatchObject(JSON.parse(readFileSync(file, "utf8")));
});
