import { spawnSync } from "node:child_process";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { createProgram } from "../../../src/cli/program.ts";
import { loadBaseline } from "../../../src/config/baseline.ts";
import { splitCommandLine } from "../../../src/config/command-line.ts";
import { loadRegistry } from "../../../src/config/registry.ts";
import { loadSpecs } from "../../../src/config/specs.ts";
import { CLI, project } from "../../support/cli.ts";
import { testNeeding } from "../../support/needs.ts";
import { scripted } from "../../support/scripted.ts";
import { blocksOf, PAGES } from "./pages.ts";

const everyBlock = (language, pages = PAGES) =>
  pages.flatMap((page) => blocksOf(page, language).map((text) => [page, text]));

// These pages' examples need files around them, and have tests of their own.
const others = PAGES.filter((page) => !/registry|specs|scenarios|\/ci\./.test(page));

test.each(everyBlock("yaml", others))("%s: YAML example %# loads", async (_, text) => {
  const keys = Object.keys(parse(text));
  const has = (...names) => names.some((name) => keys.includes(name));
  const whole = has("entries", "tools", "tests", "implementations")
    ? text
    : `${text}implementations: [{ id: a, command: a }]\n`;
  const load = has("entries")
    ? loadBaseline
    : has("tools", "tests")
      ? (file, options) => loadSpecs([file], options)
      : loadRegistry;
  await expect(load("example.yaml", { cwd: project({ "example.yaml": whole }).dir })).resolves.toBeDefined();
});

function withoutWork(command) {
  command.exitOverride().configureOutput({ writeErr() {} });
  for (const child of command.commands) withoutWork(child);
  return command.commands.length > 0 ? command : command.action(() => {});
}

const commands = everyBlock("sh").flatMap(([page, text]) =>
  [
    ...text
      .replaceAll("\\\n", "")
      .matchAll(/^(?:npx mcp-rigor|mcp-rigor|node dist\/cli\.js) (.*?)(?: +(?:#|&&|>|\|).*)?$/gm),
  ].map(([, line]) => [page, line]),
);

test.each(commands)("%s: %s has known flags", (_, line) => {
  const words = splitCommandLine(line.replaceAll("*", "x"));
  expect(() => withoutWork(createProgram()).parse(words, { from: "user" })).not.toThrow();
});

const withBash = testNeeding("bash", process.platform !== "win32" && spawnSync("bash", ["-c", ":"]).status === 0);
const inShell = (text, cwd) =>
  execa("bash", ["-ec", `mcp-rigor() { "$NODE" "$CLI" "$@"; }\n${text}`], {
    cwd,
    env: { NODE: process.execPath, CLI },
    reject: false,
  });

for (const [page, text] of everyBlock("sh", ["docs/baseline.md", "docs/ci.md"])) {
  withBash(`${page}: ${text.split("\n")[0]} runs green`, async () => {
    const same = { x: "1", y: "1" };
    const folder = scripted({
      go: same,
      rust: same,
      old: same,
      new: same,
      ...(page.includes("baseline") && { odd: { x: "2" } }),
    });
    const { exitCode, stdout, stderr } = await inShell(text, folder.dir);
    expect(exitCode, stdout + stderr).toBe(0);
  });
}
