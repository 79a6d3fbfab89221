import { existsSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect } from "vitest";
import { project, ROOT } from "../../support/cli.ts";
import { REGISTRY, SPEC, testWithBash } from "./support.ts";

const splitAndMerge = ({ dir }) =>
  execa(join(ROOT, ".ci/split-and-merge"), ["mcp-rigor.yaml", "out"], { cwd: dir, reject: false });

testWithBash("gives the merged verdict, and never merges an earlier run's files", async () => {
  const folder = project({ "mcp-rigor.yaml": REGISTRY, "specs/say.yaml": SPEC });
  expect((await splitAndMerge(folder)).exitCode).toBe(1);
  expect(folder.json("out/results.json").cases.map(({ parity }) => parity)).toEqual(["agree", "diverge"]);

  folder.write("specs/say.yaml", SPEC.replace("other", "done"));
  expect((await splitAndMerge(folder)).exitCode).toBe(0);

  folder.write("specs/say.yaml", "tools: 5");
  expect((await splitAndMerge(folder)).exitCode).toBe(2);
  expect(existsSync(folder.path("out/jobs/go/results.json"))).toBe(false);
});
