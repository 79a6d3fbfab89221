import { expect, test } from "vitest";
import { runExplore } from "../../../src/index.ts";
import { project } from "../../support/cli.ts";
import { idsOf, object, STRING, servers, EXPLORE as UNHURRIED, variant } from "./support.ts";

const registry = (...bugs) => ({ version: 1, implementations: [variant("right"), variant("port", ...bugs)] });
const EXPLORE = [...UNHURRIED, "--runs", "80"];
const echo = { say: { input: object({ text: STRING }), run: "({ text }) => `${text}`" } };

test.each(["found.yaml", "found.json"])("--save %s gives a spec that fails until the port is mended", async (file) => {
  const bugs = ["through-a-double", "refuses-30.0", "nul-ends-text", "drops-bom"];
  const folder = project({ "mcp-rigor.yaml": registry(...bugs) });
  const found = await folder.run([...EXPLORE, "-t", "calculate,measure,read_lines", "--save", file]);
  expect(folder.read(file)).toContain("9007199254740993");
  const failing = await folder.run(["test", file]);
  expect([failing.exitCode, idsOf(failing).sort()]).toEqual([1, idsOf(found).sort()]);
  expect(failing.results.summary.diverge).toBeGreaterThanOrEqual(bugs.length);
  expect(failing.results.summary.agree).toBe(0);
  folder.write("mcp-rigor.yaml", registry());
  expect((await folder.run(["test", file])).exitCode).toBe(0);
});

test("--save adds to a spec, keeps what it holds, and adds nothing twice", async () => {
  const head = "# Mine\ntools:\n- name: measure\n  testCases:\n  - { name: mine, input: { text: '30.0' } } # kept\n";
  const tail = "isolation: shared\n";
  const folder = project({ "mcp-rigor.yaml": registry("utf16-length"), "own.yaml": head + tail });
  await folder.run([...EXPLORE, "-t", "measure", "--save", "own.yaml"]);
  const saved = folder.read("own.yaml");
  expect([saved.startsWith(head), saved.endsWith(tail)]).toEqual([true, true]);
  expect(idsOf(await folder.run(["test", "own.yaml"]))).toEqual(["measure/mine", 'measure/{"text":"😀"}']);
  const { stdout } = await folder.run([...EXPLORE, "-t", "measure", "--save", "own.yaml"]);
  expect([folder.read("own.yaml"), stdout.includes("nothing new to save")]).toEqual([saved, true]);
});

test("a secret in a case's input is saved by its name", async () => {
  const tool = (answer) => ({
    say: { input: object({ key: STRING }), run: `({ key }) => key === "s3cret-value" ? "${answer}" : refusal` },
  });
  const files = {
    "specs/say.yaml": { tools: [{ name: "say", testCases: [{ name: "x", input: { key: "${env.API_KEY}" } }] }] },
  };
  const folder = servers({ a: tool("a"), b: tool("b") }, { files });
  const { stdout } = await folder.run([...EXPLORE, "--save", "found.yaml"], { API_KEY: "s3cret-value" });
  expect(folder.read("found.yaml")).toContain('input: {"key":"${env.API_KEY}"}');
  expect(stdout + folder.read("found.yaml") + folder.read("test-results/results.json")).not.toContain("s3cret");
});

test.each([
  [["-t", "sya"], 'Did you mean "say"?'],
  [["--runs", "0"], "1 or more"],
  [["--save", "found.txt"], "End its name in .yaml"],
  [["--save", "mcp-rigor.yaml"], "implementations"],
  [["none.yaml"], "none.yaml"],
])("%j is refused", async (args, text) => {
  const folder = servers({ a: echo });
  const before = folder.read("mcp-rigor.yaml");
  const { exitCode, stderr } = await folder.run(["explore", ...args]);
  expect([exitCode, folder.read("mcp-rigor.yaml")]).toEqual([2, before]);
  expect(stderr).toContain(text);
});

test("the same seed sends the same inputs", async () => {
  const [one, two] = [servers({ a: echo }), servers({ a: echo })];
  await Promise.all([one.explore(), two.explore()]);
  expect(one.calls("a").length).toBeGreaterThanOrEqual(60);
  expect(one.calls("a").map((call) => call.arguments)).toEqual(two.calls("a").map((call) => call.arguments));
});

test("a tool that a port lacks fails the run, though the budget ends before its turn", async () => {
  const slow = { ...echo.say, run: "() => new Promise((done) => setTimeout(done, 300, 'ok'))" };
  const { results } = await servers({ a: { slow, ...echo }, b: { slow } }).explore("--budget", "100ms");
  expect(results.exploration.tools.at(-1)).toMatchObject({ name: "say", validInputs: 0, compared: false });
  expect(results.problems.join()).toContain("listed item differs");
});

test("the budget ends a search, says so, and is shared among the tools", async () => {
  const slow = { ...echo.say, run: "({ text }) => new Promise((done) => setTimeout(done, 20, `${text}`))" };
  const { results } = await servers({ a: { one: slow, two: slow } }).explore("--runs", "100000", "--budget", "4s");
  expect(results.exploration.tools.map(({ validInputs }) => validInputs > 0)).toEqual([true, true]);
  expect(results.notes.join()).toContain("The budget of 4 s ended before the inputs of one, two did.");
});

test("a server that cannot start is an error, and the others are still explored", async () => {
  const { exitCode, results } = await servers({ a: echo }).explore("--server", "b=no-such-program", "-i", "a,b");
  expect(exitCode).toBe(3);
  expect(results.exploration.tools[0].succeeded.a).toBeGreaterThan(0);
});

test("the library tells its progress, and an aborted run keeps what it has found", async () => {
  const stop = new AbortController();
  const told = [];
  const wanted = [/^progress: measure \(the inputs\); \d finding/, /^finding: measure/];
  // Progress is told by the clock, so any one turn may pass unseen.
  function onEvent({ type, message }) {
    told.push(`${type}: ${message}`);
    if (wanted.every((pattern) => told.some((one) => pattern.test(one)))) stop.abort();
  }
  const options = {
    config: registry("utf16-length"),
    cwd: project().dir,
    tools: ["measure"],
    runs: 1e6,
    budgetMs: 600_000,
    timeoutMs: 30_000,
  };
  const { status, cases } = await runExplore({ ...options, onEvent, signal: stop.signal });
  expect(told).toEqual(expect.arrayContaining(wanted.map((pattern) => expect.stringMatching(pattern))));
  expect([status, cases.map(({ id }) => id)]).toEqual(["interrupted", ['measure/{"text":"😀"}']]);
});
