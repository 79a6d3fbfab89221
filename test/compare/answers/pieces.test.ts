import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { pairUp } from "../../../src/compare/answers/matching.ts";
import { compare, data, differences, files, places, text } from "./support.ts";

const D = "$.structuredContent";
const T = "$.content[0].text";
const lines = (...all) => text(all.join("\n"));
const piecesOf = (answers, rules?) => differences(compare(answers, rules)).flatMap(({ pieces = [] }) => pieces);
const told = (answers, rules?) =>
  piecesOf(answers, rules).map(({ kind, path, line, words, values }) =>
    [kind, line ?? path.replace(D, ""), ...(words ?? values)].join(" "),
  );

describe("a text is compared by line", () => {
  it("a constant first line hides no second difference", () => {
    const answers = [lines("Contents:", "[FILE] a", "[FILE] b"), lines("Listing of /:", "[FILE] a", "[DIR] b")];
    expect(places(compare(answers))).toEqual([`value ${T}`]);
    expect(told(answers)).toEqual(["value 1 Contents Listing of /", "value 3 FILE DIR"]);
  });

  it("nor does a difference on every line", () => {
    const names = Array.from({ length: 300 }, (_, at) => `name${at}`);
    const found = told([
      lines(...names.map((name) => `* ${name} is a file`)),
      lines(...names.map((name, at) => `- ${name} is a ${at === 250 ? "link" : "file"}`)),
    ]);
    expect(found).toHaveLength(20);
    expect(found).toContain("value 251 * file - link");
  });

  it.each([
    [["a", "b", "c"], ["a", "c"], ['presence 2 "b" (absent)']],
    [["a"], ["a", ""], ['presence 2 (absent) ""']],
    [["a\r", "b"], ["a", "b"], ["value 1 \r "]],
    [["Hello Ann"], ["Hi Ann"], [`value ${T} Hello Hi`]],
    [
      ["H1", "a", "b", "a"],
      ["H2", "a", "a", "b"],
      ['order 3 "b" "a"', "value 1 H1 H2"],
    ],
    [
      ["x 1 a", "y 2 b"],
      ["y 2 B", "x 1 A"],
      ['order 1 "x 1 a" "y 2 B"', "value 1 a A", "value 2 b B"],
    ],
  ])("%j against %j", (left, right, expected) => {
    expect(told([lines(...left), lines(...right)])).toEqual(expected);
  });

  it("lines in another order are a difference of order, in a file too", () => {
    expect(places(compare([lines("a", "b"), lines("b", "a")]))).toEqual([`order ${T}`]);
    expect(places(compare([files({ f: "a\nb\n" }), files({ f: "b\na\n" })]))).toEqual(['order files["f"]']);
  });

  it("each further side is set against the first", () => {
    expect(piecesOf([lines("a", "b"), lines("a", "b"), lines("a", "c"), lines("d", "b")])).toMatchObject([
      { line: 2, words: ["b", "c"] },
      { line: 1, words: ["a", "d"], side: 2 },
    ]);
  });
});

describe("a list is compared by item", () => {
  const folder = (name, ...children) => ({ name, children });
  const person = (name, more = {}) => ({ name, type: "person", ...more });

  it("a tree in another order at two depths is one difference", () => {
    const answers = [
      data([folder("a", folder("x"), folder("y")), folder("b")]),
      data([folder("b"), folder("a", folder("y"), folder("x"))]),
    ];
    expect(places(compare(answers))).toEqual([`order ${D}`]);
    expect(piecesOf(answers).map(({ kind, path }) => `${kind} ${path}`)).toEqual([
      `order ${D}`,
      `order ${D}[0].children`,
    ]);
  });

  it("another order hides no changed field", () => {
    const answers = [
      data([person("Ann", { age: 1 }), person("Bo", { age: 2 }), person("Cy", { age: 3 })]),
      data([person("Cy", { age: 3 }), person("Ann", { age: 1 }), person("Bo", { age: 9 })]),
    ];
    expect(places(compare(answers))).toEqual([`value ${D}`]);
    expect(told(answers).map((piece) => piece.slice(0, 17))).toEqual(['order  {"age":1,"', "value [1].age 2 9"]);
  });

  it("nor does another length", () => {
    const answers = [
      data([person("Ann"), person("Bo", { notes: [] }), person("Cy")]),
      data([person("Bo", { notes: null }), person("Cy")]),
    ];
    expect(places(compare(answers))).toEqual([`length ${D}`]);
    expect(told(answers)).toEqual(['presence [0] {"name":"Ann","type":"person"} (absent)', "type [1].notes [] null"]);
  });

  it("items that only changed are told at their own paths", () => {
    const swapped = [
      data([
        { id: 1, n: 5 },
        { id: 2, n: 6 },
      ]),
      data([
        { id: 1, n: 6 },
        { id: 2, n: 5 },
      ]),
    ];
    expect(places(compare(swapped))).toEqual([`value ${D}[0].n`, `value ${D}[1].n`]);
  });

  it("a list that has slid by one is two items, not every one", () => {
    expect(told([data([1, 2, 3, 4]), data([2, 3, 4, 5])])).toEqual([
      "presence [0] 1 (absent)",
      "presence [3] (absent) 5",
    ]);
  });

  it("in any order, and under a tolerance, only the odd item is named", () => {
    const point = (id, x) => ({ id, x });
    const answers = [
      data([point("a", 1), point("b", 2), point("c", 3)]),
      data([point("c", 3.01), point("b", 7), point("a", 1.01)]),
    ];
    expect(told(answers, { unordered: [D], tolerance: { [D]: 0.1 } })).toEqual(["value [1].x 2 7"]);
  });

  it("thousands of differences in one list are one, which shows each sort", () => {
    const items = (change) => Array.from({ length: 1500 }, (_, id) => ({ id, ...change(id) }));
    const answers = [
      data(items(() => ({ tags: [], n: 0 }))),
      data(items((id) => ({ tags: null, n: id === 1400 ? 1 : 0 }))),
    ];
    expect(places(compare(answers))).toEqual([`value ${D}`]);
    expect(told(answers)).toContain("value [1400].n 0 1");
  });
});

