import { once } from "node:events";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { runInit } from "../../../src/commands/init/init.ts";
import { runDiff } from "../../../src/index.ts";
import { freePort, isListening } from "../../../src/protocol/wire/port.ts";
import { project, ROOT } from "../../support/cli.ts";

const PLAIN = join(ROOT, "fixtures/servers/plain.mjs");
const good = { command: process.execPath, args: [PLAIN] };
const statuses = ({ implementations }) => implementations.map(({ status }) => status);

test.each([
  [{ command: "x", args: ["${command:pick}"] }, /^\.mcp\.json:\d+:\d+: Only the host can resolve \$\{command:pick\}/],
  [{ command: "x", args: ["${NOT_SET_HERE}"] }, /needs the environment variable NOT_SET_HERE/],
  [{ type: "ws", url: "ws://127.0.0.1:1" }, /Unknown transport "ws"/],
  ["text", /must be a map/],
])("the entry %j costs only itself", async (bad, message) => {
  const { dir: cwd } = project({ ".mcp.json": { mcpServers: { bad, good, twin: good } } });
  const run = (implementations) => runDiff({ cwd, config: ".mcp.json", implementations });
  expect(await run(["good", "twin"])).toMatchObject({ exitCode: 0 });
  await expect(run(["bad"])).rejects.toThrow(message);
  const both = await run(undefined);
  expect(statuses(both)).toEqual(["error", "ran", "ran"]);
  expect(both.implementations[0].diagnosis.message).toMatch(message);
  expect(both.exitCode).toBe(3);
});

/** A fixture server whose path `from` is served at `to`. Gives the URL of that. */
async function servedAt(flag, from, to) {
  const port = await freePort();
  const child = execa(process.execPath, [PLAIN, flag, String(port)], { reject: false });
  const front = createServer((incoming, outgoing) => {
    const { method, headers, url } = incoming;
    const options = { host: "127.0.0.1", port, method, headers, path: url === to ? from : url };
    const passed = request(options, (answer) => {
      outgoing.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer.on("error", () => {}).pipe(outgoing);
    });
    incoming.pipe(passed.on("error", () => outgoing.destroy()));
  });
  onTestFinished(() => {
    child.kill();
    front.closeAllConnections();
    front.close();
  });
  await once(front.listen(0, "127.0.0.1"), "listening");
  await expect.poll(() => isListening(new URL(`http://127.0.0.1:${port}`)), { timeout: 30_000 }).toBe(true);
  return `http://127.0.0.1:${front.address().port}${to}`;
}

test("a transport that nothing names is found by asking the server, whatever the path", async () => {
  const [sse, streamable] = await Promise.all([
    servedAt("--sse", "/sse", "/events"),
    servedAt("--http", "/mcp", "/sse"),
  ]);
  const servers = { old: { type: "http", url: sse }, new: { url: streamable } };
  const folder = project({ ".vscode/mcp.json": { servers } });
  const expected = [
    { status: "ran", transport: "sse" },
    { status: "ran", transport: "streamable-http" },
  ];
  expect((await runDiff({ cwd: folder.dir, config: ".vscode/mcp.json" })).implementations).toMatchObject(expected);
  const flags = [`old=${sse}`, `new=${streamable}`];
  expect((await runDiff({ cwd: folder.dir, servers: flags })).implementations).toMatchObject(expected);
  expect(await runInit({ cwd: folder.dir })).toMatchObject({ exitCode: 0 });
  expect((await runDiff({ cwd: folder.dir })).implementations).toMatchObject(expected);
});

test("init copies neither an OAuth client's secret nor this machine's variables", async () => {
  const remote = { httpUrl: "http://127.0.0.1:1/mcp", oauth: { clientId: "c", clientSecret: "made-up-secret" } };
  const folder = project({ ".gemini/settings.json": { mcp: { excluded: ["remote"] }, mcpServers: { good, remote } } });
  await runInit({ cwd: folder.dir });
  expect(folder.read("mcp-rigor.yaml")).toMatch(/clientSecret: "\$\{env\.REMOTE_CLIENTSECRET\}"/);
  expect(folder.read("mcp-rigor.yaml")).not.toMatch(/made-up-secret|inheritEnv/);
});
