import { existsSync, rmSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, vi } from "vitest";
import { project, ROOT } from "../../support/cli.ts";

const SERVE = new URL("fixtures/servers/lib/serve.mjs", pathToFileURL(ROOT));
const AT_REST = "Watching for changes.";

/** `say` answers `word`, or `count` of its calls so far. Each call is written down in a file that is not watched. */
export const serverSource = (id, word, more = "") => `
import * as fs from "node:fs";
import { serve } from "${SERVE}";
let calls = 0;
serve({
  revisions: ["2025-11-25"],
  methods: {
    "tools/list": () => ({ tools: [{ name: "say", inputSchema: { type: "object" } }] }),
    "tools/call": async ({ arguments: { key } }) => {
      fs.appendFileSync("../journal.log", "${id} " + key + "\\n");
      calls++;
      ${more}
      return { content: [{ type: "text", text: key === "word" ? "${word}" : key === "count" ? String(calls) : key }] };
    },
  },
});`;

const BUILD = `const fs = require("fs");
fs.appendFileSync("../journal.log", require("path").basename(process.cwd()) + " build\\n");
require("child_process").execFileSync(process.execPath, ["--check", "source.mjs"]);
fs.writeFileSync("built.mjs", fs.readFileSync("source.mjs") + "\\n// " + Math.random());`;

export const caseOf = (key, more = {}) => ({ name: key, input: { key }, ...more });
export const specOf = (testCases, more = {}) => ({ version: 1, tools: [{ name: "say", testCases }], ...more });

/** `a` runs its source as it is, and `b` is built. */
export function registryOf({ a = {}, b = {}, ...more } = {}) {
  const common = { command: process.execPath, protocol: "2025-11-25" };
  const build = { command: process.execPath, args: ["build.cjs"] };
  const implementations = [
    { id: "a", cwd: "a", args: ["source.mjs"], ...common, ...a },
    { id: "b", cwd: "b", args: ["built.mjs"], build, ...common, ...b },
  ];
  return { version: 1, reference: "a", implementations, ...more };
}

export function twoServers(files = {}) {
  return project({
    "mcp-rigor.yaml": registryOf(),
    "specs/say.json": specOf([caseOf("word"), caseOf("plain")]),
    "a/source.mjs": serverSource("a", "right"),
    "b/source.mjs": serverSource("b", "right"),
    "b/build.cjs": BUILD,
    ...files,
  });
}

export function watching(folder, args = []) {
  const child = folder.start(["test", "--watch", ...args], { COLUMNS: "200" });
  onTestFinished(async () => {
    child.kill("SIGINT");
    await child;
  });
  let [stdout, stderr] = ["", ""];
  child.stdout.on("data", (chunk) => (stdout += chunk));
  child.stderr.on("data", (chunk) => (stderr += chunk));

  /** Waits until the watch is at rest, and gives what it printed, ran and wrote since it last was. */
  async function rest() {
    await until(() => expect(stdout, stderr).toContain(AT_REST));
    const end = stdout.indexOf(AT_REST) + AT_REST.length;
    const printed = { text: stdout.slice(0, end), errors: stderr };
    [stdout, stderr] = [stdout.slice(end), ""];
    const has = (name) => existsSync(folder.path(name));
    const ran = has("journal.log") ? folder.read("journal.log").trim().split("\n").sort() : [];
    rmSync(folder.path("journal.log"), { force: true });
    return { ...printed, ran, results: has("test-results/results.json") && folder.json("test-results/results.json") };
  }
  return {
    child,
    rest,
    edit(name, content) {
      folder.write(name, content);
      return rest();
    },
  };
}

export const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 20 });
