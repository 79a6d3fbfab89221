import { describe, expect, it } from "vitest";
import { parseJson } from "../../../src/base/json/parse.ts";
import { checkMatcher } from "../../../src/compare/expectations/matcher.ts";
import { context, messages } from "./support.ts";

const check = (matcher, value) =>
  checkMatcher({ path: "$.v", ...matcher }, value === undefined ? {} : { v: value }, context);
const big = parseJson("9007199254740993");

// Each row: a matcher, a value that meets it, and values that do not.
it.each([
  [{ equals: "5" }, "5", [5, "5.0", undefined]],
  [{ equals: 5 }, parseJson("5.0"), ["5", [5]]],
  [{ equals: big }, big, [9007199254740992]],
  [{ equals: null }, null, [false, "null", undefined]],
  [{ equals: { a: 1, b: [2] } }, { b: [2], a: 1 }, [{ a: 1 }, { a: 1, b: [2], c: 3 }, '{"a":1,"b":[2]}']],
  [{ equals: "${two}" }, 2, ["2"]],
  [{ notEquals: 1 }, "1", [1, parseJson("1.0"), undefined]],
  [{ path: "$.v[*].n", notEquals: "" }, [{ n: "a" }], [[{ n: "a" }, { n: "" }], []]],
  [{ path: "$.v[*].n", equals: [1, 2] }, [{ n: 1 }, { n: 2 }], [[{ n: 1 }]]],
  [{ path: "$.v.a[${two}]", equals: 3 }, '{"a":[1,2,3]}', ['{"a":[3]}', "not JSON"]],
  [{ exists: true }, null, [undefined]],
  [{ exists: false }, undefined, [null, false, ""]],
  [{}, 0, [undefined]],
  [{ type: "integer" }, parseJson("2.0"), [2.5, "2"]],
  [{ type: "number" }, big, ["2"]],
  [{ type: "object" }, {}, [[], null, big]],
  [{ contains: "ell" }, "hello", ["hELLo", ["hello"], { ell: 1 }]],
  [{ contains: 2 }, [1, 2], [[1, "2"], 2, "2"]],
  [{ contains: { name: "add" } }, [{ name: "add", x: 1 }], [[{ name: "adder" }], { name: "sub" }, []]],
  [{ contains: { a: { b: null } } }, '{"a":{"b":null,"c":1}}', ['{"a":{}}', "text"]],
  [{ contains: [3, 1] }, [1, 2, 3], [[1, 2]]],
  [{ length: 2 }, "😀é", ["😀", [1], 22]],
  [{ length: 0 }, [], [[0], null, 0]],
  [{ length: { min: 1, max: 2 } }, { a: 1 }, [{}, [1, 2, 3]]],
  [{ matches: "^\\d+$" }, "12", [12, "12\n", "a"]],
  [{ matches: "(?i)^${sandbox}$" }, "/TMP/a.b", ["/tmp/aXb"]],
  [{ schema: { type: "array", items: { type: "integer" } } }, [big], [[1.5], {}]],
  [{ type: "string", length: 1 }, "a", ["ab", [1]]],
])("%j", async (matcher, good, bad) => {
  expect(await check(matcher, good)).toEqual([]);
  for (const value of bad) expect(await check(matcher, value)).toHaveLength(1);
});

describe("a mismatch", () => {
  it("shows both values and a diff", async () => {
    expect(await check({ equals: { a: 1, b: 2 } }, { b: 3, a: 1 })).toMatchObject([
      {
        message: "$.v is not the expected value",
        expected: '{"a":1,"b":2}',
        actual: '{"b":3,"a":1}',
        diff: '@@ -1,4 +1,4 @@\n {\n   "a": 1,\n-  "b": 2\n+  "b": 3\n }',
      },
    ]);
  });

  it("shows what the eye would miss", async () => {
    expect((await check({ equals: "é" }, "e\u0301"))[0].diff).toBe("@@ Code points: U+00E9 against U+0065 U+0301. @@");
  });

  it("is redacted before it is cut", async () => {
    for (const matcher of [{ equals: "a\nb" }, { schema: { enum: [1] } }]) {
      expect(JSON.stringify(await check(matcher, `${"x".repeat(395)}s3cret\ns3cret`))).not.toContain("s3c");
    }
  });

  it("says why a schema cannot be used", async () => {
    expect(messages(await check({ schema: { type: "text" } }, 1))).toEqual([expect.stringContaining("cannot be used")]);
  });
});

it("stops a pattern that never ends", async () => {
  await expect(check({ matches: "^(a+)+$" }, `${"a".repeat(64)}!`)).rejects.toThrow("limits.checkMs");
});
