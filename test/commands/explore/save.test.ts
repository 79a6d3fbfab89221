import { describe, expect, test } from "vitest";
import { project } from "../../support/cli.ts";
import { inProcess } from "../../support/in-process.ts";
import { idsOf, object, registry, STRING, servers, EXPLORE as UNHURRIED } from "./support.ts";

const EXPLORE = [...UNHURRIED, "--runs", "80"];

async function expectToFailUntilMended(file) {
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
}

test("--save gives a spec that fails until the port is mended", () => expectToFailUntilMended("found.yaml"));

describe("what is saved", () => {
  inProcess();

  test("may be JSON", () => expectToFailUntilMended("found.json"));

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
});
