import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { SUITE_PACKAGE, SUITE_VERSION } from "../../../src/commands/conformance/locate.ts";
import { project, ROOT } from "../../support/cli.ts";
import { conformance, httpServer, testWithSuite } from "./support.ts";

const registry = {
  version: 1,
  implementations: [httpServer("web", "servers/plain.mjs"), { id: "pipe", command: "node" }],
};
const installed = (version) => ({ [`node_modules/${SUITE_PACKAGE}/package.json`]: { name: SUITE_PACKAGE, version } });

test("the fixtures install the version that the command wants", async () => {
  const { dependencies } = (await import(`${ROOT}fixtures/conformance/package.json`)).default;
  expect(dependencies[SUITE_PACKAGE]).toBe(SUITE_VERSION);
});

test.for([
  ["no suite", {}, ["--suite-dir", "."], `npm install --save-dev --save-exact ${SUITE_PACKAGE}@${SUITE_VERSION}`],
  ["another version", installed("0.1.16"), ["--suite-dir", "."], "is version 0.1.16"],
  ["no such Node", installed(SUITE_VERSION), ["--node", "./absent"], "Name a Node 22 binary with --node"],
  ["a server on stdio", {}, ["-i", "pipe", "web"], "which leaves out pipe"],
])("%s is bad usage, with a fix", async ([, files, flags, words]) => {
  const folder = project({ "mcp-rigor.yaml": registry, ...files });
  const { exitCode, stderr } = await folder.run(["conformance", ...flags], { MCP_RIGOR_SUITE_DIR: undefined });
  expect(stderr.replace(/\s+/g, " ")).toContain(words);
  expect(exitCode).toBe(2);
});

test("an older Node is refused", async () => {
  const folder = project({ "mcp-rigor.yaml": registry, ...installed(SUITE_VERSION) });
  writeFileSync(folder.path("old-node"), "#!/bin/sh\necho v20.1.0\n", { mode: 0o755 });
  const { exitCode, stderr } = await folder.run(["conformance", "--suite-dir", ".", "--node", "./old-node"]);
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/needs Node 22,.*v20\.1\.0/s)]);
});

testWithSuite("a scenario that is misspelt, or is for clients alone, is bad usage", async () => {
  const folder = project({ "mcp-rigor.yaml": registry });
  const misspelt = await folder.run(conformance("--scenario", "tool-list"));
  expect([misspelt.exitCode, misspelt.stderr]).toEqual([2, expect.stringContaining('Did you mean "tools-list"?')]);
  const empty = await folder.run(conformance("--scenario", "auth/*"));
  expect([empty.exitCode, empty.stderr]).toEqual([2, expect.stringContaining("No chosen scenario applies")]);
});
