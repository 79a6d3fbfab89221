import { describe, expect, test } from "vitest";
import { project } from "../support/cli.ts";
import { call, cellOf, echo, fixturePath, matrix, server, verdicts } from "../support/faulty.ts";
import { leaks, outputsOf } from "./outputs.ts";

// Made up. No eight characters in a row of any of its spellings may show.
const SECRET = 'Zq7vKx2wPm9/"Rt4yBn8+é Lc5dHs3jUf6';
const TOKEN = "Wd8mQa4zXe7rVt2k";
const FAILS = { assert: { status: "error" } };

test("a secret shows in no spelling in any output", async () => {
  const env = { SECRET: "${env.MADE_UP}" };
  const dies = { command: process.execPath, args: ["-e", "throw process.argv[1]", "${env.MADE_UP}"] };
  const folder = matrix(
    [
      server("faulty", { env }),
      server("faulty", { id: "http", env, http: true, headers: { Authorization: `Bearer ${TOKEN}` } }),
      { id: "unstarted", ...dies },
      { id: "unbuilt", command: "none", build: dies },
    ],
    [
      call("diverges", "spell_secret", { folder: "${sandbox}" }),
      call("fails", "spell_secret", {}, { assert: { json: { path: "$.content[0].text", equals: "${env.MADE_UP}" } } }),
      call("is cut", "echo", { text: `${"x".repeat(985)}\${env.MADE_UP}${"x".repeat(20_000)}` }, FAILS),
      call("crash"),
    ],
    { registry: { baseline: "kept/baseline.yaml" } },
  );
  folder.write("none.yaml", "entries: []");
  const variables = { MADE_UP: SECRET, GITHUB_ACTIONS: "true" };
  const run = (...args) => folder.run(args, variables);
  const runs = [
    await run("test", "-v", "--trace", "--update-baseline", "--output-dir", "kept/updated"),
    await run("test", "-v", "--baseline", "none.yaml", "--output-dir", "kept/red"),
    await run("report", "kept/red", "--output-dir", "kept/again"),
    await run("list-implementations"),
    await run("list-implementations", "--json"),
  ];
  expect(runs.slice(0, 2).map(({ exitCode }) => exitCode)).toEqual([3, 3]);
  expect(leaks(outputsOf(folder, runs, "kept"), SECRET, TOKEN)).toEqual([]);
  const trace = `kept/updated/${cellOf(runs[0].results, "diverges").trace}`;
  for (const file of [
    trace,
    "kept/baseline.yaml",
    "kept/red/results.json",
    "kept/red/junit.xml",
    "kept/red/report.html",
  ]) {
    expect(folder.read(file)).toContain("[redacted:MADE_UP");
  }
});

test("a secret in a flag shows in no rerun command", async () => {
  const folder = matrix([server("plain")], [call("fails", "echo", {}, FAILS)]);
  const line = `a=API_KEY=${TOKEN} "${process.execPath}" "${fixturePath("plain")}"`;
  const run = await folder.test(["--server", line]);
  expect(run.stdout).toMatch(/rerun .*API_KEY=\[redacted:API_KEY\]/);
  expect(leaks(outputsOf(folder, [run], "test-results"), TOKEN)).toEqual([]);
});

test.for([
  ["a flag that is unknown", ["test", `--token=${TOKEN}`], {}],
  ["a flag's bad value", ["test", "--timeout", `API_KEY=${TOKEN}`], {}],
  ["a server without an id", ["diff", "--server", `http://me:${TOKEN}@127.0.0.1/mcp`], {}],
  [
    "a registry's line",
    ["diff"],
    { "mcp-rigor.yaml": `implementations: [{ id: a, comand: x, env: { API_KEY: ${TOKEN} } }]` },
  ],
  ["a line that is not YAML", ["diff"], { "mcp-rigor.yaml": `headers: { Authorization: "Bearer ${TOKEN}" ]` }],
  ["a list of secrets", ["diff"], { "mcp-rigor.yaml": `redact: [${TOKEN}, 5, { patern: a }]` }],
  [
    "a spec's line",
    ["test"],
    {
      "mcp-rigor.yaml": { implementations: [{ id: "a", command: "none" }], redact: [TOKEN] },
      "specs/s.yaml": `tools: [{ name: a, testCases: [{ name: b, inptu: { text: ${TOKEN} } }] }]`,
    },
  ],
])("a usage error does not quote the secret in %s", async ([, args, files]) => {
  const run = await project(files).run(args);
  expect([run.exitCode, run.stderr]).toEqual([2, expect.stringContaining("error:")]);
  expect(leaks([["stderr", run.stderr]], TOKEN)).toEqual([]);
});

