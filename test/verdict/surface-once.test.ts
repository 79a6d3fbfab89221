import { expect, test } from "vitest";
import { runDiff } from "../../src/index.ts";
import { inProcess } from "../support/in-process.ts";
import { scripted } from "../support/scripted.ts";

inProcess();

const say = (required) => ({ name: "say", inputSchema: { type: "object", properties: { key: {} }, required } });

function listing() {
  const tools = { a: [say([]), { name: "more" }], b: [say(["key"])] };
  const folder = scripted({ a: {}, b: {} }, { tools, registry: { reference: "a", baseline: "baseline.yaml" } });
  folder.write("specs/say.json", {
    name: "lists",
    tests: [{ name: "tools", steps: [{ request: { method: "tools/list" } }] }],
  });
  folder.write("baseline.yaml", { version: 1, entries: [] });
  return folder;
}

test("a list repeats no difference of surface as a cause, and one entry excuses it in every command", async () => {
  const folder = listing();
  const red = await folder.test();
  expect(red).toMatchObject({ problems: ["2 listed items differ."], causes: [] });
  expect(red.cases[0].differences.map(({ repeats }) => repeats)).toEqual(["tool/more", "tool/say"]);

  const { baseline } = await folder.test({ updateBaseline: true });
  expect(baseline.entries.map(({ surface }) => surface)).toEqual(["tool/more", "tool/say"]);
  expect(await folder.test()).toMatchObject({ problems: [], cases: [{ known: true }] });
  expect((await runDiff({ cwd: folder.dir })).problems).toEqual([]);
});

test("entries that name the list's case go on excusing it", async () => {
  const folder = listing();
  const [{ id, differences }] = (await folder.test()).cases;
  const entries = differences.map(({ path, kind }) => ({ implementation: "b", case: id, step: 1, path, kind }));
  folder.write("baseline.yaml", { version: 1, entries });
  expect((await folder.test()).problems).toEqual([]);
});
