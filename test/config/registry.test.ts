import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { loadBaseline } from "../../src/config/baseline.ts";
import { findRegistry, loadRegistry } from "../../src/config/registry.ts";
import { implementationFromFlag } from "../../src/config/server-flag.ts";
import { diagnostics, entry, oneEntry, onlyProblem, problems, project, registry } from "./support.ts";

const FULL = `version: 1
reference: rust
specs: [../specs]
baseline: baseline.yaml
implementations:
  - id: rust
    name: Rust port
    language: rust
    cwd: ../implementations/rust
    build: { command: cargo, args: [build, --release] }
    command: target/release/mcp-server
    args: [serve, "\${sandbox}"]
    env: { RUST_LOG: error, API_KEY: "\${env.API_KEY}" }
    inheritEnv: false
    startupTimeout: 20000
    enabled: true
    optional: true
    expectedCategories: [files, search, shell, edit]
    expectedToolCount: 20
    protocol: auto
    framing: newline
    toolNames: { read_file: readFile }
  - id: staging
    url: https://mcp.example.com/mcp
    headers: { Authorization: "Bearer \${env.TOKEN}" }
  - id: go-http
    command: ./server
    args: [--port, "\${port}"]
    url: http://127.0.0.1:\${port}/mcp
`;

describe("a registry", () => {
  test("resolves paths from its own folder, and leaves placeholders for the start", async () => {
    const cwd = project({ "configs/r.yaml": FULL });
    const rust = join(cwd, "implementations/rust");
    expect(await loadRegistry("configs/r.yaml", { cwd })).toMatchObject({
      file: "configs/r.yaml",
      reference: "rust",
      specs: [join(cwd, "specs")],
      baseline: join(cwd, "configs/baseline.yaml"),
      implementations: [
        {
          id: "rust",
          cwd: rust,
          build: { command: "cargo", args: ["build", "--release"], cwd: rust },
          command: "target/release/mcp-server",
          args: ["serve", "${sandbox}"],
          env: { RUST_LOG: "error", API_KEY: "${env.API_KEY}" },
          optional: true,
          expectedToolCount: 20,
          toolNames: { read_file: "readFile" },
          transport: "stdio",
          source: { file: "configs/r.yaml", line: 6, column: 5 },
        },
        { id: "staging", transport: "streamable-http", headers: { Authorization: "Bearer ${env.TOKEN}" } },
        { id: "go-http", cwd: join(cwd, "configs"), transport: "streamable-http", url: "http://127.0.0.1:${port}/mcp" },
      ],
    });
  });

  test("needs only an id and a command", async () => {
    const defaults = { enabled: true, optional: false, inheritEnv: false, protocol: "auto", startupTimeoutMs: 20_000 };
    expect(await oneEntry("command: x")).toMatchObject(defaults);
  });

  test("gives a column for each listed revision", async () => {
    const text = entry("command: x\nprotocol: [2025-11-25, 2026-07-28]");
    expect((await registry(text)).implementations).toMatchObject([
      { id: "a@2025-11-25", entryId: "a", protocol: "2025-11-25" },
      { id: "a@2026-07-28", entryId: "a", protocol: "2026-07-28" },
    ]);
    expect(await onlyProblem(registry(`reference: a\n${text}`))).toContain("a@2025-11-25, a@2026-07-28");
    expect((await registry(`reference: a@2026-07-28\n${text}`)).reference).toBe("a@2026-07-28");
  });

  test("splits a build line, with its variables", async () => {
    const { build } = await oneEntry("command: x\nbuild: CGO_ENABLED=0 go build -o 'my bin'");
    expect(build).toMatchObject({ command: "go", args: ["build", "-o", "my bin"], env: { CGO_ENABLED: "0" } });
  });

  test("fills in a variable of a path at once", async () => {
    vi.stubEnv("PORT_FOLDER", "ports");
    expect((await oneEntry("command: x\ncwd: ${env.PORT_FOLDER}/go")).cwd).toMatch(/ports.go$/);
  });

  test("takes the OAuth grant from whether there is a secret", async () => {
    const oauthOf = async (oauth) => (await oneEntry(`url: https://a.example/mcp\noauth: ${oauth}`)).oauth;
    expect(await oauthOf("true")).toEqual({ grant: "authorization-code" });
    expect(await oauthOf('{ clientId: a, clientSecret: "${env.S}" }')).toMatchObject({ grant: "client-credentials" });
  });

  test("is found by its usual names, and never as a module", () => {
    const both = project({ "mcp-rigor.json": "", "configs/implementations.yaml": "" });
    expect(findRegistry(both)).toBe(join(both, "mcp-rigor.json"));
    expect(findRegistry(project({ "configs/implementations.yml": "" }))).toMatch(/implementations\.yml$/);
    expect(findRegistry(project({ "mcp-rigor.ts": "", "configs/implementations.ts": "" }))).toBeUndefined();
  });
});

