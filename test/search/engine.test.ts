import { describe, expect, test } from "vitest";
import { corpusIn, textOfCorpus } from "../../src/search/corpus.ts";
import { Random } from "../../src/search/random.ts";
import { CRASH, copies, explored, INTEGER, json, object, refusal, STRING } from "./support.ts";

const SEEDS = [1, 2, 3];
const many = (count, toolOf) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`tool_${at}`, toolOf(at)]));
const double = (more) => ({ input: object({ n: INTEGER }), run: ({ n }) => json({ twice: 2 * n }), ...more });

describe("the deadline", () => {
  test.each([
    ["slow calls", { one: double({ ms: 2500 }) }, 0],
    ["calls that never end", { one: double({ ms: 1e9 }), two: double({ ms: 1e9 }) }, 0],
    ["slow starts and crashes", { one: double({ ms: 10, run: ({ n }) => (n === 3 ? "3" : CRASH) }) }, 4000],
  ])("holds against %s", async (_, tools, startMs) => {
    const { endedAt, exploration } = await copies(tools, { budgetMs: 20_000, startMs, runs: 200 });
    expect([endedAt <= 20_000, endedAt > 10_000, exploration.tools.length > 0]).toEqual([true, true, true]);
  });

  test("is not held up by an answer of a million equal letters", async () => {
    const { uncompared } = await copies({ one: double({ run: ({ n }) => `${n} ${"a".repeat(1e6)}` }) }, { runs: 2 });
    expect(uncompared).toEqual({});
  });

  test("leaves the tools that it did not reach as gaps", async () => {
    const { uncompared } = await copies(
      many(30, () => double({ ms: 300 })),
      { budgetMs: 5000 },
    );
    expect(Object.values(uncompared).filter((reason) => reason === "never-called")).toHaveLength(14);
    expect(Object.keys(uncompared)).toHaveLength(30);
  });

  test("is blamed for a tool that it left no time to tell from a refusal", async () => {
    const { exploration } = await copies({ one: double({ ms: 300 }) }, { budgetMs: 500 });
    expect(exploration.tools[0].gap.fix).toBe("Raise --budget.");
  });

  test("leaves a difference that it cut off as a gap, and not as a finding", async () => {
    const byId = { a: { one: double() }, b: { one: double({ run: () => json({ twice: 0 }) }) } };
    const { ids, exploration } = await explored(byId, { budgetMs: 10_000, startMs: 6000 });
    expect([ids, exploration.gaps]).toMatchObject([[], [{ reason: "unconfirmed", subject: "one" }]]);
  });
});

describe("what follows from a server's surroundings is no finding", () => {
  test("a race in a read, which every server has", async () => {
    const draws = new Random(1);
    const tools = {
      first: { input: object({ text: STRING }), run: () => json({ file: draws.pick(["a", "a", "a", "b"]) }) },
    };
    const { ids, exploration } = await copies(tools);
    expect([ids, exploration.gaps]).toEqual([[], []]);
  });

  test("the ids of things that earlier calls have made", async () => {
    const tools = {
      create_note: {
        input: object({ title: STRING }),
        writes: true,
        run(_, state) {
          state.ids = [...(state.ids ?? []), crypto.randomUUID()];
          return json({ id: state.ids.at(-1) });
        },
      },
      list_notes: { run: (_, state) => json({ ids: state.ids ?? [] }) },
    };
    const { ids, exploration } = await copies(tools, { startMs: 3000, budgetMs: 60_000 });
    expect([ids, exploration.gaps]).toEqual([[], []]);
  });
});

