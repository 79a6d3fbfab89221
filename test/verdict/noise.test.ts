import { describe, expect, it } from "vitest";
import { compareAnswers, noiseAmong } from "../../src/compare/answers/compare.ts";
import { addRules } from "../../src/model/rules.ts";
import { compareBesideNoise } from "../../src/verdict/noise.ts";
import { caseRules, compare, data, files, places, text, UUIDS } from "../compare/answers/support.ts";

const D = "$.structuredContent";
const T = "$.content[0].text";
const options = { rules: caseRules(), redact: (same) => same };
const column = (answer, id) => ({ id: `${id}`, real: answer, shown: answer });
const noiseOf = (repeats) => noiseAmong(repeats.map(column), options);

/** Each side is the list of its repeats. */
function beside(...sides) {
  const cells = Object.fromEntries(sides.map((repeats, id) => [id, { noise: noiseOf(repeats) }]));
  return places(
    compareBesideNoise(
      compareAnswers,
      sides.map(([first], id) => column(first, id)),
      cells,
      options,
    ),
  );
}

describe("noise is the token that varies", () => {
  it.each([
    ["Took # ms for 3 files", ["12", "9", "107"]],
    ["3 files in #s", ["0.53", "1.2", "12"]],
    ["<Entry at #> has 3", ["0x7f3a1c", "0x55e0", "0x7fff00"]],
    ["commit #\nchanged 3", ["a1b2c3d", "9f8e7d6", "1234567"]],
    ["[#] 3 done", ["12:00:01", "12:00:02", "12:01:00"]],
    ["#\n3", ["100", "200", "31"]],
    ["3 sayings\n#\nend", ["Haste makes waste", "Look first", "So it goes, they say"]],
    ["saved 3 to /tmp/tmp#.txt", ["x_k2", "Qz", "ab9cd"]],
    ["note # has 3", UUIDS],
    ["at # we had 3", ["2026-01-01T00:00:01Z", "2026-01-01T00:00:02Z", "2027-02-03T04:05:06Z"]],
  ])("%j", (template, tokens) => {
    const [a, b, later] = tokens.map((token) => text(template.replace("#", token)));
    const wrong = tokens.map((token) => text(template.replace("3", "4").replace("#", token)));
    const [{ rule }] = noiseOf([a, b]);
    expect(Object.keys(rule)).toEqual(["mask"]);
    expect(compare([a, later], rule).parity).toBe("agree");
    expect(beside([a, b], [later, a])).toEqual([`noise ${T}`]);
    expect(beside([a, b], wrong.slice(1))).toEqual([`value ${T}`, `noise ${T}`]);
  });

  it("in a file too", () => {
    const log = (pid, n) => files({ log: `pid ${pid}\ncount ${n}\n` });
    expect(beside([log(1, 1), log(2, 1)], [log(3, 2), log(4, 2)])).toEqual([
      'value files["log"]',
      'noise files["log"]',
    ]);
  });

  it("and only where it was seen", () => {
    const both = (id, steady) => data({ id, steady });
    const [one, two, three, four] = UUIDS;
    expect(beside([both(one, three), both(two, three)], [both(one, four)])).toEqual([
      `value ${D}.steady`,
      `noise ${D}.id`,
    ]);
  });

  it("a clock hides no offset", () => {
    const at = (second, offset) => text(`at 2026-01-01T00:00:0${second}${offset}`);
    expect(beside([at(1, "Z"), at(2, "Z")], [at(3, "+00:00"), at(4, "+00:00")])).toEqual([`value ${T}`, `noise ${T}`]);
  });

  it("a text with nothing steady in it is noise as a whole", () => {
    expect(noiseOf([text("abc"), text("xyz")])).toMatchObject([{ rule: { ignore: [T] } }]);
    expect(noiseOf([text("a\nb"), text("a\nb\nc")])).toMatchObject([{ rule: { ignore: [T] } }]);
  });
});

describe("noise in a list", () => {
  it("an order that varies hides no changed item", () => {
    expect(beside([text("a\nb"), text("b\na")], [text("b\nc")])).toEqual([`value ${T}`, `noise ${T}`]);
    expect(beside([data([1, 2]), data([2, 1])], [data([2, 1])])).toEqual([`noise ${D}`]);
    expect(beside([data([1, 2]), data([2, 1])], [data([2, 3])])).toEqual([`value ${D}`, `noise ${D}`]);
  });

  it("order and a field that vary together get rules that settle both", () => {
    const rows = (names, at) => data(names.map((name) => ({ name, kind: `${name}-kind`, at })));
    const repeats = [rows(["a", "b", "c"], 1), rows(["c", "a", "b"], 2)];
    const rule = noiseOf(repeats)
      .map((place) => place.rule)
      .reduce(addRules);
    expect([rule.unordered, [...new Set(rule.ignore)]]).toEqual([[D], [`${D}[*].at`]]);
    expect(compare(repeats, rule).parity).toBe("agree");
  });

  it("a field that varies in each of thousands of items hides no other field", () => {
    const rows = (at, odd = -1) =>
      data(Array.from({ length: 1200 }, (_, id) => ({ id, at: at + id, n: Number(id === odd) })));
    const found = beside([rows(0), rows(5000)], [rows(9000, 1100)]);
    expect(found.filter((place) => !place.startsWith("noise"))).toEqual([`value ${D}[1100].n`]);
    expect(noiseOf([rows(0), rows(5000)])[0]).toMatchObject({ path: `${D}[0].at`, rule: { ignore: [`${D}[*].at`] } });
  });
});
