import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { execa } from "execa";
import { expect } from "vitest";
import { parse } from "yaml";
import { CLI, project, startCli } from "../../support/cli.ts";
import { repository, SERVER, SPEC } from "../../support/repository.ts";
import { runAction, testWithBash } from "./support.ts";

const ENTRY = { id: "a", command: "node", args: ["server.mjs"], protocol: "2025-11-25" };

/** A shallow checkout of a trial merge, as GitHub makes it. No branch of the repository holds the change, as with a fork. */
function pullRequest(depth, prepare = (_origin) => () => {}) {
  const origin = repository({
    "server.mjs": SERVER,
    "answers.json": { say: { text: "before" } },
    "specs/say.yaml": SPEC,
    "mcp-rigor.yaml": { implementations: [ENTRY] },
    "package.json": { devDependencies: { "mcp-rigor": "*" } },
  });
  const change = prepare(origin);
  const base = origin.git("rev-parse", "HEAD");
  origin.git("checkout", "--detach");
  origin.write("answers.json", { say: { text: "after" } });
  change();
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
  return { checkout, git, base, env: { ...event, MCP_RIGOR_CACHE: runner.path("cache") } };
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

testWithBash("the action fetches the base's commit of a submodule, or fails", async () => {
  const inner = repository({ "server.mjs": SERVER, "answers.json": { say: { text: "before" } } });
  const local = ["-c", "protocol.file.allow=always"];
  const { checkout, git, env } = pullRequest(1, (origin) => {
    origin.git(...local, "submodule", "add", `file://${inner.dir}`, "inner");
    origin.write("mcp-rigor.yaml", { implementations: [{ ...ENTRY, args: ["server.mjs", "inner/answers.json"] }] });
    origin.commit();
    return () => {
      inner.write("answers.json", { say: { text: "after" } });
      inner.commit();
      origin.git("-C", "inner", "pull");
    };
  });
  git(...local, "submodule", "update", "--init", "--depth=1");
  git("-C", "inner", "remote", "rename", "origin", "gone");
  expect(await runAction(checkout, {}, env)).toMatchObject({
    exitCode: 2,
    stdout: expect.stringContaining("The base's commit of inner cannot be fetched."),
  });
  git("-C", "inner", "remote", "rename", "gone", "origin");
  expect((await runAction(checkout, {}, env)).exitCode).toBe(1);
});

testWithBash(
  "it fails for a checkout of another owner, and for a server that could be compared but is not",
  async () => {
    const link = project().path("link.mjs");
    const { checkout, env } = pullRequest(2, (origin) => {
      origin.write("server.mjs", `import ${JSON.stringify(link)};\n${SERVER}`);
      origin.commit();
      return () => origin.write("today.mjs", "");
    });
    const foreign = { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1", GIT_CONFIG_GLOBAL: "none", GIT_CONFIG_NOSYSTEM: "1" };
    const { exitCode, stdout } = await runAction(checkout, {}, { ...env, ...foreign });
    expect([exitCode, stdout.includes("safe.directory"), stdout.includes("fetch-depth")]).toEqual([2, true, false]);

    symlinkSync(checkout.path("today.mjs"), link);
    expect((await runAction(checkout, {}, env)).exitCode).toBe(2);
  },
);

testWithBash("init --ci in a subfolder writes the workflow at the root, and one for each project", async () => {
  const own = (name) => ({
    [`${name}/mcp-rigor.yaml`]: { implementations: [{ ...ENTRY, args: ["../../server.mjs"] }] },
    [`${name}/specs/say.yaml`]: SPEC,
    [`${name}/package.json`]: { devDependencies: { "mcp-rigor": "*" } },
  });
  const root = { "package.json": { workspaces: ["apps/*"] }, "package-lock.json": {}, "server.mjs": SERVER };
  const folder = repository({ ...root, ...own("apps/a"), ...own("apps/b") });
  for (const name of "aba") await startCli(["init", "--ci"], { cwd: folder.path(`apps/${name}`) });
  expect(readdirSync(folder.path(".github/workflows"))).toEqual(["mcp-rigor-apps-b.yml", "mcp-rigor.yml"]);
  expect(existsSync(folder.path("apps/a/.github"))).toBe(false);

  const { defaults, steps } = parse(folder.read(".github/workflows/mcp-rigor.yml")).jobs.parity;
  expect(defaults.run["working-directory"]).toBe("apps/a");
  expect(steps[2]).toEqual({ run: "npm ci", "working-directory": "." });
  expect(steps[5].run).toBe(
    "../../node_modules/.bin/mcp-rigor explore --output-dir test-results/explore --against git:base\n",
  );
  const corpus = "apps/a/test-results/explore/corpus";
  expect(steps.flatMap((step) => step.with?.path ?? [])).toEqual([corpus, corpus, "apps/a/test-results"]);
});
