import { join } from "node:path";
import { expect, test } from "vitest";
import { MACHINE } from "../../../fixtures/oauth/server.mjs";
import { protectedServer } from "../../protocol/auth/support.ts";
import { SERVERS } from "../../protocol/session/servers.ts";
import { project } from "../../support/cli.ts";
import { SERVER } from "./support.ts";

const entry = (id, faults = [], more = {}) => ({
  id,
  command: process.execPath,
  args: [SERVER, ...faults.flatMap((fault) => ["--fault", fault])],
  ...more,
});
const registry = (...implementations) => ({ "mcp-rigor.yaml": { version: 1, implementations } });
const statuses = ({ checks }, implementation) =>
  Object.fromEntries(checks.filter((each) => each.implementation === implementation).map((c) => [c.id, c.status]));

test("a correct server needs no registry and no specs, and gets every report", async () => {
  const folder = project();
  const server = `good="${process.execPath}" "${SERVER}"`;
  const { exitCode, stdout, results } = await folder.run(["validate", "--strict", "--server", server]);
  expect(exitCode).toBe(0);
  expect(stdout).toContain("not a certification");
  expect(results.implementations).toMatchObject([{ id: "good", protocolVersion: "2026-07-28", warnings: [] }]);
  expect(statuses(results, "good")).toMatchObject({
    "entry/folder": "pass",
    "entry/command": "pass",
    "entry/start": "pass",
    "jsonrpc/unknown-method": "pass",
    "hosts/sdk-1": "pass",
    "hosts/client-2": "pass",
  });
  for (const name of ["junit.xml", "summary.md", "report.html"])
    expect(folder.read(`test-results/${name}`)).toContain("good");
});

test("a failed MUST exits 1, and a failed SHOULD only under --strict", async () => {
  const folder = project(registry(entry("must", ["prompts/get"]), entry("should", ["prompts/unknown-prompt"])));
  const both = await folder.run(["validate", "must,should", "--profile", "prompts"]);
  expect(both.exitCode).toBe(1);
  expect(both.stdout).toMatch(/prompts\/get +✗ +✓/);
  expect(both.stdout).toContain("specification/2026-07-28/server/prompts#getting-a-prompt");
  expect(folder.read("test-results/junit.xml")).toContain("<failure");
  expect((await folder.run(["validate", "should", "--profile", "prompts"])).exitCode).toBe(0);
  expect((await folder.run(["validate", "should", "--profile", "prompts", "--strict"])).exitCode).toBe(1);
});

test("a baseline excuses stray output, until it is mended", async () => {
  const folder = project(registry(entry("port", ["stdio/stdout-purity"])));
  const args = ["validate", "port", "--profile", "stdio/stdout-purity", "--baseline", "known.yaml"];
  await folder.run([...args, "--update-baseline"]);
  expect(await folder.run(args)).toMatchObject({ exitCode: 0, results: { checks: [{ status: "fail", known: true }] } });
  const elsewhere = await folder.run(["validate", "port", "--profile", "tools/list"]);
  expect(elsewhere.exitCode).toBe(1);
  expect(elsewhere.results.implementations[0].warnings).toMatchObject([{ code: "stray-output" }]);
  folder.write("mcp-rigor.yaml", registry(entry("port"))["mcp-rigor.yaml"]);
  expect(await folder.run(args)).toMatchObject({ exitCode: 1, results: { stale: [0] } });
});

test("a profile's revision is the one that is spoken", async () => {
  const folder = project(registry(entry("port")));
  const { exitCode, results } = await folder.run([
    "validate",
    "--profile",
    "2025-03-26/jsonrpc/batch",
    "2024-11-05/prompts/list",
  ]);
  expect(exitCode).toBe(0);
  expect(results.checks).toMatchObject([
    { implementation: "port@2024-11-05", id: "prompts/list", status: "pass" },
    { implementation: "port@2025-03-26", id: "jsonrpc/batch", status: "pass" },
  ]);
});

