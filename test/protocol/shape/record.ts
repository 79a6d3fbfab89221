import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { parseJson } from "../../../src/base/json/parse.ts";
import { isStateless } from "../../../src/model/revision.ts";

const CLIENT = { name: "recorder", version: "1.0.0" };
const CAPABILITIES = { elicitation: {} };

/**
 * Sends each `[method, params]` to a real server over stdio, and gives every message that came back as a sample for
 * `disagreements`. It shares no code with the product's own client.
 */
export async function record([command, ...args], revision, requests, cwd = undefined) {
  const server = spawn(command, args, { cwd, stdio: ["pipe", "pipe", "inherit"] });
  const closed = once(server, "close");
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const meta = isStateless(revision) && {
    "io.modelcontextprotocol/protocolVersion": revision,
    "io.modelcontextprotocol/clientCapabilities": CAPABILITIES,
    "io.modelcontextprotocol/clientInfo": CLIENT,
  };
  const opening = meta
    ? ["server/discover"]
    : ["initialize", { protocolVersion: revision, capabilities: CAPABILITIES, clientInfo: CLIENT }];
  const samples = [];
  try {
    for (const [id, [method, params]] of [opening, ...requests].entries()) {
      send({ id, method, params: { ...params, _meta: { progressToken: `token ${id}`, ...meta } } });
      for (;;) {
        const { value, done } = await lines.next();
        if (done) throw new Error(`${command} exited before it answered ${method}`);
        const message = parseJson(value);
        const isAnswer = message.method === undefined;
        samples.push({ revision, message, method: isAnswer ? method : undefined });
        if (isAnswer) break;
        if (message.id !== undefined) send({ id: message.id, result: { action: "decline" } });
      }
      if (method === "initialize") send({ method: "notifications/initialized" });
    }
  } finally {
    server.kill();
    await closed;
  }
  return samples;
}
