import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { expect, test, vi } from "vitest";
import { loadRegistry } from "../../../src/config/registry.ts";
import { environmentOf } from "../../../src/process/environment.ts";
import { onlyProblem, project, registry } from "../support.ts";

async function open(file, content) {
  const cwd = project({ [file]: typeof content === "string" ? content : JSON.stringify(content) });
  const { implementations } = await loadRegistry(file, { cwd });
  return { cwd, columns: implementations, column: implementations[0] };
}

const seenBy = ({ env, inheritEnv }) => environmentOf(env, inheritEnv, (name) => process.env[name.slice(4)]);

test("a plug-in's file has no wrapper, and knows its own folder", async () => {
  const notes = { command: "node", args: ["${CLAUDE_PLUGIN_ROOT}/server.js", "${CLAUDE_PROJECT_DIR}"] };
  const { cwd, column } = await open("plugin/.mcp.json", { $schema: "any", notes });
  expect(column).toMatchObject({ id: "notes", args: [join(cwd, "plugin/server.js"), cwd], inheritEnv: true });
});

test("a registry with a misspelt key is not taken for a plug-in's file", async () => {
  const text = JSON.stringify({ implementation: [{ id: "a", command: "x" }] });
  expect(await onlyProblem(registry(text, "r.json"))).toMatch(/Did you mean "implementations"/);
});

test("Claude Code's own file adds the servers of this project", async () => {
  const cwd = project();
  const projects = { [cwd]: { mcpServers: { a: { command: "local" } } }, "/other": { mcpServers: { c: {} } } };
  const home = project({
    ".claude.json": JSON.stringify({ mcpServers: { a: { command: "user" }, b: { command: "x" } }, projects }),
  });
  const { implementations } = await loadRegistry(join(home, ".claude.json"), { cwd });
  expect(implementations).toMatchObject([{ id: "a", command: "local" }, { id: "b" }]);
});

test("Gemini alone expands $NAME, and withholds credentials that are not named", async () => {
  vi.stubEnv("REGION", "eu");
  vi.stubEnv("MY_TOKEN", "made-up");
  const a = { command: "x", args: ["--in=$REGION", "$NOT_SET_HERE"], env: { A: "$REGION/1", B: "$NOT_SET_HERE" } };
  const { column } = await open(".gemini/settings.json", { mcpServers: { a } });
  expect(column.args).toEqual(["--in=${env.REGION}", "$NOT_SET_HERE"]);
  expect(seenBy(column)).toMatchObject({ A: "eu/1", B: "", REGION: "eu" });
  expect(seenBy(column)).not.toHaveProperty("MY_TOKEN");
  for (const file of [".mcp.json", ".cursor/mcp.json", "claude_desktop_config.json"]) {
    expect((await open(file, { mcpServers: { a } })).column.args).toEqual(a.args);
  }
});

test("Gemini's lists of allowed and excluded servers hold, and httpUrl comes before url", async () => {
  const server = { url: "https://a.example/sse", httpUrl: "https://a.example/mcp" };
  const content = { mcp: { allowed: ["a", "b"], excluded: ["b"] }, mcpServers: { a: server, b: server, c: server } };
  const { columns } = await open(".gemini/settings.json", content);
  expect(columns.map(({ enabled }) => enabled)).toEqual([true, false, false]);
  expect(columns[0]).toMatchObject({ url: server.httpUrl, transport: "streamable-http" });
});

test("VS Code passes its environment on, adds to PATH, and removes what is null", async () => {
  vi.stubEnv("KEPT", "1");
  vi.stubEnv("REMOVED", "1");
  const servers = { a: { command: "x", env: { PATH: "/opt/tools" } }, b: { command: "x", env: { REMOVED: null } } };
  const [a, b] = (await open(".vscode/mcp.json", { servers })).columns.map(seenBy);
  expect(a).toMatchObject({ KEPT: "1", REMOVED: "1", PATH: `${process.env.PATH}${delimiter}/opt/tools` });
  expect(b.KEPT).toBe("1");
  expect(b).not.toHaveProperty("REMOVED");
});

