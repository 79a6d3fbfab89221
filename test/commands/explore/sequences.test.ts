import { join } from "node:path";
import { expect, test } from "vitest";
import { runExplore, runMatrix } from "../../../src/index.ts";
import { project, ROOT } from "../../support/cli.ts";
import { inProcess } from "../../support/in-process.ts";

inProcess();

const NOTES = join(ROOT, "fixtures/explore/notes.mjs");
const IN_THE_SANDBOX = { env: { NOTES_FILE: "${sandbox}/notes.json" } };
const IN_MEMORY = { disposable: true };
const NO_STORE = { ignoreFiles: ["notes.json"] };

/** A registry of two notes servers, each with its modes. */
function registry(a, b, where = () => IN_THE_SANDBOX) {
  const entry = (id, modes) => ({
    id,
    command: process.execPath,
    args: [NOTES, "--mode", modes],
    ...where(id),
  });
  return { version: 1, implementations: [entry("a", a), entry("b", b)], compare: NO_STORE };
}

/** The budget is never reached, so that a busy machine finds the same. */
async function explore(config, options = {}, folder = project()) {
  const settings = { config, cwd: folder.dir, writes: true, seed: 1, runs: 8, budgetMs: 600_000, timeoutMs: 30_000 };
  const result = await runExplore({ ...settings, save: "found.yaml", ...options });
  const again = (other) => runMatrix({ config: other, cwd: folder.dir, specs: ["found.yaml"] });
  return { ...result, folder, again };
}

const callsOf = ({ steps }) => steps.map(({ params }) => params.name ?? params.uri);
const CREATE_AND_GET = ["create_note", "get_note"];

test.each([
  ["equal counters", "plain", IN_THE_SANDBOX],
  ["random ids and a clock", "random-ids,clock", IN_THE_SANDBOX],
  ["ids in prose, and state in memory", "prose,random-ids", IN_MEMORY],
])(
  "with %s, what creating drops is one finding, and its saved case tells the port from a copy",
  async (_, traits, where) => {
    const ported = registry(traits, `${traits},drops-tags`, () => where);
    const found = await explore(ported, { tools: CREATE_AND_GET });
    expect(found.cases.map(callsOf)).toEqual([CREATE_AND_GET]);
    expect(found.cases[0].steps[0].params.arguments.tags).toHaveLength(1);
    expect(found.causes).toHaveLength(1);

    const [failing, copies] = await Promise.all([
      found.again(ported),
      found.again(registry(traits, traits, () => where)),
    ]);
    expect(failing.cases.map(({ id }) => id)).toEqual(found.cases.map(({ id }) => id));
    expect(failing.causes.map(({ path }) => path)).toEqual(found.causes.map(({ path }) => path));
    expect([failing.exitCode, copies.exitCode]).toEqual([1, 0]);
  },
);

test("ids that differ are one finding, and are then paired so that they hide no other", async () => {
  const { cases } = await explore(registry("plain", "ids-from-100,drops-tags"), { tools: CREATE_AND_GET });
  const own = cases.map(({ differences }) => differences.filter((one) => !one.incidental).map(({ path }) => path));
  expect(own).toEqual([["$.structuredContent.id"], ["$.structuredContent.tags"]]);
});

test("two copies with random ids, a clock and no lock agree, reach every tool, and list their noise", async () => {
  const traits = "random-ids,clock,no-lock";
  const { exitCode, exploration } = await explore(registry(traits, traits));
  expect(exitCode).toBe(0);
  expect(exploration.tools.filter(({ succeeded }) => !succeeded.a)).toEqual([]);
  expect(exploration.noise.map(({ path }) => path)).toContain("$.structuredContent.createdAt");
});

test("a write that leaves the wrong state is blamed, and not the read that shows it", async () => {
  const tools = ["create_note", "delete_note", "list_notes"];
  const { cases } = await explore(registry("plain", "deletes-the-rest"), { tools, runs: 15 });
  expect(cases.map(callsOf)).toContainEqual(["create_note", "create_note", "delete_note", "list_notes"]);
  expect(cases.filter(({ id }) => !id.startsWith("delete_note/"))).toEqual([]);
});

test("a search is tried with near misses of what exists", async () => {
  const tools = ["create_note", "search_notes"];
  const { cases } = await explore(registry("plain", "search-minds-case"), { tools, runs: 15 });
  expect(cases.map(callsOf)[0]).toEqual(tools);
});

test("prompts, templates and a call without arguments are compared", async () => {
  const { cases } = await explore(registry("plain", "prompt-trims,resource-lacks-body,needs-arguments"), { runs: 15 });
  const names = cases.map(({ id }) => id);
  expect(names).toContain("list_notes/no arguments");
  expect(names).toContain('summarize/{"topic":" "}');
  expect(names).toContainEqual(expect.stringMatching(/^notes:..note.\{id\}.\{"id":"1"\} after create_note /));
});

test("a server that loses overlapping writes is found, and the saved case sends them together", async () => {
  const ported = registry("plain", "no-lock");
  const found = await explore(ported, { tools: ["create_note", "list_notes"], runs: 2 });
  expect(found.cases.map(callsOf)).toEqual([["create_note", "create_note", "create_note", "list_notes"]]);
  expect(found.folder.read("found.yaml")).toContain("together:");
  const runs = await Promise.all([found.again(ported), found.again(registry("plain", "plain"))]);
  expect(runs.map(({ exitCode }) => exitCode)).toEqual([1, 0]);
});

test("state that outlives a restart is named, and is neither a difference nor noise", async () => {
  const outside = (id) => ({ ...IN_MEMORY, env: { NOTES_FILE: folder.path(`${id}.json`) } });
  const folder = project({ "a.json": { next: 2, notes: [{ id: 1, title: "old", body: "", tags: [] }] } });
  const tools = ["create_note", "list_notes"];
  const { exitCode, cases, exploration, problems } = await explore(registry("plain", "plain", outside), { tools });
  expect([exitCode, cases, exploration.noise]).toEqual([4, [], []]);
  expect(exploration.gaps).toEqual([{ reason: "no-sequences", detail: "The state of a, b outlives a restart." }]);
  expect(problems.join()).toContain("Sequences of calls could not be run");
});

test("two servers that share a store and its reset take turns", async () => {
  const reset = { command: process.execPath, args: [NOTES, "--mode", "wipes"] };
  const NOTES_FILE = project().path("shared.json");
  const shared = () => ({ env: { NOTES_FILE }, reset });
  const { cases, exploration } = await explore(registry("plain", "drops-tags", shared), {
    tools: CREATE_AND_GET,
    runs: 4,
  });
  expect(cases.map(callsOf)).toEqual([CREATE_AND_GET]);
  expect(exploration.tools.filter(({ succeeded }) => succeeded.b > 0)).toHaveLength(2);
});

test("a scenario in the specs is where a walk begins", async () => {
  const call = (name, input, more) => ({ tool: { name, arguments: input }, ...more });
  const steps = [
    call("create_note", { title: "x", tags: ["kept"] }, { capture: { id: "$.structuredContent.id" } }),
    call("update_note", { id: "${id}", body: "y" }),
    call("get_note", { id: "${id}" }),
  ];
  const specs = [{ tests: [{ name: "recorded", steps }] }];
  const tools = ["create_note", "update_note", "get_note"];
  const { cases } = await explore(registry("plain", "update-clears-tags"), { specs, tools, runs: 1 });
  expect(cases.map(callsOf)).toEqual([tools]);
});
