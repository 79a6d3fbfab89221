import { readFileSync } from "node:fs";
import { join } from "node:path";
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { expect, test } from "vitest";
import { z } from "zod";
import { ExactNumber, runDiff, runExplore, runMatrix } from "../../../src/index.ts";
import { project } from "../../support/cli.ts";
import { byHand, echoes, entryOf, replyTo } from "./support.ts";

const run = (options) => runMatrix({ cwd: project().dir, specs: echoes("hi"), ...options });
const saying = (answer) =>
  byHand((message, transport, session) => {
    const text = answer(message.params.arguments, session);
    return transport.send(replyTo({ ...message, params: { arguments: { text } } }));
  });

test("a server of the SDK speaks both eras in this process, beside one that is started", async () => {
  const createServer = () => {
    const server = new McpServer({ name: "mine", version: "1" });
    const inputSchema = z.object({ text: z.string() });
    server.registerTool("echo", { inputSchema }, ({ text }) => ({ content: [{ type: "text", text }] }));
    return server;
  };
  const mine = { id: "mine", url: "http://127.0.0.1:1/mcp", protocol: ["2025-11-25", "2026-07-28"] };
  const { cases, implementations } = await run({
    config: { implementations: [entryOf("plain"), mine] },
    connect: { mine: (transport) => serveStdio(createServer, { transport }) },
  });
  expect(cases[0].groups).toEqual([["plain", "mine@2025-11-25", "mine@2026-07-28"]]);
  expect(implementations.slice(1).map(({ protocolVersion }) => protocolVersion)).toEqual(mine.protocol);
});

test("each session has its cell's sandbox, and is closed once", async () => {
  const closes = [];
  const reader = (transport, session) => {
    const at = closes.push(0) - 1;
    saying((_, { sandbox }) => readFileSync(join(sandbox, "a.txt"), "utf8"))(transport, session);
    transport.onclose = () => closes[at]++;
  };
  const testCases = ["x", "y"].map((text) => ({
    name: text,
    files: { "a.txt": text },
    expect: { content: [{ text }] },
  }));
  const { problems } = await run({ connect: { reader }, specs: [{ tools: [{ name: "echo", testCases }] }] });
  expect([problems, closes]).toEqual([[], [1, 1, 1]]);
});

test("JSON text keeps its digits", async () => {
  const raw = (number) =>
    byHand(({ id }, transport) =>
      transport.send(`{"jsonrpc":"2.0","id":${id},"result":{"content":[],"structuredContent":{"n":${number}}}}`),
    );
  const { cases, answers } = await run({ connect: { a: raw("9007199254740993"), b: raw("9007199254740992") } });
  expect(cases[0].parity).toBe("diverge");
  const { n } = answers[cases[0].cells.a.answer].steps[0].result.structuredContent;
  expect(n).toStrictEqual(new ExactNumber("9007199254740993"));
});

test.for([
  ["throws", () => JSON.parse("{"), "crash"],
  ["rejects", () => Promise.reject(new Error("no")), "crash"],
  ["closes", (_, transport) => transport.close(), "crash"],
  ["stays silent", () => {}, "timeout"],
  ["sends a wrong shape", ({ id }, transport) => transport.send({ jsonrpc: "2.0", id, result: {} }), "shape"],
])("a handler that %s costs only its own cell", async ([, call, reason]) => {
  const { cases, exitCode } = await run({ connect: { bad: byHand(call), good: byHand() }, timeoutMs: 1000 });
  expect([exitCode, cases[0].cells.bad.reason, cases[0].cells.good.status]).toEqual([1, reason, "passed"]);
});

test.for([
  [() => Promise.reject(new Error("no database")), "no database"],
  [() => new Promise(() => {}), "No answer to initialize"],
])("a function that does not serve is a server that could not start", async ([mine, message]) => {
  const config = { implementations: [entryOf("mine", { startupTimeout: 200 })] };
  const { exitCode, implementations } = await run({ config, connect: { mine } });
  expect([exitCode, implementations[0].diagnosis]).toMatchObject([
    3,
    { message: expect.stringContaining(message), fix: expect.stringContaining("`connect`") },
  ]);
});

test("diff and explore take it too", async () => {
  const options = { cwd: project().dir, connect: { a: byHand(), b: saying(() => "other") } };
  expect((await runDiff(options)).problems).toEqual([]);
  expect((await runExplore({ ...options, runs: 3, seed: 1 })).cases[0].parity).toBe("diverge");
});
