import { chmodSync } from "node:fs";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { project } from "../support/cli.ts";
import { testNeeding } from "../support/needs.ts";
import {
  coverageOf,
  GO,
  has,
  JAVASCRIPT,
  LAZY,
  marked,
  missedIn,
  NODE_PROJECT,
  PYTHON,
  RUST,
  registryOf,
  specOf,
} from "./servers.ts";

const node = (...args) => ({ command: "node", args });

test("a Node server's own lines are added up over its starts, however it is packed, started and ended", async () => {
  const folder = project({
    ...NODE_PROJECT,
    "node_modules/published/package.json": { type: "module" },
    "node_modules/published/server.js": `${JAVASCRIPT}//# sourceMappingURL=server.js.map\n`,
    "node_modules/published/server.js.map": { version: 3, sources: ["../src/server.ts"], mappings: "AAAA" },
    "node_modules/published/lazy.js": LAZY,
    "launcher.js": `import { spawnSync } from "node:child_process";
      const launch = () => spawnSync("node", ["node_modules/published/server.js"], { stdio: "inherit" });
      launch();`,
    "stays.js": 'import "./server.js";\nsetInterval(() => {}, 1000);\n',
    "server.ts": `enum Unused { A }\n${JAVASCRIPT.replace("{ word }", "{ word }: { word: string }")}`,
    // Like tsx, it gives Node other code than the file holds.
    "hooks.js": `import { readFileSync } from "node:fs";
      export const load = (url, context, next) => url.endsWith(".ts")
        ? { format: "module", source: readFileSync("compiled.js"), shortCircuit: true }
        : next(url, context);`,
    "loader.js": 'import { register } from "node:module";\nregister("./hooks.js", import.meta.url);\n',
    "mcp-rigor.yaml": registryOf({
      plain: node("server.js"),
      signalled: node("stays.js"),
      published: node("launcher.js"),
      bundled: node("dist/mapped.js"),
      compiled: node("--import", "./loader.js", "server.ts"),
      unmapped: node("dist/unmapped.js"),
    }),
  });
  const options = { absWorkingDir: folder.dir, entryPoints: ["server.ts"], platform: "node", format: "esm" };
  buildSync({ ...options, bundle: true, outfile: "dist/mapped.js", sourcemap: true, minifyWhitespace: true });
  buildSync({ ...options, bundle: true, outfile: "dist/unmapped.js" });
  buildSync({ ...options, outfile: "compiled.js", sourcemap: "inline", keepNames: true, minifyWhitespace: true });

  const { exitCode, stdout, results } = await folder.run(["test", "--coverage"]);

  expect(exitCode, stdout).toBe(0);
  expect(JSON.stringify(results.answers)).not.toMatch(/node\.cjs|restore/);
  const own = (at, server = "server.js") => ({ [at + server]: marked(JAVASCRIPT), [`${at}lazy.js`]: marked(LAZY) });
  expect(missedIn(results, "plain")).toEqual(own(""));
  expect(missedIn(results, "signalled")).toEqual(own(""));
  expect(missedIn(results, "published")).toEqual(own("node_modules/published/"));
  expect(missedIn(results, "bundled")).toEqual(own("", "server.ts"));
  expect(missedIn(results, "compiled")).toEqual(own("", "server.ts"));
  expect(coverageOf(results, "plain")).toMatchObject({ lines: 11, covered: 7 });
  expect(coverageOf(results, "compiled")).toMatchObject({ lines: 11, covered: 7 });
  expect(coverageOf(results, "unmapped")).toEqual({
    unmeasured: expect.stringContaining("Build it with a source map"),
  });
  expect(stdout).toContain("plain: 63.6% of its lines (7 of 11) ran\n  never ran server.js:15 idle, 2 lines");
  expect(stdout).toContain("unmapped could not be measured");
  expect(folder.read("test-results/coverage/plain/lcov.info")).toMatch(/SF:server\.js\n.*DA:5,2\nDA:6,1\n.*DA:10,0\n/s);
}, 60_000);

