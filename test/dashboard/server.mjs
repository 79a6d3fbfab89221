// A stdio server whose tools do what their arguments say for its own name, or else for "*".
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [name, moreTools = 0] = process.argv.slice(2);
const inputSchema = { type: "object" };
const tools = [
  ...JSON.parse(process.env.MORE_TOOLS ?? "[]"),
  { name: "say", inputSchema },
  { name: "save", inputSchema },
  ...Array.from({ length: Number(moreTools) }, (_, at) => ({ name: `tool_${at}`, inputSchema })),
  {
    name: "page",
    inputSchema: {
      type: "object",
      properties: { limit: { type: "integer" } },
      required: name === "odd" ? ["limit"] : [],
    },
  },
];

/** The JSON text of the result, so that a number keeps its digits. */
async function call({ path, ...byName }) {
  const { raw, error, text = "done", stderr, write, sql, posts = [], crash, hang } = byName[name] ?? byName["*"] ?? {};
  if (stderr) writeFileSync(2, stderr);
  if (crash) process.exit(1);
  if (write) writeFileSync(path, write);
  if (sql) {
    const database = new (await import("node-sqlite3-wasm")).default.Database(path);
    database.exec(sql);
    database.close();
  }
  for (const body of posts) {
    const headers = { "content-type": "application/json" };
    await fetch(`${process.env.API_URL}/issues`, { method: "POST", headers, body: JSON.stringify(body) });
  }
  if (hang) return undefined;
  if (error) return JSON.stringify({ isError: true, content: [{ type: "text", text: error }] });
  return raw ?? JSON.stringify({ content: [{ type: "text", text }] });
}

const results = {
  initialize: () =>
    JSON.stringify({
      protocolVersion: "2025-11-25",
      capabilities: { tools: {} },
      serverInfo: { name, version: "1.0.0" },
    }),
  ping: () => "{}",
  "tools/list": () => JSON.stringify({ tools }),
  "tools/call": (params) => call(params?.arguments ?? {}),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const result = await results[method]?.(params);
  if (results[method] && result === undefined) continue;
  const body = result ? `"result":${result}` : '"error":{"code":-32601,"message":"Unknown method"}';
  process.stdout.write(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},${body}}\n`);
}
