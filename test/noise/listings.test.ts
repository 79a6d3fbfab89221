import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { compareSurfaces } from "../../src/compare/surface/compare.ts";
import { settleListings } from "../../src/noise/listings.ts";
import { project, ROOT } from "../support/cli.ts";
import { inProcess } from "../support/in-process.ts";
import { worldOf } from "./support.ts";

inProcess();

const FIELDS = ["summary", "status", "labels", "assignee", "created", "priority"];

const surfaceOf = (...schemas) => ({
  capabilities: {},
  tools: schemas.map((fields, at) => ({ name: `t${at}`, inputSchema: { type: "object", properties: { fields } } })),
  resources: [],
  resourceTemplates: [],
  prompts: [],
});

/** Where the listings of two servers still differ after this many starts of each. */
function settled(servers, starts = 3) {
  const world = worldOf(1);
  const sides = servers.map((server, at) => {
    const runs = Array.from({ length: starts }, () => world.run((w) => ({ surface: server(w) })));
    return { id: "ab"[at], surfaces: runs.map(({ surface }) => surface), time: { ...runs[0].time, to: world.now } };
  });
  const { surfaces, doubt } = settleListings(sides, 200);
  const items = compareSurfaces(surfaces.map((surface, at) => ({ id: "ab"[at], surface })));
  return { doubt, differing: items.filter(({ differences }) => differences.length > 0).map(({ name }) => name) };
}

it.each([
  ["a joined set", (w, odd) => ({ default: w.shuffled([...FIELDS, odd ? "x" : "y"]).join(",") })],
  ["a set as a list", (w, odd) => ({ default: w.shuffled([...FIELDS, odd ? "x" : "y"]) })],
  ["a token", (w, odd) => ({ description: `Such as ${w.hex(12)}, ${odd ? 4 : 3} at most` })],
  ["a number", (w, odd) => ({ default: 1000 + w.whole(1e6), maximum: odd ? 1e7 : 1e8 })],
  ["a time", (w, odd) => ({ default: w.iso(odd ? 3_600_000 : 0) })],
])("%s is settled, and a real difference there is not", (_, schema) => {
  const [right, wrong] = [false, true].map((odd) => (w) => surfaceOf(schema(w, odd)));
  expect(settled([right, right])).toEqual({ differing: [] });
  expect(settled([right, wrong]).differing).toEqual(["t0"]);
});

it("noise in one tool excuses no other tool, and no steady side", () => {
  const listing = (steady) => (w) => surfaceOf({ default: w.shuffled(FIELDS).join() }, { default: steady });
  expect(settled([listing("a,b"), listing("b,a")]).differing).toEqual(["t1"]);
  expect(settled([listing("a"), () => surfaceOf({ default: FIELDS.join() }, { default: "a" })]).differing).toEqual([
    "t0",
  ]);
});

it("a difference that is plainly meant asks for no other start", () => {
  const listing = (schema) => () => surfaceOf(schema);
  const [a, b] = [
    { default: 10, description: "How many" },
    { default: 20, description: "The count", maximum: 12345 },
  ];
  expect(settled([listing(a), listing(b)], 1)).toEqual({ differing: ["t0"] });
});

it("copies pass live and against a recording, and are started again only if their listings differ", async () => {
  const server = `import { serve } from "${pathToFileURL(`${ROOT}/fixtures/servers/lib/serve.mjs`)}";
    import fs from "node:fs";
    const [id] = process.argv.slice(3);
    fs.appendFileSync(id + ".starts", ".");
    const turn = fs.existsSync("steady") ? 0 : process.pid;
    const fields = Array.from({ length: 97 }, (_, at) => "f" + ((at + turn) % 97)).join();
    serve({
      tools: { get: () => "until " + new Date(Date.now() + 60000).toISOString() },
      schemas: { get: { properties: { fields: { type: "string", default: fields } } } },
    });`;
  const folder = project({
    "server.mjs": server,
    "mcp-rigor.yaml": {
      version: 1,
      compare: { mask: ["clock"] },
      implementations: ["a", "b"].map((id) => ({ id, command: process.execPath, args: ["server.mjs", "--mode", id] })),
    },
    "specs/get.yaml": { version: 1, tools: [{ name: "get", testCases: [{ name: "works", input: {} }] }] },
  });
  const live = await folder.run(["test", "--strict", "--output-dir", "old"]);
  expect(live.exitCode, live.stdout + live.stderr).toBe(0);
  expect(live.stdout).toContain("tools.get.inputSchema.properties.fields.default");
  const later = await folder.run(["test", "-i", "a", "--against", "old/results.json"]);
  expect(later.exitCode, later.stdout).toBe(0);
  const startsOfDiff = async () => {
    folder.write("b.starts", "");
    expect((await folder.run(["diff"])).exitCode).toBe(0);
    return folder.read("b.starts").length;
  };
  const noisy = await startsOfDiff();
  folder.write("steady", "");
  expect(await startsOfDiff()).toBeLessThan(noisy);
});
