import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { expect, test } from "vitest";
import { project, ROOT } from "../../support/cli.ts";

const FOLDER = join(ROOT, "fixtures/everything");

test("the scenarios pass and agree on each transport of the reference server", async () => {
  const { exitCode, results, stdout } = await project().run(["test", "--config", join(FOLDER, "mcp-rigor.yaml")]);
  expect(exitCode, stdout).toBe(0);
  expect(results.implementations.map(({ transport }) => transport)).toEqual(["stdio", "streamable-http", "sse"]);
  expect(results.summary).toMatchObject({ cases: 10, agree: 10, passed: 30, warnings: 0 });
});

test("the preload script keeps a server on loopback", async () => {
  const script = `const server = require("node:http").createServer().listen("0", () => {
    console.log(server.address().address);
    server.close();
  });`;
  const preload = pathToFileURL(join(FOLDER, "loopback.mjs")).href;
  expect((await execa(process.execPath, ["--import", preload, "-e", script])).stdout).toBe("127.0.0.1");
});
