import { createServer } from "node:http";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { describe, expect, onTestFinished, test } from "vitest";
import { listenOnLoopback } from "../../src/engine/upstreams/server.ts";
import { runRecord } from "../../src/index.ts";
import { project, ROOT } from "../support/cli.ts";
import { inProcess } from "../support/in-process.ts";
import { leaks, outputsOf } from "./outputs.ts";
import { anthropic, github, jwt, random } from "./tokens.ts";

function secretsOf(name) {
  const [bearer, key, cookie, issued, early] = [1, 2, 3, 4, 5].map((at) => random(name + at));
  return {
    bearer,
    key,
    cookie,
    issued,
    early,
    password: random(`${name}6`, 9),
    file: random(`${name}7`, 10),
    form: github(name),
  };
}

const ALL = ["a", "b"].flatMap((name) => Object.values(secretsOf(name)));

function careless(files = {}) {
  const implementations = ["a", "b"].map((id) => ({
    id,
    command: process.execPath,
    args: [join(ROOT, "test/secrets/server.mjs"), "--mode", `${id}.json`],
    env: { API: "${upstream}" },
  }));
  const [a, b] = ["a", "b"].map((name) => ({ ...secretsOf(name), name }));
  return project({ "mcp-rigor.yaml": { implementations }, "a.json": a, "b.json": b, ...files });
}

test("a server's own secrets show in no output, and still differ", async () => {
  const wrong = { expect: { json: { path: "$.structuredContent.access_token", equals: "another" } } };
  const tools = [
    { name: "early", testCases: [{ name: "before any request", input: {} }] },
    {
      name: "me",
      testCases: [
        { name: "passes", input: {} },
        { name: "fails", input: {}, ...wrong },
      ],
    },
    { name: "save", testCases: [{ name: "file", input: { dir: "${sandbox}" }, isolation: "test" }] },
    { name: "crash", testCases: [{ name: "crash", input: {} }] },
  ];
  const folder = careless({ "specs/s.json": { isolation: "shared", tools } });
  const runs = [
    await folder.run(["test", "-v", "--trace", "--output-dir", "kept/red"], { GITHUB_ACTIONS: "true" }),
    await folder.run([
      "test",
      "--format",
      "json",
      "--update-baseline",
      "--baseline",
      "kept/baseline.yaml",
      "--output-dir",
      "kept/known",
    ]),
    await folder.run(["test", "-i", "a", "--tools", "me", "--case", "me/passes", "--output-dir", "kept/green"]),
  ];
  expect(leaks(outputsOf(folder, runs, "kept"), ...ALL)).toEqual([]);
  expect([runs[0].exitCode, runs[2].exitCode]).toEqual([1, 0]);
  expect(runs[0].results.cases[1].differences.map(({ path }) => path)).toEqual(
    expect.arrayContaining([
      "$.structuredContent.access_token",
      "sent[0].body.password",
      "sent[0].headers.authorization",
      "sent[0].headers.cookie",
      "sent[0].query.key",
    ]),
  );
  expect(folder.read("kept/green/results.json")).toMatch(/theme=dark.*page-0002|page-0002.*theme=dark/s);
});

describe("explore", () => {
  inProcess();

  test("leaves them out, and its own passwords in", async () => {
    const folder = careless();
    const found = await folder.run([
      "explore",
      "--tools",
      "login",
      "--tools",
      "me",
      "--budget",
      "10m",
      "--runs",
      "20",
      "--timeout",
      "30s",
      "--save",
      "kept/saved.yaml",
      "--output-dir",
      "kept",
    ]);
    const again = await folder.run(["test", "kept/saved.yaml", "--output-dir", "kept/again"]);
    expect(leaks(outputsOf(folder, [found, again], "kept"), ...ALL)).toEqual([]);
    const logins = ({ results }) => results.cases.filter(({ id }) => id.startsWith("login/"));
    expect(logins(found)).not.toEqual([]);
    expect(JSON.stringify(logins(found)) + folder.read("kept/saved.yaml")).not.toContain("[redacted:");
    expect(logins(again).map(({ parity }) => parity)).toEqual(logins(found).map(() => "diverge"));
  });
});

test("record leaves out those in arguments and replies", async () => {
  const given = [random("header"), github("variable"), anthropic("key"), jwt("reply")];
  const api = createServer((_, response) =>
    response
      .setHeader("content-type", "application/json")
      .end(JSON.stringify({ id: given[3], echo: secretsOf("a").bearer })),
  );
  const port = await listenOnLoopback(api);
  onTestFinished(() => api.close().closeAllConnections());
  const folder = careless();
  const [stdin, stdout] = [new PassThrough(), new PassThrough()];
  const upstreams = [`http://127.0.0.1:${port}`];
  const recording = runRecord({ cwd: folder.dir, out: "out/s.yaml", implementations: ["a"], upstreams, stdin, stdout });
  const input = {
    headers: [`Authorization: Bearer ${given[0]}`],
    command: `GITHUB_TOKEN=${given[1]} gh`,
    key: given[2],
  };
  stdin.write(
    `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "me", arguments: input } })}\n`,
  );
  stdout.once("data", () => stdin.end());
  expect((await recording).steps).toBe(1);
  expect(leaks(outputsOf(folder, [], "out"), ...given, ...ALL)).toEqual([]);
  expect(folder.read("out/s.yaml")).toMatch(
    /Bearer \$\{env\.AUTHORIZATION\}.*GITHUB_TOKEN=\$\{env\.GITHUB_TOKEN\w*\} gh/s,
  );
});
