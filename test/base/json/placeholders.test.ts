import fc from "fast-check";
import { expect, it } from "vitest";
import { parseJson } from "../../../src/base/json/parse.ts";
import { escapePlaceholders, expandJson, expandText, placeholderNames } from "../../../src/base/json/placeholders.ts";
import { stringifyJson } from "../../../src/base/json/stringify.ts";

const known = new Map(Object.entries(parseJson('{"n":30.0,"list":[1],"none":null,"word":"$& ${n}"}')));
const lookup = (name) => known.get(name);

it.each([
  ["${n}", "30.0"],
  ["${none}", "null"],
  ["${list}", "[1]"],
  ["n=${n} ${list}", '"n=30.0 [1]"'],
  ["${n}${n}", '"30.030.0"'],
  ["<${word}>", '"<$& ${n}>"'],
  ["$${n}", '"${n}"'],
  ["$5 ${", '"$5 ${"'],
  [{ "k${n}": ["${n}"] }, '{"k30.0":[30.0]}'],
])("expands %j", (value, expected) => {
  expect(stringifyJson(expandJson(value, lookup))).toBe(expected);
});

it("refuses an unknown name", () => {
  expect(() => expandJson(["a ${nope}"], lookup)).toThrow("${nope} has no value; write $${ for a literal ${");
});

it("lists the names in keys and values", () => {
  expect(placeholderNames({ "${a}": ["${env.B} $${c}"] })).toEqual(["a", "env.B"]);
});

it("gives escaped text back unchanged", () => {
  const text = fc.string({ unit: fc.constantFrom("$", "{", "}", "n") });
  fc.assert(
    fc.property(text, (plain) => expandText(escapePlaceholders(plain), lookup) === plain),
    { seed: 20260728, numRuns: 1000 },
  );
});