describe("the order of turns", () => {
  test("gives every tool a call before any gets a second, and before any restart", async () => {
    const tools = (wrong) =>
      many(60, (at) => double({ ms: 20, run: ({ n }) => json({ twice: at === 0 ? wrong : 2 * n }) }));
    const { log, uncompared, ids } = await explored(
      { a: tools(1), b: tools(2) },
      { budgetMs: 45_000, startMs: 3000, runs: 5 },
    );
    expect(new Set(log.slice(1, 61).map(({ name }) => name)).size).toBe(60);
    expect([Object.keys(uncompared), ids.length]).toEqual([["tool_0"], 1]);
  });

  test("does not let a slow tool take the others' time", async () => {
    const { exploration } = await copies(
      { slow: double({ ms: 3500 }), quick: double({ ms: 5 }) },
      { budgetMs: 60_000, runs: 100 },
    );
    const [slow, quick] = exploration.tools;
    expect([slow.compared, quick.validInputs + quick.invalidInputs >= 100]).toEqual([true, true]);
  });

  test("does not let one tool's findings starve another's", async () => {
    const loud = (salt) => ({
      input: object({ text: STRING }),
      ms: 100,
      run: ({ text }) => json({ [`k${text.length}${salt}`]: 1 }),
    });
    const quiet = (isWrong) => double({ ms: 100, run: ({ n }) => json({ twice: isWrong && n < 0 ? 0 : 2 * n }) });
    const byId = { a: { loud: loud("a"), quiet: quiet(false) }, b: { loud: loud("b"), quiet: quiet(true) } };
    expect((await explored(byId, { budgetMs: 30_000, runs: 200 })).ids).toContain('quiet/{"n":-1}');
  });

  test("is the same for a seed, and another for another", async () => {
    const inputsUnder = async (seed) => (await copies({ one: double() }, { seed })).log.map(({ input }) => input);
    const [first, again, other] = await Promise.all([1, 1, 2].map(inputsUnder));
    expect(again).toEqual(first);
    expect(other).not.toEqual(first);
  });
});

/** Notes in memory. A title can be used once. */
function notes({ dropsBody = false, ms = 0 } = {}) {
  const all = (state) => (state.notes ??= []);
  return {
    create_note: {
      writes: true,
      ms,
      input: object({ title: STRING }, { body: STRING }),
      run: ({ title, body = "" }, state) =>
        all(state).some((note) => note.title === title)
          ? refusal("That title is taken.")
          : json({ id: all(state).push({ title, body: dropsBody ? "" : body }) }),
    },
    get_note: {
      ms,
      input: object({ id: INTEGER }),
      run: ({ id }, state) => (all(state)[id - 1] ? json(all(state)[id - 1]) : refusal()),
    },
  };
}

describe("servers that remember", () => {
  test.each(SEEDS)("give a finding that a fresh server shows, under seed %i", async (seed) => {
    const { cases } = await explored({ a: notes(), b: notes({ dropsBody: true }) }, { seed, runs: 10 });
    expect(cases.map(({ testCase }) => testCase.steps.map(({ action }) => action.params.arguments))).toEqual([
      [{ title: "a", body: "a" }, { id: "${id1}" }],
    ]);
  });

  test("are worked far longer than they take to start", async () => {
    const { exploration, endedAt } = await copies(notes({ ms: 20 }), { budgetMs: 60_000, startMs: 2000, runs: 1e4 });
    expect((exploration.calls / 2) * 20).toBeGreaterThan(0.75 * endedAt);
  });

  test("start afresh when they have stopped taking what they took", async () => {
    const pooled = (run) => (input, state) => (state.used > 3 ? refusal("No connection is free.") : run(input, state));
    const tools = {
      subscribe: {
        writes: true,
        ms: 5,
        input: object({ name: STRING }),
        run: pooled((_, state) => json({ used: Object.assign(state, { used: (state.used ?? 0) + 1 }).used })),
      },
      twice: double({ ms: 5, run: pooled(({ n }) => json({ twice: 2 * n })) }),
    };
    const { exploration } = await copies(tools, { startMs: 100 });
    expect(exploration.tools[1].succeeded.a).toBeGreaterThan(15);
  });
});

