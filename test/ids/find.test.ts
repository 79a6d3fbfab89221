import { expect, test } from "vitest";
import { capturedValue, idsIn } from "../../src/ids/find.ts";

const said = (text) => ({ outcome: "success", result: { content: [{ type: "text", text }] } });

test.each([
  ["Created note 7: x9", "Added #12", ["7", "12"]],
  ["Note 7 was saved", "Note 8 was saved", ["7", "8"]],
  ["Saved (id: ab_c)", "Saved with ID 'q-1'", ["ab_c", "q-1"]],
  ["Wrote 9 bytes", "Wrote 7 bytes", []],
  ["Saved x9", "Saved x9", []],
])("the ids in %j and %j are %j", (first, second, ids) => {
  const answers = [first, second].map(said);
  const captures = idsIn({
    results: answers.map(({ result }) => result),
    sent: { title: "x9" },
    writes: true,
    known: [],
  }).slice(0, 1);
  expect(captures.flatMap((capture) => answers.map(({ result }) => capturedValue(result, capture)))).toEqual(ids);
});