describe("a registry's problems", () => {
  test("come all at once, in order, each with its place, line and fix", async () => {
    const text = "reference: pyton\nimplementations:\n  - id: python\n    comand: x\n  - id: python\n    url: here\n";
    const at = (line, column) => ({ place: { file: "r.yaml", line, column }, sourceLine: text.split("\n")[line - 1] });
    expect(await diagnostics(registry(text))).toEqual([
      { ...at(1, 12), message: 'The reference "pyton" is not an id.', fix: 'Did you mean "python"?' },
      { ...at(4, 5), message: 'Unknown key "comand".', fix: 'Did you mean "command"?' },
      { ...at(5, 9), message: 'Duplicate id "python".', fix: "Give each entry an id of its own." },
      { ...at(6, 10), message: "This is not an http:// or https:// URL.", fix: expect.stringContaining("https://") },
    ]);
  });

  test("have a place in JSON too", async () => {
    const text = '{\n  // ports\n  "implementations": [\n    { "id": "a", "command": "x", "optinal": true },\n  ],\n}';
    expect(await onlyProblem(registry(text, "r.json"))).toBe(
      'r.json:4:34 Unknown key "optinal". Did you mean "optional"?',
    );
  });

  test("have a path in an object", async () => {
    const loading = loadRegistry({ implementations: [{ id: "a", command: "x", args: "y" }] }, { cwd: project() });
    expect(await onlyProblem(loading)).toMatch(/^implementations\[0\]\.args: "args" must be a list/);
  });

  test.each([
    ["name: x", /:2:5 This has neither "command" nor "url"/],
    ["command: node server.js", /:3:14 .*whole command line.*"args"/],
    ["command: ./server --stdio", /whole command line/],
    ["command: [node, a.js]", /the rest in "args"/],
    ["command: ' '", /"command" is empty/],
    ["command: ~/bin/server", /~ needs a shell.*\$\{env\.HOME\}/],
    ["command: x\ncwd: ~/ports", /:4:10 ~ needs a shell/],
    ["command: x\ncwd: ${env.NOT_SET_ANYWHERE}", /NOT_SET_ANYWHERE is not set/],
    ["command: x\ncwd: ${port}", /only once a server starts/],
    ["command: x\ncwd: ${sandbox}/..", /only once a server starts/],
    ["command: x\nenv:\n  A: ${TOKEN}", /Did you mean \$\{env\.TOKEN\}/],
    ["command: x\nenv: [A=1]", /must be a map/],
    ["command: x\ndisabled: true", /Write enabled: false/],
    ["command: x\ntimeout: 5s", /Did you mean "startupTimeout"/],
    ["command: x\nstartupTimeout:", /must be a time.*5s/],
    ["command: x\nstartupTimeout: 0", /from 1 ms/],
    ["command: x\nprotocol: 2025-06-19", /Choose from: auto, 2024-11-05/],
    ["command: x\nprotocol: [2025-06-18, 2025-06-18]", /listed twice/],
    ["command: x\nbuild: make && make install", /& needs a shell/],
    ["command: x\nheaders: { A: b }", /no effect without "url"/],
    ["command: x\ntransport: sse", /needs "url"/],
    ["url: http://a.example\ntransport: http", /Write streamable-http/],
    ["url: http://a.example\nargs: [a]", /no effect without "command"/],
    ["url: http://127.0.0.1:${port}/mcp", /no value without "command"/],
    ['url: http://a.example\nheaders: { A: "b\\nC: d" }', /holds a line end/],
    ["url: http://a.example\noauth: { grant: client-credentials }", /needs "clientId" and "clientSecret"/],
  ])("%j", async (keys, expected) => {
    expect(await onlyProblem(registry(entry(keys)))).toMatch(expected);
  });

  test("do not hide one another where a list has bad items", async () => {
    const text =
      "implementations: [1, null, { id: a b, command: x }]\nredact: [[1], { pattern: '(' }]\nlimits: { pages: 0 }";
    expect(await problems(registry(text))).toHaveLength(6);
  });
});

describe("--server", () => {
  test("splits a line as a shell does, and expands nothing", () => {
    expect(implementationFromFlag(`go=A=1 './my server' --name "a b" \\* $HOME ''`, "/w")).toMatchObject({
      id: "go",
      cwd: "/w",
      command: "./my server",
      args: ["--name", "a b", process.platform === "win32" ? "\\*" : "*", "$HOME", ""],
      env: { A: "1" },
    });
  });

  test("takes a URL, and knows the old transport by its path", () => {
    expect(implementationFromFlag("a=https://a.example/mcp?x=1", "/w")).toMatchObject({ transport: "streamable-http" });
    expect(implementationFromFlag("a=http://a.example/sse", "/w")).toMatchObject({ transport: "sse" });
  });

  test.each([
    ["node server.js", /takes ID=COMMAND/],
    ["a=", /takes ID=COMMAND/],
    ["a=x | tee log", /needs a shell/],
    ["a=x 'y", /not closed/],
    ["a=B=1", /names no program/],
    ["a=ws://a.example", /not an http/],
  ])("refuses %j", (text, expected) => {
    expect(() => implementationFromFlag(text, "/w")).toThrow(expected);
  });
});

describe("a baseline", () => {
  const baseline = (entries) =>
    loadBaseline("b.yaml", { cwd: project({ "b.yaml": `version: 1\nentries:\n${entries}` }) });

  test("keeps each entry with its place, and may have none", async () => {
    expect((await baseline("  - { implementation: go, case: a/b, path: $.x, value: 1.0 }")).entries).toEqual([
      { implementation: "go", case: "a/b", path: "$.x", value: "1.0", source: { file: "b.yaml", line: 3, column: 5 } },
    ]);
    expect((await baseline("")).entries).toEqual([]);
  });

  test.each([
    ["{ implementation: go }", /no subject/],
    ["{ case: a/b, failure: expectation }", /"implementation" is missing/],
    ["{ implementation: go, case: a/b }", /does not say what it excuses/],
    ["{ implementation: go, case: a/b, tool: a, path: $ }", /both "case" and "tool"/],
    ["{ implementation: go, case: a/b, failure: shape, path: $ }", /both a failure and a difference/],
  ])("refuses %s", async (written, expected) => {
    expect(await onlyProblem(baseline(`  - ${written}`))).toMatch(expected);
  });
});
