// The first release of format version 1 wrote the results, the baseline, explored.yaml and recorded.yaml in v1-effects/.
// They hold requests, SQLite rows, file modes, a secret and observed values. Never regenerate them: users have the like.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { runMatrix, runMerge } from "../../src/index.ts";
import { project } from "../support/cli.ts";

const cwd = fileURLToPath(new URL("v1-effects/", import.meta.url));
const stored = JSON.parse(readFileSync(join(cwd, "results-both.json"), "utf8"));

const verdictsOf = ({ cases }) =>
  cases.map(({ id, parity, differences }) => ({ id, parity, paths: differences.map(({ path }) => path).sort() }));

function expectStoredVerdicts(result) {
  expect(result).toMatchObject({ exitCode: 0, problems: [], stale: [], summary: stored.summary });
  expect(verdictsOf(result)).toEqual(verdictsOf(stored));
}

test("a registry, a baseline, and written, explored and recorded specs give the same verdicts", async () => {
  expectStoredVerdicts(await runMatrix({ cwd }));
});

test("stored results merge, with each other and with a new job", async () => {
  expectStoredVerdicts(await runMerge({ cwd, files: ["results-old.json", "results-port.json"] }));
  const folder = project();
  await runMatrix({ cwd, implementations: ["port"], outputDir: folder.dir });
  expectStoredVerdicts(await runMerge({ cwd, files: ["results-old.json", folder.dir] }));
});

test("a recording agrees in every case with the server that it was made of", async () => {
  const result = await runMatrix({ cwd, implementations: ["old"], against: "results-old.json" });
  expect(result).toMatchObject({ exitCode: 0, problems: [], summary: { agree: 8, notCompared: 0, warnings: 0 } });
});

test("a recording still shows each difference of another server", async () => {
  const result = await runMatrix({ cwd, implementations: ["port"], against: "results-old.json" });
  expect(verdictsOf(result)).toEqual(verdictsOf(stored));
});
