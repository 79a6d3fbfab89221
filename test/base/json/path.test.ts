import fc from "fast-check";
import { expect, it } from "vitest";
import { parseJson } from "../../../src/base/json/parse.ts";
import { definiteKeys, formatPath, parsePath } from "../../../src/base/json/path.ts";
import { descend, select } from "../../../src/base/json/select.ts";
import { PATH_ROOTS } from "../../../src/model/parts.ts";

const items = [
  { id: 1, meta: { kind: "a" } },
  { id: 2, meta: { kind: "it's" } },
];
const value = { items, "a.b": null, text: '{"rows":[{"id":3}]}' };

it.each([
  ["$", value],
  ["$.items[0].id", 1],
  ["$.items[-1].id", 2],
  ['$["a.b"]', null],
  ["$['items'][1]['id']", 2],
  ["$.items[*].id", [1, 2]],
  ["$.items[0].*", [1, { kind: "a" }]],
  ["$..id", [1, 2, 3]],
  ["$.text.rows[0].id", 3],
  ["$.items[?(@.id == 2.0)].id", [2]],
  ["$.items[?@.meta.kind != 'it\\'s'].id", [1]],
  ["$.items.0.id", 1],
  ["$.items.-1.id", 2],
  ['$.items["0"]', undefined],
  ["$.items[1:].id", [2]],
  ["$.items[::-1].id", [2, 1]],
  ["$.items[-9:9:2].id", [1]],
  ["$.items[::0]", undefined],
  ["$.items[1, 0, 1].id", [2, 1, 2]],
  ["$.items[0]..*", [1, { kind: "a" }, "a"]],
  ["$.items..[*]", [...items, 1, items[0].meta, "a", 2, items[1].meta, "it's"]],
  ["$.items[?@.id > 1].id", [2]],
  ["$.items[?@.id <= 2 && !(@.meta['kind'] == 'a' || @.none)].id", [2]],
  ["$.items[?@.meta.kind < 'b'].id", [1]],
  ["$.items[?@.id < 'b']", undefined],
  ["$.items[?@.none == @.other].id", [1, 2]],
  ["$.items[?length(@.meta.kind) == 4].id", [2]],
  ["$.items[?count(@..*) == 3 && value(@..kind) == 'a'].id", [1]],
  ["$[?@.rows[0].id >= 3].rows[0].id", [3]],
  ["$.items.[01].id", 2],
  ["$.items[?(@.id == 1].id", [1]],
  ["$.items[2]", undefined],
  ["$.items[-3]", undefined],
  ["$.items[*].none", undefined],
  ["$.items.length", undefined],
  ["$.constructor", undefined],
  ["$.text[0]", undefined],
])("%s", (path, expected) => {
  expect(select(value, parsePath(path))).toEqual(expected);
});

it.each([
  ["content[0]", "starts with $"],
  ["$.a[", "cannot read ["],
  ["$.a[0:2:1:1]", "cannot read [0:2:1:1]"],
  ["$.a[?(@.n = 1)]", "cannot read"],
  ["$.a[?@[*] == 1]", "a path to one place"],
  ["$.a[?length(@)]", "compare the value"],
  ["$.a[?@.n == $.n]", "$ is not supported inside a filter"],
  ["$.a[?match(@.n, 'a')]", "match() is not supported"],
  [`$[?${"(".repeat(100_000)}`, "nested 50 deep"],
  ["$.", "cannot read ."],
  ["$.a[?(@.n == word)]", "put text in quotes"],
  ['$["\\d"]', "put text in quotes"],
])("refuses %#", (path, message) => {
  expect(() => parsePath(path, ["$"])).toThrow(message);
});

it("orders numbers by every digit", () => {
  const ids = parseJson("[9007199254740992, 9007199254740993]");
  expect(select(ids, parsePath("$[?@ > 9007199254740992]"))).toEqual([ids[1]]);
});

it.each(["[1:3]", "[::-2]", "[-2:]", "[3,0]", ".1", "[?@ > 1]", "[0,?@ == 3]"])(
  "%s selects alike level by level",
  (text) => {
    const list = [0, 1, 2, 3];
    const path = parsePath(`$${text}`);
    const reached = list.filter((index) => descend(path.segments, index, index, list.length).length > 0);
    expect(reached).toEqual([select(list, path)].flat().sort());
  },
);

it("reads the paths of stored results as the fields that their digests cover", () => {
  expect(parsePath('$..a[0][*][?(@.b.c != "x")]').segments).toStrictEqual([
    { selector: { kind: "key", key: "a" }, anyDepth: true },
    { selector: { kind: "key", key: 0 }, anyDepth: false },
    { selector: { kind: "wildcard" }, anyDepth: false },
    { selector: { kind: "filter", keys: ["b", "c"], negated: true, value: "x" }, anyDepth: false },
  ]);
});

it("reads back every path that it prints", () => {
  const keys = fc.array(
    fc.oneof(fc.nat(), fc.string(), fc.string({ unit: "binary" }), fc.constantFrom("*", "0", "\u2028")),
  );
  fc.assert(
    fc.property(fc.constantFrom(...PATH_ROOTS), keys, (root, written) => {
      const path = parsePath(formatPath(root, written));
      expect([path.root, definiteKeys(path)]).toEqual([root, written]);
    }),
    { seed: 20260728, numRuns: 500 },
  );
});
