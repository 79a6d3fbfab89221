import fc from "fast-check";
import { expect, test } from "vitest";
import { runMatrix, runMerge } from "../../src/index.ts";
import { project } from "../support/cli.ts";
import { inProcess } from "../support/in-process.ts";

inProcess();

// For a longer search: RIGOR_SEED=7 RIGOR_RUNS=500 npx vitest run test/verdict/properties.test.ts
const settings = (numRuns) => ({
  seed: Number(process.env.RIGOR_SEED ?? 14),
  numRuns: Number(process.env.RIGOR_RUNS ?? numRuns),
  endOnFailure: true,
});

const SECRETS = ["made-up-Kq7+one==", "made-up-Zr4/two=="];
const IDS = ["a", "b", "c"];
const CASES = 12;

const PLAIN = [null, true, 0, 1, 1.001, 2, "", "x", "y", "1.10", "one\ntwo", "two\none", "[12:00] up", "[12:01] up"];
const leaf = fc.oneof(
  { weight: 30, arbitrary: fc.constantFrom(...PLAIN) },
  { weight: 6, arbitrary: fc.constantFrom(...SECRETS, `[12:00] ${SECRETS[0]}`, `[12:01] ${SECRETS[1]}`) },
  // What a pattern redacts and what is cut mostly end in a refusal, which would leave little else to test.
  { weight: 1, arbitrary: fc.constantFrom("sk-1111", "sk-2222") },
  { weight: 3, arbitrary: fc.constantFrom("1", "2").map((end) => "long ".repeat(80) + end) },
);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    leaf,
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(fc.constantFrom("p", "q", "a b"), tie("value"), { noNullPrototype: true }),
  ),
}));
const fields = fc.record({ p: value, q: value, list: fc.array(value, { maxLength: 4 }) }, { noNullPrototype: true });
const form = fc.constantFrom("structured", "structured", "structured", "text", "refusal");

/** For each server, the same fields with a few replaced, so that answers mostly differ in one place. */
const answers = fc
  .tuple(
    fields,
    form,
    fc.array(fc.tuple(fc.nat(2), fc.constantFrom("p", "q", "list", "form"), value, form), { maxLength: 3 }),
  )
  .map(([shared, usual, changes]) => {
    const each = IDS.map(() => ({ fields: structuredClone(shared), form: usual }));
    for (const [at, key, other, otherForm] of changes) {
      if (key === "form") each[at].form = otherForm;
      else each[at].fields[key] = key === "list" && at === 0 ? shared.list.toReversed() : structuredClone(other);
    }
    return each;
  });

const rules = fc.record(
  {
    ignore: fc.constant(["$.structuredContent.q"]),
    unordered: fc.constant(["$.structuredContent.list"]),
    emptyAlike: fc.constant(["$.structuredContent.q"]),
    tolerance: fc.constant({ "$.structuredContent.q": 0.01 }),
    mask: fc.constant([{ pattern: '\\[[^"]*?:[^"]*?\\]' }]),
    errorText: fc.constant(true),
  },
  { requiredKeys: [], noNullPrototype: true },
);
const world = fc.record({
  cases: fc.array(fc.record({ answers, compare: fc.option(rules, { nil: undefined, freq: 2 }) }), {
    minLength: CASES,
    maxLength: CASES,
  }),
  reference: fc.constantFrom(undefined, "a", "b"),
});

function resultOf({ fields, form }) {
  if (form === "structured") return { content: [], structuredContent: fields };
  return { content: [{ type: "text", text: JSON.stringify(fields) }], isError: form === "refusal" };
}