testNeeding("python3", has("python3", "-V"))(
  "under `explore --writes`, lines are those of the real files, not of their copies",
  async () => {
    const { results } = await project({
      ...NODE_PROJECT,
      "server.py": PYTHON.replace('["word"]', '.get("word")').replace("import lazy  # never", "return None"),
      "dependency.py": "def used(word):\n    return word\n",
      "server.js": JAVASCRIPT.replace("throw new Error(", "return String("),
      "mcp-rigor.yaml": registryOf({ node: node("server.js"), python: { command: "python3", args: ["server.py"] } }),
    }).run(["explore", "--writes", "--coverage", "--runs", "5", "--budget", "10s"]);

    expect(Object.keys(missedIn(results, "node"))).toEqual(["lazy.js", "server.js"]);
    expect(Object.keys(missedIn(results, "python"))).toEqual(["dependency.py", "server.py"]);
    expect(missedIn(results, "node")["server.js"]).not.toContain("return used();");
    expect(missedIn(results, "python")["dependency.py"]).toEqual([]);
  },
  60_000,
);

// Python 3.12 is measured by other means than 3.11.
for (const python of ["python3", process.env.MCP_RIGOR_PYTHON ?? "python3.13"]) {
  testNeeding(python, has(python, "-V"))(
    `a Python server's own lines count, as a script and as a published package (${python})`,
    async () => {
      const lazy = "def later():\n    return 1  # never\n";
      const folder = project({
        "script/server.py": PYTHON,
        "script/lazy.py": lazy,
        "site-packages/dependency.py": "def used(word):\n    return word\n",
        "site-packages/sitecustomize.py": "import os\nos.environ['FROM_SITE'] = 'loaded'\n",
        "site-packages/published.py": PYTHON,
        "site-packages/lazy.py": lazy,
        "site-packages/published-1.dist-info/RECORD": "published.py,,\nlazy.py,,\n",
        "bin/published": `#!/usr/bin/env ${python}\nfrom published import main\nmain()\n`,
        "specs/say.yaml": specOf("one", "two"),
      });
      chmodSync(folder.path("bin/published"), 0o755);
      const shared = { env: { PYTHONPATH: folder.path("site-packages") }, inheritEnv: true };
      const entries = {
        script: { ...shared, command: python, args: ["script/server.py"] },
        module: { ...shared, command: python, args: ["-m", "published"] },
        console: { ...shared, command: "bin/published" },
      };
      folder.write("mcp-rigor.yaml", registryOf(entries));

      const { exitCode, stdout, results } = await folder.run(["test", "--coverage"]);

      expect(exitCode, stdout).toBe(0);
      expect(JSON.stringify(results.answers)).toContain('"seen":"loaded"');
      const own = (at, server) => ({ [`${at}/${server}`]: marked(PYTHON), [`${at}/lazy.py`]: marked(lazy) });
      expect(missedIn(results, "script")).toEqual(own("script", "server.py"));
      expect(missedIn(results, "module")).toEqual(own("site-packages", "published.py"));
      expect(missedIn(results, "console")).toEqual(own("site-packages", "published.py"));
      expect(coverageOf(results, "script")).toMatchObject({ lines: 14, covered: 11 });
      expect(stdout).toContain("never ran script/lazy.py:1 later, 1 line");
    },
    60_000,
  );
}

testNeeding("Go", has("go", "version"))(
  "a Go server is measured although a signal ends it",
  async () => {
    const build = { command: "go", args: ["build", "-o", "server", "."] };
    const { results, stdout } = await project({
      "go.mod": "module example.invalid/server\n\ngo 1.21\n",
      "main.go": GO,
      "specs/say.yaml": specOf("one"),
      "mcp-rigor.yaml": registryOf({
        go: { build, command: "./server", args: ["${port}"], url: "http://127.0.0.1:${port}/mcp" },
      }),
    }).run(["test", "--coverage"]);

    expect(missedIn(results, "go")).toEqual({ "main.go": marked(GO) });
    expect(stdout).toContain("never ran main.go:9 idle, 1 line");
  },
  180_000,
);

testNeeding("Rust, and its llvm-cov named by MCP_RIGOR_LLVM", has("cargo", "-V") && process.env.MCP_RIGOR_LLVM)(
  "a Rust server is measured through `cargo run`, although it is killed",
  async () => {
    const { results, stdout } = await project({
      "Cargo.toml": '[package]\nname = "server"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/main.rs": RUST,
      "specs/say.yaml": specOf("one"),
      "mcp-rigor.yaml": registryOf({ rust: { command: "cargo", args: ["run", "--quiet"], inheritEnv: true } }),
    }).run(["test", "--coverage"], { PATH: `${process.env.MCP_RIGOR_LLVM}:${process.env.PATH}` });

    expect(missedIn(results, "rust")).toEqual({ "src/main.rs": marked(RUST) });
    expect(stdout).toContain("never ran src/main.rs:1 idle, 2 lines");
  },
  180_000,
);
