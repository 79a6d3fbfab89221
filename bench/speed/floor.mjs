// The floor: starts the job's servers, makes its calls, and checks only that each has a result.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { runJob } from "./calls.mjs";

const job = JSON.parse(process.argv[2]);

await runJob(job, async ({ command, args, cwd }) => {
  const env = { PATH: process.env.PATH, HOME: process.env.HOME };
  const child = spawn(command, args, { cwd, env, stdio: ["pipe", "pipe", "ignore"] });
  const exited = once(child, "exit");
  const waiting = new Map();
  let [lastId, unsent, unread] = [0, "", []];

  const flush = () => {
    child.stdin.write(unsent);
    unsent = "";
  };
  const send = (message) => {
    if (unsent === "") process.nextTick(flush);
    unsent += `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`;
  };
  const request = (method, params) =>
    new Promise((resolve) => {
      waiting.set(++lastId, resolve);
      send({ id: lastId, method, params });
    });
  const receive = (line) => {
    const { id, method, result } = JSON.parse(line);
    if (method) return;
    if (!result || result.isError) throw new Error(`A call failed: ${line}`);
    waiting.get(id)();
    waiting.delete(id);
  };
  child.stdout.on("data", (chunk) => {
    const end = chunk.lastIndexOf("\n");
    if (end === -1) return unread.push(chunk);
    const lines = Buffer.concat([...unread, chunk.subarray(0, end)]).toString();
    unread = [chunk.subarray(end + 1)];
    lines.split("\n").forEach(receive);
  });

  const clientInfo = { name: "floor", version: "1" };
  await request("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
  send({ method: "notifications/initialized" });
  return {
    call: ({ input }) => request("tools/call", { name: job.tool, arguments: input }),
    close() {
      child.stdin.end();
      return exited;
    },
  };
});