describe("requests to an upstream", () => {
  const sending = (...requests) => {
    const sent = requests.map(([method, path, body]) => ({
      upstream: "api",
      method,
      path,
      query: {},
      headers: {},
      ...(body && { body }),
    }));
    return { steps: [{ ...text("done").steps[0], sent }] };
  };
  const [a, b, write] = [
    ["GET", "/a"],
    ["GET", "/b"],
    ["POST", "/c", { n: 1 }],
  ];

  it("may read in any order, but not across a write", () => {
    expect(compare([sending(a, b, write), sending(b, a, write)]).parity).toBe("agree");
    expect(places(compare([sending(a, write, b), sending(b, write, a)]))).toEqual(["order sent"]);
    expect(places(compare([sending(write, ["PUT", "/d"]), sending(["PUT", "/d"], write)]))).toEqual(["order sent"]);
  });

  it("show a changed field beside one request more", () => {
    expect(piecesOf([sending(a, write), sending(a, b, ["POST", "/c", { n: 2 }])])).toMatchObject([
      { kind: "value", path: "sent[1].body.n" },
      { kind: "presence", path: "sent[1]" },
    ]);
  });
});

describe("for any lists", () => {
  const RUNS = { seed: 20261225, numRuns: 200 };
  const some = (item) => fc.array(item, { maxLength: 6 });

  it("whatever differs has a piece", () => {
    const list = some(fc.oneof(fc.constantFrom("a", "b", "a b", ""), some(fc.nat(2))));
    const differing = fc.tuple(list, list).filter(([a, b]) => a.join("\n") !== b.join("\n"));
    fc.assert(
      fc.property(differing, ([a, b]) => {
        expect(piecesOf([text(`.${a.join("\n")}`), text(`.${b.join("\n")}`)])).not.toEqual([]);
        for (const { path, pieces } of differences(compare([data(a), data(b)])))
          if (path === D) expect(pieces).toBeDefined();
      }),
      RUNS,
    );
  });

  const canPair = (left, right, fits) =>
    left.length === 0 ||
    right.some((item, at) => fits(left[0], item) && canPair(left.slice(1), right.toSpliced(at, 1), fits));

  it("a tolerance in any order agrees exactly where some pairing fits", () => {
    const points = fc.array(fc.record({ x: fc.nat(3), y: fc.nat(3) }), { minLength: 4, maxLength: 4 });
    const isNear = (a, b) => Math.abs(a.x - b.x) <= 1 && Math.abs(a.y - b.y) <= 1;
    fc.assert(
      fc.property(points, points, (a, b) => {
        const { parity } = compare([data(a), data(b)], { unordered: [D], tolerance: { [D]: 1 } });
        expect(parity).toBe(canPair(a, b, isNear) ? "agree" : "diverge");
      }),
      RUNS,
    );
  });

  it("pairing finds a partner for each wherever that can be done", () => {
    const indexes = [0, 1, 2, 3, 4];
    fc.assert(
      fc.property(fc.array(fc.boolean(), { minLength: 25, maxLength: 25 }), (table) => {
        const fits = (left, right) => table[left * 5 + right];
        const partners = [...pairUp([5, 5], () => [0, 5], fits)];
        const isComplete =
          partners.every((right, left) => right >= 0 && fits(left, right)) && new Set(partners).size === 5;
        expect(isComplete).toBe(canPair(indexes, indexes, fits));
      }),
      RUNS,
    );
  });
});
