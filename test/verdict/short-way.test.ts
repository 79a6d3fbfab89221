// Work is done once for what repeats. Each test holds that this gives what doing it every time would.
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { parseJson } from "../../src/base/json/parse.ts";
import { stringifyJson } from "../../src/base/json/stringify.ts";
import { patternOf, testPattern } from "../../src/base/text/pattern.ts";
import { mayHoldClock } from "../../src/compare/answers/clock.ts";
import { Attempts } from "../../src/engine/attempts.ts";
import { withTime } from "../../src/engine/call-time.ts";
import * as plainCalls from "../../src/engine/plain-call.ts";
import { runMatrix } from "../../src/index.ts";
import { DEFAULT_LIMITS } from "../../src/model/limits.ts";
import { Redactor } from "../../src/secrets/redactor.ts";
import { AppliedBaseline } from "../../src/verdict/baseline/applied.ts";
import { CaseCollector } from "../../src/verdict/case-collector.ts";
import { Judge } from "../../src/verdict/judge.ts";
import { base64, github, jwt, random } from "../secrets/tokens.ts";
import { project } from "../support/cli.ts";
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
  ...quoted(`${"long ".repeat(500)}${WORDS[1]}`),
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

test("a long text that was clean loses a secret that is found later", () => {
  const [redactor, text] = [new Redactor(), `${"long ".repeat(500)}${WORDS[1]}`];
  expect(redactor.json({ text })).toEqual({ text });
  redactor.learn({ password: WORDS[1] });
  expect(redactor.json({ text }).text).not.toContain(WORDS[1]);
});

test("an answer is timed exactly where its whole text may hold a clock", () => {
  const property = fc.property(json, (text) => {
    const answer = answerOf(text);
    expect("time" in withTime(answer, +now)).toBe(mayHoldClock(stringifyJson(answer), +now));
  });
  fc.assert(property, RUNS);
});

test("an answer that looks plain as a whole holds no secret in any part", () => {
  const names = `pin_1 otpValue myPat db_pass _pwd jwt sid appid sig sessionId secrets cookie bearer Credentials apiKey
    to\u212Aen auth name value size`.split(/\s+/);
  const values = [
    4921,
    "492100",
    "hunter2!",
    ...WORDS,
    github("a"),
    jwt("b"),
    base64(`x ${github("c")}`),
    "a://u:pw12@h",
  ];
  const value = fc.constantFrom(...values);
  const named = fc
    .tuple(fc.constantFrom(...names), value)
    .chain(([name, one]) =>
      fc.constantFrom({ [name]: one }, { name, value: one }, [`--${name}`, one], `${name}=${one}`, `?${name}=${one}`),
    );
  const changed = new Set();
  const property = fc.property(named, fc.boolean(), (part, isSent) => {
    const answer = isSent
      ? { steps: [{ method: "tools/call", outcome: "success", sent: [{ query: { ...part }, headers: {} }] }] }
      : answerOf(JSON.stringify(part));
    // One that knows a secret looks at every part.
    const expected = new Redactor([{ name: "UNUSED", value: random("unused") }]).answer(answer);
    expect(new Redactor().answer(answer)).toEqual(expected);
    changed.add(expected !== answer);
  });
  fc.assert(property, { ...RUNS, numRuns: 400 });
  expect(changed.size).toBe(2);
});

test("a pattern of plain words matches what it would once compiled", () => {
  const words = fc.string({ unit: fc.constantFrom(..."aaA -^$.\n"), maxLength: 3 });
  const property = fc.property(fc.constantFrom("", "^"), words, fc.constantFrom("", "$"), words, (a, b, c, text) => {
    expect(testPattern(a + b + c, text, 1000)).toBe(patternOf(a + b + c).test(text, 1000));
  });
  fc.assert(property, { ...RUNS, numRuns: 600 });
});

