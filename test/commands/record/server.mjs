// A server of notes, on the official SDK, whose ids are new in each process. `--http` serves it on a port.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const server = new Server({ name: "notes", version: "1" }, { capabilities: { tools: {} } });
const notes = new Map();
const text = (value, isError) => ({ content: [{ type: "text", text: value }], ...(isError && { isError }) });

const tools = {
  create({ title }) {
    const note = { id: randomUUID(), title, createdAt: new Date().toISOString() };
    notes.set(note.id, note);
    return { ...text(JSON.stringify(note)), structuredContent: note };
  },
  read: ({ id }) => (notes.has(id) ? text(notes.get(id).title) : text("There is no such note.", true)),
  login: ({ password }) => text("Welcome.", password !== "made-up-Pass9"),
  async confirm(_, { requestId }) {
    const requestedSchema = { type: "object", properties: { name: { type: "string" } } };
    const { content } = await server.elicitInput({ message: "Who?", requestedSchema }, { relatedRequestId: requestId });
    return text(`Hello, ${content.name}.`);
  },
};

server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: "object" } })),
}));
server.setRequestHandler(CallToolRequestSchema, ({ params }, extra) => tools[params.name](params.arguments, extra));

if (process.argv[2] === "--http") {
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID });
  await server.connect(transport);
  createServer((request, response) => {
    if (request.headers["x-key"] === "made-up-key-123") transport.handleRequest(request, response);
    else response.writeHead(401).end();
  }).listen(Number(process.argv[3]), "127.0.0.1");
} else await server.connect(new StdioServerTransport());
