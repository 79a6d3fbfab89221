// The workspace server on version 2 of the SDK: the handshake revisions and the stateless one, from one process.
import { toNodeHandler } from "@modelcontextprotocol/node";
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  completable,
  createMcpHandler,
  inputRequired,
  inputResponse,
  isLegacyRequest,
  McpServer,
  ResourceTemplate,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";
import { about, greeting, reviewFile, SERVER_INFO } from "./catalog.ts";
import { JSON_TYPE, SESSION_HEADER, serveHttp, sessionFinder, UNKNOWN_SESSION } from "./http.ts";
import { readOptions } from "./options.ts";
import { progressSender } from "./tool.ts";
import { askName } from "./tools/ask-name.ts";
import { killCommandsOnExit } from "./tools/bash.ts";
import { TOOLS } from "./tools/index.ts";

function createServer(root: string): McpServer {
  const server = new McpServer(SERVER_INFO);
  for (const { name, run, ...config } of TOOLS) {
    server.registerTool(name, config, (input, { mcpReq }) =>
      run(input, { root, signal: mcpReq.signal, progress: progressSender(mcpReq._meta?.progressToken, mcpReq.notify) }),
    );
  }
  // In a handshake revision the SDK sends the input request as an elicitation, and calls the tool again.
  server.registerTool(askName.name, askName.config, (_input, { mcpReq }) => {
    const envelope = mcpReq.envelope as { [CLIENT_CAPABILITIES_META_KEY]?: ClientCapabilities } | undefined;
    askName.requireForms(envelope?.[CLIENT_CAPABILITIES_META_KEY] ?? server.server.getClientCapabilities());
    const answer = inputResponse(mcpReq.inputResponses, "name");
    if (answer.kind === "elicit") return askName.greet(answer);
    return inputRequired({ inputRequests: { name: inputRequired.elicit(askName.question) } });
  });

  server.registerResource(about.name, about.uri, about.config, about.read);
  const template = new ResourceTemplate(greeting.template, { list: undefined });
  server.registerResource(greeting.name, template, greeting.config, greeting.read);
  const argsSchema = z.object({
    path: z.string(),
    focus: completable(z.string(), reviewFile.completeFocus).optional(),
  });
  server.registerPrompt(reviewFile.name, { description: reviewFile.description, argsSchema }, reviewFile.get);
  return server;
}

function routeByEra(root: string): (request: Request) => Promise<Response> {
  const stateless = createMcpHandler(() => createServer(root), { legacy: "reject" });
  const findSession = sessionFinder(async (hooks) => {
    const transport = new WebStandardStreamableHTTPServerTransport(hooks);
    await createServer(root).connect(transport);
    return transport;
  });
  return async (request) => {
    if (!(await isLegacyRequest(request))) return stateless.fetch(request);
    const session = await findSession(request.headers.get(SESSION_HEADER) ?? undefined);
    return session?.handleRequest(request) ?? new Response(UNKNOWN_SESSION, { status: 404, headers: JSON_TYPE });
  };
}

const { root, http } = readOptions();
killCommandsOnExit();
if (http) serveHttp(http, toNodeHandler({ fetch: routeByEra(root) }));
else serveStdio(() => createServer(root));
