import { join } from "node:path";
import { project, ROOT } from "../../support/cli.ts";

export const HANDSHAKE = "2025-11-25";
export const STATELESS = "2026-07-28";
export const NOTES = join(ROOT, "test/engine/scenarios/notes.mjs");
export const fixture = (name) => join(ROOT, `fixtures/servers/${name}.mjs`);

const ENDPOINTS = {
  stdio: { args: [] },
  http: { args: ["--http", "${port}"], url: "http://127.0.0.1:${port}/mcp" },
  sse: { args: ["--sse", "${port}"], url: "http://127.0.0.1:${port}/sse", transport: "sse" },
};

/** A registry entry whose server keeps a journal in `ID.jsonl`. */
export function entry(id, script, { over = "stdio", flags = [], ...rest } = {}) {
  const { args, ...endpoint } = ENDPOINTS[over];
  const allArgs = [script, "--journal", `${id}.jsonl`, ...flags, ...args];
  return { id, command: process.execPath, args: allArgs, protocol: HANDSHAKE, ...endpoint, ...rest };
}

/** One server on every transport, in each era that the transport has. */
export const everyWay = (script) => [
  entry("stdio", script, { protocol: [HANDSHAKE, STATELESS] }),
  entry("http", script, { over: "http", protocol: [HANDSHAKE, STATELESS] }),
  entry("sse", script, { over: "sse" }),
];
export const WAYS = [`stdio@${HANDSHAKE}`, `stdio@${STATELESS}`, `http@${HANDSHAKE}`, `http@${STATELESS}`, "sse"];

/** Runs one spec, given as YAML, through the command. Its cells share a session unless it says otherwise. */
export async function run(implementations, spec, { args = [], env = {} } = {}) {
  const folder = project({ "mcp-rigor.yaml": { implementations }, "specs/s.yaml": `isolation: shared${spec}` });
  const outcome = await folder.run(["test", ...args], env);
  const lines = (name) =>
    folder
      .read(name)
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
  const cases = Object.fromEntries((outcome.results?.cases ?? []).map((one) => [one.name, one]));
  const byCase = (read) => Object.fromEntries(Object.values(cases).map((one) => [one.name, read(one)]));
  const journal = (id) => lines(`${id}.jsonl`);
  return {
    ...outcome,
    folder,
    cases,
    lines,
    journal,
    /** By case, each distinct status of its cells with its reason, as in "failed: expectation". */
    verdicts: byCase(({ cells }) => [...new Set(Object.values(cells).map(verdictOf))].join(", ")),
    parities: byCase(({ parity }) => parity),
    /** The params of each tool call that a server received. */
    calls: (id) => journal(id).flatMap(({ method, params }) => (method === "tools/call" ? params : [])),
  };
}

function verdictOf({ status, reason }) {
  return reason ? `${status}: ${reason}` : status;
}

export const mismatchesOf = (cell) => cell.steps.flatMap(({ mismatches = [] }) => mismatches);
export const stepStatuses = (cell) => cell.steps.map(({ status }) => status);
