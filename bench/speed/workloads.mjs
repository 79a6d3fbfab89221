// Writes the projects that are measured, and says how each contender runs them.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parse, stringify } from "yaml";
import { callAt } from "./calls.mjs";

const at = (path) => fileURLToPath(new URL(path, import.meta.url));
const REPORTS = ["results.json", "junit.xml", "summary.md", "report.html"];

export const EVERYTHING = [at("../../node_modules/@modelcontextprotocol/server-everything/dist/index.js"), "stdio"];
export const REGISTRY = at("../../configs/implementations.yaml");
export const FILL = [at("fill-server.mjs")];

export function copies(count, args) {
  return Array.from({ length: count }, (_, index) => ({ id: `copy-${index + 1}`, command: process.execPath, args }));
}

export class MissingToolchain extends Error {}

/** Builds servers of the bundled registry, and gives their entries without the build. */
export function bundled(...ids) {
  const { implementations } = parse(readFileSync(REGISTRY, "utf8"));
  return ids.map((id) => {
    const { build, command, args, ...entry } = implementations.find((one) => one.id === id);
    const cwd = join(REGISTRY, "..", entry.cwd);
    try {
      execFileSync(build.command, build.args, { cwd, stdio: "pipe" });
    } catch (error) {
      throw error.code === "ENOENT" ? new MissingToolchain(`it needs ${build.command}`) : error;
    }
    return { id, cwd, args, command: command === "node" ? process.execPath : join(cwd, command) };
  });
}

/** Writes a job's registry and specs, and gives the three ways to do its work. */
export function contenders({ cli, folder }, { format = "json", isolation = "shared", inFlight = 16, ...work }) {
  const cwd = mkdtempSync(join(folder, "job-"));
  const { tool, cases, servers } = work;
  const testCases = Array.from({ length: cases }, (_, number) => {
    const { input, pattern } = callAt(work, number);
    return { name: `case ${number}`, input, expect: { content: [{ type: "text", textPattern: pattern }] } };
  });
  const write = (name, value) =>
    writeFileSync(join(cwd, `${name}.${format}`), (format === "yaml" ? stringify : JSON.stringify)(value, null, 2));
  write("mcp-rigor", { implementations: servers });
  write("specs", { isolation, tools: [{ name: tool, testCases }] });

  const flags = isolation === "shared" ? ["--parallel-tests", `${inFlight}`] : [];
  const rooted = servers.map((one) => ({ ...one, args: one.args.map((arg) => arg.replace("${sandbox}", cwd)) }));
  const job = JSON.stringify({ ...work, servers: rooted, isolation, inFlight, starts: availableParallelism() });
  return {
    rigor: { cwd, args: [cli, "test", `specs.${format}`, ...flags], check: () => checkRun(cwd, cases, servers.length) },
    floor: { cwd, args: [at("floor.mjs"), job] },
    peer: { cwd, args: [at("peer.mjs"), job] },
  };
}

/** Throws unless all four reports were written, every cell passed and every case was compared. Removes the reports. */
export function checkRun(cwd, cases, columns) {
  const { summary } = takeResults(cwd);
  if (summary.passed !== cases * columns || summary.agree !== (columns > 1 ? cases : 0)) {
    throw new Error(`The run did not do all of its work: ${JSON.stringify(summary)}`);
  }
}

export function takeResults(cwd) {
  const output = join(cwd, "test-results");
  for (const name of REPORTS) statSync(join(output, name));
  const results = JSON.parse(readFileSync(join(output, "results.json"), "utf8"));
  rmSync(output, { recursive: true });
  return results;
}
