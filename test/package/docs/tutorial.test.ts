import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { splitCommandLine } from "../../../src/config/command-line.ts";
import { project, ROOT, startCli } from "../../support/cli.ts";
import { blocksOf } from "./pages.ts";

const PAGE = "docs/tutorial.md";
const PORT = "fixtures/buggy-port";

/** The port's folder as a clone has it, and a way to run a page's command there. */
function clone() {
  const folder = project();
  cpSync(join(ROOT, PORT), folder.path(PORT), { recursive: true });
  symlinkSync(join(ROOT, "implementations"), folder.path("implementations"), "junction");
  return {
    edit: (name, change) => folder.write(`${PORT}/${name}`, change(folder.read(`${PORT}/${name}`))),
    async run(line, ...more) {
      const [, ...args] = splitCommandLine(line.replaceAll("\\\n", "").trim());
      const { exitCode, stdout } = await startCli([...args, ...more], { cwd: folder.path(PORT) });
      return { exitCode, stdout, results: folder.json(`${PORT}/test-results/results.json`) };
    },
  };
}

function expectToShow(stdout, shown) {
  const printed = stdout.split("\n");
  expect(shown.split("\n").filter((line) => !printed.includes(line))).toEqual([]);
}

test("the tutorial shows the real output of catching the port's three bugs, and ends green", async () => {
  const { run, edit } = clone();
  const [, , whole, oneCase, withBaseline] = blocksOf(PAGE, "sh");
  const [, spec, rule] = blocksOf(PAGE, "yaml");

  const { exitCode, stdout, results } = await run(whole);
  expect([exitCode, results.summary.failed, results.causes.length]).toEqual([1, 0, 3]);
  expectToShow(stdout, blocksOf(PAGE, "text")[1]);
  const shownSpec = project({ "spec.yaml": spec }).path("spec.yaml");
  expect((await run(whole, shownSpec)).results.summary).toMatchObject({ passed: 2, diverge: 1 });

  edit("server.mjs", (code) => code.replace("content.length", "Buffer.byteLength(content)"));
  expect((await run(oneCase)).exitCode).toBe(0);

  edit("mcp-rigor.yaml", (registry) => registry + rule);
  const [update, again] = withBaseline.split("\n");
  expect((await run(update)).results.causes).toHaveLength(1);
  expect((await run(again)).exitCode).toBe(0);
});

test("the README shows what explore finds with no specs", async () => {
  const { run } = clone();
  await run("mcp-rigor diff");
  // Counted inputs, and no clock, end this search, so that it is the same on a slow machine.
  const bounds = ["--seed", "1", "--runs", "70", "--budget", "10m", "-t", "write_file", "edit_file"];
  const { exitCode, stdout } = await run(blocksOf("README.md", "sh")[0], ...bounds);
  expect(exitCode).toBe(1);
  expectToShow(stdout, blocksOf("README.md", "text")[0]);
  expectToShow(stdout, blocksOf(PAGE, "text")[0]);
}, 300_000);
