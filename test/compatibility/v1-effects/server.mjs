// Notes in SQLite, with a copy of each sent to an API. `port` as the first argument makes the mistakes of a port.
import { randomUUID } from "node:crypto";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import sqlite from "node-sqlite3-wasm";

const isPort = process.argv[2] === "port";
const { DATA, API_URL, API_TOKEN } = process.env;
const authorization = `Bearer ${API_TOKEN}`;
const notes = new Map();

function withDatabase(use) {
  const database = new sqlite.Database(join(DATA, "notes.db"));
  database.exec("CREATE TABLE IF NOT EXISTS notes (id INTEGER PRIMARY KEY, title TEXT NOT NULL, body TEXT, data BLOB)");
  use(database);
  database.close();
}

const tools = {
  async add({ title, body = isPort ? "" : null }) {
    withDatabase((database) =>
      database.run("INSERT INTO notes (title, body, data) VALUES (?, ?, ?)", [title, body, Uint8Array.of(0, 255)]),
    );
    appendFileSync(join(DATA, "log"), `${JSON.stringify({ title, body })}\n`);
    const headers = { authorization, "content-type": "application/json" };
    await fetch(`${API_URL}/notes`, { method: "POST", headers, body: JSON.stringify({ title, notify: false }) });
    const id = randomUUID();
    notes.set(id, title);
    return { id };
  },
  read: ({ id }) => ({ title: notes.get(id) ?? null }),
  async search({ state }) {
    const query = new URLSearchParams({ [isPort && state === "closed" ? "status" : "state"]: state });
    return (await fetch(`${API_URL}/notes?${query}`, { headers: { authorization } })).json();
  },
  async upload({ as }) {
    const form = new FormData();
    form.set("title", "Milk");
    form.set("file", new Blob(["a\n"], { type: "text/plain" }), "a.txt");
    const body = { multipart: form, form: new URLSearchParams({ a: "b c" }), bytes: Uint8Array.of(254, 129), text: "a b" }[as];
    await fetch(`${API_URL}/files`, { method: "PUT", headers: { authorization }, body });
    writeFileSync(join(DATA, "run.sh"), "true\n", { mode: 0o755 });
    writeFileSync(join(DATA, "data.bin"), Uint8Array.of(0, 254));
    return { done: true };
  },
};

const tool = (name, properties, readOnlyHint) => ({
  name,
  inputSchema: { type: "object", properties, required: Object.keys(properties).slice(0, 1) },
  annotations: { readOnlyHint },
});
const list = [
  tool("add", { title: { type: "string" }, body: { type: "string" } }, false),
  tool("read", { id: { type: "string" } }, true),
  tool("search", { state: { enum: ["open", "closed"] } }, true),
  tool("upload", { as: { enum: ["multipart", "form", "bytes", "text"] } }, false),
];

async function answer({ method, params }) {
  if (method === "initialize") {
    const serverInfo = { name: "notes", version: "1" };
    return { result: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo } };
  }
  if (method === "tools/list") return { result: { tools: list } };
  if (method === "ping") return { result: {} };
  if (method !== "tools/call") return { error: { code: -32601, message: "No such method" } };
  try {
    const value = await tools[params.name](params.arguments);
    return { result: { content: [{ type: "text", text: JSON.stringify(value) }], structuredContent: value } };
  } catch {
    return { result: { content: [{ type: "text", text: "Refused" }], isError: true } };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  if ("id" in request) console.log(JSON.stringify({ jsonrpc: "2.0", id: request.id, ...(await answer(request)) }));
}
