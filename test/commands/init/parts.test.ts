import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { generateEntry } from "../../../src/commands/init/languages.ts";
import { workflowText } from "../../../src/commands/init/workflow.ts";
import { restoreSecrets, separateSecrets } from "../../../src/config/hosts/secrets.ts";
import { loadRegistry } from "../../../src/config/registry.ts";
import { project, ROOT } from "../../support/cli.ts";

const columnOf = async (entry) =>
  (await loadRegistry({ implementations: [{ id: "a", ...entry }] }, { cwd: ROOT })).implementations[0];

describe("separating secrets", () => {
  test.each([
    { url: "https://a.example/mcp", headers: { Authorization: "Bearer hush-hush" } },
    { url: "https://a.example/mcp", headers: { "X-Team": "hush-hush", Cookie: "a=hush-hush-2" } },
    { url: "https://me:hush%40@a.example/mcp?api_key=hush-2&page=1" },
    { url: "https://a.example/s/hush4f9a8b7c6d5e4f3a2b1c/mcp" },
    { command: "x", args: ["--header", "Authorization: Bearer hush-hush", "--password=hush$${x}"] },
    { command: "docker", args: ["run", "-e", "SLACK_TOKEN=hush", "image"] },
    { command: "x", env: { PIN: "hus", TOKEN: "hush-${env.REST}", OPTIONS: '{"auth":"hush"}' } },
    { command: "x", env: { PASSWORD: "hush-hush" }, args: ["again:hush-hush"] },
  ])("takes them out of %j, and puts them back", async (entry) => {
    const server = await columnOf(entry);
    const { column, values } = separateSecrets(server, [server]);
    expect(JSON.stringify(column)).not.toContain("hus");
    expect(restoreSecrets(column, values)).toEqual(server);
  });

  test.each([
    { command: "npx", args: ["-y", "@modelcontextprotocol/server-sequential-thinking@2026.8.31", "${sandbox}"] },
    { command: "x", env: { TOKEN: "${env.T}", USE_AUTH: "true", ROOT: "/srv/data", API: "https://a.example/v1" } },
    { url: "https://a.example/mcp", headers: { Authorization: "Bearer ${env.T}", Accept: "application/json" } },
  ])("leaves %j alone", async (entry) => {
    const server = await columnOf(entry);
    expect(separateSecrets(server, [server])).toEqual({ column: server, values: new Map() });
  });

  test("gives two servers' keys of one name a variable each", async () => {
    const both = await Promise.all(["a", "b"].map((id) => columnOf({ id, command: "x", env: { KEY: `of ${id}` } })));
    expect(both.map((server) => separateSecrets(server, both).column.env.KEY)).toEqual([
      "${env.A_KEY}",
      "${env.B_KEY}",
    ]);
  });
});

describe("the workflow", () => {
  const stepsOf = (files, ...rest) => parse(workflowText(project(files).dir, ...rest)).jobs.parity.steps;

  test("uses the project's own copy of the runner, and passes its secrets", () => {
    const files = { "package.json": { devDependencies: { "mcp-rigor": "file:a.tgz" } }, "package-lock.json": "{}" };
    expect(stepsOf(files, ["KEY", "GITHUB_PAT"], ["--config", "my: file.yaml"]).slice(2, 4)).toEqual([
      { run: "npm ci" },
      {
        run: "node_modules/.bin/mcp-rigor test --config 'my: file.yaml'\n",
        env: { KEY: "${{ secrets.KEY }}", GITHUB_PAT: "${{ secrets.MCP_GITHUB_PAT }}" },
      },
    ]);
  });

  test("otherwise installs it from where a variable says", () => {
    expect(stepsOf({}, [], [])[2]).toMatchObject({ env: { SOURCE: "${{ vars.MCP_RIGOR_SOURCE }}" } });
  });
});

describe("dev generate-config", () => {
  const pom =
    "<project><parent><artifactId>p</artifactId></parent><artifactId>s</artifactId><version>2</version></project>";
  test.each([
    ["rust", {}, "target/release/port"],
    ["Rust", { "port/Cargo.toml": '[package]\nname = "a"\n[[bin]]\nname = "b"' }, "target/release/b"],
    ["go", {}, "bin/port"],
    ["python", {}, "python3 server.py"],
    ["python", { "src/app/__main__.py": "", ".venv/bin/python": "" }, ".venv/bin/python -m app"],
    [
      "python",
      { "pyproject.toml": '[project.scripts]\na = "app.cli:run"' },
      "python3 -c from app.cli import run as main; main()",
    ],
    ["typescript", { "package.json": { bin: { a: "out/a.js" }, scripts: { build: "tsc" } } }, "node out/a.js"],
    ["java", { "implementations/port/pom.xml": pom }, "java -jar target/s-2.jar"],
    ["C#", { "port/My.Server.csproj": "" }, "dotnet bin/server/My.Server.dll"],
  ])("%s in %j starts %s", async (language, files, start) => {
    const app = project(files);
    app.write("r.yaml", `implementations:\n${generateEntry("port", language, { from: app.dir })}`);
    const [{ command, args }] = (await loadRegistry("r.yaml", { cwd: app.dir })).implementations;
    expect([command, ...args].join(" ")).toBe(start);
  });

  test("prints an entry that can be appended to a registry, and builds and starts", async () => {
    const server = new URL("../../../fixtures/servers/plain.mjs", import.meta.url).href;
    const app = project({
      "configs/implementations.yaml": "implementations:\n",
      "my port/package.json": { main: "built.mjs", scripts: { build: "node build.cjs" } },
      "my port/build.cjs": `require("fs").writeFileSync("built.mjs", 'import "${server}";');`,
    });
    const { stdout } = await app.run(["dev", "generate-config", "ts", "typescript", "--dir", "my port"]);
    app.write("configs/implementations.yaml", `implementations:\n${stdout}`);
    expect((await app.run(["init"])).stdout).toContain("Wrote specs/ts.yaml");
  });

  test.each([
    [["a", "pyton"], /Did you mean "python"/],
    [["a", "constructor"], /Choose from: rust/],
    [["a b", "go"], /cannot be an id/],
    [["a", "go", "--dir", "none"], /none is not a folder/],
  ])("refuses %j", async (args, expected) => {
    const { exitCode, stderr } = await project().run(["dev", "generate-config", ...args]);
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(expected)]);
  });
});

test.each([
  ["postgresql://me:#@localhost/db", "hunter22"],
  ["postgres://postgres:#@localhost/postgres", "postgres"],
  ["mysql://me:#@localhost/test", "test"],
  ["redis://:#@localhost:6379", "p1"],
  ["scott/#@localhost:1521/orcl", "tiger22"],
  ["Server=h;User Id=me;Password=#;", "hunter22"],
  ["owner/repo@main", undefined],
])("the bare argument %s loses its password, and nothing else", (argument, password) => {
  const { column, values } = separateSecrets({
    id: "a",
    args: [argument.replace("#", password)],
    env: {},
    headers: {},
  });
  expect(column.args[0].replace(/\$\{env\.\w+\}/g, "#")).toBe(argument);
  expect([...values.values()]).toEqual(password ? [password] : []);
});
