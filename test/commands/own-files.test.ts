import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/cli.ts";
import { object, servers } from "./explore/support.ts";

const stored = (name) => readFileSync(join(ROOT, "test/compatibility/v1-effects", name), "utf8");
const differing = (files) =>
  servers(
    { a: { t: { input: object({}), run: '() => "a"' } }, b: { t: { input: object({}), run: '() => "b"' } } },
    { files },
  );

test("no report replaces a file of the user's", async () => {
  const names = ["summary.md", "results.json", "junit.xml", "report.html"];
  const mine = Object.fromEntries([...names, "badges/old.svg"].map((name) => [name, "## mcp-rigor notes\n"]));
  const folder = differing({ ...mine, "run/results.json": stored("results-both.json") });
  const refused = await folder.explore("--output-dir", ".");
  expect(refused.exitCode).toBe(2);
  for (const name of names) expect(refused.stderr).toContain(name);
  expect((await folder.start(["report", "run", "--output-dir", "."])).exitCode).toBe(3);
  for (const [name, text] of Object.entries(mine)) expect(folder.read(name)).toBe(text);
});

test("coverage replaces its own lcov file, and no other tool's", async () => {
  const theirs = "TN:\nSF:b.go\n";
  const folder = differing({ "coverage/a/lcov.info": "TN:mcp_rigor\n", "coverage/b/lcov.info": theirs });
  expect((await folder.explore("--coverage", "--output-dir", ".")).exitCode).toBe(3);
  expect(folder.read("coverage/a/lcov.info")).toMatch(/^TN:mcp_rigor\nSF:/);
  expect(folder.read("coverage/b/lcov.info")).toBe(theirs);
});

test("saved cases outlast later runs, also in the output folder", async () => {
  const folder = differing({});
  expect((await folder.explore("--save", "test-results/explored.yaml")).exitCode).toBe(2);
  await folder.explore("--save", "explored.yaml");
  const saved = folder.read("explored.yaml");
  const { results } = await folder.explore("--output-dir", ".");
  expect(folder.read("explored.yaml")).toBe(saved);
  expect(JSON.stringify(results.rerun)).toContain("explored-2.yaml");
  expect(folder.read("explored-2.yaml")).toContain("name: t");
});

test("an output folder of the first release is used again", async () => {
  const folder = differing({
    "test-results/results.json": stored("results-explore.json"),
    "test-results/explored.yaml": stored("explored.yaml"),
    "test-results/summary.md": "## ❌ mcp-rigor explore: failed\n",
    "test-results/junit.xml": '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="mcp-rigor" tests="0">',
  });
  expect((await folder.explore()).exitCode).toBe(1);
  expect(folder.read("test-results/explored.yaml")).not.toContain("name: search");
});
