import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, it } from "vitest";
import { classOf, compareSchemas, DRAFT_7, messages, optional, required } from "./support.ts";

const [string, integer, number, nothing] = ["string", "integer", "number", "null"].map((type) => ({ type }));
const both = (a, b, wrap = required) => [wrap(a), wrap(b)];
const ref = (name) => ({ $ref: `#/$defs/${name}` });
const tree = (self, name = string) => ({
  type: "object",
  properties: { name, children: { type: "array", items: self } },
});
const tagged = (kind, size = number) => ({
  type: "object",
  properties: { kind: { const: kind }, size },
  required: ["kind"],
});

const ROWS = {
  cosmetic: [
    [
      "title, $id and $comment",
      required({ ...string, title: "X", $comment: "c" }, { $id: "https://example.com/a" }),
      required(string),
    ],
    ["$schema", required(string, { $schema: DRAFT_7 }), required(string)],
    ["key order", required({ type: "string", minLength: 1 }), required({ minLength: 1, type: "string" })],
    ["the order of required", { required: ["a", "b"] }, { required: ["b", "a"] }],
    ["the order of enum", ...both({ enum: ["a", 1, "b"] }, { enum: ["b", "a", 1] })],
    ["the order of anyOf", ...both({ anyOf: [string, integer] }, { anyOf: [integer, string] })],
    [
      "the order of objects in anyOf",
      ...both({ anyOf: [required(string), optional(integer)] }, { anyOf: [optional(integer), required(string)] }),
    ],
    ["a local $ref", required(ref("A"), { $defs: { A: string } }), required(string)],
    [
      "definitions",
      required({ $ref: "#/definitions/a~1b" }, { $schema: DRAFT_7, definitions: { "a/b": string } }),
      required(string),
    ],
    ["a recursive $ref", tree({ $ref: "#" }), tree(tree(ref("N")), string), { $defs: { N: tree(ref("N")) } }],
    ["a list of types", ...both({ type: ["string", "null"] }, { anyOf: [string, nothing] })],
    [
      "a bound beside a list of types",
      ...both({ type: ["string", "null"], minLength: 1 }, { anyOf: [{ ...string, minLength: 1 }, nothing] }),
    ],
    ["const", ...both({ const: "a" }, { type: "string", enum: ["a"] })],
    ["empty properties and required", { type: "object", properties: {}, required: [] }, { type: "object" }],
    ["an allOf of one", ...both({ allOf: [string], description: "d" }, { ...string, description: "d" })],
    ["a tagged oneOf", ...both({ oneOf: [tagged("a"), tagged("b")] }, { anyOf: [tagged("b"), tagged("a")] })],
    ["a oneOf of constants", ...both({ oneOf: [{ const: "a" }, { const: "b" }] }, { enum: ["a", "b"] })],
    [
      "a tuple in its dialect",
      required({ items: [string] }, { $schema: DRAFT_7 }),
      required({ prefixItems: [string] }),
    ],
    [
      "the spelling of a number",
      '{"properties":{"x":{"minimum":1.0,"default":2.0}}}',
      { properties: { x: { minimum: 1, default: 2 } } },
    ],
    ["an open bound on integers", ...both({ ...integer, exclusiveMinimum: 0 }, { ...integer, minimum: 1 })],
    ["additionalProperties: true", required(string, { additionalProperties: true }), required(string)],
  ],
  minor: [
    ["a description", ...both({ ...string, description: "a" }, string)],
    ["format", ...both({ ...string, format: "uri" }, string)],
    ["zod's safe integers", ...both({ ...integer, minimum: -9007199254740991, maximum: 9007199254740991 }, integer)],
    ["Go's int32", ...both({ ...integer, minimum: -2147483648, maximum: 2147483647 }, integer)],
    ["schemars' u8", ...both({ ...integer, format: "uint8", minimum: 0, maximum: 255 }, integer)],
    ["additionalProperties: false", required(string, { additionalProperties: false }), required(string)],
    ["null for an optional property", ...both({ anyOf: [string, nothing], default: null }, string, optional)],
    ["null for an optional enum", ...both({ enum: ["a", null] }, { enum: ["a"] }, optional)],
  ],
  breaking: [
    ["a property", optional(string), { type: "object" }],
    ["a property that takes anything", optional({}), { type: "object" }],
    ...["title", "description", "$comment", "format", "__proto__"].map((name) => [
      `a property named ${name}`,
      `{"properties":{"${name}":{}}}`,
      {},
    ]),
    ["required", required(string), optional(string)],
    ["required without a property", { required: ["x"] }, {}],
    ["integer and number", ...both(integer, number)],
    ["null for a required property", ...both({ type: ["string", "null"] }, string)],
    ["null for an item", ...both({ items: { type: ["string", "null"] } }, { items: string }, optional)],
    ["an enum member", ...both({ enum: ["a", "b"] }, { enum: ["a"] })],
    ["an enum", ...both({ enum: ["a"] }, string)],
    ["enum members beyond 2^53", '{"enum":[9007199254740993]}', '{"enum":[9007199254740992]}'],
    ["a title inside a constant", ...both({ const: { title: "a" } }, { const: { title: "b" } })],
    ["a default", ...both({ ...integer, default: 1 }, integer, optional)],
    ["the order in a default", ...both({ default: [1, 2] }, { default: [2, 1] }, optional)],
    ["a default of null against another", ...both({ default: null }, { default: 0 }, optional)],
    [
      "a default in a choice",
      ...both(
        {
          anyOf: [
            { ...string, default: "a" },
            { ...nothing, default: "b" },
          ],
        },
        {
          anyOf: [
            { ...string, default: "c" },
            { ...nothing, default: "b" },
          ],
        },
      ),
    ],
    ["a bound", ...both({ ...integer, minimum: 0 }, integer)],
    ["a bound of 255", ...both({ ...integer, minimum: 0, maximum: 255 }, { ...integer, minimum: 0 })],
    ["a bound beside a width", ...both({ ...integer, minimum: 1, maximum: 9007199254740991 }, integer)],
    ["a bound against a width", ...both({ ...integer, maximum: 9007199254740991 }, { ...integer, maximum: 100 })],
    ["an open bound on numbers", ...both({ ...number, exclusiveMinimum: 0 }, { ...number, minimum: 0 })],
    ["a pattern", ...both({ ...string, pattern: "^a" }, { ...string, pattern: "^b" })],
    ["the type of a map's values", ...both({ additionalProperties: string }, { additionalProperties: number })],
    ["a map against a closed object", ...both({ additionalProperties: string }, { additionalProperties: false })],
    ["the order of a tuple", ...both({ prefixItems: [string, number] }, { prefixItems: [number, string] })],
    ["an overlapping oneOf", ...both({ oneOf: [integer, number] }, { anyOf: [integer, number] })],
    ["one choice", ...both({ oneOf: [tagged("a"), tagged("b")] }, { oneOf: [tagged("a"), tagged("b", integer)] })],
    [
      "a closed object in an overlapping oneOf",
      ...both(
        { oneOf: [optional(string), { type: "object", additionalProperties: false }] },
        { oneOf: [optional(string), { type: "object" }] },
      ),
    ],
    [
      "a closed object under not",
      ...both({ not: { type: "object", additionalProperties: false } }, { not: { type: "object" } }),
    ],
    ["what the same $ref points to", ...[string, number].map((A) => required(ref("A"), { $defs: { A } }))],
    ["the third level of a tree", tree({ $ref: "#" }), tree(tree(tree({ $ref: "#" }, number)))],
    [
      "a keyword beside $ref in its dialect",
      ...[{}, { $schema: DRAFT_7 }].map((dialect) =>
        required({ ...ref("A"), maxLength: 1 }, { $defs: { A: string }, ...dialect }),
      ),
    ],
    [
      "a keyword that its dialect lacks",
      required({ prefixItems: [string] }, { $schema: DRAFT_7 }),
      required({ prefixItems: [string] }),
    ],
    ["an unknown keyword", ...both({ "x-limit": 1 }, { "x-limit": 2 })],
    ["an unknown dialect", required(string, { $schema: "https://example.com/mine" }), required(string)],
    ["a $ref that leads nowhere", ...both(ref("A"), {})],
    ["a $ref to itself", { $ref: "#" }, {}],
    [
      "unevaluatedProperties",
      { allOf: [{ unevaluatedProperties: false }], ...optional(string) },
      optional(string, { unevaluatedProperties: false }),
    ],
    ["a malformed keyword", ...both({ type: "text" }, {})],
  ],
};

