import { expect, test } from "vitest";
import { project } from "../../support/cli.ts";

const SERVER = `import { createInterface } from "node:readline";
const times = { createdAt: "2026-01-01T00:00:00Z", lastUpdatedAt: "2026-01-01T00:00:00Z" };
const cached = { resultType: "complete", ttlMs: 0, cacheScope: "private" };
const tool = { name: "start", inputSchema: { type: "object" }, outputSchema: { type: "object" } };
const answers = {
  "server/discover": () => ({ ...cached, supportedVersions: ["2026-07-28"], capabilities: { tools: {} } }),
  "tools/list": () => ({ ...cached, tools: [tool] }),
  "tools/call": (params) => ({ resultType: "task", taskId: "t", status: "working", ttlMs: null, ...times, ...params.arguments }),
};
for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: answers[method](params) }));
}`;

test("a step that reads a task's handle holds it to the extension's shape, and not to the tool's", async () => {
  const tests = [{}, { status: "busy" }, { resultType: "later" }].map((changes, at) => ({
    name: `case ${at}`,
    steps: [{ tool: { name: "start", arguments: changes }, capture: { id: "$.taskId" } }],
  }));
  const entry = { id: "a", command: process.execPath, args: ["server.mjs"], protocol: "2026-07-28" };
  const folder = project({
    "server.mjs": SERVER,
    "specs/a.yaml": { isolation: "shared", tests },
    "mcp-rigor.yaml": { implementations: [entry] },
  });
  const { results } = await folder.run(["test"]);
  expect(results.cases.map(({ cells: { a } }) => a.reason ?? a.status)).toEqual(["passed", "shape", "expectation"]);
});
