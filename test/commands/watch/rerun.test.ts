import { existsSync, rmSync } from "node:fs";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { freePort, isListening } from "../../../src/protocol/wire/port.ts";
import { caseOf, registryOf, serverSource, specOf, twoServers, until, watching } from "./support.ts";

const verdictsOf = ({ exitCode, problems, summary, answers, surface, cases }) => ({
  ...{ exitCode, problems, summary, answers, surface },
  cases: cases.map(({ id, parity, groups, differences }) => ({ id, parity, groups, differences })),
});

test("a source change rebuilds and reruns its own column, and reports what a whole run would", async () => {
  const folder = twoServers();
  const watch = watching(folder);
  expect((await watch.rest()).ran).toEqual(["a plain", "a word", "b build", "b plain", "b word"]);

  const broken = await watch.edit("b/source.mjs", serverSource("b", "wrong"));
  expect(broken.ran).toEqual(["b build", "b plain", "b word"]);
  expect(broken.text).toContain("Changed: b/source.mjs");
  expect(broken.text).toMatch(/Broke +b: say\/word \(differs at \$\.content\[0\]\.text\)/);
  expect(broken.text).toContain("2 results are kept from earlier runs");

  const added = await watch.edit("specs/say.json", specOf([caseOf("new"), caseOf("word"), caseOf("plain")]));
  expect(added.ran).toEqual(["a new", "b new"]);
  expect(added.results.exitCode).toBe(1);
  expect(added.text).toContain("Nothing was mended, and nothing broke.");

  const mended = await watch.edit("a/source.mjs", serverSource("a", "wrong"));
  expect(mended.ran).toEqual(["a new", "a plain", "a word"]);
  expect(mended.text).toMatch(/Mended +b: say\/word/);

  const last = await watch.edit("a/source.mjs", serverSource("a", "other"));
  watch.child.kill("SIGINT");
  expect((await watch.child).exitCode).toBe(130);
  expect(verdictsOf(last.results)).toEqual(verdictsOf((await folder.run(["test"])).results));
});

test("a shared session runs again as a whole when one of its cases goes", async () => {
  const count = caseOf("count", { expect: { content: [{ text: "2" }] } });
  const watch = watching(twoServers({ "specs/say.json": specOf([caseOf("first"), count], { isolation: "shared" }) }));
  expect((await watch.rest()).results.exitCode).toBe(0);
  const { ran, results } = await watch.edit("specs/say.json", specOf([count], { isolation: "shared" }));
  expect(ran).toEqual(["a count", "b count"]);
  expect(results.summary.failed).toBe(2);
});

test("a warning from a cell that no change touched still fails --strict", async () => {
  const noisy = serverSource("a", "right", 'if (key === "plain") console.log("stray");');
  const watch = watching(twoServers({ "a/source.mjs": noisy }), ["--strict"]);
  expect((await watch.rest()).results.exitCode).toBe(1);
  expect((await watch.edit("b/source.mjs", `${serverSource("b", "right")}\n`)).results.exitCode).toBe(1);
  const { results } = await watch.edit("specs/say.json", specOf([caseOf("plain"), caseOf("new")]));
  expect(results.problems).toEqual(["1 warning fails --strict."]);
  expect((await watch.edit("specs/say.json", specOf([caseOf("new")]))).results.exitCode).toBe(0);
});

test("the baseline and the registry are followed, and a dropped case is not called mended", async () => {
  const registry = (b = {}) => registryOf({ baseline: "baseline.yaml", b });
  const baseline = (entries) => ({ version: 1, entries });
  const watch = watching(
    twoServers({
      "mcp-rigor.yaml": registry(),
      "baseline.yaml": baseline([]),
      "b/source.mjs": serverSource("b", "wrong"),
    }),
  );
  await watch.rest();
  const excused = await watch.edit(
    "baseline.yaml",
    baseline([{ implementation: "b", case: "say/word", kind: "value" }]),
  );
  expect([excused.ran, excused.results.exitCode]).toEqual([[], 0]);
  expect(excused.text).toMatch(/Excused +b: say\/word/);
  expect((await watch.edit("baseline.yaml", baseline([]))).text).toMatch(/Broke +b: say\/word/);
  expect((await watch.edit("mcp-rigor.yaml", registry({ env: { X: "1" } }))).ran).toEqual([
    "b build",
    "b plain",
    "b word",
  ]);
  const { text } = await watch.edit("specs/say.json", specOf([caseOf("plain")]));
  expect(text).toMatch(/Dropped +b: say\/word/);
  expect(text).not.toContain("Mended");
});

