// What a report tells the reader to do must work: paste a rule, accept a cause, run a case again.

import fc from "fast-check";
import { expect, test } from "vitest";
import { splitCommandLine } from "../../src/config/command-line.ts";
import { addRules } from "../../src/model/rules.ts";
import { inProcess } from "../support/in-process.ts";
import { scripted, structured } from "../support/scripted.ts";
import { both, entriesOf, giving, judged, titles } from "./judged.ts";

inProcess();

const settings = { seed: Number(process.env.RIGOR_SEED ?? 14), numRuns: Number(process.env.RIGOR_RUNS ?? 40) };

/** Each gives the two values of a field, from a number. A rule can allow all of them but those of `WRONG`. */
const ALLOWABLE = {
  added: (n) => [undefined, n],
  lacking: (n) => [`v${n}`, undefined],
  empty: () => [[], null],
  order: (n) => [
    [n, n + 1, n + 2],
    [n + 2, n, n + 1],
  ],
  rounded: (n) => [n + 0.1, n + 0.1 + 1e-9],
  uuid: (n) => ["a", "b"].map((digit) => `${digit.repeat(8)}-0000-4000-8000-${String(n).padStart(12, "0")}`),
  mtime: (n) => [1700000000.25 + n, 1700000008.5 + n],
};
const WRONG = { count: (n) => [n, n + 3], name: (n) => [`left${n}`, `right${n}`] };
const FIELDS = { ...ALLOWABLE, ...WRONG };
const HOLDERS = [(value) => value, (value) => ({ result: value }), (value) => ({ items: [{ id: 1, ...value }] })];

const row = fc.record({
  tool: fc.constantFrom("get", "list"),
  names: fc.uniqueArray(fc.constantFrom(...Object.keys(FIELDS)), { minLength: 1, maxLength: 3 }),
  n: fc.integer({ min: 1, max: 40 }),
  hold: fc.constantFrom(...HOLDERS),
  answer: fc.constantFrom(both, giving),
});

function rowOf({ tool, names, n, hold, answer }) {
  const valueOn = (side) =>
    JSON.parse(JSON.stringify({ same: 0, ...Object.fromEntries(names.map((name) => [name, FIELDS[name](n)[side]])) }));
  return [tool, { n }, ...[0, 1].map((side) => answer(hold(valueOn(side))))];
}

test("a rule settles its cause and no other, and so does accepting it", () => {
  fc.assert(
    fc.property(fc.array(row, { minLength: 1, maxLength: 3 }), (drawn) => {
      const rows = drawn.map(rowOf);
      const { causes } = judged(rows);
      const casesOf = (some) => new Set(some.flatMap(({ cases }) => cases));
      for (const cause of causes) {
        const others = causes.filter((other) => other !== cause);
        const afterwards = [
          judged(rows, { entries: entriesOf(cause) }),
          ...(cause.rule ? [judged(rows, { compare: cause.rule })] : []),
        ];
        for (const run of afterwards) {
          expect(new Set(run.red)).toEqual(casesOf(others));
          expect(run.causes.filter(({ known }) => !known)).toHaveLength(others.length);
        }
      }
      if (drawn.every(({ names }) => names.every((name) => name in ALLOWABLE)))
        expect(judged(rows, { compare: causes.map(({ rule }) => rule).reduce(addRules) }).red).toEqual([]);
    }),
    settings,
  );
});

test("the rule for a file with the time in its name holds for the next time too", () => {
  const backups = (...times) => ({
    calls: [["save", {}, giving({})]],
    files: times.map((time) => (time ? { [`todo.20240131_${time}.bak`]: "x" } : {})),
  });
  const run = judged([backups("101500", "101508")]);
  expect(titles(run)).toEqual([expect.stringContaining("with other digits")]);
  const later = [backups("230001", "230002"), backups("230001", undefined)];
  expect(judged(later, { compare: run.causes[0].rule }).red).toEqual(["save/1"]);
  expect(judged(later, { entries: entriesOf(...run.causes) }).red).toEqual(["save/1"]);
  expect(judged(later.slice(1), { compare: judged([backups("101500", undefined)]).causes[0].rule }).red).toEqual([]);
});

test("two times at which each server wrote its file get the rule of a clock", () => {
  const start = Date.UTC(2024, 0, 31);
  const stat = (...mtimes) => ({
    calls: [["stat", {}, ...mtimes.map((seconds) => both({ mtime: start / 1000 + seconds }))]],
    times: [0, 8000].map((ms) => ({ since: start, from: start + ms, to: start + ms + 500, zone: 0 })),
  });
  const { causes } = judged([stat(0.25, 8.25)]);
  expect(causes).toMatchObject([{ summary: "new gives other times in stat", rule: { mask: ["clock"] } }]);
  expect(judged([stat(0.125, 8.375), stat(0.25, 3608)], { compare: causes[0].rule }).red).toEqual(["stat/1"]);
});

test("a value in which only one side varies is settled by its rule, or by accepting it", () => {
  const took = (ms, hits = 1) => both({ tookMs: ms, hits });
  const row = (ms, hits) => ({ calls: [["find", {}, took(0), took(ms, hits)]], again: [took(0), took(ms + 4, hits)] });
  const { causes } = judged([row(3, 1)]);
  expect(causes).toMatchObject([{ kind: "noise" }]);
  for (const settled of [{ compare: causes[0].rule }, { entries: entriesOf(...causes) }])
    expect(judged([row(20, 1), row(20, 2)], settled).red).toEqual(["find/1"]);
});

test("each finding's rerun shows that finding", async () => {
  const [names] = fc.sample(
    fc.uniqueArray(fc.constantFrom(...Object.keys(FIELDS)), { minLength: 3, maxLength: 3 }),
    settings,
  );
  const answersOf = (side) =>
    Object.fromEntries(
      names.map((name) => [`it's -${name} *`, structured({ same: 0, [name]: FIELDS[name](7)[side] })]),
    );
  const folder = scripted({ old: answersOf(0), new: answersOf(1) });
  const findingsOf = async (args) => JSON.parse((await folder.run([...args, "--format", "json"])).stdout).findings;
  const findings = await findingsOf(["test"]);
  expect(findings).toHaveLength(3);
  for (const { title, rerun } of findings)
    expect(await findingsOf(splitCommandLine(rerun).slice(1))).toMatchObject([{ title }]);
});
