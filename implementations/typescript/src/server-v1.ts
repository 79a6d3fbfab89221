// The workspace server on version 1 of the SDK, which has only the handshake revisions.
import { InMemoryTaskStore } from "@modelcontextprotocol/sdk/experimental/tasks/stores/in-memory.js";
import { completable } from "@modelcontextprotocol/sdk/server/completable.js";
import { McpServer, ResourceTemplate } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import {
  type CallToolResult,
  SubscribeRequestSchema,
  UnsubscribeRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { about, greeting, reviewFile, SERVER_INFO } from "./catalog.ts";
import { JSON_TYPE, SESSION_HEADER, serveHttp, sessionFinder, UNKNOWN_SESSION } from "./http.ts";
import { type HttpOptions, readOptions } from "./options.ts";
import { progressSender, textResult } from "./tool.ts";
import { askModel, listRoots } from "./tools/ask-client.ts";
import { askName } from "./tools/ask-name.ts";
import { killCommandsOnExit } from "./tools/bash.ts";
import { dates, enableDates, TASK_POLL_MS, TASK_TTL_MS, weekday } from "./tools/dates.ts";
import { TOOLS } from "./tools/index.ts";

function createServer(root: string): McpServer {
  const taskStore = new InMemoryTaskStore();
  const capabilities = { logging: {}, resources: { subscribe: true }, tasks: { requests: { tools: { call: {} } } } };
  const server = new McpServer(SERVER_INFO, { capabilities, taskStore });
  // The store's timers would keep the process alive.
  server.server.onclose = () => taskStore.cleanup();
  for (const { name, run, ...config } of TOOLS) {
    server.registerTool(name, config, (input, { signal, _meta, sendNotification }) =>
      run(input, { root, signal, progress: progressSender(_meta?.progressToken, sendNotification) }),
    );
  }
  registerQuestions(server);
  registerDates(server);

  server.registerResource(about.name, about.uri, about.config, about.read);
  const template = new ResourceTemplate(greeting.template, { list: undefined });
  server.registerResource(greeting.name, template, greeting.config, greeting.read);
  // Version 1 offers completion only if the completer is inside `optional`, but calls only one that is outside it.
  const focus = completable(completable(z.string(), reviewFile.completeFocus).optional(), reviewFile.completeFocus);
  const argsSchema = { path: z.string(), focus };
  server.registerPrompt(reviewFile.name, { description: reviewFile.description, argsSchema }, reviewFile.get);
  return server;
}

function registerQuestions(server: McpServer): void {
  server.registerTool(askName.name, askName.config, async (_input, { signal, requestId }) => {
    askName.requireForms(server.server.getClientCapabilities());
    return askName.greet(await server.server.elicitInput(askName.question, { signal, relatedRequestId: requestId }));
  });
  server.registerTool(askModel.name, askModel.config, async ({ prompt }, { signal, requestId }) => {
    askModel.requireSampling(server.server.getClientCapabilities());
    const question = askModel.question(prompt);
    return askModel.quote(await server.server.createMessage(question, { signal, relatedRequestId: requestId }));
  });
  server.registerTool(listRoots.name, listRoots.config, async (_input, { signal, requestId }) => {
    listRoots.requireRoots(server.server.getClientCapabilities());
    return listRoots.list(await server.server.listRoots(undefined, { signal, relatedRequestId: requestId }));
  });
}

function registerDates(server: McpServer): void {
  const subscribed = new Set<string>();
  server.server.setRequestHandler(SubscribeRequestSchema, ({ params }) => {
    subscribed.add(params.uri);
    return {};
  });
  server.server.setRequestHandler(UnsubscribeRequestSchema, ({ params }) => {
    subscribed.delete(params.uri);
    return {};
  });

  const added = server.experimental.tasks.registerToolTask(
    weekday.name,
    { ...weekday.config, inputSchema: weekday.config.inputSchema.shape, execution: { taskSupport: "optional" } },
    {
      async createTask(input, { taskStore }) {
        const { taskId } = await taskStore.createTask({ ttl: TASK_TTL_MS, pollInterval: TASK_POLL_MS });
        const result = weekday.run(input);
        await taskStore.storeTaskResult(taskId, result.isError ? "failed" : "completed", result);
        return { task: await taskStore.getTask(taskId) };
      },
      getTask: (_input, { taskStore, taskId }) => taskStore.getTask(taskId),
      getTaskResult: (_input, { taskStore, taskId }) => taskStore.getTaskResult(taskId) as Promise<CallToolResult>,
    },
  );
  added.enabled = dates.areEnabled;

  server.registerTool(enableDates.name, enableDates.config, async (_input, { sessionId }) => {
    dates.areEnabled = true;
    added.enable();
    if (subscribed.has(about.uri)) await server.server.sendResourceUpdated({ uri: about.uri });
    await server.sendLoggingMessage({ level: "info", data: enableDates.message }, sessionId);
    return textResult(enableDates.message);
  });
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
