import { expect, test } from "vitest";
import { object, ofNumber, ofText, servers } from "./support.ts";

test("a crash is a finding with one implementation, and the search goes on after it", async () => {
  const outputSchema = object({ n: { minimum: -1e300 } });
  const run = "({ n }) => (n < 0 ? process.exit(1) : n === 2 ** 31 ? json({}) : json({ n: 1 }))";
  const { exitCode, results } = await servers({ a: ofNumber(run, { outputSchema }) }).explore();
  expect(exitCode).toBe(1);
  expect(results.cases.map(({ id, cells }) => [id, cells.a.reason])).toEqual([
    ['f/{"n":-1}', "crash"],
    ['f/{"n":2147483648}', "output-schema"],
  ]);
  expect(results.notes.join()).toMatch(/f: \d+ inputs? w(as|ere) left out, since others of the kind crash/);
});

test.each([
  ["during a call", (text) => `fs.writeFileSync(process.env.OUT, "${text}")`],
  [
    "on its way out",
    (text) => `(globalThis.once ??= process.on("exit", () => fs.writeFileSync(process.env.OUT, "${text}")))`,
  ],
])("a file that each server writes %s is compared", async (_, write) => {
  const folder = servers({ a: ofText(`() => (${write("a")}, "ok")`), b: ofText(`() => (${write("b")}, "ok")`) });
  const entry = (id) => ({ id, command: process.execPath, args: [`${id}.mjs`], env: { OUT: "${sandbox}/out.txt" } });
  folder.write("mcp-rigor.yaml", { implementations: ["a", "b"].map(entry) });
  const { exitCode, results } = await folder.explore("--runs", "2");
  expect([exitCode, results.causes.map(({ path }) => path)]).toEqual([1, ['files["out.txt"]']]);
});
