import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadRegistry } from "../../../src/config/registry.ts";
import { project, ROOT } from "../../support/cli.ts";

const examplesOf = (page) =>
  [...readFileSync(join(ROOT, "docs", page), "utf8").matchAll(/^```yaml\n(.*?)^```/gms)].map(([, text]) => text);
const needsEverything = (text) => text.includes("gzip-file-as-resource");

test.for([
  ["configs/transports.yaml", "typescript-http@2026-07-28", false],
  ["fixtures/everything/mcp-rigor.yaml", "stdio", true],
])("the guide's examples pass on %s", async ([registry, id, everything]) => {
  const examples = examplesOf("scenarios.md").filter((text) => needsEverything(text) === everything);
  const folder = project(Object.fromEntries(examples.map((text, at) => [`specs/${at}.yaml`, text])));
  const args = ["test", "specs", "--config", join(ROOT, registry), "-i", id, "--isolation", "shared"];
  const { exitCode, stdout, stderr, results } = await folder.run(args, { WORKSPACE_TOKEN: crypto.randomUUID() });
  expect(exitCode, stdout + stderr).toBe(0);
  expect(results.summary.skipped).toBe(0);
  expect(results.summary.passed).toBeGreaterThanOrEqual(examples.length);
});

test.for(examplesOf("transports.md"))("registry example %# loads", async (text) => {
  const { implementations } = await loadRegistry("r.yaml", { cwd: project({ "r.yaml": text }).dir });
  expect(implementations.length).toBeGreaterThan(1);
});
