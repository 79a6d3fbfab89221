import { once } from "node:events";
import { createServer } from "node:http";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compareNumbers, isMultipleOf } from "../../src/base/json/decimal.ts";
import { numberFrom } from "../../src/base/json/number.ts";
import { parseJson } from "../../src/base/json/parse.ts";
import { TimeLimitError } from "../../src/base/text/pattern.ts";
import { compileSchema, schemaProblems } from "../../src/json-schema/check/validate.ts";
import { DEFAULT_LIMITS } from "../../src/model/limits.ts";

const draft = (number) => `"$schema":"http://json-schema.org/draft-0${number}/schema#"`;
const problems = async (schema, value) => (await compileSchema(parseJson(schema), DEFAULT_LIMITS))(parseJson(value));

describe("problems", () => {
  it.each([
    ['{"required":["a b","constructor"]}', "{}", ['$["a b"] is missing', "$.constructor is missing"]],
    ['{"additionalProperties":false}', '{"x":1}', ["$.x is not allowed"]],
    ['{"properties":{"0":{"items":{"type":"string"}}}}', '{"0":["a",1]}', ['$["0"][1] must be string']],
    ['{"anyOf":[{"type":"string"},{"type":"null"}]}', "1", ["$ must be string or null"]],
    ['{"anyOf":[{"type":"object","required":["a"]},{"type":"null"}]}', "{}", ["$.a is missing"]],
    ['{"oneOf":[{},{}]}', "1", ["$ must match exactly one schema in oneOf"]],
    ['{"enum":["a",1.0]}', '"b"', ['$ must be one of ["a",1.0]']],
    ["false", "1", ["$ is not allowed"]],
    ['{"$ref":"#"}', "1", ["$ cannot be checked: the schema refers to itself without end"]],
  ])("of %s with %s", async (schema, value, expected) => {
    expect(await problems(schema, value)).toEqual(expected);
  });
});

describe("a schema accepts one value and refuses another", () => {
  it.each([
    ['{"maximum":9007199254740992}', "9007199254740992", "9007199254740993"],
    ['{"items":{"exclusiveMinimum":9007199254740992}}', "[9007199254740993]", "[9007199254740992.0]"],
    ['{"$ref":"#/$defs/a","$defs":{"a":{"const":9007199254740993}}}', "9007199254740993", "9007199254740992"],
    ['{"enum":[{"id":9007199254740993}]}', '{"id":9007199254740993.0}', '{"id":9007199254740992}'],
    ['{"uniqueItems":true}', "[9007199254740992,9007199254740993]", "[1,1.0]"],
    ['{"type":"integer"}', "30.0", "1.00000000000000000001"],
    ['{"type":"integer"}', "1e400", "1e-400"],
    ['{"type":"number","minimum":0}', "1e400", "-1e-400"],
    ['{"multipleOf":0.01}', "0.07", "0.075"],
    ['{"maxLength":2.0}', '"ab"', '"abc"'],
    ['{"additionalProperties":{"maximum":1}}', '{"__proto__":1.0}', '{"__proto__":1.00000000000000000001}'],
    ['{"pattern":"(?i)^a\\\\-b$"}', '"A-B"', '"A_B"'],
    ['{"pattern":"^\\\\p{L}.$"}', '"é😀"', '"1😀"'],
    ['{"type":"string","format":"uint99","x-other":1,"id":"a","$async":true}', '"a"', "1"],
    ['{"type":"string","nullable":true}', '"a"', "null"],
    ['{"properties":{"nullable":{"const":{"nullable":1}}}}', '{"nullable":{"nullable":1}}', '{"nullable":{}}'],
    ['{"prefixItems":[{"type":"string"}]}', '["a",1]', "[1]"],
    [`{${draft(7)},"items":[{"type":"string"}],"prefixItems":[false]}`, '["a",1]', "[1]"],
    [
      `{${draft(7)},"items":{"$ref":"#/definitions/a","type":"null","maximum":0},"definitions":{"a":{"type":"number"}}}`,
      "[1]",
      "[null]",
    ],
    [`{${draft(6)},"type":"number","if":true,"then":false}`, "1", '"a"'],
    [`{${draft(4)},"id":"http://example.com/a#","minimum":1,"exclusiveMinimum":true}`, "2", "1"],
    [
      '{"$schema":"https://json-schema.org/draft/2019-09/schema","items":[true],"unevaluatedItems":false}',
      "[1]",
      "[1,2]",
    ],
    ['{"$schema":"https://json-schema.org/draft-07/schema","type":"null"}', "null", "1"],
    ['{"anyOf":[{"properties":{"a":false}},{}],"patternProperties":{"a":{"type":"null"}}}', '{"a":null}', '{"a":1}'],
    ['{"$id":"urn:example:same","type":"string"}', '"a"', "1"],
    ['{"$id":"urn:example:same","type":"number"}', "1", '"a"'],
    ['{"properties":{"a":{"$id":"Id","type":"string"},"b":{"$id":"Id","type":"string"}}}', '{"b":"x"}', '{"b":1}'],
  ])("%s", async (schema, good, bad) => {
    expect(await schemaProblems(parseJson(schema), DEFAULT_LIMITS)).toEqual([]);
    expect(await problems(schema, good)).toEqual([]);
    expect(await problems(schema, bad)).not.toEqual([]);
  });
});