test("it outlives a broken registry, spec and build, and loses no edit made meanwhile", async () => {
  const watch = watching(twoServers({ "mcp-rigor.yaml": "implementations: [" }));
  expect((await watch.rest()).errors).toContain("mcp-rigor.yaml:1");
  expect((await watch.edit("mcp-rigor.yaml", registryOf())).results.exitCode).toBe(0);

  expect((await watch.edit("specs/say.json", "{")).errors).toContain("specs/say.json:1");
  expect((await watch.edit("b/source.mjs", serverSource("b", "wrong"))).ran).toEqual([]);
  const resumed = await watch.edit("specs/say.json", specOf([caseOf("word"), caseOf("plain")]));
  expect(resumed.text).toMatch(/Broke +b: say\/word/);

  const unbuilt = await watch.edit("b/source.mjs", "oops(");
  expect(unbuilt.results.exitCode).toBe(3);
  expect(unbuilt.text).toMatch(/Broke +b \(could not be built\)/);
  expect(unbuilt.text).not.toMatch(/Mended|Dropped/);
  const rebuilt = await watch.edit("b/source.mjs", serverSource("b", "right"));
  expect(rebuilt.text).toMatch(/Mended +b\n.*Mended +b: say\/word/);
});

test("kept cells are errors once their server no longer starts, and keep their traces until then", async () => {
  const folder = twoServers();
  const watch = watching(folder, ["--trace"]);
  await watch.rest();
  const { results } = await watch.edit("b/source.mjs", `${serverSource("b", "right")}\n`);
  expect(existsSync(folder.path(`test-results/${results.cases[0].cells.a.trace}`))).toBe(true);

  await watch.edit("mcp-rigor.yaml", registryOf({ b: { watch: ["source.mjs"] } }));
  rmSync(folder.path("b/built.mjs"));
  const lost = await watch.edit("specs/say.json", specOf([caseOf("word"), caseOf("new")]));
  expect(lost.results.cases.map(({ cells }) => cells.b.reason)).toEqual(["not-started", "not-started"]);
});

test("a deployment, which can change unseen, is asked again in every run", async () => {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}/mcp`;
  const folder = twoServers({ "mcp-rigor.yaml": registryOf({ a: { url, command: undefined, args: undefined } }) });
  const server = execa(process.execPath, ["source.mjs", "--http", `${port}`], { cwd: folder.path("a"), reject: false });
  onTestFinished(async () => void (server.kill() && (await server)));
  await until(async () => expect(await isListening(new URL(url))).toBe(true));
  const watch = watching(folder, ["--grep", "word"]);
  await watch.rest();
  expect((await watch.edit("b/source.mjs", serverSource("b", "wrong"))).ran).toEqual(["a word", "b build", "b word"]);
});

test("cells that --bail skipped are run once the failure is mended", async () => {
  const word = caseOf("word", { expect: { content: [{ text: "right" }] } });
  const folder = twoServers({
    "specs/say.json": specOf([word, caseOf("plain")]),
    "a/source.mjs": serverSource("a", "wrong"),
  });
  const watch = watching(folder, ["--bail", "--parallel-impls", "1", "--parallel-tests", "1"]);
  expect((await watch.rest()).results.summary.skipped).toBe(3);
  const { results } = await watch.edit("a/source.mjs", serverSource("a", "right"));
  expect(results.summary).toMatchObject({ passed: 4, skipped: 0 });
});

test.for([
  [["--update-baseline"], "would excuse whatever an edit breaks"],
  [["--config", "none/absent.yaml"], "absent.yaml"],
])("--watch with %j is refused", async ([args, message]) => {
  const { exitCode, stderr } = await twoServers().run(["test", "--watch", ...args]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
});