test("VS Code expands ~, starts cwd at the workspace, and leaves ${NAME} to the server", async () => {
  const a = { command: "~/bin/server", args: ["~", "~/notes", "a~/b", "~user", "${HOME}"], cwd: "packages/a" };
  const workspace = project({ ".vscode/mcp.json": JSON.stringify({ servers: { a } }) });
  const [column] = (await loadRegistry(join(workspace, ".vscode/mcp.json"), { cwd: project() })).implementations;
  expect(column).toMatchObject({
    command: `${homedir()}/bin/server`,
    args: [homedir(), `${homedir()}/notes`, "a~/b", "~user", "$${HOME}"],
    cwd: join(workspace, "packages/a"),
  });
});

const url = "https://a.example/mcp";
test.each([
  [".vscode/mcp.json", { servers: { a: { url, oauth: { clientId: "c" } } } }, {}],
  [".mcp.json", { mcpServers: { a: { url, oauth: { clientId: "c", scopes: "x y" } } } }, { scope: "x y" }],
  [
    ".gemini/settings.json",
    { mcpServers: { a: { url, oauth: { clientId: "c", scopes: ["x", "y"] } } } },
    { scope: "x y" },
  ],
  [
    ".cursor/mcp.json",
    { mcpServers: { a: { url, auth: { CLIENT_ID: "c", CLIENT_SECRET: "s" } } } },
    { clientSecret: "s" },
  ],
  ["config.toml", `[mcp_servers.a]\nurl = "${url}"\nscopes = ["x"]\noauth = { client_id = "c" }`, { scope: "x" }],
])("the OAuth client of %s is kept", async (file, content, more) => {
  expect((await open(file, content)).column.oauth).toEqual({ grant: "authorization-code", clientId: "c", ...more });
});

test("Codex names variables in two ways, and leaves out a header whose variable is unset or blank", async () => {
  vi.stubEnv("IS_SET", "1");
  vi.stubEnv("IS_BLANK", " ");
  const text = `[mcp_servers.a]
command = "x"
env_vars = ["A", { name = "B", source = "local" }]
[mcp_servers.b]
url = "${url}"
env_http_headers = { X-A = "IS_SET", X-B = "IS_BLANK", X-C = "NOT_SET_HERE" }`;
  const [a, b] = (await open(".codex/config.toml", text)).columns;
  expect(a.inheritEnv).toEqual(["A", "B"]);
  expect(b.headers).toEqual({ "X-A": "${env.IS_SET}" });
});

test("Zed's servers load in both of its forms, and an extension's is left out", async () => {
  const context_servers = {
    flat: { source: "custom", command: "x", args: ["${a}"], env: { A: "1" } },
    nested: { command: { path: "y", args: ["b"], env: { B: "2" } }, settings: {} },
    remote: { url, headers: { "X-A": "1" } },
    extension: { source: "extension", settings: { token: "made-up" } },
  };
  expect((await open(".zed/settings.json", { theme: "One", context_servers })).columns).toMatchObject([
    { command: "x", args: ["$${a}"], env: { A: "1" }, inheritEnv: true },
    { command: "y", args: ["b"], env: { B: "2" }, enabled: true },
    { url, headers: { "X-A": "1" } },
    { enabled: false },
  ]);
});

test.each([
  [".gemini/settings.json", '{ "theme": "dark" }'],
  [".vscode/settings.json", '{ "editor.tabSize": 2, "mcp": {} }'],
  [".codex/config.toml", 'model = "any"'],
  ["claude_desktop_config.json", "{}"],
  [".mcp.json", "{}"],
])("%s without servers says so", async (file, text) => {
  expect(await onlyProblem(registry(text, file))).toMatch(/lists no servers/);
});
