import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { caseOf, scripted } from "../support/scripted.ts";

// Each start of the server adds its process id to a file.
const LOGGING = [
  "--import",
  'data:text/javascript,import fs from "node:fs"; fs.appendFileSync("pids", process.pid + " ")',
];

function withLongSpecs() {
  const folder = scripted({ a: { x: "1" } }, { cases: [caseOf("x", { description: "long ".repeat(60_000) })] });
  const registry = folder.json("mcp-rigor.yaml");
  registry.implementations[0].args.unshift(...LOGGING);
  folder.write("mcp-rigor.yaml", registry);
  return folder;
}

const children = () => process.getActiveResourcesInfo().filter((name) => name === "ProcessWrap").length;

test("a server that booted while long specs were read is the one that answers", async () => {
  const folder = withLongSpecs();
  expect((await folder.test()).problems).toEqual([]);
  expect(folder.read("pids").trim().split(" ")).toHaveLength(1);
});

test("and a usage error leaves none running", async () => {
  const folder = withLongSpecs();
  const before = children();
  await expect(folder.test({ grep: "no such case" })).rejects.toThrow();
  await expect.poll(children).toBeLessThanOrEqual(before);
  if (existsSync(folder.path("pids"))) expect(() => process.kill(Number(folder.read("pids")), 0)).toThrow();
});
