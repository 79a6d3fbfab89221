import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { transform } from "esbuild";
import { execa } from "execa";
import { expect, test } from "vitest";
import { project, ROOT } from "../../support/cli.ts";
import { EXAMPLES, echoes, lend, replyTo, SERVER } from "./support.ts";

function userProject() {
  const server = `import "${pathToFileURL(SERVER)}";`;
  const folder = project({
    "original.mjs": server,
    "port.mjs": server,
    "specs/echo.yaml": echoes("a word")[0],
    "worker.mjs": `import { parentPort } from "node:worker_threads";
      parentPort.on("message", (message) => "id" in message && parentPort.postMessage((${replyTo})(message)));`,
  });
  lend(folder.dir, ["vitest", "zod", "@modelcontextprotocol/sdk"]);
  symlinkSync(ROOT, folder.path("node_modules/mcp-rigor"), "junction");
  return folder;
}

const [inVitest, ...scripts] = EXAMPLES;

test("the manual's vitest test passes, and fails once the port differs", async () => {
  const folder = userProject();
  folder.write("parity.test.ts", inVitest.code);
  const options = { cwd: folder.dir, reject: false, all: true, env: { NO_COLOR: "1", FORCE_COLOR: undefined } };
  const vitest = () => execa(process.execPath, [join(ROOT, "node_modules/vitest/vitest.mjs"), "run"], options);
  expect((await vitest()).all).toMatch(/Tests +1 passed/);

  folder.write("answers.json", { tools: [{ name: "echo" }], answers: { undefined: "e" } });
  const scripted = pathToFileURL(join(ROOT, "fixtures/servers/scripted.mjs"));
  folder.write("port.mjs", `process.argv.push("--mode", "answers.json"); await import("${scripted}");`);
  expect((await vitest()).all).toMatch(/\$\.content\[0\]\.text.*Tests +1 failed/s);
});

test.for(scripts)("example %# prints what the manual says", async ({ code, prints }) => {
  const folder = userProject();
  folder.write("example.mjs", (await transform(code, { loader: "ts" })).code);
  const { stdout, stderr } = await execa(process.execPath, ["example.mjs"], { cwd: folder.dir });
  expect({ stdout, stderr }).toEqual({ stdout: prints, stderr: "" });
});
