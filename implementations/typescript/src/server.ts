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
  type ServerContext,
  type ServerNotifier,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { declaresTasksExtension, InMemoryTaskStore, TasksExtension } from "@modelcontextprotocol/server/ext/tasks";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";
import { about, greeting, reviewFile, SERVER_INFO } from "./catalog.ts";
import { JSON_TYPE, SESSION_HEADER, serveHttp, sessionFinder, UNKNOWN_SESSION } from "./http.ts";
import { readOptions } from "./options.ts";
import { progressSender, textResult } from "./tool.ts";
import { askModel, listRoots } from "./tools/ask-client.ts";
import { askName } from "./tools/ask-name.ts";
import { killCommandsOnExit } from "./tools/bash.ts";
import { dates, enableDates, TASK_POLL_MS, TASK_TTL_MS, weekday } from "./tools/dates.ts";
import { TOOLS } from "./tools/index.ts";

type Era = "legacy" | "modern";

const taskStore = new InMemoryTaskStore();

/** Over stateless HTTP, `listeners` reaches the subscriptions, which are other requests. */
function createServer(root: string, era: Era, listeners?: ServerNotifier): McpServer {
  const tasks = new TasksExtension(taskStore, { defaultTtlMs: TASK_TTL_MS, defaultPollIntervalMs: TASK_POLL_MS });
  const capabilities = { logging: {}, resources: { subscribe: true } };
  const server = new McpServer(SERVER_INFO, { capabilities, extensions: [tasks] });
  for (const { name, run, ...config } of TOOLS) {
    server.registerTool(name, config, (input, { mcpReq }) =>
      run(input, { root, signal: mcpReq.signal, progress: progressSender(mcpReq._meta?.progressToken, mcpReq.notify) }),
    );
  }
  registerQuestions(server);
  registerDates(server, tasks, era, listeners);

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

/** In a handshake revision the SDK sends an input request as a request of its own, and calls the tool again. */
function registerQuestions(server: McpServer): void {
  const capabilitiesOf = ({ envelope }: ServerContext["mcpReq"]): ClientCapabilities | undefined =>
    (envelope as { [CLIENT_CAPABILITIES_META_KEY]?: ClientCapabilities } | undefined)?.[CLIENT_CAPABILITIES_META_KEY] ??
    server.server.getClientCapabilities();

  server.registerTool(askName.name, askName.config, (_input, { mcpReq }) => {
    askName.requireForms(capabilitiesOf(mcpReq));
    const answer = inputResponse(mcpReq.inputResponses, "name");
    if (answer.kind === "elicit") return askName.greet(answer);
    return inputRequired({ inputRequests: { name: inputRequired.elicit(askName.question) } });
  });
  server.registerTool(askModel.name, askModel.config, ({ prompt }, { mcpReq }) => {
    askModel.requireSampling(capabilitiesOf(mcpReq));
    const answer = inputResponse(mcpReq.inputResponses, "reply");
    if (answer.kind === "sampling") return askModel.quote(answer.result);
    return inputRequired({ inputRequests: { reply: inputRequired.createMessage(askModel.question(prompt)) } });
  });
  server.registerTool(listRoots.name, listRoots.config, (_input, { mcpReq }) => {
    listRoots.requireRoots(capabilitiesOf(mcpReq));
    const answer = inputResponse(mcpReq.inputResponses, "roots");
    if (answer.kind === "roots") return listRoots.list(answer);
    return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
  });
}

function registerDates(server: McpServer, tasks: TasksExtension, era: Era, listeners?: ServerNotifier): void {
  const subscribed = new Set<string>();
  server.server.setRequestHandler("resources/subscribe", ({ params }) => {
    subscribed.add(params.uri);
    return {};
  });
  server.server.setRequestHandler("resources/unsubscribe", ({ params }) => {
    subscribed.delete(params.uri);
    return {};
  });

  const added = server.registerTool(weekday.name, weekday.config, async (input, context) => {
    if (!declaresTasksExtension(context)) return weekday.run(input);
    const task = await tasks.create(context);
    await taskStore.handle(task.taskId).complete(weekday.run(input));
    return task;
  });
  added.enabled = dates.areEnabled;

  server.registerTool(enableDates.name, enableDates.config, async (_input, { mcpReq }) => {
    dates.areEnabled = true;
    if (listeners) {
      listeners.toolsChanged();
      listeners.resourceUpdated(about.uri);
    } else {
      added.enable();
      // On stateless stdio the SDK knows who listens.
      if (era === "modern" || subscribed.has(about.uri)) await server.server.sendResourceUpdated({ uri: about.uri });
    }
    await mcpReq.log("info", enableDates.message);
    return textResult(enableDates.message);
  });
}

function routeByEra(root: string): (request: Request) => Promise<Response> {
  const stateless = createMcpHandler(({ era }): McpServer => createServer(root, era, stateless.notify), {
    legacy: "reject",
  });
  const findSession = sessionFinder(async (hooks) => {
    const transport = new WebStandardStreamableHTTPServerTransport(hooks);
    await createServer(root, "legacy").connect(transport);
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
else serveStdio(({ era }) => createServer(root, era));