describe("a spec's inputs", () => {
  const sending = (name, input, text) => call(name, "blurt", { ...input, text }, FAILS);

  test("under a credential's name are sent, and not shown", async () => {
    const values = ["Hn4bTy7cMw2q", "Jk9sRe3vLp6x", "Gu5fDa8zNo1i", "7391582640", "Ci6tYs2gEb9h"];
    const folder = matrix(
      [server("faulty")],
      [
        sending("plain", { password: values[0] }, values[0]),
        sending("nested", { account: [{ apiKey: values[1] }] }, values[1]),
        { ...sending("row ${n}", { token: "${value}" }, "${value}"), each: [{ n: 1, value: values[2] }] },
        sending("number", { pin: Number(values[3]) }, values[3]),
        sending("address", { database: `postgres://me:${values[4]}@127.0.0.1/db` }, values[4]),
      ],
    );
    const run = await folder.test(["-v", "--trace"]);
    expect(run.results.summary.failed).toBe(5);
    expect(leaks(outputsOf(folder, [run], "test-results"), ...values)).toEqual([]);
    for (const value of values) expect(folder.read("faulty.journal")).toContain(value);
  });

  test("that are no credentials do not shred the report", async () => {
    const input = {
      key: "fruit-17",
      issueKey: "PROJ-1234",
      pageToken: "page-0002",
      password: "wrong",
      maxTokens: 4096,
    };
    const named = {
      ...sending("refuses ${password}", { password: "${password}" }, "no"),
      each: [{ password: "12345678" }],
    };
    const folder = matrix([server("faulty")], [sending("a", input, Object.values(input).join(" ")), named]);
    const { results } = await folder.test([], { LEVEL: "error" });
    expect(results.summary.failed).toBe(2);
    expect(JSON.stringify(results)).not.toContain("[redacted:");
  });
});

test("a pattern sees a text as it reads, also in a trace", async () => {
  const folder = matrix([server("plain")], [echo("a", `line\nsk${TOKEN}`)], {
    registry: { redact: [{ pattern: "\\bsk\\w{16}$" }] },
  });
  const run = await folder.test(["--trace"]);
  expect(verdicts(run.results)).toEqual({ a: "passed" });
  expect(leaks(outputsOf(folder, [run], "test-results"), TOKEN)).toEqual([]);
});

test("a server's hostile text stays plain text in every report", async () => {
  const folder = matrix(
    [server("faulty", { env: { SECRET: TOKEN } })],
    [call("hostile_text", "hostile_text", {}, FAILS)],
  );
  const run = await folder.test(["-v"], { GITHUB_ACTIONS: "true" });
  const outputs = outputsOf(folder, [run], "test-results");
  expect([outputs.length, leaks(outputs, TOKEN)]).toEqual([5, []]);
  for (const [name, text] of outputs) {
    expect(text, name).toContain("injected");
    expect(text, name).not.toMatch(/(?![\n\t])\p{Cc}|^\s*::error::injected/mu);
  }
  expect(folder.read("test-results/junit.xml")).toContain("]]&gt; &lt;/script&gt;");
  expect(folder.read("test-results/report.html")).not.toContain("]]> </script>");
});

test("a secret inside a variable of a flag shows in no report or rerun command", async () => {
  const folder = matrix([server("plain")], [call("fails", "echo", { text: `got ${TOKEN}` }, FAILS)]);
  const headers = `HEADERS='{"Authorization":"Bearer ${TOKEN}"}'`;
  const run = await folder.test(["--server", `a=${headers} "${process.execPath}" "${fixturePath("plain")}"`]);
  expect([run.exitCode, run.results.rerun.join(" ")]).toEqual([
    1,
    expect.stringContaining("Bearer [redacted:HEADERS-"),
  ]);
  expect(leaks(outputsOf(folder, [run], "test-results"), TOKEN)).toEqual([]);
});
