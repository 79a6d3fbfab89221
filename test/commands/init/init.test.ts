import { existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { project, ROOT } from "../../support/cli.ts";

const SERVER = join(ROOT, "test/commands/init/server.mjs");
const tool = (name, readOnlyHint, properties = {}) => ({
  name,
  annotations: { readOnlyHint },
  inputSchema: { type: "object", properties, required: Object.keys(properties) },
});
const TOOLS = [tool("read", true, { path: { type: "string" } }), tool("erase", false), tool("unmarked")];
const hosted = (file = "tools.json", rest = {}) => ({ command: "node", args: [SERVER, file], ...rest });
const flag = (id, file = "tools.json") => ["--server", `${id}=node ${JSON.stringify(SERVER)} ${file}`];

const filesIn = (app) => readdirSync(app.dir, { recursive: true }).filter((file) => statSync(app.path(file)).isFile());
const callsIn = (app) =>
  app
    .read("calls.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const entriesIn = (app) => parse(app.read("mcp-rigor.yaml")).implementations;

describe("what init writes", () => {
  test("has the host that the source calls, and the replies that explore has learnt", async () => {
    const app = project({
      "server.mjs": `import { serve } from "${pathToFileURL(ROOT)}/fixtures/servers/lib/serve.mjs";
        const HELP = "https://docs.tracker.invalid/tokens";
        const me = async () => (await (await fetch("https://api.tracker.invalid/me")).json()).user.login.toUpperCase();
        serve({ tools: { me }, annotations: { me: { readOnlyHint: true } } });`,
    });
    await app.run(["init", "--server", "one=node server.mjs"]);
    expect(parse(app.read("mcp-rigor.yaml")).upstreams).toEqual({ default: { hosts: ["api.tracker.invalid"] } });

    await app.run(["explore", "-t", "me", "--runs", "1"]);
    expect((await app.run(["init"])).stdout).toContain("routes: mcp-rigor.routes.yaml");
    expect(parse(app.read("mcp-rigor.routes.yaml"))).toMatchObject([
      { match: "GET /me", reply: { json: { user: { login: "user-login-1" } } } },
    ]);
  });

  test("runs at once, compares ports, and calls only what all of them mark read-only", async () => {
    const app = project({
      "tools.json": [...TOOLS, tool("disputed", true)],
      "port.json": [...TOOLS, tool("disputed", false)],
    });
    const init = await app.run(["init", ...flag("old"), ...flag("new", "port.json")]);
    expect(init).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("dist/cli.js test") });
    expect(filesIn(app).sort()).toEqual(["mcp-rigor.yaml", "port.json", join("specs", "old.yaml"), "tools.json"]);
    expect(app.read("specs/old.yaml")).toContain("name: lists of old");

    const { results } = await app.run(["test", "-t", "read", "erase", "unmarked", "disputed"]);
    expect(results.exitCode).toBe(0);
    expect(results.cases.find(({ tool }) => tool === "read").parity).toBe("agree");
    expect(callsIn(app).map(({ name }) => name)).toEqual(["read", "read"]);
    for (const file of ["mcp-rigor.yaml", "specs/old.yaml"]) {
      const [, schema] = /^# yaml-language-server: \$schema=(\S+)/.exec(app.read(file));
      expect(existsSync(resolve(app.path(file), "..", decodeURI(schema)))).toBe(true);
    }
  });

  test("is passed by each server, and is red where one lacks a tool, even one that is never called", async () => {
    const app = project({ "tools.json": TOOLS, "port.json": [TOOLS[0], tool("extra", true)] });
    await app.run(["init", ...flag("old"), ...flag("new", "port.json")]);
    const { exitCode, stdout, results } = await app.run(["test"]);
    expect([exitCode, results.summary.failed, results.summary.errors]).toEqual([1, 0, 0]);
    expect(results.cases[0].cells).toMatchObject({ old: { status: "passed" }, new: { status: "passed" } });
    for (const name of ["erase", "unmarked", "extra"]) expect(stdout).toContain(name);
    expect((await app.run(["test", "-i", "old"])).exitCode).toBe(0);
  });

  test("takes the fullest schema, a folder where one is wanted, and one server's word that a tool reads", async () => {
    const properties = { directory: { type: "string" } };
    const app = project({ "tools.json": [tool("list")], "port.json": [tool("list", true, properties)] });
    await app.run(["init", ...flag("old"), ...flag("new", "port.json")]);
    const [{ skip, input, files }] = parse(app.read("specs/old.yaml")).tools[0].testCases;
    expect([skip, input]).toEqual([undefined, { directory: "${sandbox}" }]);
    expect(Object.keys(files)).toContain("a.txt");
  });

  test("keeps unrelated servers apart, though they share a tool's name", async () => {
    const app = project({
      "tools.json": [...TOOLS, tool("search", true, { query: { type: "string" } })],
      "other.json": [tool("a"), tool("b"), tool("search", true, { id: { type: "integer" } })],
      "none.json": [],
      ".mcp.json": { mcpServers: { "My Files": hosted() } },
      ".vscode/mcp.json": { servers: { "My Files": hosted(), other: hosted("${workspaceFolder}/other.json") } },
      ".codex/config.toml": `[mcp_servers.bare]\ncommand = "node"\nargs = ${JSON.stringify([SERVER, "none.json"])}`,
    });
    expect((await app.run(["init"])).stdout).toContain("not compared: My-Files; other; bare");
    expect(entriesIn(app)[1].args).toEqual([SERVER, "./other.json"]);
    expect((await app.run(["test"])).exitCode).toBe(0);
    const searches = callsIn(app).filter(({ name }) => name === "search");
    expect(searches.map(({ input }) => Object.keys(input)[0]).sort()).toEqual(["id", "query"]);
  });

  test("keeps a server's text as text", async () => {
    const given = { "<<": "${env.HOME}", "a: b": "x\n- y #z", "\u00a0k": "01", n: "no", e: "", big: 1e21, z: "a:" };
    const properties = Object.fromEntries(Object.entries(given).map(([key, value]) => [key, { default: value }]));
    const odd = { ...tool("*odd: [name]", true, properties), description: "${x}\u2028\u001b[31m\ntests: []" };
    const app = project({ "tools.json": [odd, tool("${env.HOME}", true), tool("404", true)] });
    await app.run(["init", ...flag("a")]);
    expect((await app.run(["test", "--parallel-tests", "1"])).exitCode).toBe(0);
    expect(callsIn(app)).toMatchObject([{ name: odd.name, input: given }, { name: "404" }]);
  });
});

