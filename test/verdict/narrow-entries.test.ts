import { expect, test } from "vitest";
import { inProcess } from "../support/in-process.ts";
import { scripted } from "../support/scripted.ts";

inProcess();

const content = (...blocks) => ({
  result: JSON.stringify({ content: blocks.map((one) => ({ type: "text", ...one })) }),
});
const annotations = { priority: 1 };
const registry = { baseline: "baseline.yaml", reference: "c" };

// A long value is pinned by its digest.
test.each([
  ["short", "two"],
  ["long", "two".repeat(100)],
])("a side's own entry hides no other change to a %s value that is pinned above it", async (_, text) => {
  const a = (second) => ({
    wild: content({ text: "one", annotations }, { text: second }),
    pinned: content({ text: "uno" }, { text: second }),
  });
  const c = content({ text: "one" }, { text });
  const b = content({ text: "one" });
  const folder = scripted({ a: a(text), b: { wild: b, pinned: b }, c: { wild: c, pinned: c } }, { registry });
  const entries = [{ implementation: "a", tool: "*", path: "$.content[*].annotations" }];
  folder.write("baseline.yaml", { version: 1, entries });
  await folder.test({ updateBaseline: true });

  const pair = { implementations: ["a", "b"] };
  expect((await folder.test(pair)).problems).toEqual([]);
  folder.script("a", a(`${text}!`));
  expect((await folder.test(pair)).cases.map(({ known }) => known)).toEqual([undefined, undefined]);
});

test("an accepted change does not excuse the change back", async () => {
  const folder = scripted({ a: { x: "before" } });
  const options = { against: "recorded", baseline: "baseline.yaml" };
  await folder.test({ outputDir: "recorded" });
  folder.script("a", { x: "after" });
  expect((await folder.test({ ...options, updateBaseline: true })).exitCode).toBe(0);
  await folder.test({ outputDir: "recorded" });
  folder.script("a", { x: "before" });
  expect((await folder.test(options)).problems).toContain("1 case diverges.");
});