describe.each(Object.entries(ROWS))("%s", (expected, rows) => {
  it.each(rows.map(([name, a, b, more]) => [name, a, more ? { ...b, ...more } : b]))("%s", (_, a, b) => {
    expect(classOf(compareSchemas({ a, b }))).toBe(expected);
    expect(classOf(compareSchemas({ b, a }))).toBe(expected);
  });
});

describe("a schema that gains a choice", () => {
  const shape = (properties) => ({ type: "object", properties, required: Object.keys(properties) });
  const [old, other] = [shape({ id: string, size: number }), shape({ url: string })];
  const GAINED = "b: `x` also takes object with `url`";

  it.each([
    ["after the old one", old, { anyOf: [old, other] }, [GAINED]],
    ["before the old one", old, { anyOf: [other, old] }, [GAINED]],
    ["under a description", { ...old, description: "d" }, { anyOf: [old, other], description: "d" }, [GAINED]],
    ["beside null", { anyOf: [old, nothing] }, { anyOf: [old, other, nothing] }, [GAINED]],
    ["in a union", { anyOf: [old, shape({ z: string })] }, { anyOf: [other, old, shape({ z: string })] }, [GAINED]],
    ["of two types", old, { anyOf: [old, string, { type: "object" }] }, ["b: `x` also takes object, or string"]],
    ["in a oneOf", old, { oneOf: [old, other] }, ["b: `x` has another choice in `oneOf`: object with `url`"]],
    [
      "and changes the old one",
      old,
      { anyOf: [shape({ id: integer, size: number }), other] },
      [GAINED, "b: the type of `x.id` is integer, elsewhere string"],
    ],
  ])("%s", (_, a, b, expected) => {
    const row = compareSchemas({ a: required(a), b: required(b) }, "a");
    expect([classOf(row), messages(row)]).toEqual(["breaking", expected]);
  });

  it("is not taken to keep an old one that it lost", () => {
    const row = compareSchemas({ a: required(old), b: required({ anyOf: [other, shape({ z: string })] }) });
    expect(messages(row).join()).not.toContain("also takes");
  });
});

