import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { loadRegistry } from "../../../src/config/registry.ts";
import { project as cliProject, ROOT } from "../../support/cli.ts";
import { project } from "../support.ts";

async function open(file, content) {
  const cwd = project({ [file]: JSON.stringify(content, null, 2) });
  return { cwd, columns: (await loadRegistry(file, { cwd })).implementations };
}

const stdio = { type: "stdio" };
const published = (more) => ({ name: "io.github.me/weather", version: "1.0.0", description: "Rain.", ...more });

test("each package and remote of a server.json is a server", async () => {
  vi.stubEnv("UNITS", "metric");
  const environmentVariables = [
    { name: "WEATHER_KEY", isRequired: true, isSecret: true },
    { name: "UNITS", default: "imperial" },
    { name: "LEVEL", default: "info" },
    { name: "NEVER_SET_HERE" },
  ];
  const packageArguments = [
    { type: "positional", valueHint: "dir", isRequired: true },
    { type: "named", name: "--port", default: "8123" },
    { type: "named", name: "--never-set-here" },
    { type: "named", name: "--db", value: "{host}/{other}", variables: { host: { default: "local" } } },
  ];
  const http = { type: "streamable-http", url: "http://127.0.0.1:{port}/mcp" };
  const { columns } = await open(
    "server.json",
    published({
      packages: [
        { registryType: "npm", identifier: "@me/w", version: "1.0.0", transport: stdio, environmentVariables },
        { registryType: "pypi", identifier: "w", version: "1.0.0", transport: http, packageArguments },
        {
          ...{ registryType: "oci", identifier: "me/w:1", version: "1", transport: stdio },
          runtimeArguments: [{ type: "named", name: "--init" }],
          environmentVariables: environmentVariables.slice(0, 1),
        },
        { registryType: "mcpb", identifier: "https://example.invalid/w.mcpb", transport: stdio },
        { registryType: "npm", identifier: "w", registryBaseUrl: "https://example.invalid", transport: stdio },
      ],
      remotes: [
        {
          ...{ type: "sse", url: "https://{tenant}.example.invalid/sse", variables: { tenant: { isRequired: true } } },
          headers: [{ name: "X-Api-Key", isRequired: true, isSecret: true }],
        },
      ],
    }),
  );
  expect(columns).toMatchObject([
    { id: "weather-npm", command: "npx", args: ["-y", "@me/w@1.0.0"], hostEntry: { problems: [] } },
    {
      ...{ id: "weather-pypi", command: "uvx", url: "http://127.0.0.1:8123/mcp" },
      args: ["w@1.0.0", "${env.INPUT_DIR}", "--port", "8123", "--db", "local/{other}"],
    },
    { command: "docker", args: ["run", "-i", "--rm", "--init", "-e", "WEATHER_KEY", "me/w:1"] },
    { hostEntry: { problems: [{ fix: "Unpack the bundle, and name its manifest.json." }] } },
    { id: "weather-npm-2", hostEntry: { problems: [{ message: expect.stringContaining("public") }] } },
    {
      ...{ id: "weather-remote", transport: "sse", url: "https://${env.INPUT_TENANT}.example.invalid/sse" },
      headers: { "X-Api-Key": "${env.INPUT_X_API_KEY}" },
    },
  ]);
  expect(columns[0].env).toEqual({ WEATHER_KEY: "${env.WEATHER_KEY}", UNITS: "${env.UNITS}", LEVEL: "info" });
  await expect(open("server.json", published({ packages: [] }))).rejects.toThrow("lists no servers");
});

const bundle = (mcp_config, user_config) => ({
  ...{ manifest_version: "0.2", name: "notes", version: "1.0.0" },
  ...{ server: { type: "node", entry_point: "index.js", mcp_config }, user_config },
});

test("a bundle's settings come from variables and defaults, and never name the user's own folders", async () => {
  const args = ["${__dirname}/index.js", "${user_config.dirs}", "${user_config.tags}", "--max=${user_config.max}"];
  const env = { KEY: "${user_config.api_key}", OPTIONAL: "${user_config.optional}" };
  const { cwd, columns } = await open(
    "ext/manifest.json",
    bundle(
      { command: "other", args, env, platform_overrides: { [process.platform]: { command: "node" } } },
      {
        dirs: { type: "directory", multiple: true, default: ["${HOME}/Desktop", "${DOCUMENTS}"] },
        tags: { type: "string", default: ["a", "b"] },
        max: { type: "number", default: 10 },
        api_key: { type: "string", required: true, sensitive: true },
        optional: { type: "string" },
      },
    ),
  );
  const folder = join(cwd, "ext");
  expect(columns).toMatchObject([
    { id: "notes", cwd: folder, command: "node", args: [`${folder}/index.js`, "${sandbox}", "a", "b", "--max=10"] },
  ]);
  expect(columns[0].env).toEqual({ KEY: "${env.INPUT_API_KEY}" });
  await expect(open("manifest.json", bundle({ command: "${user_config.typo}" }))).rejects.toThrow(
    /manifest.json:8:\d+: The manifest does not define \$\{user_config.typo\}/,
  );
});

test.each([(servers) => servers, (servers) => ({ servers })])("opencode's servers are read (%#)", async (wrap) => {
  const mcp = wrap({
    local: { type: "local", command: ["node", "my server.js"], environment: { KEY: "{env:MY_KEY}" } },
    remote: { type: "remote", url: "https://example.invalid/mcp", oauth: false, enabled: false },
    secret: { type: "local", command: ["x", "{file:~/.key}"] },
  });
  expect((await open("opencode.json", { model: "any", mcp })).columns).toMatchObject([
    { command: "node", args: ["my server.js"], env: { KEY: "${env.MY_KEY}" }, inheritEnv: true },
    { transport: "streamable-http", isTransportGuessed: true, enabled: false },
    { hostEntry: { problems: [{ message: "Only the host can resolve {file:~/.key}." }] } },
  ]);
});

test("init finds a bundle, asks for its secret and writes none, and passes over another server.json", async () => {
  const start = {
    command: "node",
    args: [join(ROOT, "fixtures/servers/plain.mjs")],
    env: { KEY: "${user_config.key}" },
  };
  const folder = cliProject({
    "manifest.json": bundle(start, { key: { type: "string", required: true, sensitive: true } }),
    "server.json": { database: { url: "http://127.0.0.1:1/" } },
  });
  expect((await folder.run(["init"])).stderr).toContain("notes needs the environment variable INPUT_KEY");
  expect((await folder.run(["init"], { INPUT_KEY: "made-up-0123456789" })).exitCode).toBe(0);
  expect(folder.read("mcp-rigor.yaml")).toContain("${env.INPUT_KEY}");
  expect(folder.read("mcp-rigor.yaml")).not.toMatch(/made-up|database/);
});
