import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { CLI, project, ROOT } from "../support/cli.ts";
import { caseOf, scripted } from "../support/scripted.ts";

const pair = (more = {}) => scripted({ a: { x: "1", y: "1" }, b: { x: "1", y: "1" } }, more);

test.each([
  [["test", "-i", "c"], 'no implementation "c"'],
  [["test", "-t", "sya"], 'Did you mean "say"?'],
  [["test", "-c", "files"], 'No spec has the category "files"'],
  [["test", "--grep", "nothing"], "None of the 2 cases is selected"],
  [["test", "--reference", "c"], 'The reference "c"'],
  [["test", "--shard", "3/2"], "K from 1 to N"],
  [["test", "--shard", "3/3"], "is empty"],
  [["test", "--timeout", "soon"], "such as 5s"],
  [["test", "--parallel-tests", "0"], "1 or more"],
  [["test", "--limit", "size=1"], "messageBytes"],
  [["test", "--server", "nothing"], "ID=COMMAND"],
  [["test", "--config", "none.yaml"], "none.yaml does not exist"],
  [["test", "--stict"], "--strict"],
  [["tset"], "test"],
  [[], "Usage"],
  [["list-tools", "--category", "none"], 'category "none"'],
])("%j exits 2 and says why", async (args, words) => {
  expect(await pair().run(args)).toMatchObject({ exitCode: 2, stdout: "", stderr: expect.stringContaining(words) });
});

test("an empty folder gets told how to begin", async () => {
  expect(await project().run(["test"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("mcp-rigor init"),
  });
});

test("a variable that is not set is an error only for a selected implementation", async () => {
  const folder = pair({ entries: { b: { env: { KEY: "${env.RIGOR_UNSET}" } } } });
  expect(await folder.run(["test"])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("RIGOR_UNSET") });
  expect((await folder.run(["test", "-i", "a"])).exitCode).toBe(0);
});

test("every command's help has an example", async () => {
  const folder = project();
  const { stdout } = await folder.run(["--help"]);
  const commands = [
    ...stdout.slice(stdout.indexOf("Commands:"), stdout.indexOf("Example")).matchAll(/^ {2}([a-z-]+)/gm),
  ].map(([, name]) => name);
  expect(commands).toEqual(expect.arrayContaining(["test", "diff", "merge", "report", "list-tools"]));
  for (const command of commands.filter((name) => name !== "help")) {
    expect(await folder.run([command, "--help"]), command).toMatchObject({
      exitCode: 0,
      stdout: expect.stringMatching(/Examples?:\n.*mcp-rigor /),
    });
  }
});

test("lists take spaces or commas, and columns keep the registry's order", async () => {
  const folder = scripted({ a: { x: "1" }, b: { x: "1" }, c: { x: "1" }, d: { x: "1" } });
  const { results } = await folder.run(["test", "-i", "d,a", "b"]);
  expect(results.implementations.map(({ id }) => id)).toEqual(["a", "b", "d"]);
});

test("--server needs no registry", async () => {
  const server = `node '${join(ROOT, "fixtures/servers/plain.mjs")}'`;
  const folder = project({
    "specs/echo.yaml": { tools: [{ name: "echo", testCases: [{ name: "hi", input: { text: "hi" } }] }] },
  });
  const { exitCode, results } = await folder.run([
    "test",
    "--server",
    `new=${server}`,
    "--server",
    `old=${server} --revisions 2025-03-26`,
  ]);
  expect(exitCode).toBe(0);
  expect(results.implementations.map(({ protocolVersion }) => protocolVersion)).toEqual(["2026-07-28", "2025-03-26"]);
});

test("the rerun command of a report runs that case alone", async () => {
  const folder = scripted({ a: { "it's $x": "1", "a longer key": "1" }, b: { "it's $x": "2", "a longer key": "2" } });
  const { stdout } = await folder.run(["test", "--timeout", "5s"]);
  const line = /rerun +(.*)/.exec(stdout)[1];
  expect(line).toBe(`${CLI} test --timeout 5000 --case 'say/it'\\''s $x'`);
  const again = await execa("sh", ["-c", line], { cwd: folder.dir, reject: false });
  expect([again.exitCode, folder.json("test-results/results.json").summary.cases]).toEqual([1, 1]);
  const underNpm = await folder.run(["test"], { npm_command: "exec" });
  expect(underNpm.results.rerun).toEqual(["npx", "mcp-rigor", "test"]);
});

