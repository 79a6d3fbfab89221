import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { project, ROOT } from "../../support/cli.ts";

const SERVER = `import fs from "node:fs";
import { serve } from ${JSON.stringify(pathToFileURL(join(ROOT, "fixtures/servers/lib/serve.mjs")).href)};
const files = [process.env.BOX + "/starts", process.env.HOME + "/starts"];
for (const file of files) fs.appendFileSync(file, ".");
let looks = 0;
serve({
  revisions: ["2025-11-25"],
  tools: {
    look: () => [...files.map((file) => fs.readFileSync(file, "utf8")), ++looks, process.env.TZ].join(" "),
    roots: async (_, { ask }) => String((await ask({ method: "roots/list" })).code),
    endless: () => ({ task: { taskId: "t" } }),
  },
  methods: { "tasks/result": () => undefined },
});`;

const SPEC = `isolation: scratch
tests:
  - name: restarts
    env: { TZ: Asia/Tokyo }
    steps:
      - { tool: { name: look }, assert: { content: [{ text: ". . 1 Asia/Tokyo" }] } }
      - restart: true
      - { tool: { name: look }, assert: { content: [{ text: ".. .. 1 Asia/Tokyo" }] } }
  - name: has no roots
    steps: [{ tool: { name: roots }, assert: { content: [{ text: "-32601" }] } }]
  - name: gives a task up
    steps: [{ request: { method: tools/call, params: { name: endless, task: {} } }, timeout: 300ms }]
`;

test("a restart keeps the sandbox and the home, and runs no reset; roots are refused; a task has a deadline", async () => {
  const command = process.execPath;
  const reset = { command, args: ["-e", "fs.rmSync(process.argv[1], { force: true })", "${sandbox}/starts"] };
  const entry = { id: "a", command, args: ["server.mjs"], env: { BOX: "${sandbox}", TZ: "UTC" }, reset };
  // The first start, which only lists, gets no scratch home.
  const folder = project({
    "server.mjs": SERVER,
    "specs/a.yaml": SPEC,
    "mcp-rigor.yaml": { implementations: [entry] },
  });
  const { results } = await folder.run(["test"], { HOME: folder.path("specs") });
  expect(results.cases.map(({ cells: { a } }) => a.message ?? a.status)).toEqual([
    "passed",
    "passed",
    expect.stringContaining("The task did not end within 300 ms."),
  ]);
});