const said = (text) => `"result":{"content":[{"type":"text","text":"${text}"}]}`;
const REPLIES = [
  ...["ok", "ok", "ok", "other", "SANDBOX", now.toISOString(), `token=${WORDS[1]}`, WORDS[1]].map(said),
  ...["1", "1.0", '"x"'].map((n) => `"result":{"content":[],"structuredContent":{"n":${n}}}`),
  '"result":{"content":[{"type":"audio","data":"","mimeType":"audio/wav"}]}',
  '"result":{"content":[],"isError":true}',
  '"result":{"content":7}',
  '"error":{"code":-32602,"message":"no"}',
  '"neither":1',
];
const SERVERS = {
  a: ["2025-11-25", "number"],
  b: ["2025-11-25", "string"],
  c: ["2025-11-25", "number"],
  old: ["2024-11-05", "number"],
};

/** A call's input names the reply that each server is to give. */
function serverOf(id) {
  const [protocolVersion, type] = SERVERS[id];
  const inputSchema = { type: "object" };
  const outputSchema = { type: "object", properties: { n: { type } } };
  const tools = [
    { name: "free", inputSchema },
    { name: "typed", inputSchema, outputSchema },
  ];
  const results = {
    initialize: { protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "one", version: "1" } },
    "tools/list": { tools },
  };
  return (transport, { sandbox }) => {
    transport.onmessage = ({ id: request, method, params }) => {
      if (request === undefined) return;
      if (method !== "tools/call")
        return transport.send({ jsonrpc: "2.0", id: request, result: results[method] ?? {} });
      const reply = REPLIES[params.arguments[id]]?.replace("SANDBOX", JSON.stringify(sandbox).slice(1, -1));
      return reply ? transport.send(`{"jsonrpc":"2.0","id":${request},${reply}}`) : transport.close();
    };
  };
}

test.for([
  { parallelTests: 8, crashes: 0 },
  { parallelTests: 1, crashes: 1 },
  { parallelTests: 1, crashes: 0, repeat: 2, retries: 1 },
])("plain calls give the result that the long way gives: %o", async ({ crashes, ...options }) => {
  const ids = Object.keys(SERVERS);
  const reply = fc.nat(REPLIES.length - 1 + crashes);
  const input = fc
    .tuple(reply, reply, fc.subarray(ids, { maxLength: 1 }))
    .map(([usual, odd, odds]) => Object.fromEntries(ids.map((id) => [id, odds.includes(id) ? odd : usual])));
  const expectation = fc.constantFrom(
    {},
    { status: "any" },
    { status: "error" },
    { content: [{ text: "${word}" }] },
    { content: [{ textPattern: "^ok|${sandbox}" }] },
    { json: { path: "$.structuredContent.n", equals: 1 } },
  );
  const testCase = fc.record({ input, expect: expectation, each: fc.constant([{ word: "ok" }]) });
  const tools = ["free", "typed"].map((name, seed) => ({
    name,
    testCases: fc.sample(testCase, { seed, numRuns: 80 }).map((one, at) => ({ name: `case ${at}`, ...one })),
  }));
  const { dir } = project({ "specs.json": JSON.stringify({ isolation: "shared", tools }) });
  const connect = Object.fromEntries(ids.map((id) => [id, serverOf(id)]));
  const longWay = vi.spyOn(Attempts.prototype, "run");
  const run = async () => {
    longWay.mockClear();
    const { answers, ...result } = await runMatrix({ cwd: dir, specs: ["specs.json"], connect, ...options });
    const withoutTimes = (key, value) => {
      if (key === "answer") return stringifyJson({ ...answers[value], time: "time" in answers[value] });
      return /Ms$|^startedAt$/.test(key) ? undefined : value;
    };
    return { result: JSON.parse(JSON.stringify(result, withoutTimes)), longRuns: longWay.mock.calls.length };
  };

  const short = await run();
  vi.spyOn(plainCalls, "takesPlainCalls").mockReturnValue(false);
  const long = await run();
  expect(short.result).toEqual(long.result);
  expect(long.longRuns - short.longRuns).toBeGreaterThan(50);
  const { agree, diverge, failed, errors } = long.result.summary;
  expect(Math.min(agree, diverge, failed, errors)).toBeGreaterThan(5);
});
