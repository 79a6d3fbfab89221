import { describe, expect, it } from "vitest";
import { compareAnswers } from "../../../src/compare/answers/compare.ts";
import { DEFAULT_LIMITS } from "../../../src/model/limits.ts";
import { Redactor } from "../../../src/secrets/redactor.ts";
import {
  caseRules,
  compare,
  compareStored,
  data,
  differences,
  files,
  places,
  result,
  stored,
  text,
  toolError,
  UUIDS,
} from "./support.ts";

const D = "$.structuredContent";
const [U1, U2] = UUIDS;
const long = (end) => "x".repeat(300) + end;
const many = (last) => [...Array(100).keys(), last];

describe("a cut answer compares as the whole one did", () => {
  it.each([
    ["agree", text(long("a")), text(long("a")), {}],
    ["diverge", text(long("a")), text(long("b")), {}],
    ["diverge", text(long("")), text(`${"x".repeat(40)}…`), {}],
    ["agree", text(JSON.stringify(many(1))), text(JSON.stringify(many(1), null, 2)), {}],
    ["agree", text("[1]"), text(`[1${" ".repeat(99)}]`), {}],
    ["diverge", data(many(1)), data(many(2)), {}],
    ["agree", data(many(1)), data(many(1).reverse()), { unordered: [D] }],
    ["agree", data(many(1)), data(many(2)), { ignore: [`${D}[-1]`] }],
    ["agree", data({ a: long("a") }), data({ a: long("b") }), { ignore: [`${D}.a`] }],
    ["agree", text(long(U1)), text(long(U2)), { mask: ["uuid"] }],
    ["agree", toolError(long("a")), toolError(long("b")), {}],
    ["diverge", toolError(long("a")), toolError(long("b")), { errorText: true }],
    ["diverge", files({ a: long("a") }), files({ a: long("b") }), {}],
    ["diverge", files({ a: long("") }), files({ a: { kind: "file", text: long(""), executable: true } }), {}],
    ["diverge", files({ [U1]: long("a") }), files({ [U2]: long("b") }), { mask: ["uuid"] }],
    ["agree", files({ [U1]: long("a") }), files({ [U2]: long("a") }), { mask: ["uuid"] }],
    ["diverge", data({ [U1]: long("a") }), data({ [U2]: long("b") }), { mask: ["uuid"] }],
  ])("%s (row %#)", (parity, a, b, rules) => {
    const [cutA, cutB] = [stored(a, rules), stored(b, rules)];
    expect(cutA.cuts ?? cutB.cuts).toBeDefined();
    expect(compare([a, b], rules).parity).toBe(parity);
    for (const pair of [
      [cutA, cutB],
      [cutA, b],
      [a, cutB],
      [stored(cutA, rules), cutB],
    ]) {
      const comparison = compareStored(pair, rules);
      expect(comparison.parity).toBe(parity);
      expect(places(comparison).join()).not.toContain("undecided");
    }
  });

  it("and prints the same value, which a baseline pins", () => {
    const pair = [text(long("a")), text(long("b"))];
    const cut = pair.map((answer) => stored(answer, {}, 200));
    expect(differences(compareStored(cut))[0].sides).toEqual(differences(compare(pair))[0].sides);
  });
});

describe("a rule that needs what was cut is a refusal", () => {
  // Each row: two answers, the rules that they were stored under, and the rules of the new comparison.
  it.each([
    [data(many(1)), data(many(1.5)), { tolerance: { $: 1 } }, { tolerance: { $: 1 } }],
    [data(many(1)), data(many(2)), {}, { ignore: [`${D}[-1]`] }],
    [data(many(1)), data(many(2)), { ignore: [`${D}[-1]`] }, {}],
    [data(many(1)), data(many(1).reverse()), { unordered: [D] }, {}],
    [data({ a: long("a") }), data({ a: long("b") }), { ignore: [`${D}.a`] }, {}],
    [text(long(U1)), text(long(U2)), { mask: ["uuid"] }, {}],
    [text(long("a")), text(long("b")), { mode: "outcome" }, {}],
    [text(`[${many("1")}]`), text(`[${many("1.0")}]`), {}, { mode: "exact" }],
    [toolError(long("a")), toolError(long("b")), {}, { errorText: true }],
    [files({ a: long("a") }), files({ a: long("b") }), { ignoreFiles: ["a"] }, {}],
  ])("row %#", (a, b, before, now) => {
    const [cutA, cutB] = [stored(a, before), stored(b, before)];
    // Equal stored answers are stored once, and so come back as one object.
    const pair = [cutA, JSON.stringify(cutA) === JSON.stringify(cutB) ? cutA : cutB];
    for (const answers of [pair, [cutA, b], [stored(cutA, now), stored(cutB, now)]]) {
      const comparison = compareStored(answers, now);
      expect(comparison).toMatchObject({ parity: "diverge", groups: [["a"], ["b"]] });
      expect(differences(comparison)).toMatchObject([
        { kind: "undecided", message: expect.stringContaining("limits.storedValueBytes") },
      ]);
      expect(differences(comparison)[0].hint).toBeUndefined();
    }
  });

  it("also where a filter would have to look into it", () => {
    const rules = { ignore: [`${D}[?(@.keep != true)]`] };
    const pair = [1, 2].map((last) => stored(data([{ keep: true, ...many(last) }]), rules));
    expect(places(compareStored(pair, rules))).toEqual([`undecided ${D}[0]`]);
  });

  it("but not where the new rule is about another place", () => {
    const pair = [1, 2].map((ms) => stored(data({ ms, big: long("") })));
    expect(compareStored(pair, { ignore: [`${D}.ms`] }).parity).toBe("agree");
  });
});

