import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "../../support/cli.ts";

export const MANUAL = readFileSync(join(ROOT, "docs/library.md"), "utf8");

/** Each example of the manual, with what it is said to print. */
export const EXAMPLES = [...MANUAL.matchAll(/^```ts\n(.*?)^```\n(?:\n```text\n(.*?)\n```)?/gms)].map(
  ([, code, prints]) => ({ code, prints }),
);

/** Lends a project packages of the checkout. */
export function lend(dir, names) {
  for (const name of names) {
    mkdirSync(dirname(join(dir, "node_modules", name)), { recursive: true });
    symlinkSync(join(ROOT, "node_modules", name), join(dir, "node_modules", name), "junction");
  }
}

/** The reply of a server whose one tool is `echo`. It uses nothing around it, so its source can be a server's. */
export function replyTo({ id, method, params }) {
  const serverInfo = { name: "echo", version: "1" };
  const result = {
    initialize: { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo },
    ping: {},
    "tools/list": { tools: [{ name: "echo", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } }] },
    "tools/call": { content: [{ type: "text", text: params?.arguments?.text ?? "" }] },
  }[method];
  return { jsonrpc: "2.0", id, ...(result ? { result } : { error: { code: -32601, message: "Method not found" } }) };
}

/** `call` takes over `tools/call`. */
export const byHand = (call?) => (transport, session) => {
  transport.onmessage = (message) => {
    if (call && message.method === "tools/call") return call(message, transport, session);
    if (message.id !== undefined) return transport.send(replyTo(message));
  };
};

export const SERVER = join(ROOT, "fixtures/servers/plain.mjs");
export const entryOf = (id, more = {}) => ({ id, command: process.execPath, args: [SERVER], ...more });
export const echoes = (...texts) => [
  { tools: [{ name: "echo", testCases: texts.map((text) => ({ name: text, input: { text } })) }] },
];
