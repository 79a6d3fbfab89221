import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { project, ROOT } from "../../support/cli.ts";

const config = (name) => join(ROOT, `configs/${name}.yaml`);
const protocolCases = (registry, ...more) => ["test", "--config", config(registry), "-c", "protocol", ...more];

test("the core specs pass and agree on the two TypeScript SDKs", async () => {
  const args = ["test", "pack:core", "--config", config("implementations"), "-i", "typescript", "typescript-v1"];
  const { exitCode, stdout, results } = await project().run(args);
  expect(exitCode, stdout).toBe(0);
  expect(results.summary.agree).toBeGreaterThanOrEqual(100);
  expect(results.summary).toMatchObject({ diverge: 0, failed: 0, skipped: 0 });
});

test("the two TypeScript SDKs, run apart and merged, differ only where the baseline says", async () => {
  const folder = project();
  const ids = ["typescript", "typescript-v1"];
  for (const id of ids) {
    const { exitCode, stdout } = await folder.run(protocolCases("implementations", "-i", id, "--output-dir", id));
    expect(exitCode, stdout).toBe(0);
  }
  const { exitCode, stdout, results } = await folder.run(["merge", ...ids.map((id) => `${id}/results.json`)]);
  expect(exitCode, stdout).toBe(0);
  expect(results.cases.find(({ id }) => id === "Unknown/tool")).toMatchObject({ parity: "diverge", known: true });
});

test("the TypeScript server is the same on both transports and in both eras", async () => {
  const args = protocolCases("transports", "-i", "typescript", "typescript-http");
  const { exitCode, stdout, results } = await project().run(args, { WORKSPACE_TOKEN: crypto.randomUUID() });
  expect(exitCode, stdout).toBe(0);
  expect(results.implementations).toHaveLength(4);
  // Only the older SDK has that revision's tasks.
  const others = results.cases.filter(({ parity }) => parity !== "agree").map(({ id, parity }) => [id, parity]);
  expect(others).toEqual([["Dates/runs as a task of 2025-11-25", "not-compared"]]);
});

test.for(["baseline", "baseline-transports"])("each entry of %s has a reason and a place in the docs", (name) => {
  const page = readFileSync(join(ROOT, "docs/sdk-differences.md"), "utf8");
  const { entries } = parse(readFileSync(config(name), "utf8"));
  expect(entries.length).toBeGreaterThan(0);
  for (const entry of entries) {
    expect(entry).toMatchObject({ reason: expect.any(String), ...(!entry.check && { value: expect.any(String) }) });
    if (entry.case) expect(page).toContain(`\`${entry.case}\``);
  }
});
