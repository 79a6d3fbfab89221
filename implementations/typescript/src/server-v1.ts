// The workspace server on version 1 of the SDK, which has only the handshake revisions.
import { completable } from "@modelcontextprotocol/sdk/server/completable.js";
import { McpServer, ResourceTemplate } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { z } from "zod";
import { about, greeting, reviewFile, SERVER_INFO } from "./catalog.ts";
import { JSON_TYPE, SESSION_HEADER, serveHttp, sessionFinder, UNKNOWN_SESSION } from "./http.ts";
import { type HttpOptions, readOptions } from "./options.ts";
import { progressSender } from "./tool.ts";
import { askName } from "./tools/ask-name.ts";
import { killCommandsOnExit } from "./tools/bash.ts";
import { TOOLS } from "./tools/index.ts";

function createServer(root: string): McpServer {
  const server = new McpServer(SERVER_INFO);
  for (const { name, run, ...config } of TOOLS) {
    server.registerTool(name, config, (input, { signal, _meta, sendNotification }) =>
      run(input, { root, signal, progress: progressSender(_meta?.progressToken, sendNotification) }),
    );
  }
  server.registerTool(askName.name, askName.config, async (_input, { signal, requestId }) => {
    askName.requireForms(server.server.getClientCapabilities());
    return askName.greet(await server.server.elicitInput(askName.question, { signal, relatedRequestId: requestId }));
  });

  server.registerResource(about.name, about.uri, about.config, about.read);
  const template = new ResourceTemplate(greeting.template, { list: undefined });
  server.registerResource(greeting.name, template, greeting.config, greeting.read);
  // Version 1 offers completion only if the completer is inside `optional`, but calls only one that is outside it.
  const focus = completable(completable(z.string(), reviewFile.completeFocus).optional(), reviewFile.completeFocus);
  const argsSchema = { path: z.string(), focus };
  server.registerPrompt(reviewFile.name, { description: reviewFile.description, argsSchema }, reviewFile.get);
  return server;
}

function serveSessions(root: string, http: HttpOptions): void {
  const findSession = sessionFinder(async (hooks) => {
    const transport = new StreamableHTTPServerTransport(hooks);
    await createServer(root).connect(transport);
    return transport;
  });
  serveHttp(http, async (request, response) => {
    const session = await findSession(request.headers[SESSION_HEADER]?.toString());
    if (session) await session.handleRequest(request, response);
    else response.writeHead(404, JSON_TYPE).end(UNKNOWN_SESSION);
  });
}

async function serveStdio(root: string): Promise<void> {
  const server = createServer(root);
  // Version 1 does not notice the end of its input, so a running call would keep the process alive.
  process.stdin.on("end", () => void server.close());
  await server.connect(new StdioServerTransport());
}

const { root, http } = readOptions();
killCommandsOnExit();
if (http) serveSessions(root, http);
else await serveStdio(root);