describe.each(SEEDS)("under seed %i", (seed) => {
  const say = (run) => ({ say: { input: object({ text: STRING }), run } });
  const draws = new Random(seed);
  const random = () => draws.below(1e9) / 1e9;

  test("a difference that every call shows hides no other at the same place", async () => {
    const byId = {
      a: say(({ text }) => `Length ${[...text].length}`),
      b: say(({ text }) => `The length is ${text.length}`),
    };
    expect((await explored(byId, { seed })).ids).toEqual(['say/{"text":"a"}', 'say/{"text":"😀"}']);
  });

  test("a value that only one side makes up is a finding, and one that both do is noise", async () => {
    const [steady, varying] = [
      say(({ text }) => json({ text, n: 42 })),
      say(({ text }) => json({ text, n: random() })),
    ];
    expect((await explored({ a: steady, b: varying }, { seed })).cases).toMatchObject([
      { unsteady: [{ implementations: ["b"], rule: { tolerance: { "$.structuredContent.n": expect.any(Number) } } }] },
    ]);
    const { ids, exploration } = await copies(varying, { seed });
    expect([ids, exploration.gaps, exploration.noise.map(({ path }) => path)]).toEqual([
      [],
      [],
      ["$.structuredContent.n"],
    ]);
  });

  test.each([
    ["a wrong answer on one call in five", 0.2, () => json({ text: null })],
    ["a wrong answer on every other call", 0.5, () => json({ text: null })],
    ["a crash on one call in twenty", 0.05, () => CRASH],
  ])("%s is a finding with its rate, and its case repeats the call", async (_, rate, odd) => {
    const right = ({ text }) => json({ text });
    const { cases, notes } = await explored(
      { a: say(right), b: say((input) => (random() < rate ? odd() : right(input))) },
      { seed, runs: 150 },
    );
    expect(cases.map(({ testCase }) => testCase.steps.length >= 100)).toEqual([true]);
    expect(notes.join()).toMatch(/comes and goes: it showed in \d+ of \d+ calls/);
  });

  test("what both sides do on one call in five is no finding", async () => {
    const { ids, exploration } = await copies(
      say(({ text }) => json({ text, cached: random() < 0.2 })),
      { seed },
    );
    expect([ids, exploration.gaps]).toEqual([[], []]);
  });
});

test("a tool that ends one server at every call does not cost the others a start each time", async () => {
  const withMerge = (run) => ({ merge: { input: object({ text: STRING }), run }, double: double() });
  const { ids, log } = await explored({ a: withMerge(({ text }) => text), b: withMerge(() => CRASH) }, { runs: 100 });
  expect(ids).toEqual([expect.stringMatching(/^merge/)]);
  expect(log.filter(({ name }) => name === "merge").length).toBeLessThan(50);
  expect(log.filter(({ name }) => name === "double").length).toBeGreaterThan(50);
});

test("overlapping calls find a lost update to a counter in memory", async () => {
  const counter = (isLocked) => ({
    increment: {
      writes: true,
      async run(_, state) {
        const before = state.count ?? 0;
        await Promise.resolve();
        state.count = (isLocked ? (state.count ?? 0) : before) + 1;
        return "Done.";
      },
    },
    get_count: { run: (_, state) => json({ count: state.count ?? 0 }) },
  });
  const { cases } = await explored({ a: counter(true), b: counter(false) }, { runs: 5 });
  expect(cases.map(({ testCase }) => testCase.steps.filter(({ withPrevious }) => withPrevious).length)).toEqual([2]);
  expect((await copies(counter(false), { runs: 5 })).ids).toEqual([]);
});