describe("a message", () => {
  const limit = (more) => ({ type: "object", properties: { limit: integer }, ...more });
  const schemas = { typescript: limit({}), go: limit({ required: ["limit"] }), rust: limit({}) };

  it("names the odd one out", () => {
    expect(compareSchemas(schemas)).toMatchObject({
      groups: [["typescript", "rust"], ["go"]],
      differences: [
        {
          path: "$.inputSchema.properties.limit",
          kind: "required",
          message: "go: `limit` is required, elsewhere optional",
          against: ["go"],
        },
      ],
    });
  });

  it("takes the reference's side", () => {
    expect(messages(compareSchemas(schemas, "go"))).toEqual([
      "typescript, rust: `limit` is optional, elsewhere required",
    ]);
  });

  it("takes no side in a tie", () => {
    const [a, b] = both({ items: optional(string) }, { items: optional(number) });
    expect(compareSchemas({ a, b }).differences).toMatchObject([
      { message: "b: the type of `x[].x` is number; a: string", against: ["a", "b"] },
    ]);
  });
});

it("compares a remote $ref by its address, and never fetches it", async () => {
  const asked = [];
  const server = createServer((request, response) => response.end(String(asked.push(request.url))));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const address = `http://127.0.0.1:${server.address().port}`;
  const remote = (name, more = {}) => required({ $ref: `${address}/${name}`, ...more });
  try {
    expect(classOf(compareSchemas({ a: remote("a"), b: remote("a", { title: "A" }) }))).toBe("cosmetic");
    expect(classOf(compareSchemas({ a: remote("a"), b: remote("b") }))).toBe("breaking");
    expect(classOf(compareSchemas({ a: remote("a"), b: required({}) }))).toBe("breaking");
    await fetch(`${address}/last`);
    expect(asked).toEqual(["/last"]);
  } finally {
    server.close().closeAllConnections();
  }
});

it("finds a difference under references that double forty times", () => {
  const doubling = (end) => {
    const levels = Array.from({ length: 40 }, (_, at) => [at, { properties: { l: ref(at + 1), r: ref(at + 1) } }]);
    return { ...ref(0), $defs: { ...Object.fromEntries(levels), 40: end } };
  };
  expect(classOf(compareSchemas({ a: doubling(string), b: doubling(number) }))).toBe("breaking");
  expect(classOf(compareSchemas({ a: doubling(string), b: doubling({ ...string, title: "S" }) }))).toBe("cosmetic");
});