describe("an invalid schema", () => {
  it.each([
    ['{"properties":{"a":{"type":"text"}}}', "$.properties.a.type must be one of"],
    ['{"required":"a"}', "$.required must be array"],
    ['{"items":[{}]}', "$.items must be object or boolean"],
    ['{"pattern":"("}', "Invalid regular expression"],
    ['{"$ref":"#/$defs/none"}', "#/$defs/none, which it does not define"],
    ['{"$id":"https://example.com/a","$ref":"#/$defs/none"}', "which it does not define"],
    ['{"$schema":"https://example.com/dialect"}', "not one of the dialects"],
    ["null", "$ must be object or boolean"],
  ])("%s", async (text, reason) => {
    await expect(compileSchema(parseJson(text), DEFAULT_LIMITS)).rejects.toThrow(reason);
    expect((await schemaProblems(parseJson(text), DEFAULT_LIMITS)).join()).toContain(reason);
  });
});

it("never fetches a remote reference, which is valid all the same", async () => {
  let connections = 0;
  const server = createServer((_, response) => response.end("{}")).on("connection", () => connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const schema = { $ref: `http://127.0.0.1:${server.address().port}/a.json` };
  await expect(compileSchema(schema, DEFAULT_LIMITS)).rejects.toThrow("never fetched");
  expect(await schemaProblems(schema, DEFAULT_LIMITS)).toEqual([]);
  await once(server.close(), "close");
  expect(connections).toBe(0);
});

describe("the time limit", () => {
  const doubling = Object.fromEntries(
    Array.from({ length: 60 }, (_, at) => [
      at,
      at === 59 ? { type: "string" } : { allOf: Array(2).fill({ $ref: `#/$defs/${at + 1}` }) },
    ]),
  );
  const text = `${"a".repeat(60)}!`;
  it.each([
    ["a pattern", { pattern: "^(a+)+$" }, text],
    ["a pattern for names", { patternProperties: { "^(a+)+$": false } }, { [text]: 1 }],
    ["references that double", { $ref: "#/$defs/0", $defs: doubling }, text],
  ])("stops %s, and leaves the checker usable", async (_, schema, value) => {
    const check = await compileSchema(schema, { checkMs: 50 });
    expect(() => check(value)).toThrow(TimeLimitError);
    const patient = await compileSchema({ pattern: "^(a+)+$" }, DEFAULT_LIMITS);
    expect(patient("aa")).toEqual([]);
  });
});

it("orders and divides decimals as integers of any size do", () => {
  const decimal = fc.tuple(
    fc.oneof(fc.bigInt(-50n, 50n), fc.bigInt(2n ** 64n, 2n ** 64n + 9n)),
    fc.integer({ min: -120, max: 120 }),
  );
  const written = ([units, power]) => numberFrom(`${units}e${power}`);
  const whole = ([units, power]) => units * 10n ** BigInt(power + 120);
  fc.assert(
    fc.property(decimal, decimal, fc.boolean(), (a, other, samePower) => {
      const b = samePower ? [other[0], a[1]] : other;
      expect(compareNumbers(written(a), written(b))).toBe(Math.sign(Number(whole(a) - whole(b))));
      if (b[0] > 0n) expect(isMultipleOf(written(a), written(b))).toBe(whole(a) % whole(b) === 0n);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
