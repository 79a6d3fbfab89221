import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { runExplore, runMatrix } from "../../../src/index.ts";
import { project, ROOT } from "../../support/cli.ts";
import { inProcess } from "../../support/in-process.ts";

inProcess();

const SERVER = `import fs from "node:fs";
  import { flags, serve } from "${pathToFileURL(ROOT)}/fixtures/servers/lib/serve.mjs";
  const owner = fs.readFileSync(process.env.BOOKS, "utf8");
  const greet = ({ name }) => owner + " greets " + (flags.mode === "port" ? String(name).trim() : name);
  serve({ tools: { greet }, schemas: { greet: { properties: { name: { type: "string" } }, required: ["name"] } } });`;

test("a server that starts only on its fixture is explored, and what is found runs under test", async () => {
  const { dir: cwd } = project({ "server.mjs": SERVER, "data/books.txt": "The shop" });
  const entry = (id) => ({
    id,
    command: process.execPath,
    args: ["server.mjs", "--mode", id],
    env: { BOOKS: "${sandbox}/books.txt" },
  });
  const config = { version: 1, implementations: ["right", "port"].map(entry) };
  const quick = { seed: 1, runs: 15, budgetMs: 600_000, timeoutMs: 30_000 };
  const found = await runExplore({ ...quick, cwd, config, tools: ["greet"], fixture: "data", save: "found.yaml" });
  const again = await runMatrix({ cwd, config, specs: ["found.yaml"] });
  for (const { exitCode, causes } of [found, again]) expect([exitCode, causes.length]).toEqual([1, 1]);
});
