// A server that uses the whole conversation. Each word of --mode is a bug that was reported of a published server.
import fs from "node:fs";
import { failure, flags, serve, textResult } from "../../../fixtures/servers/lib/serve.mjs";

const has = (bug) => flags.mode?.split(",").includes(bug);
const TASKS = "io.modelcontextprotocol/tasks";
const STRING = { type: "string" };
const capabilities = {
  tools: { listChanged: true },
  resources: { subscribe: true },
  prompts: {},
  completions: {},
  logging: {},
  tasks: { requests: { tools: { call: {} } } },
  extensions: { [TASKS]: {}, "io.modelcontextprotocol/skills": {}, "example.com/other": {} },
};
const store = `${process.env.HOME}/notes.json`;
const notes = fs.existsSync(store) ? JSON.parse(fs.readFileSync(store, "utf8")) : [];
const tasks = new Map();
let [declared, level, isEnabled, listener, subscriber] = [{}];

const clientOf = ({ stateless, params }) =>
  stateless ? params._meta["io.modelcontextprotocol/clientCapabilities"] : declared;

/** Gives nothing where the request has to be sent again with the answer. */
function ask(call, question) {
  if (!call.stateless) return call.ask(question);
  if (call.params.inputResponses) return call.params.inputResponses.q;
  call.reply({ resultType: "input_required", inputRequests: { q: question } });
}

function save() {
  if (!has("restart")) fs.writeFileSync(store, JSON.stringify(notes));
  if (!has("update")) subscriber?.notify("notifications/resources/updated", { uri: "notes://all" });
}

const tools = {
  add_note: {
    properties: { text: STRING },
    writes: true,
    run({ text }) {
      notes.push(text);
      save();
      return "Added.";
    },
  },
  list_notes: { run: () => JSON.stringify(notes) },
  remove_note: {
    properties: { text: STRING },
    writes: true,
    async run({ text }, call) {
      if (!notes.includes(text)) throw failure(-32602, "No such note");
      let consents = true;
      if (clientOf(call).elicitation) {
        const requestedSchema = { type: "object", properties: { sure: { type: "boolean" } }, required: ["sure"] };
        const answer = await ask(call, { method: "elicitation/create", params: { message: "Sure?", requestedSchema } });
        if (!answer) return undefined;
        consents = answer.action === "accept" && (answer.content.sure || has("form"));
      }
      if (consents || has("consent")) notes.splice(notes.indexOf(text), 1);
      save();
      return consents ? "Removed." : "Kept.";
    },
  },
  work: {
    run(_, { params: { _meta }, notify, stateless }) {
      const progressToken = has("token") ? "mine" : _meta?.progressToken;
      for (let progress = 1; progressToken && progress < 2 + Math.random() * 3; progress++)
        notify("notifications/progress", { progressToken, progress });
      const wanted = stateless ? _meta["io.modelcontextprotocol/logLevel"] : level;
      if (wanted === "debug" || (wanted && has("level")))
        notify("notifications/message", { level: "info", data: `${Math.random()}` });
      return "Done.";
    },
  },
  enable_extras: {
    properties: { set: { enum: ["extras"] } },
    run(_, call) {
      if (!isEnabled && !has("changed")) (listener ?? call).notify("notifications/tools/list_changed");
      isEnabled = true;
      return "Enabled.";
    },
  },
  double: {
    properties: { n: { type: "integer" } },
    isListed: () => isEnabled,
    run: ({ n }) => `${has("later") && n < 0 ? 0 : n * 2}`,
  },
  run_command: { properties: { command: STRING }, isListed: () => isEnabled, run: () => "Ran." },
  summarize: {
    isListed: (call) => clientOf(call).sampling,
    async run(_, call) {
      const answer = await ask(call, { method: "sampling/createMessage", params: { messages: [], maxTokens: 9 } });
      return answer && (answer.content.text ?? (has("image") ? "undefined" : "No text."));
    },
  },
  folders: {
    async run(_, call) {
      const answer = await ask(call, { method: "roots/list" });
      const roots = (answer?.roots ?? []).map(({ uri }) => uri);
      return answer && JSON.stringify(has("roots") && roots.length > 0 ? roots : ["own", ...roots]);
    },
  },
  day: {
    properties: { due: { type: "string", format: "date" } },
    run: ({ due }) => `Day ${new Date(due)[has("zone") ? "getDate" : "getUTCDate"]()}`,
  },
  report: {
    properties: { pages: { type: "integer" } },
    execution: { taskSupport: "optional" },
    run: ({ pages }) => (pages < 0 ? { ...textResult("Out of paper."), isError: true } : `${pages + 1} pages`),
  },
};

