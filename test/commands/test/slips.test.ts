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
