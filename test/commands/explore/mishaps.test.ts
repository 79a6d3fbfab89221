import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { runExplore, runMatrix } from "../../../src/index.ts";
import { project, ROOT } from "../../support/cli.ts";
import { inProcess } from "../../support/in-process.ts";

inProcess();

const SERVER = `import fs from "node:fs";
  import { flags, serve } from "${pathToFileURL(ROOT)}/fixtures/servers/lib/serve.mjs";
  const { mode } = flags;
  const read = () => (fs.existsSync(process.env.STORE) ? JSON.parse(fs.readFileSync(process.env.STORE, "utf8")) : []);
  function load() {
    try {
      return read();
    } catch (error) {
      if (mode === "forgets" && error instanceof SyntaxError) return [];
      if (mode === "crashes") process.exit(1);
      throw error;
    }
  }
  if (mode === "checks-at-start") load();
  serve({
    tools: {
      add: () => (fs.writeFileSync(process.env.STORE, JSON.stringify([...load(), 1])), "Added"),
      count: () => String(load().length),
    },
    annotations: { count: { readOnlyHint: true }, echo: { readOnlyHint: true } },
    intercept: ({ params }, call) =>
      mode === "lenient" && params?.name === "no_such_tool" && !call.reply({ content: [], isError: true }),
  });`;

async function explore(modes, options = {}) {
  const cwd = project({ "server.mjs": SERVER }).dir;
  const implementations = modes.map((mode, at) => ({
    id: "ab"[at],
    command: process.execPath,
    args: ["server.mjs", "--mode", mode],
    env: { STORE: "${sandbox}/store.json" },
  }));
  const config = { implementations };
  const settings = { cwd, config, writes: true, seed: 1, runs: 2, budgetMs: 600_000, timeoutMs: 30_000 };
  const result = await runExplore({ ...settings, save: "found.yaml", ...options });
  return { ...result, again: () => runMatrix({ cwd, config, specs: ["found.yaml"] }) };
}

test("a server that writes over a damaged store, where the other refuses, is found and saved", async () => {
  const { cases, again } = await explore(["right", "forgets"]);
  const ids = cases.map(({ id }) => id);
  expect(ids).toContainEqual(expect.stringMatching(/^add\/\{\} on a store with /));
  expect(ids.filter((id) => !/with (a byte order mark|its end cut off|nothing in it|only a brace)/.test(id))).toEqual(
    [],
  );
  expect((await again()).cases.map(({ parity }) => parity)).toEqual(ids.map(() => "diverge"));
});

test("a server that does not start on a damaged store, where the other does, is found and saved", async () => {
  const { exitCode, cases, implementations, again } = await explore(["right", "checks-at-start"]);
  expect([exitCode, implementations.map(({ status }) => status)]).toEqual([1, ["ran", "ran"]]);
  expect(cases.map(({ name }) => name)).toContainEqual(expect.stringContaining("on a store with nothing in it"));
  for (const { cells } of cases) expect([cells.a.status, cells.b.reason]).toEqual(["passed", "not-started"]);
  const saved = await again();
  expect([saved.exitCode, saved.implementations.map(({ status }) => status)]).toEqual([1, ["ran", "ran"]]);
  expect(saved.cases.map(({ cells }) => cells.b.reason)).toEqual(cases.map(() => "not-started"));
});

test.each(["crashes", "checks-at-start"])("two copies of a server that %s on a damaged store pass", async (mode) => {
  const { exitCode, implementations } = await explore([mode, mode]);
  expect([exitCode, implementations.map(({ status }) => status)]).toEqual([0, ["ran", "ran"]]);
});

test("with --writes, the refusals of a tool that is not listed are compared", async () => {
  const { cases, exploration, again } = await explore(["right", "lenient"]);
  expect(cases.map(({ id, invalidInput }) => [id, invalidInput])).toEqual([
    ["no_such_tool/invalid input (unlisted tool) {}", true],
  ]);
  expect(exploration.tools.map(({ name }) => name)).not.toContain("no_such_tool");
  expect((await again()).summary).toMatchObject({ diverge: 1, failed: 0 });
  expect((await explore(["right", "lenient"], { writes: false })).exitCode).toBe(0);
});