describe("secrets", () => {
  const env = { API_KEY: "first-${hidden", DATABASE: "second hidden", LOG: "debug" };
  const args = ["--token", "third-hidden", "db://me:fourth-hidden@db.example/x", "hidden0a1b2c3d4e5f6a7b8c"];
  const leaky = [{ ...tool("read", true), description: "Uses second hidden" }];

  test("stay in the host's file, which gives them back until the environment does", async () => {
    const server = hosted("tools.json", { env, args: [SERVER, "tools.json", ...args] });
    const app = project({ "tools.json": leaky, ".mcp.json": { mcpServers: { a: server } } });
    const init = await app.run(["init", "--ci"]);
    const run = await app.run(["test"]);
    expect([init.exitCode, run.exitCode]).toEqual([0, 0]);
    expect(entriesIn(app)[0].env).toEqual({ API_KEY: "${env.API_KEY}", DATABASE: "${env.A_DATABASE}", LOG: "debug" });
    const ours = filesIn(app).filter((file) => ![".mcp.json", "tools.json", "calls.jsonl"].includes(file));
    for (const text of [init.stdout, init.stderr, run.stdout, ...ours.map(app.read)]) {
      expect(text).not.toMatch(/first-\$|second hidden|third-hidden|fourth-hidden|hidden0a/);
    }
    await app.run(["test"], { API_KEY: "from-outside" });
    expect(callsIn(app)).toMatchObject([{ args, env }, { env: { API_KEY: "from-outside" } }]);
  });

  test("of --server become variables", async () => {
    const app = project({ "tools.json": TOOLS });
    const [, line] = flag("a");
    const init = await app.run(["init", "--server", line.replace("=", "=API_KEY=first-hidden MODE=quite-plain ")]);
    expect(init.stdout).toContain("API_KEY");
    expect(entriesIn(app)[0].env).toEqual({ API_KEY: "${env.API_KEY}", MODE: "quite-plain" });
    expect((await app.run(["test"], { API_KEY: "first-hidden" })).exitCode).toBe(0);
  });
});