describe("secrets", () => {
  const secrets = [
    { name: "KEY", value: "first-s3cret" },
    { name: "KEY", value: "other-s3cret" },
    { name: "OTHER", value: "third-s3cret" },
  ];
  const redactor = new Redactor(secrets, ["sk-[a-z]+"]);
  const live = (...answers) =>
    compareAnswers(
      answers.map((real, at) => ({ id: "ab"[at], real, shown: redactor.answer(real) })),
      { rules: caseRules(), redact: redactor.text },
    );
  const later = (answers, rules = {}) =>
    compareStored(
      answers.map((one) => stored(redactor.answer(one), rules)),
      rules,
    );
  const list = (name) => result({ resources: [{ uri: "a:b", name }] }, "resources/list");

  it.each([
    [text("a\nfirst-s3cret"), text("a\nother-s3cret")],
    [data({ "first-s3cret": 1 }), data({ "first-s3cret": 2 })],
    [files({ "first-s3cret": "other-s3cret" }), files({ "first-s3cret": "" })],
    [list("first-s3cret"), list("other-s3cret")],
  ])("a run compares the real values and prints none (row %#)", (a, b) => {
    const found = differences(live(a, b));
    expect(found).toMatchObject([{ kind: "value", against: ["a", "b"] }]);
    expect(JSON.stringify(found)).not.toContain("s3cret");
    expect(live(a, structuredClone(a)).parity).toBe("agree");
  });

  it("a stored one compares by its name", () => {
    expect(later([text("first-s3cret"), text("other-s3cret")]).parity).toBe("agree");
    expect(later([text("first-s3cret"), text("third-s3cret")]).parity).toBe("diverge");
  });

  it("a mask cannot be applied to a stored one", () => {
    const rules = { mask: [{ pattern: "\\w+-s3cret" }] };
    expect(places(later([text("first-s3cret"), text("plain-s3cret")], rules))).toEqual(["undecided $.content[0].text"]);
    // Two named secrets differ under any mask, as they do in a live run.
    expect(places(later([text("first-s3cret"), text("third-s3cret")], rules))).toEqual(["value $.content[0].text"]);
  });

  it.each([text, (key) => text(long(key)), (key) => data({ [key]: 1 }), (key) => files({ a: key })])(
    "what a pattern redacted has no name to compare by (row %#)",
    (answer) => {
      expect(live(answer("sk-a"), answer("sk-a")).parity).toBe("agree");
      expect(differences(later([answer("sk-a"), answer("sk-b")]))).toMatchObject([{ kind: "undecided" }]);
      expect(later([answer("sk-a"), answer("sk-b")], { ignore: ["$", "files"] }).parity).toBe("agree");
    },
  );
});

it("cuts what a server asks for, as it cuts any value", () => {
  const asking = (last) => {
    const params = { messages: [{ content: { type: "text", text: `${"x".repeat(1_000_000)}${last}` } }] };
    return { steps: [{ ...text("done").steps[0], asked: [{ method: "sampling/createMessage", params }] }] };
  };
  const [a, b] = [stored(asking("a"), {}, 2000), stored(asking("b"), {}, 2000)];
  expect(JSON.stringify(a).length).toBeLessThan(2000);
  expect(compareStored([a, a]).parity).toBe("agree");
  expect(places(compareStored([a, b]))).toEqual(["value asked[0].params.messages[0].content.text"]);
});

it("refuses differing answers with more values than limits.comparedValues, and still takes equal ones", () => {
  const wide = (last) => text(JSON.stringify([...Array(100).keys(), last]));
  const under = (comparedValues, ...answers) =>
    compareAnswers(
      answers.map((answer, at) => ({ id: `${at}`, real: answer, shown: answer })),
      { rules: caseRules({ mask: ["uuid"] }), redact: (same) => same, limits: { ...DEFAULT_LIMITS, comparedValues } },
    );
  expect(places(under(1000, wide(1), wide(2)))).toEqual(["value $.content[0].text[100]"]);
  expect(differences(under(200, wide(1), wide(2)))).toMatchObject([
    { kind: "undecided", message: expect.stringContaining("limits.comparedValues") },
  ]);
  expect(under(200, wide(1), wide(1)).parity).toBe("agree");
});
