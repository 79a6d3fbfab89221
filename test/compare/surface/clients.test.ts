import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { runDiff, runExplore } from "../../../src/index.ts";
import { project, ROOT } from "../../support/cli.ts";

/** Lists each tool of its file to the clients that declare what the tool `needs`. */
const SERVER = `import fs from "node:fs";
import { flags, serve } from ${JSON.stringify(pathToFileURL(join(ROOT, "fixtures/servers/lib/serve.mjs")).href)};
const { tools, locks } = JSON.parse(fs.readFileSync(flags.mode + ".json", "utf8"));
fs.appendFileSync(flags.mode + ".starts", ".");
if (locks) {
  fs.mkdirSync("lock");
  process.on("exit", () => fs.rmdirSync("lock"));
}
let declared;
serve({
  tools: { elicitation: () => "Asked." },
  intercept({ params }) {
    declared = params?.capabilities ?? params?._meta?.["io.modelcontextprotocol/clientCapabilities"] ?? declared;
  },
  methods: {
    "tools/list": () => ({
      tools: tools
        .filter(({ needs = "" }) => JSON.stringify(declared).includes(needs))
        .map(({ needs, ...tool }) => ({ inputSchema: { type: "object" }, annotations: { readOnlyHint: true }, ...tool })),
    }),
  },
});
`;

const ECHO = { name: "echo" };
const NEEDING = ["elicitation", "sampling", "roots", "modelcontextprotocol/ui"].map((needs) => ({
  name: needs.split("/").at(-1),
  needs,
}));

function servers(a, b, protocol = "2025-11-25") {
  const entry = (id) => ({ id, command: process.execPath, args: ["server.mjs", "--mode", id], protocol });
  const registry = { reference: "a", implementations: [entry("a"), entry("b")] };
  return project({ "server.mjs": SERVER, "a.json": a, "b.json": b, "mcp-rigor.yaml": registry });
}

const differing = ({ surface }) => surface.filter(({ parity }) => parity === "diverge").map(({ name }) => name);

test.for([
  ["2025-11-25", ".."],
  ["2026-07-28", "."],
])("a tool that only some clients are listed is missed, under %s", async ([protocol, starts]) => {
  const folder = servers({ tools: [ECHO, ...NEEDING] }, { tools: [ECHO] }, protocol);
  const result = await runDiff({ cwd: folder.dir });
  expect([result.exitCode, differing(result)]).toEqual([1, ["elicitation", "roots", "sampling", "ui"]]);
  expect(result.surface.at(-1).differences[0].message).toBe(
    "b: for a client with every capability, the tool `ui` is absent, elsewhere present",
  );
  expect(folder.read("a.starts")).toBe(starts);
});

test("explore fails on it too, and passes where both have it", async () => {
  const folder = servers({ tools: [ECHO, NEEDING[0]] }, { tools: [ECHO] });
  expect((await runExplore({ cwd: folder.dir, runs: 2 })).exitCode).toBe(1);
  folder.write("b.json", folder.json("a.json"));
  expect((await runExplore({ cwd: folder.dir, runs: 2 })).problems).toEqual([]);
});

test("a server that cannot run twice at once is asked in turn, and a plain difference is told once", async () => {
  const folder = servers({ tools: [ECHO, NEEDING[0], { name: "plain" }], locks: true }, { tools: [ECHO, NEEDING[0]] });
  const result = await runDiff({ cwd: folder.dir });
  expect(result.surface.flatMap(({ differences }) => differences)).toMatchObject([
    { message: expect.stringContaining("b: the tool `plain` is absent") },
  ]);
  expect(result.summary.warnings).toBe(0);
});

test("a recording from before such a client asked is compared in what it holds", async () => {
  const folder = servers({ tools: [ECHO, NEEDING[0]] }, { tools: [ECHO] });
  await runDiff({ cwd: folder.dir, implementations: ["a"], outputDir: "old" });
  const options = { cwd: folder.dir, implementations: ["b"], against: "old" };
  expect(differing(await runDiff(options))).toEqual(["elicitation"]);
  const stored = folder.json("old/results.json");
  delete stored.implementations[0].surface.capable;
  folder.write("old/results.json", stored);
  expect((await runDiff(options)).exitCode).toBe(0);
});

test("what decides a tool's user interface is breaking, and the rest of _meta is minor", async () => {
  const ui = { resourceUri: "ui://chart" };
  const rows = {
    lost: [{ ui }, undefined],
    moved: [{ ui }, { ui: { resourceUri: "ui://other" } }],
    shown: [{ ui: { visibility: ["app"] } }, {}],
    template: [{ "openai/outputTemplate": "ui://chart" }, {}],
    spelled: [
      { ui },
      { ui: { ...ui, visibility: ["model", "app"], prefersBorder: true }, "ui/resourceUri": "ui://chart" },
    ],
    tagged: [{ tags: ["x"] }, {}],
  };
  const side = (at) => ({ tools: Object.entries(rows).map(([name, metas]) => ({ name, _meta: metas[at] })) });
  const result = await runDiff({ cwd: servers(side(0), side(1)).dir });
  expect(differing(result)).toEqual(["lost", "moved", "shown", "template"]);
});
