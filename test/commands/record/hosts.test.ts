import { once } from "node:events";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { Client as ClientV2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as StdioV2 } from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { execa } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import { parse } from "yaml";
import { runMatrix, runRecord } from "../../../src/index.ts";
import { CLI, project, ROOT } from "../../support/cli.ts";

const SERVER = join(ROOT, "test/commands/record/server.mjs");
const PASSWORD = "made-up-Pass9";
const TITLE = "costs ${price} and $${tax}: #1\n- two";
const node = (id, ...args) => ({ id, command: process.execPath, args, protocol: "2025-11-25" });
const overHttp = {
  ...node("web", SERVER, "--http", "${port}"),
  url: "http://127.0.0.1:${port}/notes",
  headers: { "X-Key": "made-up-key-123" },
};
const recorder = (folder, ...args) => ({
  command: process.execPath,
  args: [CLI, "record", "--out", "session.yaml", ...args],
  cwd: folder.dir,
  stderr: "pipe" as const,
});

async function connected(transport) {
  const client = new Client({ name: "host", version: "1" }, { capabilities: { elicitation: {} } });
  client.setRequestHandler(ElicitRequestSchema, () => ({ action: "accept", content: { name: "Ada" } }));
  await client.connect(transport);
  onTestFinished(() => client.close());
  return client;
}

async function useNotes(client) {
  const call = async (name, input) => client.callTool({ name, arguments: input });
  await client.listTools();
  await call("login", { password: PASSWORD });
  const { structuredContent } = await call("create", { title: TITLE });
  expect((await call("read", { id: structuredContent.id })).content[0].text).toBe(TITLE);
  await call("read", { id: "none" });
  expect((await call("confirm", {})).content[0].text).toBe("Hello, Ada.");
}

const STEPS = [
  { tool: { name: "login", arguments: { password: "${env.PASSWORD}" } } },
  {
    tool: { name: "create", arguments: { title: "costs $${price} and $$${tax}: #1\n- two" } },
    capture: { id: { path: "$.structuredContent.id", opaque: true } },
    compare: { mask: ["clock"] },
  },
  { tool: { name: "read", arguments: { id: "${id}" } } },
  { tool: { name: "read", arguments: { id: "none" } }, assert: { success: false } },
  {
    tool: { name: "confirm", arguments: {} },
    respond: { elicitation: { action: "accept", content: { name: "Ada" } } },
  },
];
const testsIn = (folder) => parse(folder.read("session.yaml")).tests;

test("a session on stdio is whole when its host kills the recorder, and replays on two servers", async () => {
  const folder = project({ "mcp-rigor.yaml": { implementations: [node("a", SERVER), overHttp] } });
  const transport = new StdioClientTransport(recorder(folder, "--", process.execPath, SERVER));
  let said = "";
  transport.stderr.on("data", (chunk) => (said += chunk));
  await useNotes(await connected(transport));
  process.kill(transport.pid, "SIGKILL");

  expect(testsIn(folder)).toEqual([{ name: "recording", clientCapabilities: expect.any(Object), steps: STEPS }]);
  expect(said).toContain("real data");
  vi.stubEnv("PASSWORD", PASSWORD);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { exitCode, summary, answers } = await runMatrix({ cwd: folder.dir, specs: ["session.yaml"] });
  expect([exitCode, summary.passed, summary.agree]).toEqual([0, 2, 1]);
  expect(Object.values(answers)[0].steps[2].result.content[0].text).toBe(TITLE);
});

test("a host on stdio reaches a server at a URL, and the file is added to", async () => {
  const mine = "# Mine\r\ntests:\r\n- { name: recording, steps: [{ request: { method: ping } }] } # kept\r\n";
  const folder = project({ "mcp-rigor.yaml": { implementations: [overHttp] }, "session.yaml": mine });
  const client = new ClientV2({ name: "host", version: "1" }, { capabilities: { elicitation: {} } });
  client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: { name: "Ada" } }));
  await client.connect(new StdioV2(recorder(folder, "-i", "web")));
  await useNotes(client).finally(() => client.close());
  expect(folder.read("session.yaml").startsWith(mine)).toBe(true);
  expect(testsIn(folder).slice(1)).toMatchObject([{ name: "recording 2", steps: STEPS }]);
});

