import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "../../support/cli.ts";
import { action, outputsIn, REGISTRY, runAction, SPEC, startAction, testWithBash } from "./support.ts";

const FILES = { "mcp-rigor.yaml": REGISTRY, "specs/say.yaml": SPEC };

test("no input is written into a script, and only `artifact` uploads", () => {
  const { steps } = action.runs;
  for (const { run } of steps) expect(run ?? "").not.toContain("${{");
  expect(steps.filter(({ uses }) => uses?.includes("upload")).map((step) => step.if)).toEqual([
    expect.stringContaining("inputs.artifact != ''"),
  ]);
  expect(action.inputs.artifact.default).toBeUndefined();
});

testWithBash("each search has a cache of its corpus, which a red run saves too", async () => {
  const folder = project({ "sub/.keep": "" });
  const { steps } = action.runs;
  const place = async (given) => {
    await startAction(folder, { command: "explore", "working-directory": "sub", ...given }, {}, "corpus-place");
    return Object.fromEntries(
      folder
        .read("runner/output")
        .split("\n")
        .map((line) => line.split("=")),
    );
  };
  const [one, two] = [await place({ args: "--shard 1/2" }), await place({ args: "--shard 2/2" })];
  expect(one.path).toBe(folder.path("sub/test-results/corpus"));
  expect(one.prefix).not.toBe(two.prefix);
  const order = steps.flatMap(({ id, uses }) => /cache\/(\w+)/.exec(uses)?.[1] ?? (id === "run" ? id : []));
  expect(order).toEqual(["restore", "run", "save"]);
  expect(steps.find(({ uses }) => uses?.includes("save")).if).toContain("!cancelled()");
});

testWithBash("a job for each listed implementation merges to the divergence that none of them saw", async () => {
  const folder = project(FILES);
  const listed = await runAction(folder, { command: "list-implementations" });
  expect(listed).toMatchObject({ exitCode: 0, summary: "", outputs: { ids: "go,rust" } });
  for (const { id } of JSON.parse(listed.outputs.matrix)) {
    const job = await runAction(folder, { implementations: id, "output-dir": `jobs/job-${id}`, summary: "false" });
    expect(job).toMatchObject({ exitCode: 0, summary: "", outputs: { reports: folder.path(`jobs/job-${id}`) } });
  }
  const merge = { command: "merge", files: "jobs/**/results.json\n", implementations: listed.outputs.ids };
  const merged = await runAction(folder, merge);
  expect(merged).toMatchObject({ exitCode: 1, outputs: { "exit-code": "1", reports: folder.path("test-results") } });
  expect(merged.summary).toBe(folder.read("test-results/summary.md"));
  expect(merged.stdout).toMatch(/^::error file=specs\/say.yaml,line=5,/m);

  const short = await runAction(folder, { ...merge, files: "jobs/job-go" });
  expect(short.exitCode).toBe(2);
  expect(short.stderr).toContain('No file has results of "rust"');

  const alone = await runAction(folder, { command: "merge", files: "jobs/job-go" });
  expect(alone).toMatchObject({ exitCode: 4, summary: expect.stringMatching(/^## ⚠️ mcp-rigor merge: inconclusive/) });
});

testWithBash("annotations start at the repository, whatever the working directory", async () => {
  const folder = project({ "in here/mcp-rigor.yaml": REGISTRY, "in here/specs/say.yaml": SPEC });
  const { stdout, outputs } = await runAction(folder, { "working-directory": "in here" });
  expect(stdout).toMatch(/^::error file=in here\/specs\/say.yaml,line=5,col=9,title=/m);
  expect(outputs.reports).toBe(folder.path("in here/test-results"));
});

testWithBash("inputs stay text", async () => {
  const name = "$(touch ran) `touch ran`; $HOME *";
  const spec = {
    tools: [
      {
        name: "say",
        testCases: [
          { name, input: {} },
          { name: "another", input: {} },
        ],
      },
    ],
  };
  const folder = project({ "a $(touch ran).yaml": REGISTRY, "specs/say.yaml": spec });
  const inputs = { config: "a $(touch ran).yaml", "output-dir": "out; touch ran", args: `--grep '${name}'` };
  expect((await runAction(folder, inputs)).exitCode).toBe(0);
  expect(folder.json("out; touch ran/results.json").cases.map((one) => one.name)).toEqual([name]);
  expect(existsSync(folder.path("ran"))).toBe(false);
});

testWithBash("an earlier green run is neither shown nor offered for upload", async () => {
  const folder = project(FILES);
  expect((await runAction(folder, { args: "--grep agrees" })).summary).toMatch(/^## ✅/);
  const { exitCode, summary, outputs } = await runAction(folder, { implementations: "zig" });
  expect({ exitCode, outputs }).toEqual({ exitCode: 2, outputs: { "exit-code": "2" } });
  expect(summary).toBe("## ❌ mcp-rigor stopped with exit code 2\n\nThe job's log says why.\n\n");
});

for (const [inputs, message] of [
  [{ command: "--version" }, '"command" must be one of test, merge'],
  [{ args: "--strict || true" }, '"args" cannot be split: | needs a shell'],
  [{ args: "--output-dir=x" }, 'Use the input "output-dir"'],
  [{ command: "merge", files: "100%/*.json" }, 'nothing matches "100%25/*.json"'],
  [{ files: "specs" }, '"files" is for merge and report'],
  [{ summary: "no" }, '"summary" must be true or false'],
]) {
  testWithBash(`refuses ${JSON.stringify(inputs)}`, async () => {
    const { exitCode, stdout } = await runAction(project(FILES), inputs);
    expect(exitCode).toBe(2);
    expect(stdout).toMatch(/^::error title=mcp-rigor::.*$/);
    expect(stdout).toContain(message);
  });
}

testWithBash("a cancelled job still reports what finished", async () => {
  const folder = project(FILES);
  const waits = { name: "waits", input: { path: folder.path("started"), "*": { write: "now", hang: true } } };
  folder.write("specs/say.yaml", { tools: [{ name: "say", testCases: [waits] }] });
  const running = startAction(folder);
  await expect.poll(() => existsSync(folder.path("started")), { timeout: 60_000 }).toBe(true);
  running.kill("SIGTERM");
  expect((await running).exitCode).toBe(143);
  expect(outputsIn(folder)["exit-code"]).toBe("143");
  expect(folder.read("runner/summary")).toMatch(/^## ❌ mcp-rigor test: interrupted/);
});
