import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { canonicalNumber, isInteger, numberFrom, withinTolerance } from "../../../src/base/json/number.ts";
import { embeddedJson, NestingError, parseJson } from "../../../src/base/json/parse.ts";
import { canonicalJson, isWrittenAlike, jsonEquals, stringifyJson } from "../../../src/base/json/stringify.ts";
import { toPlain } from "../../../src/base/json/value.ts";

const RUNS = { seed: 20260728, numRuns: Number(process.env.PROPERTY_RUNS ?? 1000) };

const scalar = fc.constantFrom(
  ..."0 -0 1 1.0 1e2 1E+2 -1.50 9007199254740993 1e400 0.1 true null".split(" "),
  '"1.0"',
  '"\\\\"',
  '"\\":"',
);
const key = fc.constantFrom(...'"a" "\\u0061" "1" "\\u0031" "0" "1.0" "__proto__" "\\"" ""'.split(" "));
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    scalar,
    fc.array(tie("json"), { maxLength: 3 }).map((items) => `[${items.join(" ,")}]`),
    fc.array(fc.tuple(key, tie("json")), { maxLength: 4 }).map((pairs) => `{${pairs.map((pair) => pair.join("\n:"))}}`),
  ),
}));
const damaged = fc
  .tuple(json, fc.nat(), fc.nat(2), fc.constantFrom("", ...'"\\:,[]{}.e-+01 \0'))
  .map(
    ([text, pick, lost, added]) => text.slice(0, pick % text.length) + added + text.slice((pick % text.length) + lost),
  );

function outcomeOf(read) {
  try {
    return { value: read() };
  } catch (error) {
    return { error: `${error.name}: ${error.message}` };
  }
}

describe("the reader", () => {
  it("accepts, refuses and reads what JSON.parse does", () => {
    fc.assert(
      fc.property(fc.oneof(json, damaged, fc.json({ stringUnit: "binary" })), (text) => {
        expect(outcomeOf(() => toPlain(parseJson(text)))).toEqual(outcomeOf(() => JSON.parse(text)));
      }),
      RUNS,
    );
  });

  it("reads back what was written", () => {
    fc.assert(
      fc.property(json, fc.constantFrom(0, 2), (text, indent) => {
        const value = parseJson(text);
        expect(stringifyJson(parseJson(stringifyJson(value, indent)))).toBe(stringifyJson(value));
      }),
      RUNS,
    );
  });

  it.each(['[30.0,9007199254740993,-0,1E+2,1e400,"01"]', '{"b":1,"2":2,"1":{"__proto__":1.0}}'])(
    "keeps %s as written",
    (text) => {
      expect(stringifyJson(parseJson(text))).toBe(text);
    },
  );

  it("takes the last of a repeated key, however it is spelled", () => {
    expect(parseJson('{"\\u0061":1,"a":2,"\\u0061":3}')).toEqual({ a: 3 });
  });

  it("stops at the nesting limit", () => {
    const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
    expect(stringifyJson(parseJson(nested(3), 3))).toBe(nested(3));
    expect(() => parseJson(nested(4), 3)).toThrow("nested more than 3 deep");
    expect(() => parseJson(nested(100_000))).toThrow(NestingError);
    expect(parseJson(`"${nested(9)}"`, 3)).toBe(nested(9));
  });

  it("finds only an object or array in text", () => {
    expect(embeddedJson(' {"a:":"\\":"}')).toEqual({ "a:": '":' });
    for (const text of ["5", '"a"', "[1] x", "[NaN]", '{"a":1,"a":1}']) expect(embeddedJson(text)).toBeUndefined();
  });
});

describe("numbers", () => {
  it("every spelling of a double has the canonical text that JavaScript gives it", () => {
    fc.assert(
      fc.property(fc.double({ noNaN: true, noDefaultInfinity: true }), (value) => {
        const padded = value.toExponential().replace(/(\.\d+)?e/, (_, fraction = ".") => `${fraction}00E`);
        expect(canonicalNumber(numberFrom(padded))).toBe(String(value));
      }),
      RUNS,
    );
  });

  it("canonical text sorts keys and keeps every digit", () => {
    expect(canonicalJson(parseJson('{"b":9007199254740993.0,"a":1e-400}'))).toBe('{"a":1e-400,"b":9007199254740993}');
  });

  it("two values are equal exactly where their canonical texts are", () => {
    const texts = [
      ..."0 -0 0.0 1 1.0 10e-1 2 9007199254740992 9007199254740993 null false [] [1] [1.0] [1,2] [2,1] {}".split(" "),
      ...[
        '"1"',
        '{"a":null}',
        '{"a":1,"b":[2]}',
        '{"b":[2.0],"a":1}',
        '{"a":1}',
        '{"constructor":1}',
        '{"text":"1.0"}',
      ],
      ...['{"__proto__":{}}', '{"1":1,"0":0}', '{"0":0,"1":1}', '{"0":1}'],
    ];
    for (const [a, b] of texts.flatMap((one) => texts.map((other) => [parseJson(one), parseJson(other)]))) {
      expect([a, b, jsonEquals(a, b)]).toEqual([a, b, canonicalJson(a) === canonicalJson(b)]);
    }
  });

  it("knows integers by their value", () => {
    expect(["1.0", "1e400", "1.5e1", "1.0000000000000000001"].map((text) => isInteger(numberFrom(text)))).toEqual([
      true,
      true,
      true,
      false,
    ]);
  });

  it.each([
    ["0.3", "0.4", 0.1, true],
    ["-1", "1", 1, false],
    ["9007199254740993", "9007199254740992", 0.5, false],
    ["1e999999999", "2e999999999", 1, false],
  ])("%s and %s within %s: %s", (a, b, tolerance, expected) => {
    expect(withinTolerance(numberFrom(a), numberFrom(b), tolerance)).toBe(expected);
  });
});

it("values are written alike only where their texts are the same", () => {
  const texts = ['{"a":1,"b":[2]}', '{"b":[2],"a":1}', '{"a":1.0,"b":[2]}', '{"a":1.00,"b":[2]}', '{"a":1,"b":[2,2]}'];
  texts.push('{"a":1}', '{"2":0,"1":0}', '{"1":0,"2":0}', '{"0":2}', "[2]", '"2"', "null", "{}", "[]", '{"toJSON":1}');
  for (const a of texts) {
    expect(stringifyJson(parseJson(a))).toBe(a);
    for (const b of texts) expect(isWrittenAlike(parseJson(a), parseJson(b)), `${a} ${b}`).toBe(a === b);
  }
});