test("a run that could check nothing is not green", async () => {
  const folder = project(registry(entry("port", ["tools-only"])));
  const { exitCode, results } = await folder.run(["validate", "--profile", "prompts"]);
  expect([exitCode, results.problems]).toEqual([1, ["No check could be made."]]);
});

test("the entry's promises are checked", async () => {
  const cases = (more) => [{ name: "runs", input: {}, ...more }];
  const tools = [
    { name: "repeat", category: "text", testCases: cases() },
    { name: "shout", category: "text", testCases: cases({ skipFor: ["kept"] }) },
  ];
  const promises = { expectedCategories: ["text"], toolNames: { repeat: "echo" } };
  const build = { command: process.execPath, args: ["--version"] };
  const folder = project({
    ...registry(
      entry("kept", [], { ...promises, expectedToolCount: 4, build }),
      entry("broken", [], { ...promises, expectedToolCount: 5 }),
    ),
    "specs/text.yaml": { version: 1, tools },
  });
  const { exitCode, stdout, results } = await folder.run(["validate", "--profile", "entry"]);
  expect(exitCode).toBe(1);
  expect(new Set(Object.values(statuses(results, "kept")))).toEqual(new Set(["pass"]));
  expect(statuses(results, "broken")).toMatchObject({ "entry/tool-count": "fail", "entry/categories": "fail" });
  expect(stdout).toContain("shout (text)");

  folder.write("specs/text.yaml", "tools: [");
  const without = await folder.run(["validate", "kept", "--profile", "entry"]);
  expect([without.exitCode, statuses(without.results, "kept")["entry/categories"]]).toEqual([0, "inconclusive"]);
});

test("a server that will not start fails the step at fault, and the others are still checked", async () => {
  const node = (id, ...args) => ({ id, command: process.execPath, args });
  const folder = project(
    registry(
      entry("folder", [], { cwd: "nowhere" }),
      entry("build", [], { build: { command: process.execPath, args: ["-e", "process.exit(4)"] } }),
      { id: "command", command: "./missing" },
      node("start", "-e", "console.error('no database'); process.exit(5)"),
      node("no-discover", join(SERVERS, "no-discover.mjs")),
      node("bare", join(SERVERS, "bare-version.mjs")),
      { id: "spare", command: "mcp-rigor-no-such-toolchain", optional: true },
      entry("good"),
    ),
  );
  const { exitCode, stdout, results } = await folder.run(["validate", "--profile", "tools/list", "--update-baseline"]);
  expect(exitCode).toBe(3);
  const failed = results.checks.filter(({ status }) => status === "fail");
  expect(failed.map(({ implementation, id }) => `${implementation} ${id}`)).toEqual([
    "folder entry/folder",
    "build entry/build",
    "command entry/command",
    "start entry/start",
    "no-discover entry/start",
    "bare entry/start",
  ]);
  expect(failed.filter(({ known }) => known)).toEqual([]);
  const [, , , start, noDiscover, bare, spare] = results.implementations;
  expect(start.diagnosis).toMatchObject({ exitCode: 5, stderr: "no database\n", cwd: folder.dir });
  expect(noDiscover.diagnosis.message).toContain("no server/discover");
  expect(bare.diagnosis.message).toContain("bare _meta.protocolVersion");
  expect(spare.status).toBe("skipped");
  expect(stdout).toContain("no database");
  expect(statuses(results, "good")).toEqual({ "tools/list": "pass" });
});

test("a secret stays out of the evidence", async () => {
  const secret = "the fixture was told";
  const folder = project(registry(entry("port", ["crash/unknown-method"], { env: { API_KEY: "${env.API_KEY}" } })));
  const { stdout } = await folder.run(["validate", "--profile", "jsonrpc/unknown-method"], { API_KEY: secret });
  for (const text of [stdout, folder.read("test-results/results.json")]) {
    expect(text).toContain("panic: ");
    expect(text).not.toContain(secret);
  }
});

