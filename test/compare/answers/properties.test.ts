import fc from "fast-check";
import { expect, it } from "vitest";
import { formatPath } from "../../../src/base/json/path.ts";
import { canonicalJson } from "../../../src/base/json/stringify.ts";
import { addRules } from "../../../src/model/rules.ts";
import {
  compare,
  compareStored,
  data,
  differences,
  places,
  rpcError,
  stored,
  text,
  toolError,
  UUIDS,
} from "./support.ts";

const RUNS = { seed: 20260728, numRuns: Number(process.env.PROPERTY_RUNS ?? 300) };
const D = "$.structuredContent";

// Few values, so that generated answers often come close to each other.
const leaf = fc.constantFrom(null, true, 0, 1, 1.5, 2, "", "1", "a", "[1]", "x".repeat(200), UUIDS[0], UUIDS[1]);
const key = fc.constantFrom("a", "b", "text", "1", "a b", UUIDS[0], UUIDS[1]);
const { container } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, leaf, tie("container")),
  container: fc.oneof(fc.array(tie("value"), { maxLength: 3 }), fc.dictionary(key, tie("value"), { maxKeys: 3 })),
}));
const inText = (value) => text(JSON.stringify(value));
const answer = fc.oneof(
  { weight: 4, arbitrary: container.map(data) },
  container.map(inText),
  leaf.map((value) => toolError(String(value))),
  fc.constant(rpcError(-32602)),
);
const paths = fc.subarray([`${D}.a`, `${D}[0]`, `${D}.*.b`, "$..b", "$.content[*].text[*]"], { maxLength: 2 });
const rules = fc.record(
  {
    mode: fc.constantFrom("semantic", "exact"),
    errorText: fc.boolean(),
    ignore: paths,
    unordered: fc.subarray([D, "$..*"]),
    tolerance: fc.constantFrom({ $: 0.5 }, { [`${D}.*`]: 1 }),
    mask: fc.constant(["uuid"]),
  },
  { requiredKeys: [] },
);

function leavesOf(value, keys = []) {
  if (typeof value !== "object" || value === null) return [keys];
  const entries = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
  return entries.flatMap(([name, child]) => leavesOf(child, [...keys, name]));
}

function withLeaf(value, [name, ...rest], replacement) {
  if (name === undefined) return replacement;
  const child = withLeaf(value[name], rest, replacement);
  return Array.isArray(value) ? value.with(name, child) : { ...value, [name]: child };
}

/** Values that differ in one leaf, and the keys of that leaf. */
const neighbours = fc
  .tuple(
    container.filter((value) => leavesOf(value).length > 0),
    fc.nat(),
    leaf,
  )
  .map(([value, pick, replacement]) => {
    const keys = leavesOf(value)[pick % leavesOf(value).length];
    return { value, other: withLeaf(value, keys, replacement), keys };
  })
  .filter(({ value, other }) => canonicalJson(value) !== canonicalJson(other));
const pair = fc.oneof(
  fc.tuple(answer, answer),
  neighbours.map(({ value, other }) => [data(value), data(other)]),
);

it("is reflexive", () => {
  fc.assert(
    fc.property(answer, rules, (one, block) => compare([one, structuredClone(one)], block).parity === "agree"),
    RUNS,
  );
});

it("gives the same verdict with no rules as with one that hides nothing", () => {
  const reversed = (value) => {
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map(reversed);
    return Object.fromEntries(
      Object.entries(value)
        .map(([name, child]) => [name, reversed(child)])
        .reverse(),
    );
  };
  const respelled = answer.map((one) => [one, reversed(one)]);
  fc.assert(
    fc.property(fc.oneof(pair, respelled), (answers) => {
      expect(places(compare(answers))).toEqual(places(compare(answers, { ignore: ["$.nowhere"] })));
    }),
    RUNS,
  );
});

it("is symmetric, and independent of the registry's order", () => {
  const summary = (comparison) => ({
    parity: comparison.parity,
    groups: comparison.groups.map((group) => group.toSorted().join()).sort(),
    against: comparison.against.toSorted(),
    found: differences(comparison).map(({ kind, path, against }) => [kind, path, against.toSorted()]),
  });
  const orders = fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 });
  fc.assert(
    fc.property(pair, pair, rules, orders, fc.constantFrom(undefined, "a"), (one, two, block, order, reference) => {
      const answers = [...one, ...two];
      const shuffled = Object.fromEntries(order.map((at) => ["abcd"[at], answers[at]]));
      expect(summary(compare(shuffled, block, reference))).toEqual(summary(compare(answers, block, reference)));
    }),
    RUNS,
  );
});

it("finds any change to one leaf, at its path", () => {
  fc.assert(
    fc.property(neighbours, ({ value, other, keys }) => {
      const found = (wrap) => differences(compare([wrap(value), wrap(other)])).map(({ path }) => path);
      expect(found(data)).toEqual([formatPath("$", ["structuredContent", ...keys])]);
      expect(found(inText)).toEqual([formatPath("$", ["content", 0, "text", ...keys])]);
    }),
    RUNS,
  );
});

it("finds any change to one leaf that no rule hides", () => {
  const block = { ignore: ["$..b"], unordered: ["$..*"], tolerance: { $: 0.25 }, mask: ["timestamp"] };
  fc.assert(
    fc.property(neighbours, ({ value, other, keys }) => {
      expect(compare([data(value), data(other)], block).parity).toBe(keys.includes("b") ? "agree" : "diverge");
    }),
    RUNS,
  );
});

it("proposes only rules that settle their difference", () => {
  fc.assert(
    fc.property(pair, rules, (answers, block) => {
      for (const { rule, kind, path } of differences(compare(answers, block))) {
        if (rule) expect(places(compare(answers, addRules(block, rule)))).not.toContain(`${kind} ${path}`);
      }
    }),
    RUNS,
  );
});

it("gives cut answers the verdict of the whole ones, or refuses", () => {
  fc.assert(
    fc.property(pair, rules, fc.option(rules), fc.constantFrom(10, 30, 100), (answers, before, changed, limit) => {
      const now = changed ?? before;
      const later = compareStored(
        answers.map((one) => stored(one, before, limit)),
        now,
      );
      const refused = differences(later).some(({ kind }) => kind === "undecided");
      if (!refused) expect(later.parity).toBe(compare(answers, now).parity);
      else expect(Boolean(changed || now.tolerance)).toBe(true);
    }),
    RUNS,
  );
});