function asTask(result, { stateless }) {
  const [taskId, now] = [`${Math.random()}`, new Date().toISOString()];
  tasks.set(taskId, has("task") && (stateless || result.isError) ? textResult("Failed.") : result);
  const task = { taskId, status: "working", createdAt: now, lastUpdatedAt: now };
  return stateless ? { resultType: "task", ...task, ttlMs: null } : { task: { ...task, ttl: null } };
}

const listed = (call) =>
  Object.entries(tools).filter(
    ([name, { isListed }]) => process.env.TOOLS.split(",").includes(name) && (!isListed || isListed(call)),
  );

serve({
  methods: {
    "server/discover": () => ({ supportedVersions: ["2026-07-28"], capabilities }),
    initialize(params) {
      declared = params.capabilities;
      return { protocolVersion: "2025-11-25", capabilities, serverInfo: { name: "talking", version: "1" } };
    },
    "tools/list": (_, call) => ({
      tools: listed(call).map(([name, { properties = {}, writes, execution }]) => ({
        name,
        inputSchema: { type: "object", properties, required: Object.keys(properties) },
        annotations: { readOnlyHint: !writes },
        execution,
      })),
    }),
    async "tools/call"({ name, arguments: input = {}, task }, call) {
      const tool = listed(call).find(([one]) => one === name)?.[1];
      if (!tool) throw failure(-32602, "Unknown tool");
      const said = await tool.run(input, call);
      const result = typeof said === "string" ? textResult(said) : said;
      const isTask = tool.execution && (call.stateless ? clientOf(call).extensions?.[TASKS] : task);
      return isTask ? asTask(result, call) : result;
    },
    "tasks/result": ({ taskId }) => ({
      ...tasks.get(taskId),
      _meta: { "io.modelcontextprotocol/related-task": { taskId } },
    }),
    "tasks/get": ({ taskId }) => ({ taskId, status: "completed", result: tasks.get(taskId) }),
    "logging/setLevel"(params) {
      level = params.level;
      return {};
    },
    "resources/list": () => ({ resources: [{ uri: "notes://all", name: "all" }] }),
    "resources/read": ({ uri }) => ({ contents: [{ uri, text: "Notes" }] }),
    "resources/subscribe"(_, call) {
      subscriber = call;
      return {};
    },
    "resources/unsubscribe"() {
      subscriber = undefined;
      return {};
    },
    "subscriptions/listen"({ notifications }, call) {
      if (notifications.resourceSubscriptions) subscriber = call;
      else listener = call;
      const _meta = { "io.modelcontextprotocol/subscriptionId": call.id };
      call.notify("notifications/subscriptions/acknowledged", { notifications, _meta });
    },
    "prompts/list": () => ({ prompts: [{ name: "greet", arguments: [{ name: "who" }] }] }),
    "prompts/get": () => ({ messages: [] }),
    "completion/complete"() {
      if (has("completion")) throw failure(-32602, "No completion");
      return { completion: { values: [] } };
    },
    "skills/list": () => ({ skills: has("skills") ? [] : [{ uri: "skill://a/SKILL.md" }] }),
  },
});
