import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { parseJson } from "../../../src/base/json/parse.ts";
import { stringifyJson } from "../../../src/base/json/stringify.ts";
import { EditableText } from "../../../src/config/write/edit.ts";
import { changedList } from "../../../src/config/write/list-change.ts";
import { toYaml } from "../../../src/config/write/yaml.ts";
import { DEFAULT_LIMITS } from "../../../src/model/limits.ts";

const RUNS = { seed: Number(process.env.PROPERTY_SEED ?? 1), numRuns: Number(process.env.PROPERTY_RUNS ?? 300) };
const BLANK = { header: "New", value: { version: 1 } };
const parsed = (name, text) => EditableText.parse(name, text, DEFAULT_LIMITS);
const changeOf = ({ remove = [], set = {}, insert = {} }) => {
  const byIndex = (record) => new Map(Object.entries(record).map(([at, value]) => [Number(at), value]));
  return { key: "list", remove: new Set(remove), set: byIndex(set), insert: byIndex(insert) };
};
const edited = async (name, text, change) => (await parsed(name, text)).changed([changeOf(change)], BLANK);
const N = [{ n: 1 }];

describe("an edit changes only what it must", () => {
  test.each([
    ["a first item", "list:\n  # why\n  - a: 1\n  - b: 2\n", { remove: [0] }, "list:\n  # why\n  - b: 2\n"],
    ["the only item", "list: # all\n- a: 1 # own\nz: 1\n", { remove: [0] }, "list: [] # all\nz: 1\n"],
    ["above a comment", "list:\n  # a\n  - a: 1\n", { insert: { 0: N } }, "list:\n  - n: 1\n  # a\n  - a: 1\n"],
    ["no last line end", "list:\n- a: 1 # a", { insert: { 1: N } }, "list:\n- a: 1 # a\n- n: 1"],
    ["a block of text", "list:\n- a: |\n    x\n\n# z\n", { insert: { 1: N } }, "list:\n- a: |\n    x\n- n: 1\n\n# z\n"],
    ["an empty list", "list: [] # none\n", { insert: { 0: N } }, "list: # none\n  - n: 1\n"],
    ["a null list", "list: # none\nz: 1\n", { insert: { 0: N } }, "list: # none\n  - n: 1\nz: 1\n"],
    ["no list", "z: 1.0\n# end\n", { insert: { 0: N } }, "z: 1.0\nlist:\n  - n: 1\n# end\n"],
    ["only comments", "# mine", { insert: { 0: N } }, "# mine\nversion: 1\nlist:\n  - n: 1\n"],
    ["a value", "list:\n- a: 1 # a\n  b: 2\n", { set: { 0: { a: "x", b: undefined } } }, "list:\n- a: x # a\n"],
    ["brackets", "list: [{ a: 1 }, { b: 2 }]\n", { remove: [1], set: { 0: { a: 3 } } }, "list: [{ a: 3 } ]\n"],
    ["the last document", "a: 1\n---\nlist:\n", { insert: { 0: N } }, "a: 1\n---\nlist:\n  - n: 1\n"],
    ["line ends", "\uFEFFz: 1\r\ny: 2\nlist:\r\n", { insert: { 0: N } }, "\uFEFFz: 1\r\ny: 2\nlist:\r\n  - n: 1\r\n"],
    [
      "an inherited key",
      "x-a: &a { a: 1, b: 2 }\nlist:\n- <<: *a\n",
      { set: { 0: { a: undefined } } },
      "x-a: &a { a: 1, b: 2 }\nlist:\n- b: 2\n",
    ],
  ])("in YAML: %s", async (_, text, change, expected) => {
    expect(await edited("a.yaml", text, change)).toBe(expected);
  });

  test("in JSON with comments", async () => {
    const text = '{\n  // top\n  "list": [\n    // a\n    { "a": 1 },\n    { "b": 9007199254740993 } // b\n  ]\n}\n';
    expect(await edited("a.json", text, { remove: [0], insert: { 2: N } })).toBe(
      '{\n  // top\n  "list": [\n    // a\n    { "b": 9007199254740993 }, // b\n    {\n      "n": 1\n    }\n  ]\n}\n',
    );
  });

  test("and is refused where the file would then say something else", async () => {
    const anchored = "list:\n- &a { a: 1 }\n- *a\n";
    await expect(edited("a.yaml", anchored, { remove: [0] })).rejects.toThrow("is left as it is");
    await expect(edited("a.yaml", anchored, { set: { 0: { a: 2 } } })).rejects.toThrow("is left as it is");
  });
});