/** Servers in this process, which answer from `cases` as it is at the time. */
function runner({ cases, reference }, limits = {}) {
  const folder = project({ "baseline.yaml": { version: 1, entries: [] } });
  const serve = (at) => (transport) => {
    transport.onmessage = ({ id, method, params }) => {
      const results = {
        initialize: () => ({
          protocolVersion: "2025-11-25",
          capabilities: { tools: {} },
          serverInfo: { name: "s", version: "1" },
        }),
        "tools/list": () => ({ tools: [{ name: "say", inputSchema: { type: "object" } }] }),
        "tools/call": () => resultOf(cases[params.arguments.at].answers[at]),
      };
      if (id !== undefined) transport.send({ jsonrpc: "2.0", id, result: results[method]() });
    };
  };
  const testCases = cases.map(({ compare }, at) => ({
    name: `${at}`,
    input: { at },
    expect: { success: "any" },
    compare,
  }));
  const options = {
    cwd: folder.dir,
    config: {
      implementations: IDS.map((id) => ({ id, command: "unused", protocol: "2025-11-25" })),
      reference,
      baseline: "baseline.yaml",
      redact: [...SECRETS, { pattern: "sk-\\d+" }],
    },
    specs: [{ isolation: "shared", tools: [{ name: "say", testCases }] }],
    connect: Object.fromEntries(IDS.map((id, at) => [id, serve(at)])),
    limits,
  };
  return { cwd: folder.dir, run: (more = {}) => runMatrix({ ...options, ...more }) };
}

const verdictOf = ({ parity, known, groups }) => ({
  parity,
  known,
  groups: groups.map((ids) => ids.toSorted().join()).sort(),
});
const shown = (one) => JSON.stringify(one).replaceAll("long ".repeat(80), "LONG");
const isRefused = ({ differences }) => differences.some(({ kind }) => kind === "undecided");

test("a live run, merged jobs and a recording give the same verdicts, or the stored one refuses by name", async () => {
  const seen = { same: 0, refused: 0 };
  const property = fc.asyncProperty(
    world,
    fc.array(answers, { maxLength: 3 }),
    fc.boolean(),
    async (given, later, accepts) => {
      const { cwd, run } = runner(given, { storedValueBytes: 300 });
      if (accepts) await run({ updateBaseline: true });
      for (const [at, changed] of later.entries()) given.cases[at].answers[2] = changed[2];
      const live = await run();
      await run({ implementations: ["a", "b"], outputDir: "ab" });
      for (const index of [1, 2])
        await run({ implementations: ["c"], shard: { index, count: 2 }, outputDir: `c${index}` });

      for (const stored of [
        await runMerge({ cwd, files: ["c2", "ab", "c1"] }),
        await run({ implementations: ["c"], against: "ab" }),
      ]) {
        for (const [at, one] of stored.cases.entries()) {
          seen[isRefused(one) ? "refused" : "same"]++;
          if (!isRefused(one))
            expect(verdictOf(one), shown([given.cases[at], one.differences, live.cases[at].differences])).toEqual(
              verdictOf(live.cases[at]),
            );
        }
        expect(stored.exitCode).toBe(stored.cases.some(isRefused) ? 1 : live.exitCode);
      }
    },
  );
  await fc.assert(property, settings(6));
  expect(seen.same).toBeGreaterThan(seen.refused);
});

function leavesOf(holder, keys = Object.keys(holder)) {
  return keys.flatMap((key) =>
    holder[key] !== null && typeof holder[key] === "object" ? leavesOf(holder[key]) : [[holder, key]],
  );
}

test("after an update the run is green, and a further change to any unmasked leaf is red", async () => {
  const change = fc.record({ server: fc.nat(2), leaf: fc.nat() });
  const changes = fc.array(change, { minLength: CASES, maxLength: CASES });
  const property = fc.asyncProperty(world, changes, fc.nat(2), async (given, changes, leftOut) => {
    const { run } = runner(given);
    const pair = { implementations: IDS.filter((_, at) => at !== leftOut) };
    await run({ updateBaseline: true });
    expect((await run()).problems).toEqual([]);
    expect((await run(pair)).problems).toEqual([]);

    const changed = changes.flatMap(({ server, leaf }, at) => {
      const { answers, compare } = given.cases[at];
      const { fields, form } = answers[server];
      const isQIgnored = compare?.ignore && form === "structured";
      const leaves = leavesOf(fields, isQIgnored ? ["p", "list"] : undefined);
      if (leaves.length === 0 || (form === "refusal" && !compare?.errorText)) return [];
      const [holder, key] = leaves[leaf % leaves.length];
      holder[key] = "changed";
      return at;
    });
    const { cases } = await run();
    for (const at of changed)
      expect(cases[at], shown(given.cases[at])).toSatisfy(({ parity, known }) => parity === "diverge" && !known);
  });
  await fc.assert(property, settings(6));
});
