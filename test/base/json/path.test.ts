import fc from "fast-check";
import { expect, it } from "vitest";
import { definiteKeys, formatPath, parsePath } from "../../../src/base/json/path.ts";
import { select } from "../../../src/base/json/select.ts";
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
  ["$.a[0:2]", "cannot read [0:2]"],
  ["$.a[?(@.n > 1)]", "cannot read"],
  ["$.", "cannot read ."],
  ["$.a[?(@.n == word)]", "put text in quotes"],
  ['$["\\d"]', "put text in quotes"],
])("refuses %s", (path, message) => {
  expect(() => parsePath(path, ["$"])).toThrow(message);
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
