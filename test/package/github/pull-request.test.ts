import { symlinkSync } from "node:fs";
import { execa } from "execa";
import { expect } from "vitest";
import { parse } from "yaml";
import { CLI, project } from "../../support/cli.ts";
import { repository, SERVER, SPEC } from "../../support/repository.ts";
import { runAction, testWithBash } from "./support.ts";

const ENTRY = { id: "a", command: "node", args: ["server.mjs"], protocol: "2025-11-25" };

/** A shallow checkout of a trial merge, as GitHub makes it. No branch of the repository holds the change, as with a fork. */
function pullRequest(depth) {
  const origin = repository({
    "server.mjs": SERVER,
    "answers.json": { say: { text: "before" } },
    "specs/say.yaml": SPEC,
    "mcp-rigor.yaml": { implementations: [ENTRY] },
    "package.json": { devDependencies: { "mcp-rigor": "*" } },
  });
  const base = origin.git("rev-parse", "HEAD");
  origin.git("checkout", "--detach");
  origin.write("answers.json", { say: { text: "after" } });
  origin.commit();
  const head = origin.git("rev-parse", "HEAD");
  origin.git(
    "update-ref",
    "refs/pull/1/merge",
    origin.git("commit-tree", "HEAD^{tree}", "-p", base, "-p", head, "-m", "merge"),
  );

  const checkout = project();
  const git = (...args) => origin.git("-C", checkout.dir, ...args);
  git("init");
  git("remote", "add", "origin", `file://${origin.dir}`);
  git("fetch", `--depth=${depth}`, "origin", "refs/pull/1/merge");
  git("checkout", "FETCH_HEAD");
  const runner = project({ "event.json": { pull_request: { base: { sha: base }, head: { sha: head } } } });
  const event = { GITHUB_EVENT_NAME: "pull_request", GITHUB_EVENT_PATH: runner.path("event.json") };
  return { checkout, base, env: { ...event, MCP_RIGOR_CACHE: runner.path("cache") } };
}

testWithBash("the action compares a lone server with the base, and says so where it cannot", async () => {
  const { checkout, base, env } = pullRequest(1);
  const { exitCode, summary } = await runAction(checkout, {}, env);
  expect(exitCode).toBe(1);
  expect(summary).toContain(`a@${base.slice(0, 12)}`);
  expect((await runAction(checkout, { against: "none" }, env)).exitCode).toBe(0);

  const outside = project({ "server.mjs": SERVER }).path("server.mjs");
  const args = `--server 'b=node ${outside}'`;
  expect(await runAction(checkout, { args }, env)).toMatchObject({
    exitCode: 0,
    summary: expect.stringMatching(/^> .* was not compared with its base/),
  });
});

testWithBash("so does the workflow that init --ci writes", async () => {
  const { checkout, env } = pullRequest(2);
  expect((await checkout.run(["init", "--ci"])).stdout).toContain("compares a pull request with its base");
  const { steps } = parse(checkout.read(".github/workflows/mcp-rigor.yml")).jobs.parity;
  expect(steps[0].with).toEqual({ "fetch-depth": 2 });
  checkout.write("node_modules/.bin/.keep", "");
  symlinkSync(CLI, checkout.path("node_modules/.bin/mcp-rigor"));
  const { run } = steps.find((step) => step.run?.includes("--against"));
  const { exitCode } = await execa("bash", ["-e", "-c", run], { cwd: checkout.dir, env, reject: false });
  expect([exitCode, checkout.json("test-results/results.json").cases[0].groups]).toEqual([1, [["a@base"], ["a"]]]);
});