describe("errors that are worded differently", () => {
  const tools = (...words) =>
    many(words.length, (at) => double({ run: ({ n }) => (n < 0 ? refusal(words[at]) : `${n}`) }));

  test("are a finding where most are worded alike", async () => {
    const byId = { a: tools("No note", "No tag", "No user"), b: tools("No note", "No tag", "It is undefined") };
    expect((await explored(byId)).ids).toEqual(['tool_2/{"n":-1}']);
    expect((await explored(byId, { compare: { errorText: false } })).ids).toEqual([]);
  });

  test("are otherwise a note", async () => {
    const { ids, notes } = await explored({ a: tools("No note 5"), b: tools("TypeError: Cannot read properties") });
    expect([ids, notes.join()]).toEqual([[], expect.stringContaining('b says "TypeError: Cannot read properties"')]);
  });
});

describe("the corpus", () => {
  const port = (isWrong) => ({
    one: double({ run: ({ n }) => json({ twice: n < 0 ? 0 : 2 * n }) }),
    two: double({ run: ({ n }) => json({ twice: isWrong && n === 0 ? 1 : 2 * n }) }),
  });
  const original = { one: double(), two: double() };

  test("has the last findings replayed first, says which are mended, and then brings new inputs", async () => {
    const first = await explored({ a: original, b: port(true) });
    const corpus = corpusIn(textOfCorpus(first.corpus), ["a", "b"]);
    const { exploration, log, ids } = await explored({ a: original, b: port(false) }, { corpus });
    expect(
      log
        .slice(1, 3)
        .map(({ input }) => input.n)
        .sort(),
    ).toEqual([-1, 0]);
    expect([exploration.replayed, exploration.mended, ids]).toEqual([
      { open: 1, mended: 1 },
      ['two/{"n":0}'],
      ['one/{"n":-1}'],
    ]);
    expect(log.some(({ input }) => input && !first.log.some((old) => old.input?.n === input.n))).toBe(true);
  });

  test("has its findings replayed without a start for each, where the servers keep nothing", async () => {
    const tools = (twice) =>
      many(8, () => double({ writes: true, run: ({ n }) => json({ twice: n < 0 ? twice : n }) }));
    const { corpus } = await explored({ a: tools(0), b: tools(1) }, { runs: 10 });
    const [without, replaying] = await Promise.all(
      [undefined, corpus].map((corpus) => copies(tools(0), { runs: 10, corpus })),
    );
    expect(replaying.exploration.replayed).toEqual({ open: 0, mended: 8 });
    expect(replaying.exploration.starts - without.exploration.starts).toBeLessThan(8);
  });

  test("does not keep a later run from the first edges", async () => {
    const { corpus } = await copies(original);
    expect((await explored({ a: original, b: port(true) }, { corpus })).ids).toHaveLength(2);
  });

  test("is dropped when it is damaged, or about other servers", async () => {
    const text = textOfCorpus((await copies(original, { runs: 2 })).corpus);
    expect(corpusIn(text, ["a", "b"]).round).toBe(1);
    expect([corpusIn(text.slice(0, -9), ["a", "b"]), corpusIn("", ["a", "b"]), corpusIn(text, ["a", "c"])]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });
});

test("a tool that only one server lists is called, but not counted as compared", async () => {
  const { exploration, uncompared } = await explored({ a: { one: double() }, b: { one: double(), two: double() } });
  expect(exploration.tools).toMatchObject([
    { compared: true },
    { compared: false, succeeded: { b: expect.any(Number) } },
  ]);
  expect(uncompared).toEqual({});
});

test("a finding takes a token from the call that gives it, since a saved case could not hold it", async () => {
  const token = "tokQ9x8Zr7Lm2Vb4Nc6Kd1";
  const tools = (greeting) => ({
    login: { writes: true, input: object({ user: STRING }), run: ({ user }) => json({ user, access_token: token }) },
    greet: {
      input: object({ access_token: STRING }),
      run: (input) => (input.access_token === token ? greeting : refusal()),
    },
  });
  const { cases } = await explored({ a: tools("Hello"), b: tools("Hello!") }, { runs: 10 });
  expect(cases.map(({ testCase }) => testCase.steps.length)).toEqual([2]);
});

test("a shard compares its own tools, and calls the others to prepare for them", async () => {
  const { exploration } = await copies(notes(), { shard: { index: 2, count: 2 } });
  expect(exploration.tools).toMatchObject([{ name: "get_note", compared: true }]);
});

test("an input that holds the name of the answer's field is no second finding", async () => {
  const input = object({ text: { ...STRING, examples: ["bytes é"] } });
  const tools = (encoding) => ({
    size: { input, run: ({ text }) => json({ bytes: Buffer.byteLength(text, encoding) }) },
  });
  expect((await explored({ a: tools("utf8"), b: tools("latin1") })).ids).toEqual(['size/{"text":"é"}']);
});

test("the budget is shared among the tools, and a note names what it cut short", async () => {
  const slow = { input: object({ text: STRING }), run: ({ text }) => text, ms: 20 };
  const { exploration, notes } = await explored({ a: { one: slow, two: slow } }, { runs: 100_000, budgetMs: 4000 });
  expect(exploration.tools.map(({ validInputs }) => validInputs > 0)).toEqual([true, true]);
  expect(notes.join()).toMatch(/The budget of 4 s ended before the inputs of one, two\b/);
});

test("a slow tool prepares for no other, and one that waits as it is told is not told to wait long", async () => {
  const tools = {
    create_note: { input: object({ title: STRING }), writes: true, run: () => refusal("Not now.") },
    get_report: { ms: 4000, run: () => json({ pages: 1 }) },
    pause: {
      input: object({}, { delay: { type: "number", description: "In seconds" } }),
      ms: 1500,
      run: ({ delay = 10 }) => json({ paused: delay }),
    },
    double: double(),
  };
  const { log, uncompared } = await copies(tools, { budgetMs: 60_000 });
  const delays = log.filter(({ name }) => name === "pause").map(({ input }) => input.delay);
  expect(delays.filter((delay) => typeof delay === "number" && delay > 1)).toEqual([]);
  const whileGettingIn = log.slice(
    0,
    log.findLastIndex(({ name, input }) => name === "create_note" && input.title?.startsWith?.("abc")),
  );
  const afterReport = whileGettingIn.filter((_, at) => whileGettingIn[at - 1]?.name === "get_report");
  expect(afterReport.filter(({ name }) => name === "create_note").length).toBeLessThan(3);
  expect(Object.keys(uncompared)).toEqual(["create_note"]);
});

test("a write that differs once by chance hides nothing that comes after it", async () => {
  const server = (shown, isOdd) => ({
    add_note: {
      input: object({ title: STRING }),
      writes: true,
      run({ title }, state) {
        state.titles = [...(state.titles ?? []), title];
        return json({ saved: !isOdd() });
      },
    },
    list_notes: { run: (_, state) => json({ titles: (state.titles ?? []).map(shown) }) },
  });
  let calls = 0;
  const byId = {
    a: server(
      (title) => title,
      () => false,
    ),
    b: server(
      (title) => title.trim(),
      () => ++calls === 1,
    ),
  };
  const { ids } = await explored(byId, { runs: 15 });
  expect(ids).toEqual([expect.stringContaining("list_notes")]);
});

test("a read that uses something up is not taken for one that varies by chance", async () => {
  const server = (extra) => ({
    add_job: {
      input: object({ name: STRING }),
      writes: true,
      run({ name }, state) {
        state[name] = true;
        return json({ added: name });
      },
    },
    fetch_job: {
      input: object({ name: STRING }),
      run: ({ name }, state) =>
        state[name] === true && delete state[name] ? json({ name, ...extra }) : json({ error: "No such job." }),
    },
  });
  const { ids, exploration } = await explored({ a: server({ queue: "main" }), b: server({}) });
  expect(ids).toEqual([expect.stringMatching(/^fetch_job/)]);
  expect(exploration.noise).toEqual([]);
});