test("a host that speaks HTTP is served on loopback, and a web page is not", async () => {
  const folder = project({ "mcp-rigor.yaml": { implementations: [overHttp] } });
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  let recorded: ReturnType<typeof runRecord>;
  const url = await new Promise<string>((onListening, reject) => {
    recorded = runRecord({ cwd: folder.dir, out: "session.yaml", listen: 0, signal: stop.signal, onListening });
    recorded.catch(reject);
  });
  await useNotes(await connected(new StreamableHTTPClientTransport(new URL(url))));
  for (const headers of [{ origin: "https://page.invalid" }, { host: "rebound.invalid" }]) {
    const [response] = await once(request(url, { method: "POST", headers }).end("{}"), "response");
    expect(response.resume().statusCode).toBe(403);
  }
  stop.abort();
  expect(await recorded).toMatchObject({ exitCode: 0, steps: 5, unsetVariables: ["PASSWORD"] });
  expect(testsIn(folder)[0].steps).toEqual(STEPS);
});

test("an upstream's real replies become routes, and replay once it has gone", async () => {
  const seen = [];
  const api = createServer((message, response) => {
    seen.push(`${message.method} ${message.url} ${message.headers.authorization}`);
    const replies = {
      "/v1/issues":
        message.method === "POST" ? { id: 7, access_token: "made-up-grant-77" } : { issues: ["${a}"], next: "p2" },
      "/v1/issues?cursor=p2": { issues: ["b"] },
      "/v1/issues/7": { id: 7, self: `http://${message.headers.host}/v1/issues/7` },
    };
    const isFlaky = seen.filter((line) => line.includes("/7")).length === 1 && message.url.endsWith("/7");
    response.writeHead(isFlaky ? 503 : 200, { "set-cookie": "s=made-up-cookie" });
    response.end(JSON.stringify(replies[message.url.replace(/\?$/, "")]));
  });
  await once(api.listen(0, "127.0.0.1"), "listening");
  const env = { TRACKER_URL: "${upstream.tracker}", TRACKER_TOKEN: "made-up-token-1" };
  const implementations = ["a", "b"].map((id) => ({ ...node(id, join(ROOT, "fixtures/tracker/server.mjs")), env }));
  const folder = project({ "mcp-rigor.yaml": { upstreams: { tracker: {} }, implementations } });

  const address = `http://127.0.0.1:${api.address().port}/v1`;
  const client = await connected(new StdioClientTransport(recorder(folder, "-i", "a", "--upstream", address)));
  const listed = await client.callTool({ name: "list_issues", arguments: {} });
  await client.callTool({ name: "create_issue", arguments: { title: "Typo" } });
  await client.callTool({ name: "get_issue", arguments: { id: 7 } });
  await client.close();
  api.close();

  expect([seen.length, seen[2]]).toEqual([5, "POST /v1/issues Bearer made-up-token-1"]);
  expect(folder.read("session.yaml")).not.toMatch(/made-up|127\.0\.0\.1/);
  const { exitCode, summary, answers } = await runMatrix({ cwd: folder.dir, specs: ["session.yaml"] });
  expect([exitCode, summary.passed, summary.agree]).toEqual([0, 2, 1]);
  const { steps } = Object.values(answers)[0];
  expect([steps[0].result.content, steps[2].sent.length]).toEqual([listed.content, 2]);
});

test("every byte passes both ways, and the exit code is the server's", async () => {
  const echo = "process.stderr.write('said'); process.stdin.pipe(process.stdout); process.exitCode = 7";
  const input = Buffer.concat([
    Buffer.from('{ "a": 30.0 }\r\nnot JSON\n\n'),
    Buffer.from([0xff, 0, 0xc3]),
    Buffer.alloc(1 << 20, "x"),
  ]);
  const { args, cwd } = recorder(project(), "--", process.execPath, "-e", echo);
  const run = await execa(process.execPath, args, {
    cwd,
    input,
    encoding: "buffer",
    reject: false,
    stripFinalNewline: false,
  });
  expect([run.exitCode, input.equals(run.stdout)]).toEqual([7, true]);
  expect(Buffer.from(run.stderr).toString()).toMatch(/said.*nothing was written/s);
});

test.each([
  [{}, "not told which server"],
  [{ command: ["x"], implementations: ["a"] }, "both a command and an implementation"],
  [{ implementations: ["a", "b"] }, "takes one server"],
  [{ command: ["x"], out: "a.txt" }, "End its name in .yaml"],
  [{ command: ["x"], out: "mcp-rigor.yaml" }, "implementations"],
  [{ command: ["x"], listen: 0 }, "--listen is for a server at a URL"],
  [{ implementations: ["a"], upstreams: ["http://127.0.0.1"] }, "a has no upstream"],
  [{ command: ["x"], stdin: undefined }, "has no host"],
  [{ command: ["./not-there"] }, "not-there"],
])("%j is refused", async (options, text) => {
  const folder = project({ "mcp-rigor.yaml": { implementations: [node("a"), node("b")] } });
  await expect(
    runRecord({ cwd: folder.dir, out: "s.yaml", stdin: new PassThrough(), stdout: new PassThrough(), ...options }),
  ).rejects.toThrow(text);
});
