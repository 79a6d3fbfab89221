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
    write: (name, text) => folder.write(`${PORT}/${name}`, text),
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
  const [red, accept, again] = withBaseline.split("\n");
  expect((await run(red)).results.causes).toHaveLength(1);
  expect((await run(accept)).exitCode).toBe(0);
  expect((await run(again)).exitCode).toBe(0);
});

test("the README shows a finding that explore makes, in the words of a real report", async () => {
  const { run, write } = clone();
  const [shown] = blocksOf("README.md", "text");
  expect(blocksOf(PAGE, "text")[0]).toBe(shown);

  // Which input the search shrinks to is not fixed, so the page's own input gives the exact lines.
  const [, name, input] = /input +(\w+) (.*)/.exec(shown);
  write("shown.json", JSON.stringify({ tools: [{ name, testCases: [{ name: "shown", input: JSON.parse(input) }] }] }));
  expectToShow((await run("mcp-rigor test shown.json")).stdout, shown);

  // Counted inputs, and no clock, end this search, so that a slow machine gets as far.
  const command = blocksOf("README.md", "sh").find((block) => block.startsWith("mcp-rigor explore"));
  const { exitCode, stdout } = await run(command, "--runs", "40", "--budget", "10m", "-t", name);
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/original: "Wrote (\d+) bytes .*\n +port: +"Wrote (?!\1 )\d+ bytes /);
}, 300_000);