test("a run in which everything is skipped is red", async () => {
  const result = await pair({ cases: [caseOf("x", { skip: "not yet" })] }).test();
  expect(result).toMatchObject({ exitCode: 1, problems: ["Everything was skipped."] });
});

test("one implementation that cannot start is an error, and the others still run", async () => {
  const folder = scripted(
    { a: { x: "1" }, b: {}, c: { x: "2" } },
    { entries: { b: { args: ["-e", "console.error('boom'); process.exit(7)"] } } },
  );
  const { exitCode, stdout, results } = await folder.run(["test"]);
  expect(exitCode).toBe(3);
  expect(stdout).toContain("boom");
  expect(results.cases[0]).toMatchObject({
    parity: "diverge",
    cells: { b: { status: "error", reason: "not-started" } },
  });
});

describe("an optional implementation with no toolchain", () => {
  const entries = { c: { optional: true, build: { command: "no-such-compiler" } } };
  const trio = () => scripted({ a: { x: "1" }, b: { x: "1" }, c: {} }, { entries });

  test("is skipped, visibly", async () => {
    const { exitCode, stdout, results } = await trio().run(["test"]);
    expect([exitCode, results.cases[0].cells.c.reason]).toEqual([0, "toolchain-missing"]);
    expect(stdout).toContain("c: skipped");
  });

  test.each([[{ implementations: ["a", "b", "c"] }], [{ reference: "c" }], [{ strict: true }]])(
    "is an error with %j",
    async (options) => {
      expect((await trio().test(options)).exitCode).toBe(3);
    },
  );

  test("is an error where nothing would be left to compare", async () => {
    const result = await scripted({ a: { x: "1" }, c: {} }, { entries }).test();
    expect(result).toMatchObject({ exitCode: 3, cases: [{ cells: { c: { status: "error" } } }] });
  });

  test("is an error where its build really fails", async () => {
    const broken = { c: { optional: true, build: { command: process.execPath, args: ["-e", "process.exit(1)"] } } };
    expect((await scripted({ a: { x: "1" }, b: { x: "1" }, c: {} }, { entries: broken }).test()).exitCode).toBe(3);
  });
});

describe("diff", () => {
  test("needs no specs, and fails on a tool that only some list", async () => {
    const folder = pair({ tools: { b: [{ name: "say" }, { name: "extra" }] } });
    folder.write("specs/say.json", "not a spec");
    const { exitCode, stdout, results } = await folder.run(["diff"]);
    expect([exitCode, results.cases]).toEqual([1, []]);
    expect(stdout).toContain("Listed only by b: tool extra");
  });

  test("passes on equal surfaces, and not on one alone", async () => {
    expect([(await pair().run(["diff"])).exitCode, (await pair().run(["diff", "-i", "a"])).exitCode]).toEqual([0, 1]);
  });
});

describe("listings", () => {
  test("of implementations start nothing, and show no secret", async () => {
    const folder = pair({
      entries: { a: { command: "./absent", args: ["--token", "hunter2hunter2"] }, b: { enabled: false } },
    });
    const all = await folder.run(["list-implementations"]);
    expect(all.stdout).toMatch(/^b .*disabled/m);
    const { stdout } = await folder.run(["list-implementations", "--enabled-only", "--json"]);
    expect(JSON.parse(stdout)).toMatchObject([{ id: "a" }]);
    expect(all.stdout + stdout).not.toContain("hunter2");
  });

  test("of tools count their cases", async () => {
    const folder = pair();
    expect(JSON.parse((await folder.run(["list-tools", "--json"])).stdout)).toEqual([
      { name: "say", cases: 2, tests: 0 },
    ]);
    expect((await folder.run(["list-tools", "--stats"])).stdout).toMatch(/^all +1 +2/m);
  });
});
