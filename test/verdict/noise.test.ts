import { expect, it } from "vitest";
import { compareAnswers } from "../../src/compare/answers/compare.ts";
import { compareBesideNoise, noiseInRepeats } from "../../src/verdict/noise.ts";
import { caseRules, compare, data, differences, places, text, toolError, UUIDS } from "../compare/answers/support.ts";
import { worldOf } from "../noise/support.ts";
import { inProcess } from "../support/in-process.ts";

inProcess();

const D = "$.structuredContent";
const T = "$.content[0].text";
const options = { rules: caseRules(), redact: (same) => same };

/** Each side is the list of its repeats. With `isSplit`, each ran in a job of its own. */
function judged(sides, isSplit = false) {
  const entries = sides.map((repeats, at) => ({ id: "ab"[at], repeats }));
  const cells = { a: {}, b: {} };
  if (isSplit) for (const entry of entries) noiseInRepeats([entry], cells, options, () => null);
  const noise = noiseInRepeats(isSplit ? entries.map(({ id }) => ({ id })) : entries, cells, options, () => null);
  const columns = entries.map(({ id, repeats: [first] }) => ({ id, real: first, shown: first }));
  return compareBesideNoise(compareAnswers, columns, noise, options);
}

const took = (count, ...times) => times.map((ms) => text(`Took ${ms} ms for ${count} files`));
const [one, two, three, four] = UUIDS;

it.each([
  [[took(3, 12, 9), took(3, 107, 12)], [`noise ${T}`]],
  [
    [took(3, 12, 9), took(4, 107, 12)],
    [`value ${T}`, `noise ${T}`],
  ],
  [
    [[one, two].map((id) => data({ id, steady: three })), [data({ id: one, steady: four })]],
    [`value ${D}.steady`, `noise ${D}.id`],
  ],
  [
    [[data([1, 2]), data([2, 1])], [data([2, 3])]],
    [`value ${D}`, `noise ${D}`],
  ],
  [
    [
      [toolError("no"), text("ok")],
      [text("ok"), text("ok")],
    ],
    ["noise $"],
  ],
])("all around the noise is still compared, in one run and in several (%#)", (sides, expected) => {
  expect(places(judged(sides))).toEqual(expected);
  expect(places(judged(sides, true))).toEqual(expected);
});

it("a server that varies where another is steady is named alone", () => {
  expect(differences(judged([[42, 42].map(data), [7, 13].map(data)]))).toMatchObject([
    {
      against: ["b"],
      sides: [{ value: "42" }, { value: "7, then 13" }],
      message: "b disagrees with itself at `structuredContent`, where a is steady",
    },
  ]);
});

it("a field that varies in each of thousands of items hides no other field", () => {
  const rows = (at, odd = -1) =>
    data(Array.from({ length: 1200 }, (_, id) => ({ id, at: at + id, n: Number(id === odd) })));
  expect(places(judged([[rows(0), rows(5000)], [rows(9000, 1100)]]))).toEqual([
    `value ${D}[1100].n`,
    `noise ${D}[0].at`,
  ]);
});

it("a clock is advised only for times that lie equally far from their calls", () => {
  const adviceFor = (ahead) => {
    const world = worldOf(1);
    const answers = [60_000, ahead].map((own) => world.run((w) => text(`${w.uuid()} until ${w.iso(own)}`)));
    const [{ rule, hint }] = differences(compare(answers));
    return rule ?? hint;
  };
  expect(adviceFor(60_000)).toEqual({ mask: ["uuid", "clock"] });
  expect(adviceFor(900_000)).toBe("Seen from its call, one time is now+1m and the other now+15m.");
});
