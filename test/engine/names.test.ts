import { expect, test } from "vitest";
import { withSpecNames } from "../../src/engine/names.ts";
import { runExplore } from "../../src/index.ts";
import { inProcess } from "../support/in-process.ts";
import { caseOf, scripted } from "../support/scripted.ts";

inProcess();

const taking = (name, argument) => ({
  name,
  annotations: { readOnlyHint: true },
  inputSchema: { type: "object", properties: { [argument]: { enum: ["x"] } }, required: [argument] },
});

function renamed(names) {
  // The scripted server reads `key`, so b answers rightly only if that is what it is sent.
  const entry = { toolNames: { say: "tell" }, argumentNames: { say: names } };
  const options = { tools: { b: [taking("tell", "key")] }, entries: { b: entry } };
  const cases = [caseOf("x", { input: { word: "x", key: "other" }, expect: { content: [{ text: "heard" }] } })];
  return scripted({ b: { x: "heard" } }, { ...options, cases });
}

test("argumentNames renames an argument in calls, in the surface and for explore", async () => {
  const folder = renamed({ word: "key" });
  const result = await folder.test({ strict: true });
  expect(result.problems).toEqual([]);
  expect(result.implementations[0].surface.tools).toEqual([taking("say", "word")]);

  folder.script("b", { x: { crash: true } });
  folder.specify([caseOf("other", { input: {} })]);
  const { cases } = await runExplore({ cwd: folder.dir, runs: 3, seed: 1 });
  expect(cases[0].steps[0].params.arguments).toEqual({ word: "x" });
});

test("a name that the server does not list is a warning, and one used twice an error", async () => {
  const { implementations } = await renamed({ word: "kye" }).test();
  expect(implementations[0].warnings).toMatchObject([{ code: "argument-names" }]);
  await expect(renamed({ word: "key", term: "key" }).test()).rejects.toThrow('both sent as "key"');
});

test("the rename follows a reference and branches at the top, and leaves nested names", () => {
  const inner = { type: "object", properties: { ids: {}, names: {} } };
  const inputSchema = {
    $ref: "#/$defs/input",
    $defs: { input: { properties: { ids: inner }, anyOf: [{ required: ["ids"] }] } },
  };
  const renames = { toolNames: {}, argumentNames: { drop: { names: "ids" } } };
  const [tool] = withSpecNames({ tools: [{ name: "drop", inputSchema }] }, renames).tools;
  expect(tool.inputSchema).toMatchObject({ properties: { names: inner }, anyOf: [{ required: ["names"] }] });
});