test("the checks and the official clients share one OAuth token", async (t) => {
  const server = await protectedServer(t);
  const oauth = { grant: "client-credentials", clientId: MACHINE.id, clientSecret: MACHINE.secret };
  const folder = project(registry({ id: "locked", url: server.url, oauth }));
  const { results } = await folder.run(["validate", "--profile", "tools/list", "hosts/client-2"]);
  expect(statuses(results, "locked")).toEqual({ "tools/list": "pass", "hosts/client-2": "pass" });
  expect(server.grants).toHaveLength(1);
});

test.for([
  [["prot"], "port"],
  [["--profile", "promts"], "prompts"],
  [["--profile", "tools/list", "--tools", "erse"], "erase"],
])("%j exits 2 with a suggestion", async ([args, suggestion]) => {
  const { exitCode, stderr } = await project(registry(entry("port"))).run(["validate", ...args]);
  expect(exitCode).toBe(2);
  expect(stderr).toMatch(new RegExp(`mean.*${suggestion}`));
});

test("an unknown tool is refused after one start of the server", async () => {
  const logs = project();
  const args = [join(SERVERS, "plain.mjs"), "--journal", logs.path("journal")];
  const folder = project(registry({ id: "port", command: process.execPath, args }));
  expect((await folder.run(["validate", "--tools", "typo"])).exitCode).toBe(2);
  expect(logs.read("journal").match(/"started"/g)).toHaveLength(1);
});

test("the verdict says when many checks were inconclusive", async () => {
  const folder = project(registry(entry("closed", ["no-read-only"]), entry("open")));
  const { stdout, exitCode } = await folder.run(["validate", "--profile", "tools"]);
  expect(exitCode).toBe(0);
  expect(stdout.replace(/\s+/g, " ")).toMatch(/INCOMPLETE: many checks were inconclusive on closed \(7 of \d+\);/);
});

test("`test` repeats a call when told to come back, unless the step expects that", async () => {
  const testCases = [
    { name: "repeated", input: { text: "a" }, expect: { content: [{ type: "text", text: "a" }] } },
    { name: "first round", input: { text: "b" }, expect: { status: "input_required" } },
  ];
  const specs = { "specs/a.yaml": { version: 1, tools: [{ name: "echo", testCases }] } };
  const { results } = await project({ ...registry(entry("busy", ["busy-at-first"])), ...specs }).run(["test"]);
  expect(results.summary).toMatchObject({ cells: 2, passed: 2 });
});

test("portability runs only when selected, and is otherwise a note that changes no exit code", async () => {
  const folder = project(registry(entry("old"), entry("new", ["list-without-items"])));
  const selected = await folder.run(["validate", "new", "--profile", "portability"]);
  expect(selected.exitCode).toBe(1);
  expect(statuses(selected.results, "new")).toEqual({
    "portability/openai": "fail",
    "portability/anthropic": "pass",
    "portability/gemini": "fail",
    "portability/vscode": "fail",
    "portability/cursor": "pass",
  });
  expect(selected.results.checks[0].message).toMatch(
    /^OpenAI refuses an array without items:\n- store at inputSchema.properties.tags\nAccepted: "items".*\nSource \(20.*https:/,
  );
  expect(selected.results.notes.join()).toContain("called no real API");

  const plain = await folder.run(["validate", "new", "--strict"]);
  expect([plain.exitCode, plain.results.notes]).toEqual([0, [expect.stringContaining("OpenAI in 1 place")]]);
  expect(statuses(plain.results, "new")).not.toHaveProperty("portability/openai");

  const diff = await folder.run(["diff"]);
  expect(diff.exitCode).toBe(0);
  expect(diff.results.notes.join()).toContain("VS Code may refuse an array without items. It is in new and not in old");
});
