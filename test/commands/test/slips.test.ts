import { expect, test } from "vitest";
import { caseOf, scripted, structured } from "../../support/scripted.ts";

test("a misspelt keyword or capability gets a note, and changes no verdict", async () => {
  const schema = {
    type: "object",
    "x-mine": 1,
    properties: { requierd: { type: "integer", minimun: 5 } },
    default: { odd: 1 },
  };
  const cases = [
    caseOf("n", { expect: { json: { path: "$.structuredContent", schema } } }),
    caseOf("n", { name: "needs", requires: { capabilities: ["resourses.subscribe", "tools", "experimental.mine"] } }),
  ];
  const { notes, exitCode } = await scripted({ a: { n: structured({ requierd: 1 }) } }, { cases }).test();
  expect(exitCode).toBe(0);
  expect(notes).toEqual([
    expect.stringMatching(/requires "resourses.subscribe".*Did you mean "resources.subscribe"\?/),
    expect.stringMatching(/^specs\/say.json:\d+: A schema has "minimun".*Did you mean "minimum"\?/),
  ]);
});

test("a rule that matched nothing is named, in a run that could tell", async () => {
  const compare = { ignore: ["$..at", "$.structuredContent.at", "$.structuredContent.ta"], mask: ["uuid"] };
  const answers = (at) => ({ x: structured({ at }), y: "plain" });
  const folder = scripted({ a: answers(1), b: answers(2) }, { registry: { compare } });
  const idle = async (options?) =>
    (await folder.test(options)).notes.filter((note) => note.includes("matched nothing"));
  expect(await idle()).toEqual([
    expect.stringMatching(/^2 compare rules .*: ignore \$.structuredContent.ta; mask uuid$/),
  ]);
  expect(await idle({ shard: { index: 1, count: 2 } })).toEqual([]);
  expect(await idle({ implementations: ["a"] })).toEqual([]);
});