describe("init overwrites nothing", () => {
  test("of specs or a workflow that are there", async () => {
    const theirs = { "specs/a.yaml": "theirs", ".github/workflows/mcp-rigor.yml": "theirs" };
    const app = project({ "tools.json": TOOLS, ...theirs });
    expect((await app.run(["init", "--ci", ...flag("a")])).stdout).toContain("exists, and is kept");
    expect(Object.keys(theirs).map(app.read)).toEqual(["theirs", "theirs"]);
    expect((await app.run(["test"])).exitCode).toBe(0);
  });

  test("of a registry, and adds only what is missing", async () => {
    const app = project({ "tools.json": TOOLS, "mcp-rigor.yml": { implementations: [{ id: "a", ...hosted() }] } });
    const before = app.read("mcp-rigor.yml");
    expect((await app.run(["init", ...flag("b")])).exitCode).toBe(2);
    expect((await app.run(["init"])).stdout).toMatch(/^Wrote specs\/a.yaml/);
    expect(await app.run(["init"])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("overwrites nothing"),
    });
    expect((await app.run(["init", "--ci"])).stdout).toMatch(/^Wrote .github/);
    expect(app.read("mcp-rigor.yml")).toBe(before);
  });

  test("and leaves nothing where one file cannot be written", async () => {
    const app = project({ "tools.json": TOOLS, ".github": "a file" });
    expect((await app.run(["init", "--ci", ...flag("a")])).stderr).toContain("cannot be written");
    expect(filesIn(app).sort()).toEqual([".github", "tools.json"]);
  });
});

describe("servers that cannot be used", () => {
  test("are named, and the others still get their files", async () => {
    const mcpServers = {
      good: hosted(),
      gone: { command: "./not-there" },
      off: hosted("tools.json", { disabled: true }),
      unset: hosted("tools.json", { env: { A: "${NOT_SET_ANYWHERE}" } }),
      editor: hosted("${selectedText}"),
    };
    const app = project({ "tools.json": TOOLS, ".mcp.json": { mcpServers }, ".gemini/settings.json": "{}" });
    const { exitCode, stderr } = await app.run(["init"]);
    expect(exitCode).toBe(3);
    expect(stderr).toMatch(/gone: could not be started.*selectedText.*NOT_SET_ANYWHERE/s);
    expect(entriesIn(app).map(({ id, enabled = true }) => `${id} ${enabled}`)).toEqual([
      "good true",
      "gone false",
      "off false",
      "unset false",
    ]);
    expect((await app.run(["test"])).exitCode).toBe(0);
  });

  test.each([
    [[], 2, /No servers are found.*--server/s],
    [["--server", "a=./not-there"], 3, /could not be started/],
    [["--server", "a=x", "-i", "b"], 2, /no implementation "b"/],
  ])("%j writes nothing", async (args, exitCode, expected) => {
    const app = project();
    expect(await app.run(["init", ...args])).toMatchObject({ exitCode, stderr: expect.stringMatching(expected) });
    expect(filesIn(app)).toEqual([]);
  });
});
