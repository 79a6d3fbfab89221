import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { isRunning } from "../protocol/session/servers.ts";
import { project, ROOT } from "./cli.ts";

export const REPORTS = ["junit.xml", "report.html", "results.json", "summary.md"];
export const SOON = { timeout: 60_000, interval: 20 };

export const fixturePath = (name) => join(ROOT, "fixtures/servers", `${name}.mjs`);

/** A registry entry for a fixture server, which keeps a journal under its id. */
export function server(fixture, { id = fixture, flags = [], http = false, ...entry } = {}) {
  const listens = http ? ["--http", "${port}"] : [];
  return {
    id,
    command: process.execPath,
    args: [fixturePath(fixture), "--journal", `${id}.journal`, ...listens, ...flags],
    ...(http && { url: "http://127.0.0.1:${port}/mcp" }),
    ...entry,
  };
}

/** A test that calls one tool. */
export function call(name, tool = name, input = {}, step = {}) {
  return { name, steps: [{ tool: { name: tool, arguments: input }, ...step }] };
}

/** A test that passes only on its own answer. */
export function echo(name, text = name) {
  return call(name, "echo", { text }, { assert: { json: { path: "$.content[0].text", equals: text } } });
}

/** A project whose runs keep their temporary files in its own `tmp`. */
export function matrix(implementations, tests, { registry = {}, spec = {} } = {}) {
  const folder = project({
    "mcp-rigor.yaml": { implementations, ...registry },
    "specs/s.json": { isolation: "shared", tests, ...spec },
  });
  const tmp = folder.path("tmp");
  mkdirSync(tmp);
  const env = { TMPDIR: tmp, TEMP: tmp };
  const journal = (id = implementations[0].id) =>
    (existsSync(folder.path(`${id}.journal`)) ? folder.read(`${id}.journal`) : "")
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  const starts = (id?) => journal(id).flatMap(({ started }) => started ?? []);
  const pids = () =>
    implementations.flatMap(({ id }) => journal(id).flatMap(({ started, children }) => started ?? children ?? []));
  return {
    ...folder,
    env,
    journal,
    starts,
    running: () => pids().filter(isRunning),
    leftovers: () => [...pids().filter(isRunning), ...readdirSync(tmp)],
    test: (flags = [], more = {}) => folder.run(["test", ...flags], { ...env, ...more }),
    startTest(flags = []) {
      const runner = folder.start(["test", ...flags], env);
      onTestFinished(() => void runner.kill("SIGKILL"));
      return runner;
    },
  };
}

/** By case name: `passed`, or else the cell's reason. */
export function verdicts({ cases, implementations }, id = implementations[0].id) {
  return Object.fromEntries(cases.map(({ name, cells }) => [name, cells[id].reason ?? cells[id].status]));
}

export function cellOf({ cases, implementations }, name, id = implementations[0].id) {
  return cases.find((one) => one.name === name).cells[id];
}
