// Messages with every optional field filled in. Each is tried on every revision, also those that refuse it.

const _meta = { "example.com/key": 1 };
const annotations = { audience: ["user", "assistant"], priority: 0.5, lastModified: "2025-01-02T03:04:05Z" };
const icons = [{ src: "https://example.com/a.png", mimeType: "image/png", sizes: ["48x48"], theme: "dark" }];
const listed = { name: "a", title: "A", description: "About a.", icons, _meta };
const resource = { ...listed, uri: "file:///a", mimeType: "text/plain", size: 3, annotations };
const textContents = { uri: "file:///a", mimeType: "text/plain", text: "a", _meta };
const blobContents = { uri: "file:///a", mimeType: "image/png", blob: "AAAA", _meta };
const schema = {
  $schema: "https://json-schema.org/draft/2020-12/schema",
  type: "object",
  properties: { a: { type: "string" } },
  required: ["a"],
};
const tool = {
  ...listed,
  inputSchema: schema,
  outputSchema: schema,
  annotations: { title: "A", readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  execution: { taskSupport: "optional" },
};
const task = {
  taskId: "t",
  status: "working",
  statusMessage: "Busy",
  createdAt: "now",
  lastUpdatedAt: "now",
  ttl: 5,
  pollInterval: 1,
};
const serverInfo = {
  name: "s",
  title: "S",
  version: "1",
  description: "A server.",
  websiteUrl: "https://example.com",
  icons,
};
const capabilities = {
  tools: { listChanged: true },
  prompts: { listChanged: true },
  resources: { listChanged: true, subscribe: true },
  logging: {},
  completions: {},
  experimental: { x: { ratio: 1.5 } },
  extensions: { "example.com/x": { off: null } },
  tasks: { list: {}, cancel: {}, requests: { tools: { call: {} } } },
};

const BLOCKS = [
  { type: "text", text: "a", annotations, _meta },
  { type: "image", data: "AAAA", mimeType: "image/png", annotations, _meta },
  { type: "audio", data: "AAAA", mimeType: "audio/wav", annotations, _meta },
  { type: "resource_link", ...resource },
  { type: "resource", resource: textContents, annotations, _meta },
  { type: "resource", resource: blobContents },
  { type: "resource", resource: { ...textContents, ...blobContents } },
];

const described = { title: "F", description: "A field." };
const choices = [{ const: "a", title: "A" }];
const FORM_FIELDS = [
  { type: "string", ...described, minLength: 1, maxLength: 9, format: "email", default: "a" },
  { type: "integer", ...described, minimum: 1, maximum: 9, default: 2 },
  { type: "boolean", ...described, default: true },
  { type: "string", ...described, enum: ["a"], enumNames: ["A"], default: "a", format: "colour" },
  { type: "string", ...described, oneOf: choices, default: "a", format: "colour" },
  { type: "array", ...described, items: { type: "string", enum: ["a"] }, minItems: 1, maxItems: 2, default: ["a"] },
  { type: "array", items: { anyOf: choices } },
];

const asked = { _meta: { progressToken: 1 }, task: { ttl: 5 } };
const SAMPLING_CONTENTS = [
  ...BLOCKS.slice(0, 4),
  [BLOCKS[0]],
  { type: "tool_use", id: "u", name: "a", input: {}, _meta },
  { type: "tool_result", toolUseId: "u", content: [BLOCKS[0]], isError: false, structuredContent: {}, _meta },
];
const ASKING = [
  ["roots/list", asked],
  ["elicitation/create", { ...asked, mode: "url", message: "Go", url: "https://example.com", elicitationId: "e" }],
  ...FORM_FIELDS.map((a) => [
    "elicitation/create",
    { ...asked, mode: "form", message: "Fill", requestedSchema: { ...schema, properties: { a } } },
  ]),
  ...SAMPLING_CONTENTS.map((content) => [
    "sampling/createMessage",
    { messages: [{ role: "user", content, _meta }], maxTokens: 5 },
  ]),
  [
    "sampling/createMessage",
    {
      ...asked,
      messages: [],
      maxTokens: 5,
      systemPrompt: "Be brief",
      includeContext: "none",
      temperature: 0.5,
      stopSequences: ["x"],
      metadata: { ratio: 1.5 },
      modelPreferences: { hints: [{ name: "m" }], costPriority: 0.1, speedPriority: 0.2, intelligencePriority: 1 },
      tools: [tool],
      toolChoice: { mode: "auto" },
    },
  ],
];

const page = { nextCursor: "2", ttlMs: 0, cacheScope: "public" };
const RESULTS = [
  ["initialize", { protocolVersion: "2025-06-18", capabilities, serverInfo, instructions: "Hello" }],
  ["server/discover", { ...page, supportedVersions: ["2026-07-28"], capabilities, instructions: "Hello" }],
  ["ping", { _meta: { "io.modelcontextprotocol/serverInfo": serverInfo } }],
  ["tools/list", { ...page, tools: [tool] }],
  ["resources/list", { ...page, resources: [resource] }],
  ["resources/templates/list", { ...page, resourceTemplates: [{ ...resource, uriTemplate: "file:///{a}" }] }],
  ["prompts/list", { ...page, prompts: [{ ...listed, arguments: [{ ...listed, required: true }] }] }],
  ["resources/read", { ...page, contents: [textContents, blobContents] }],
  ["completion/complete", { completion: { values: ["a"], total: 1, hasMore: false } }],
  ["completion/complete", { completion: { values: Array(101).fill("a") } }],
  [
    "subscriptions/listen",
    { _meta: { "io.modelcontextprotocol/subscriptionId": 1, "io.modelcontextprotocol/serverInfo": serverInfo } },
  ],
  ["tools/call", { task }],
  ["tasks/get", task],
  ["tasks/cancel", task],
  ["tasks/list", { tasks: [task], nextCursor: "2" }],
  ...BLOCKS.map((block) => ["tools/call", { content: [block], isError: false, structuredContent: { a: 1 } }]),
  ...BLOCKS.map((content) => ["prompts/get", { description: "A", messages: [{ role: "user", content }] }]),
  ...["prompts/get", "resources/read", "tools/list"].map((method) => [
    method,
    { resultType: "input_required", requestState: "s" },
  ]),
  ...ASKING.map(([method, params]) => [
    "tools/call",
    { resultType: "input_required", inputRequests: { a: { method, params } } },
  ]),
];

const REQUESTS = [
  ...ASKING,
  ...["ping", "example/other"].map((method) => [method, asked]),
  ...["tasks/get", "tasks/result", "tasks/cancel"].map((method) => [method, { taskId: "t" }]),
  ["tasks/list", { ...asked, cursor: "2" }],
];

const NOTIFICATIONS = [
  ["cancelled", { requestId: 1, reason: "Late" }],
  ["progress", { progressToken: "p", progress: 0.5, total: 2, message: "Half" }],
  ["message", { level: "info", logger: "main", data: "Hello" }],
  ["resources/updated", { uri: "file:///a" }],
  ...["resources/list_changed", "tools/list_changed", "prompts/list_changed", "other"].map((name) => [name, {}]),
  ["tasks/status", task],
  ["elicitation/complete", { elicitationId: "e" }],
  [
    "subscriptions/acknowledged",
    {
      notifications: {
        toolsListChanged: true,
        promptsListChanged: true,
        resourcesListChanged: true,
        resourceSubscriptions: ["file:///a"],
      },
    },
  ],
];

export function samplesFor(revision) {
  const sample = (message, method = undefined) => ({ revision, method, message: { jsonrpc: "2.0", ...message } });
  const subscription = { "io.modelcontextprotocol/subscriptionId": 1 };
  return [
    ...RESULTS.map(([method, result]) =>
      sample({ id: 1, result: { resultType: "complete", _meta, ...result } }, method),
    ),
    ...REQUESTS.map(([method, params]) => sample({ id: "r", method, params })),
    ...NOTIFICATIONS.map(([name, params]) =>
      sample({ method: `notifications/${name}`, params: { ...params, _meta: subscription } }),
    ),
    sample({ id: 1, error: { code: -32601, message: "No", data: {} } }, "ping"),
    sample({ id: 1, error: { code: -32601, message: "No" }, result: { resultType: "complete" } }, "ping"),
  ];
}
