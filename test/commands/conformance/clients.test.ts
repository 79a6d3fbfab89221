import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { PRELOAD } from "../../../src/commands/conformance/programs.ts";
import { project, ROOT } from "../../support/cli.ts";
import { conformance, FIXTURES, NODE, statusesOf, testWithSuite } from "./support.ts";

const client = (id, args, rest) => ({
  ...{ id, role: "client", protocol: "2025-11-25", command: process.execPath, ...rest },
  args: [join(FIXTURES, "faulty-client.mjs"), ...args],
});
const registry = (...implementations) => ({ "mcp-rigor.yaml": { version: 1, implementations } });
const ours = (...flags) => project().run(conformance("--config", join(ROOT, "configs/conformance.yaml"), ...flags));

/** The scenarios in which something passed and nothing failed, and the others. */
function tally({ checks }, id) {
  const own = checks.filter(({ implementation }) => implementation.endsWith(id));
  const has = (name, wanted) => own.some(({ profile, status }) => profile === name && status === wanted);
  const names = [...new Set(own.map(({ profile }) => profile))];
  const passing = names.filter((name) => has(name, "pass") && !has(name, "fail"));
  return { passing, others: names.filter((name) => !passing.includes(name)) };
}

testWithSuite("our session layer passes every scenario outside auth/", async () => {
  const { exitCode, results } = await ours("--scenario", "!auth/*", "--strict");
  expect(tally(results, "2025-11-25")).toEqual({
    passing: ["initialize", "tools_call", "elicitation-sep1034-client-defaults", "sse-retry"],
    others: [],
  });
  expect(tally(results, "2026-07-28")).toEqual({
    passing: [
      ...["tools_call", "request-metadata", "sep-2322-client-request-state", "http-standard-headers"],
      ...["http-custom-headers", "http-invalid-tool-headers", "json-schema-ref-no-deref"],
    ],
    others: [],
  });
  expect(exitCode).toBe(0);
});

testWithSuite(
  "our OAuth passes as many auth/ scenarios as docs/conformance.md says",
  async () => {
    const { exitCode, results } = await ours("--scenario", "auth/*");
    const extensions = [
      "client-credentials-jwt",
      "enterprise-managed-authorization",
      "dpop",
      "dpop-nonce",
      "wif-jwt-bearer",
    ];
    const others = extensions.map((name) => `auth/${name}`);
    const counts = ["2025-03-26", "2025-11-25", "2026-07-28"].map((revision) => tally(results, revision));
    expect(counts.map(({ passing }) => passing.length)).toEqual([2, 15, 26]);
    expect(counts.map((count) => count.others)).toEqual([[], others, others]);
    const page = readFileSync(join(ROOT, "docs/conformance.md"), "utf8");
    for (const count of counts) {
      expect(page).toContain(`| ${count.passing.length} of ${count.passing.length + count.others.length} |\n`);
    }
    expect(exitCode).toBe(0);
  },
  600_000,
);

testWithSuite("a client that ends badly fails, though every check passes; its words stay words", async () => {
  const words = ["two  spaces", "$HOME", "it's; echo `x`"];
  const folder = project(
    registry(
      client("fine", ["0"]),
      client("exits", ["4", ...words], { env: { API_KEY: "${env.KEY}" } }),
      client("killed", ["signal"]),
    ),
  );
  const env = { KEY: "hunter2-hunter2", UNSHARED: "seen" };
  const { exitCode, results } = await folder.run(conformance("--scenario", "initialize"), env);
  const endings = results.checks.filter(({ id }) => id === "initialize:scenario");
  expect(endings.map(({ status }) => status)).toEqual(["pass", "fail", "fail"]);
  expect(statusesOf(results, "exits")["initialize:mcp-client-initialization"]).toBe("pass");
  expect(endings[1].message).toBe("The client exited with code 4.");
  expect(JSON.parse(endings[1].evidence[0].text)).toEqual({
    scenario: "initialize",
    rest: words,
    API_KEY: "[redacted:KEY]",
  });
  expect(endings[2].evidence[0].text).toContain("ended by SIGKILL");
  expect(exitCode).toBe(1);
});

testWithSuite("a client that hangs fails, and one that is not there is an error", async () => {
  const folder = project(
    registry(client("hangs", ["never"]), client("gone", [], { command: "./absent", protocol: "auto" })),
  );
  const { exitCode, results } = await folder.run(conformance("--scenario", "initialize", "--timeout", "1s"));
  expect(results.checks.at(-1)).toMatchObject({ status: "fail", message: "The client did not end in time." });
  const columns = results.implementations.map(({ id, status }) => `${id} ${status}`);
  expect(columns).toEqual(["hangs ran", "gone@2025-11-25 error", "gone@2026-07-28 error"]);
  expect(exitCode).toBe(3);
});

testWithSuite("the suite's mock servers listen on this machine alone", () => {
  const listens =
    'const one = require("node:http").createServer().listen(0); console.log(one.address().address); one.close();';
  expect(execFileSync(NODE, ["-e", `{${PRELOAD}}${listens}`], { encoding: "utf8" }).trim()).toBe("127.0.0.1");
});
