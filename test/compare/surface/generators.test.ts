import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { z } from "zod";
import { classOf, compareSchemas, messages } from "./support.ts";

// What each generator wrote for `Search` below. Go's has no enums or recursive types, so it was given `Flat`.
const [pydantic, schemars, go] = Object.values(
  JSON.parse(readFileSync(new URL("generated.json", import.meta.url), "utf8")),
);

const Filter = z.object({
  field: z.string(),
  get any() {
    return z.array(Filter);
  },
});
const Common = z.object({
  query: z.string().describe("What to find"),
  limit: z.int(),
  cursor: z.string().optional(),
  weights: z.record(z.string(), z.number()),
});
const Search = Common.extend({ order: z.enum(["desc", "asc"]), filter: Filter });
const Flat = Common.extend({ tags: z.array(z.string()) });
const written = (type, options = {}) => JSON.stringify(z.toJSONSchema(type, { io: "input", ...options }));

it("one type from pydantic, schemars and zod differs only in minor ways", () => {
  const row = compareSchemas({ pydantic, schemars, zod: written(Search), closed: written(Search, { io: "output" }) });
  expect(row).toMatchObject({ parity: "agree", groups: [["pydantic", "schemars", "zod", "closed"]] });
  expect(
    messages(compareSchemas({ pydantic, schemars })).map((message) => /`[^`]+`( of `[^`]+`)?/.exec(message)[0]),
  ).toEqual(["`cursor`", "`format` of `limit`", "`format` of `weights.*`"]);
});

it("zod's dialects and its ways with definitions do not differ at all", () => {
  const Wide = Search.extend({
    pair: z.tuple([z.string(), z.number()]),
    again: Filter.nullable(),
    n: z.number().gt(0),
  });
  const schemas = {
    a: written(Wide),
    b: written(Wide, { target: "draft-7" }),
    c: written(Wide, { reused: "ref" }),
    d: written(Wide, { target: "draft-4" }),
  };
  expect(new Set(Object.values(schemas)).size).toBeGreaterThan(2);
  expect(compareSchemas(schemas).differences).toEqual([]);
});

it("Go's slices take null, which is breaking for a required one", () => {
  const { differences } = compareSchemas({ go, zod: written(Flat) }, "zod");
  expect(differences.filter(({ severity }) => !severity).map(({ message }) => message)).toEqual([
    "go: the type of `tags` is array or null, elsewhere array",
  ]);
  expect(classOf(compareSchemas({ go, zod: written(Flat.extend({ tags: z.array(z.string()).nullable() })) }))).toBe(
    "minor",
  );
});

it("a real change stands out from the generators' habits", () => {
  const { differences } = compareSchemas({
    pydantic,
    schemars,
    zod: written(Search.extend({ limit: z.int().max(100).optional() })),
  });
  expect(differences.filter(({ severity }) => !severity).map(({ message }) => message)).toEqual([
    "zod: `limit` is optional, elsewhere required",
    "zod: `maximum` of `limit` is 100, elsewhere absent",
  ]);
});
