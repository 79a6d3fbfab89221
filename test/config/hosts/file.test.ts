import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { loadRegistry } from "../../../src/config/registry.ts";
import { onlyProblem, project, registry } from "../support.ts";

const hostFile = (mcpServers) => registry(JSON.stringify({ theme: "dark", mcpServers }, null, 1), ".mcp.json");
const columnsOf = async (servers) => (await hostFile(servers)).implementations;

test("mcpServers start in the current folder, and the host's own keys are passed over", async () => {
  const mcpServers = { a: { command: "npx", args: ["-y", 8080], env: { K: "${TOKEN}", N: 1 }, autoApprove: ["x"] } };
  const cwd = project({ "elsewhere/host.json": JSON.stringify({ mcpServers }) });
  expect((await loadRegistry("elsewhere/host.json", { cwd })).implementations).toMatchObject([
    { id: "a", cwd, command: "npx", args: ["-y", "8080"], env: { K: "${env.TOKEN}", N: "1" }, transport: "stdio" },
  ]);
});

test.each([
  [{ type: "http", url: "https://a.example/sse" }, "streamable-http"],
  [{ type: "streamableHttp", url: "https://a.example" }, "streamable-http"],
  [{ transport: "streamable_http", url: "https://a.example" }, "streamable-http"],
  [{ httpUrl: "https://a.example" }, "streamable-http"],
  [{ transportType: "SSE", url: "https://a.example" }, "sse"],
  [{ serverUrl: "https://a.example/sse" }, "sse"],
  [{ type: "local", command: "x" }, "stdio"],
  [{ command: "x", url: "https://a.example/about" }, "stdio"],
])("%j is %s", async (server, transport) => {
  expect(await columnsOf({ a: server })).toMatchObject([{ transport }]);
});

test("any name becomes an id of its own", async () => {
  const server = { command: "x" };
  expect(await columnsOf({ "My Server": server, "io.github/My Server": server, "My-Server": server })).toMatchObject([
    { id: "My-Server-2", name: "My Server" },
    { id: "io.github-My-Server", name: "io.github/My Server" },
    { id: "My-Server" },
  ]);
});

test("a disabled server is kept, and need not be sound", async () => {
  const servers = { a: { disabled: true, command: "${file}" }, b: { disabled: "true", command: "x" } };
  expect(await columnsOf(servers)).toMatchObject([{ enabled: false }, { enabled: false }]);
});

test("a whole command line is split, as some hosts do", async () => {
  const [column] = await columnsOf({ a: { command: "uv run 'my server.py'", args: ["-v"] } });
  expect(column).toMatchObject({ command: "uv", args: ["run", "my server.py", "-v"] });
});

test("a default stands in only for a variable that is not set", async () => {
  vi.stubEnv("IS_SET", "1");
  const [{ args }] = await columnsOf({ a: { command: "x", args: ["${IS_SET:-a}", "${NOT_SET_ANYWHERE:-b}"] } });
  expect(args).toEqual(["${env.IS_SET}", "b"]);
});

test("VS Code's file has comments, inputs, variables and an envFile", async () => {
  const cwd = project({
    ".env": "FROM_FILE='a ${b}'\nKEY=loses",
    ".vscode/mcp.json": `{
      // Asked for at the first start.
      "inputs": [{ "id": "api-key", "password": true }, { "id": "region", "default": "eu" }],
      "servers": {
        "a": {
          "type": "stdio", "command": "\${workspaceFolder}/bin/server", "args": ["\${input:region}"],
          "env": { "KEY": "\${input:api-key}", "USER_NAME": "\${env:USER}" }, "envFile": "\${workspaceFolder}/.env",
        },
      },
    }`,
  });
  const [column] = (await loadRegistry(join(cwd, ".vscode/mcp.json"), { cwd: join(cwd, "..") })).implementations;
  expect(column).toMatchObject({ command: `${cwd}/bin/server`, args: ["eu"], cwd: join(cwd, "..") });
  expect(column.env).toEqual({ FROM_FILE: "a $${b}", KEY: "${env.INPUT_API_KEY}", USER_NAME: "${env.USER}" });
});

test("Codex's file has its own keys, and expands nothing", async () => {
  vi.stubEnv("KEY", "made-up");
  const text = `model = "any"
[mcp_servers.docs]
command = "x"
args = ["\${literal}"]
env_vars = ["TOKEN"]
startup_timeout_sec = 1.5
[mcp_servers.docs.env]
A = "b"
[mcp_servers."remote one"]
url = "https://a.example/mcp"
bearer_token_env_var = "TOKEN"
http_headers = { X-Region = "eu" }
env_http_headers = { X-Key = "KEY" }
enabled = false
`;
  const headers = { "X-Region": "eu", "X-Key": "${env.KEY}", Authorization: "Bearer ${env.TOKEN}" };
  expect((await registry(text, "config.toml")).implementations).toMatchObject([
    { id: "docs", args: ["$${literal}"], inheritEnv: ["TOKEN"], startupTimeoutMs: 1500, env: { A: "b" } },
    { id: "remote-one", enabled: false, headers, source: { line: 9 } },
  ]);
});

test.each([
  [{ a: { command: "x", args: ["${command:pick}"] } }, /^.mcp.json:7:5 Only the host can resolve \$\{command:pick\}/],
  [{ a: { command: "x", args: ["${selectedText}"] } }, /Only the host can resolve/],
  [{ a: { type: "ws", url: "https://a.example" } }, /Unknown transport "ws"/],
  [{ a: { command: "x", envFile: ".env" } }, /\.env does not exist/],
  [{ a: { command: "x", args: "y" } }, /"args" must be a list/],
  [{ a: { command: "" } }, /"command" is empty/],
  [{ a: {} }, /neither "command" nor "url"/],
  [{ a: "x" }, /must be a map/],
  [{}, /lists no servers/],
])("%j is named", async (servers, expected) => {
  expect(await onlyProblem(hostFile(servers))).toMatch(expected);
});
