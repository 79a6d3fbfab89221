// Work is done once for what repeats. Each test holds that this gives what doing it every time would.
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson } from "../../src/base/json/parse.ts";
import { stringifyJson } from "../../src/base/json/stringify.ts";
import { mayHoldClock } from "../../src/compare/answers/clock.ts";
import { withTime } from "../../src/engine/call-time.ts";
import { DEFAULT_LIMITS } from "../../src/model/limits.ts";
import { Redactor } from "../../src/secrets/redactor.ts";
import { AppliedBaseline } from "../../src/verdict/baseline/applied.ts";
import { CaseCollector } from "../../src/verdict/case-collector.ts";
import { Judge } from "../../src/verdict/judge.ts";
import { github, random } from "../secrets/tokens.ts";
import { inProcess } from "../support/in-process.ts";

inProcess();

const RUNS = { seed: 32, numRuns: 200 };
const IDS = ["a", "b", "c"];
const WORDS = ["text", random("one"), random("two")];

const quoted = (...texts) => texts.map((text) => JSON.stringify(text));
const now = new Date();
const leaf = fc.constantFrom(
  ...["null", "1", "1.0", `${+now}`, `${+now}.0`],
  ...quoted(...WORDS, github("three"), `password=${WORDS[1]}`, now.toISOString(), "at 12:30:05", "1999-01-01"),
);
const key = fc.constantFrom(...quoted("p", "2", "tools", "token", "description", now.toISOString(), ...WORDS));
/** JSON as text, so that each use has a copy of its own, and spellings differ. */
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 2 },
    leaf,
    fc.array(tie("json"), { maxLength: 2 }).map((items) => `[${items}]`),
    fc.array(fc.tuple(key, tie("json")), { maxLength: 3 }).map((pairs) => `{${pairs.map((pair) => pair.join(":"))}}`),
  ),
}));
const answerOf = (text) => ({
  steps: [{ method: "tools/call", outcome: "success", result: parseJson(`{"structuredContent":{"tools":[${text}]}}`) }],
});

test("answers that are held once are judged and stored as if each column's were read alone", () => {
  const newJudge = () =>
    new Judge({
      limits: DEFAULT_LIMITS,
      redactor: new Redactor(),
      appliedBaseline: new AppliedBaseline(undefined, { columns: IDS }),
    });
  const head = { id: "case", name: "case", steps: [{ method: "tools/call" }] };
  const finished = (text) => ({ cell: { status: "passed", durationMs: 0, steps: [] }, answer: answerOf(text) });
  const parities = new Set();
  const picks = fc.tuple(...IDS.map(() => fc.nat(1)));
  const arrivals = fc.shuffledSubarray([0, 1, 2], { minLength: 3 });
  const property = fc.property(fc.tuple(json, json), picks, arrivals, (texts, picked, order) => {
    const [short, long, results] = [newJudge(), newJudge(), []];
    const onCase = (result) => results.push(result);
    const collector = new CaseCollector({ judge: short, columnsOf: () => IDS, headOf: () => head, onCase });
    for (const at of order) collector.add(head, IDS[at], finished(texts[picked[at]]));
    const expected = long.judge(
      head,
      IDS.map((id, at) => ({ id, ...finished(texts[picked[at]]) })),
    );
    expect(stringifyJson([results, short.answers])).toBe(stringifyJson([[expected], long.answers]));
    parities.add(expected.parity);
  });
  fc.assert(property, RUNS);
  expect([...parities]).toEqual(expect.arrayContaining(["agree", "diverge"]));
});

test("what a redactor remembers as clean hides no secret that it learns of later", () => {
  const unused = { name: "UNUSED", value: random("unused") };
  const named = fc.constantFrom(...WORDS).map((value) => ({ name: "NAMED", value }));
  const property = fc.property(fc.array(json, { minLength: 2, maxLength: 5 }), named, (texts, secret) => {
    const [short, long] = [new Redactor([unused]), new Redactor([unused])];
    const redactAll = () => {
      for (const text of [...texts, ...texts]) {
        // Adding a secret makes it forget.
        long.add(unused);
        expect(stringifyJson(short.answer(answerOf(text)))).toBe(stringifyJson(long.answer(answerOf(text))));
      }
    };
    redactAll();
    for (const redactor of [short, long]) redactor.add(secret);
    redactAll();
  });
  fc.assert(property, { ...RUNS, numRuns: 20 });
});

test("an answer is timed exactly where its whole text may hold a clock", () => {
  const property = fc.property(json, (text) => {
    const answer = answerOf(text);
    expect("time" in withTime(answer, +now)).toBe(mayHoldClock(stringifyJson(answer), +now));
  });
  fc.assert(property, RUNS);
});