const words = fc.string({
  unit: fc.constantFrom(..."\n\r\t  ab1.:-#'\"\\/,[]{}*&!é😀\u2028\u0085\uFEFF\0\ud800"[Symbol.iterator]()),
});
const numbers = fc.constantFrom("30.0", "9007199254740993", "1e400", "-0", "1E5").map((text) => parseJson(text));
const scalars = fc.oneof(words, numbers, fc.constantFrom("true", "null", "1.10", "0x1F", "<<", "---", "- a", "a:"));

test("any value is written as YAML that reads back the same", async () => {
  const keys = fc.oneof(scalars.map(String), fc.constantFrom("input", "files", "2", "1", "k".repeat(1100)));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      scalars,
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(keys, tie("value"), { maxKeys: 3 }),
    ),
  }));
  await fc.assert(
    fc.asyncProperty(value, async (a) => {
      expect(stringifyJson((await parsed("a.yaml", toYaml({ a }))).value)).toBe(stringifyJson({ a }));
    }),
    RUNS,
  );
});

test("any change to a list in any style is made, and keeps the comments above its items", async () => {
  const item = fc.dictionary(fc.constantFrom(..."abc"), fc.constantFrom(1, "x", "two\nlines", "a: #b"), { minKeys: 1 });
  const styles = {
    "a.yaml": (list) => stringify({ list, z: 1 }).replace(/^ {2}- /gm, "  # note\n$&"),
    "b.yaml": (list) => stringify({ z: 1, list }, { indentSeq: false }).replaceAll("\n", "\r\n"),
    "c.yaml": (list) => `list: ${JSON.stringify(list)} # note\n`,
    "d.json": (list) => JSON.stringify({ list }),
    "e.json": (list) => JSON.stringify({ list }, null, "\t").replace(/^\t\t\{/gm, "\t\t// note\n$&"),
    "f.json": (list) => `{ "list": [ /* note */\n${list.map((one) => `  ${JSON.stringify(one)},\n`).join("")}] }`,
  };
  const row = fc.record({
    item,
    fate: fc.constantFrom("keep", "remove", "set"),
    values: fc.dictionary(fc.constantFrom(..."abc"), fc.option(scalars, { nil: undefined, freq: 2 })),
    before: fc.array(item, { maxLength: 2 }),
  });
  const notes = (text) => text.split("note").length;
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...Object.keys(styles)),
      fc.array(row, { maxLength: 3 }),
      fc.array(item, { maxLength: 2 }),
      async (name, rows, last) => {
        const text = styles[name](rows.map(({ item }) => item));
        const having = (wanted) => [...rows.entries()].filter(([, { fate }]) => fate === wanted);
        const change = {
          remove: having("remove").map(([at]) => at),
          set: Object.fromEntries(having("set").map(([at, { values }]) => [at, { ...values, d: 1 }])),
          insert: { ...rows.map(({ before }) => before), [rows.length]: last },
        };
        const after = await edited(name, text, change);
        expect((await parsed(name, after)).value.list).toEqual(
          changedList((await parsed(name, text)).value, changeOf(change)),
        );
        expect(notes(after)).toBe(notes(text));
      },
    ),
    RUNS,
  );
});
