import { expect, test } from "vitest";
import { project } from "../support/cli.ts";
import { repository, testWithGit } from "../support/repository.ts";
import { coverageOf, JAVASCRIPT, marked, missedIn, NODE_PROJECT, registryOf } from "./servers.ts";

const plain = { command: "node", args: ["server.js"] };

test("the minimum applies to the reference, or else to each server, and one that is not measured cannot meet it", async () => {
  const entries = {
    plain,
    hidden: { command: "env", args: ["-i", process.execPath, "server.js"] },
  };
  const folder = project({ ...NODE_PROJECT, "mcp-rigor.yaml": registryOf(entries) });

  const each = await folder.run(["test", "--min-coverage", "64"]);
  expect(each.exitCode).toBe(4);
  expect(each.stdout).toContain("63.6% of its lines ran, and the minimum is 64%.");
  expect(each.results.gaps.map(({ subject, reason }) => `${subject} ${reason}`)).toEqual([
    "plain low-coverage",
    "hidden unmeasured",
  ]);
  expect(coverageOf(each.results, "hidden")).toEqual({ unmeasured: expect.stringContaining("left no data") });

  expect((await folder.run(["test", "--min-coverage", "63", "--reference", "plain"])).exitCode).toBe(0);
  expect((await folder.run(["test", "--min-coverage", "0", "--reference", "hidden"])).exitCode).toBe(4);
  const refused = await folder.run(["test", "--min-coverage", "101"]);
  expect([refused.exitCode, refused.stderr]).toEqual([2, expect.stringContaining("from 0 to 100")]);
}, 60_000);

test("merge adds up the shards' coverage, and the source is redacted with its lines in place", async () => {
  const secret = "first-half-of-a-key\nsecond-half-of-a-key";
  const folder = project({
    ...NODE_PROJECT,
    "server.js": `const key = \`${secret}\`;\n${JAVASCRIPT}`,
    "mcp-rigor.yaml": registryOf({ plain }, { redact: [secret] }),
  });
  const shard = (k) => folder.run(["test", "--min-coverage", "60", "--shard", `${k}/2`, "--output-dir", `job${k}`]);
  const jobs = await Promise.all([shard(1), shard(2)]);
  expect(jobs.map(({ results }) => coverageOf(results, "plain").covered).sort()).toEqual([5, 6]);

  const { exitCode, results } = await folder.run(["merge", "job1", "job2", "-i", "plain"]);

  expect([exitCode, results.minCoverage]).toEqual([0, 60]);
  expect(missedIn(results, "plain")["server.js"]).toEqual(marked(JAVASCRIPT));
  expect(folder.read("test-results/coverage/plain/lcov.info")).toContain("DA:7,2\n");
  for (const name of ["results.json", "report.html"])
    expect(folder.read(`job1/${name}`)).not.toContain("half-of-a-key");
}, 60_000);

testWithGit(
  "against a commit, the changed lines that never ran are named, and the minimum applies to them",
  async () => {
    const folder = repository({ ...NODE_PROJECT, "mcp-rigor.yaml": registryOf({ plain }) });
    const edited = JAVASCRIPT.replace("return used();", "// A comment is no change.\n    return used(1);").replace(
      '"unknown"',
      '"odd"',
    );
    folder.write("server.js", edited);

    const { exitCode, results, stdout } = await folder.run(["test", "--against", "git:main", "--min-coverage", "60"]);

    expect(exitCode).toBe(4);
    expect(coverageOf(results, "plain")).toMatchObject({ covered: 7, changed: 2, changedCovered: 1 });
    expect(coverageOf(results, "plain@main")).toBeUndefined();
    expect(stdout).toContain("50% of its changed lines ran");
    expect(folder.read("test-results/summary.md")).toMatch(/1 of 2 changed lines ran.*never ran server\.js:11\n/s);
  },
  60_000,
);
