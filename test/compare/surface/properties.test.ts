import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, it } from "vitest";
import { classOf, compareSchemas } from "./support.ts";

const RUNS = { seed: 20260728, numRuns: Number(process.env.PROPERTY_RUNS ?? 400) };

const SCALARS = [null, true, false, 0, 1, 2, 1.5, -1, "", "a", "ab"];
const types = ["string", "integer", "number", "boolean", "null", "object", "array"];
const name = fc.constantFrom("a", "b");
const scalar = fc.constantFrom(...SCALARS);
const one = (keyword, operand) => operand.map((value) => ({ [keyword]: value }));
const each = (keywords, operand) => fc.constantFrom(...keywords).chain((keyword) => one(keyword, operand));

const plainKeyword = fc.oneof(
  {
    weight: 3,
    arbitrary: one("type", fc.oneof(fc.constantFrom(...types), fc.subarray(types, { minLength: 1, maxLength: 3 }))),
  },
  one("const", scalar),
  one("enum", fc.subarray([...SCALARS, {}, []], { minLength: 1, maxLength: 3 })),
  one("required", fc.subarray(["a", "b"])),
  each(["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"], fc.constantFrom(0, 1, 1.5)),
  each(["minLength", "maxLength", "minItems", "maxItems", "maxProperties"], fc.nat(2)),
  fc.constantFrom(
    { pattern: "a" },
    { multipleOf: 2 },
    { uniqueItems: true },
    { dependentRequired: { a: ["b"] } },
    { $ref: "#/$defs/d" },
  ),
);
const merged = (keyword) => fc.array(keyword, { maxLength: 3 }).map((parts) => Object.assign({}, ...parts));
const level = (below) => {
  const sub = fc.oneof({ weight: 8, arbitrary: below }, fc.boolean());
  return merged(
    fc.oneof(
      { weight: 3, arbitrary: plainKeyword },
      {
        weight: 2,
        arbitrary: each(["anyOf", "oneOf", "allOf", "prefixItems"], fc.array(sub, { minLength: 1, maxLength: 3 })),
      },
      each(
        ["properties", "properties", "patternProperties", "dependentSchemas"],
        fc.dictionary(name, sub, { noNullPrototype: true }),
      ),
      each(["items", "additionalProperties", "not", "if", "then", "else", "propertyNames"], sub),
    ),
  );
};
const schema = level(level(merged(plainKeyword)));
const $defs = { d: { type: ["object", "integer"], properties: { a: { $ref: "#/$defs/d" } } } };

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    scalar,
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(fc.constantFrom("a", "b", "c"), tie("value"), { noNullPrototype: true }),
  ),
}));
const VALUES = [
  ...SCALARS,
  ...SCALARS.flatMap((item) => [[item], { a: item }, { b: item }]),
  ...fc.sample(value, { ...RUNS, numRuns: 300 }),
];

// Some of these keep the meaning and some nearly do. The comparison has to tell which.
const SWAPS = { anyOf: "oneOf", oneOf: "anyOf", allOf: "anyOf", minimum: "exclusiveMinimum", else: "then" };
const EDITS = [
  (entries, at) => Object.fromEntries(entries.toSpliced(at, 1)),
  (entries, at) => Object.fromEntries(entries.map(([key, item], index) => [(index === at && SWAPS[key]) || key, item])),
  (entries) => Object.fromEntries(entries.map(([key, item]) => [key, Array.isArray(item) ? item.toReversed() : item])),
  (entries, at) => ({
    allOf: [Object.fromEntries(entries.slice(0, at + 1)), Object.fromEntries(entries.slice(at + 1))],
  }),
  (entries) => ({ anyOf: [Object.fromEntries(entries), { type: "null" }] }),
  (entries) => ({ oneOf: [Object.fromEntries(entries), { type: "null" }] }),
  (entries, at) => ({ anyOf: [Object.fromEntries(entries), Object.fromEntries(entries.toSpliced(at, 1))] }),
  (entries, _, extra) => ({ ...Object.fromEntries(entries), ...extra }),
  (entries) => {
    const { anyOf = [], allOf = [], oneOf = [], ...rest } = Object.fromEntries(entries);
    return Object.assign(rest, ...anyOf, ...allOf, ...oneOf);
  },
];

/** Edits the schema, or the subschema that `turns` lead to. */
function edited(node, [turn, ...turns], edit) {
  if (typeof node !== "object") return !node;
  const places = Object.entries(node).flatMap(([key, item]) => {
    if (/Of$|prefixItems|^properties|patternProperties|dependentSchemas/.test(key))
      return Object.keys(item).map((inner) => [key, inner]);
    return /^(items|additionalProperties|not|if|then|else|propertyNames)$/.test(key) ? [[key]] : [];
  });
  if (turn === undefined || places.length === 0) return edit(Object.entries(node));
  const [key, inner] = places[turn % places.length];
  const copy = structuredClone(node);
  if (inner === undefined) copy[key] = edited(node[key], turns, edit);
  else copy[key][inner] = edited(node[key][inner], turns, edit);
  return copy;
}

const neighbours = fc
  .tuple(schema, fc.array(fc.nat(9), { maxLength: 2 }), fc.constantFrom(...EDITS), fc.nat(5), plainKeyword)
  .map(([a, turns, edit, at, extra]) => [
    a,
    edited(a, turns, (entries) => edit(entries, at % (entries.length || 1), extra)),
  ])
  .map((pair) => pair.map((root) => ({ ...root, $defs })));

const ajv = new Ajv2020({ strict: false, validateSchema: false, code: { optimize: false } });
ajv.opts.unevaluated = false; // As in src/json-schema/check/validate.ts.

it("two schemas called equal accept the same values", () => {
  let respelled = 0;
  fc.assert(
    fc.property(neighbours, ([a, b]) => {
      if (JSON.stringify(a) === JSON.stringify(b) || classOf(compareSchemas({ a, b })) !== "cosmetic") return;
      respelled++;
      const [acceptsA, acceptsB] = [ajv.compile(a), ajv.compile(b)];
      expect(VALUES.find((item) => acceptsA(item) !== acceptsB(item))).toBeUndefined();
    }),
    RUNS,
  );
  expect(respelled).toBeGreaterThan(RUNS.numRuns / 10);
});

it("the verdict does not depend on the order of the servers, or on a third one", () => {
  fc.assert(
    fc.property(neighbours, neighbours, ([a, b], [c]) => {
      const alone = classOf(compareSchemas({ a, b }));
      expect(classOf(compareSchemas({ b, a }))).toBe(alone);
      const { groups } = compareSchemas({ c, a, b });
      expect(groups.some((group) => group.includes("a") && group.includes("b"))).toBe(alone !== "breaking");
    }),
    RUNS,
  );
});
