import { describe, expect, it } from "vitest";
import { addRules } from "../../../src/model/rules.ts";
import { compare, data, differences, files, places, result, rpcError, text, toolError, UUIDS } from "./support.ts";

const D = "$.structuredContent";
const T = "$.content[0].text";
const maskOf = (pattern) => ({ mask: [{ pattern }] });
const PID = maskOf('"pid": [0-9]+');
const AS_JSON = { fileFormats: { "*.json": "json", "*.jsonl": "jsonl" } };
const [U1, U2, U3, U4] = UUIDS;
const items = (etag, n = 1) => text(JSON.stringify({ items: [{ n, etag }, { n: 2 }] }));

describe("a rule hides what it names, and nothing else", () => {
  // Each row: the rules, an answer, one that then agrees with it, and one that still does not.
  it.each([
    [{ mode: "outcome" }, text("a"), text("b"), toolError("a")],
    [{ mode: "outcome" }, toolError("a"), rpcError(-32602), text("a")],
    [{ ignore: [`${D}.ms`] }, data({ ms: 1, n: 1 }), data({ n: 1 }), data({ ms: 1, n: 2 })],
    [{ ignore: [`${D}.ms`] }, data({ ms: 1, a: { ms: 1 } }), data({ ms: 2, a: { ms: 1 } }), data({ a: { ms: 2 } })],
    [{ ignore: ["$..etag"] }, items("a"), items("b"), items("a", 5)],
    [{ ignore: ["$.content[*].text.items[*].etag"] }, items("a"), items("b"), items("a", 5)],
    [{ ignore: [`${D}.raw.at`] }, data({ raw: '{"at":1}' }), data({ raw: '{"at":2}' }), data({ raw: { at: 1 } })],
    [{ ignore: [`${D}[-1]`] }, data([1, 2]), data([1, 3]), data([2, 2])],
    [{ ignore: [`${D}[?(@.k == "x")]`] }, data([{ k: "x" }, 1]), data([1]), data([{ k: "y" }, 1])],
    [{ unordered: [D] }, data([1, 1, 2]), data([2, 1, 1]), data([1, 2, 2])],
    [{ unordered: [D] }, data([[1, 2], [3]]), data([[3], [1, 2]]), data([[2, 1], [3]])],
    [{ unordered: ["$.content[0].text"] }, text("[1,2]"), text("[2,1]"), text("[2,1,1]")],
    [{ unordered: [D], ignore: [`${D}[*].t`] }, data([{ t: 1 }, 2]), data([2, { t: 2 }]), data([2, { u: 1 }])],
    [{ tolerance: { [`${D}.x`]: 0.1 } }, data({ x: 0.3 }), data({ x: 0.4 }), data({ x: 0.41 })],
    [{ tolerance: { [`${D}.x`]: 1 } }, data({ x: 1, y: 1 }), data({ x: 2, y: 1 }), data({ x: 1, y: 2 })],
    [{ tolerance: { [D]: 1 } }, data({ x: [1] }), data({ x: [2] }), data({ x: ["1"] })],
    [{ tolerance: { [D]: 1 } }, data("[9007199254740992]"), data("[9007199254740991]"), data("[9007199254740994]")],
    [{ tolerance: { [`${D}.x`]: 0.01, $: 5 } }, data({ x: 1, y: 1 }), data({ x: 1, y: 4 }), data({ x: 2, y: 1 })],
    [{ tolerance: { [`${D}.x`]: 5, $: 0.01 } }, data({ x: 1, y: 1 }), data({ x: 4, y: 1 }), data({ x: 1, y: 2 })],
    [{ tolerance: { [`${D}.x`]: 0, [`${D}.*`]: 5 } }, data({ x: 1, y: 1 }), data({ x: 1, y: 4 }), data({ x: 2, y: 1 })],
    [{ tolerance: { "$.content[0].text": 1e-9 } }, text("0.3"), text("0.30000000000000004"), text("0.31")],
    [{ tolerance: { [D]: 1 }, unordered: [D] }, data([2, 1]), data([1.5, 3]), data([2, 4])],
    [{ tolerance: { $: 0.5 } }, data({ n: 1, v: "1.10" }), data({ n: 1.1, v: "1.10" }), data({ n: 1, v: "1.1" })],
    [{ tolerance: { [`${D}.*`]: 1 } }, data({ n: 1, v: "1.10" }), data({ n: 2, v: "1.10" }), data({ n: 1, v: "1.1" })],
    [{ tolerance: { "$.content": 1 } }, text('[1,"1.10"]'), text('[2,"1.10"]'), text('[1,"1.1"]')],
    [{ unordered: [T] }, text("a\nb\nb\n"), text("b\na\nb\n"), text("a\na\nb\n")],
    [{ unordered: [T] }, text("a\r\nb"), text("b\r\na"), text("b\na")],
    [{ unordered: [T] }, text("a\nb\n"), text("b\na\n"), text("b\na")],
    [{ unordered: ["$..*"] }, data([1, 2, "a\nb"]), data([2, 1, "a\nb"]), data([1, 2, "b\na"])],
    [{ unordered: ['files["f"]'] }, files({ f: "a\nb\n" }), files({ f: "b\na\n" }), files({ f: "b\nb\n" })],
    [{ emptyAlike: [D] }, data({ a: [], b: { c: null } }), data({ a: null, d: {} }), data({ a: [null] })],
    [{ emptyAlike: [D] }, data({ a: [[], 1] }), data({ a: [null, 1] }), data({ a: [1] })],
    [{ emptyAlike: [D] }, data({}), result({ content: [] }), data({ a: "" })],
    [{ emptyAlike: [D] }, data({ a: null }), data({ a: [] }), data({ a: 0 })],
    [{ emptyAlike: [`${D}.a`] }, data({ a: null, b: null }), data({ b: null }), data({ a: null, b: [] })],
    [{ emptyAlike: [T] }, text("[]"), text("null"), text("")],
    [{ emptyAlike: ["$"] }, text('{"a":[],"b":1}'), text('{"b":1}'), text('{"a":false,"b":1}')],
    [PID, text('{"pid": 1, "n": 1}'), text('{"pid": 22, "n": 1}'), text('{"pid": 1, "n": 2}')],
    [PID, text('{"n": 1, "pid": 1}'), text('{"pid":22,"n":1.0}'), text('{"n": 1, "pid": "1"}')],
    [PID, text('{"pid": 1}'), text('{\n  "pid" : 2\n}'), text('{"pid": "<masked>"}')],
    [maskOf('"at": "[^" ]*'), text('{"at": "1 a"}'), text('{"at": "2 a"}'), text('{"at": "1 b"}')],
    [
      maskOf('"ids": \\[.*?\\]'),
      text('{"ids": [1], "n": 1}'),
      text('{"ids": [2, 3], "n": 1}'),
      text('{"ids": [1], "n": 2}'),
    ],
    [maskOf("\\[.*?\\]"), text('{"a":["[1] x"]}'), text('{"a":["[2] x"]}'), text('{"a":["[1] y"]}')],
    [maskOf("\\[.*?\\]"), text('[{"a":1},"[1]"]'), text('[{"a":1},"[2]"]'), text('[{"a":2},"[1]"]')],
    [maskOf('"[^"]*"'), text('{"a":"\\"1\\" x"}'), text('{"a":"\\"2\\" x"}'), text('{"a":"y"}')],
    [maskOf("\\d{13}"), text("[1700000000000,1]"), text("[1700000000001,1]"), text("[1700000000000,2]")],
    [
      AS_JSON,
      files({ "a.json": '{"a":1,"b":2}' }),
      files({ "a.json": '{ "b": 2, "a": 1.0 }\n' }),
      files({ "a.json": "{" }),
    ],
    [
      AS_JSON,
      files({ "a.json": "[1]", b: "[1]" }),
      files({ "a.json": "[ 1]", b: "[1]" }),
      files({ "a.json": "[1]", b: "[ 1]" }),
    ],
    [
      AS_JSON,
      files({ "a.jsonl": '{"a":1}\n2\n' }),
      files({ "a.jsonl": '{ "a": 1 }\r\n2' }),
      files({ "a.jsonl": '{"a":1},2' }),
    ],
    [
      { ...AS_JSON, ...PID },
      files({ "a.json": '{"pid":1}' }),
      files({ "a.json": '{"pid": 2}' }),
      files({ "a.json": "{}" }),
    ],
    [
      { ignore: ['files["s"].at'] },
      files({ s: '{"at":1,"n":1}' }),
      files({ s: '{"at":2,"n":1}' }),
      files({ s: '{"at":1,"n":2}' }),
    ],
    [
      { ignore: ['files["s"][*].at'] },
      files({ s: '{"at":1}\n{"n":1}' }),
      files({ s: '{"at":2}\n{"n":1}' }),
      files({ s: '{"at":1}\n{}' }),
    ],
    [
      { ignore: ["files..at"] },
      files({ s: '{"at":1}', t: "[1]" }),
      files({ s: '{"at":2}', t: "[1]" }),
      files({ s: '{"at":1}', t: "[ 1]" }),
    ],
    [{ tolerance: { 'files["s"].x': 1 } }, files({ s: '{"x":1}' }), files({ s: '{"x":2}' }), files({ s: '{"x":3}' })],
    [{ mask: ["uuid"] }, text(`id ${U1}`), text(`id ${U2.toUpperCase()}`), text("id ")],
    [{ mask: ["uuid"] }, text(U1), text(U2), text("<uuid>")],
    [{ mask: ["uuid"] }, data({ [U1]: 1, [U2]: 2 }), data({ [U3]: 2, [U4]: 1 }), data({ [U1]: 2, [U2]: 2 })],
    [{ mask: ["uuid"] }, files({ [U1]: "a", [U2]: "b" }), files({ [U3]: "b", [U4]: "a" }), files({ [U1]: "b" })],
    [
      { mask: ["timestamp"] },
      text('["2026-01-02T03:04:05Z"]'),
      text('["2025-01-02 03:04:05.1+01:00"]'),
      text('["now"]'),
    ],
    [{ mask: [{ pattern: "pid [0-9]+" }] }, text("pid 1 up"), text("pid 22 up"), text("pid 1 down")],
    [{ mask: [{ pattern: "pid \\d+" }, { pattern: "port \\d+" }] }, text("pid 1"), text("pid 2"), text("port 1")],
    [{ maskAt: { [`${D}.a`]: ["uuid"] } }, data({ a: U1, b: U3 }), data({ a: U2, b: U3 }), data({ a: U1, b: U4 })],
    [{ maskAt: { [T]: ["uuid"] } }, items(U1), items(U2), items(U1, 2)],
    [{ maskAt: { [D]: ["uuid"] } }, data({ [U3]: U1 }), data({ [U3]: U2 }), data({ [U4]: U1 })],
    [
      { maskAt: { [T]: ["uuid"] }, ...maskOf("pid \\d") },
      text(`${U1} pid 1`),
      text(`${U2} pid 2`),
      text("<uuid> pid 1"),
    ],
    [
      { maskAt: { [D]: ["uuid"], [`${D}.a`]: [{ pattern: "pid \\d" }] } },
      data({ a: `${U1} pid 1`, b: "pid 1" }),
      data({ a: `${U2} pid 2`, b: "pid 1" }),
      data({ a: `${U1} pid 1`, b: "pid 2" }),
    ],
    [{ maskAt: { 'files["a"]': ["uuid"] } }, files({ a: U1, b: U3 }), files({ a: U2, b: U3 }), files({ a: U1, b: U4 })],
    [{ ignoreFiles: ["**/*.log"] }, files({ ".a/b.log": "1" }), files({}), files({ "b.txt": "1" })],
    [{ ignoreFiles: ["cache"] }, files({ "cache/a/b": "1" }), files({}), files({ cached: "1" })],
    [{ ignoreFiles: ["*.log", "!keep.log"] }, files({ "a.log": "1" }), files({}), files({ "keep.log": "" })],
    [{ ignoreFiles: ["*.log", "!keep.log"] }, files({ "a.log": "1" }), files({}), files({ "a.txt": "" })],
    [{ ignore: ['files["[id].ts"]'] }, files({ "[id].ts": "1" }), files({}), files({ "i.ts": "1" })],
  ])("%j", (rules, answer, same, other) => {
    expect(compare([answer, same]).parity).toBe("diverge");
    expect(compare([answer, same], rules).parity).toBe("agree");
    expect(compare([answer, other], rules).parity).toBe("diverge");
  });

  it("a filter on files ignores none of them", () => {
    expect(compare([files({ a: "1" }), files({})], { ignore: ['files[?(@.kind == "x")]'] }).parity).toBe("diverge");
  });

  it("lists the rules that reached something", () => {
    const rules = { ignore: [`${D}.ms`, "$.none"], mask: ["uuid", "timestamp"] };
    expect(compare([data({ ms: 1, id: U1 }), data({ id: U2 })], rules).masked).toEqual([`ignore ${D}.ms`, "mask uuid"]);
  });

  it("inner blocks add to outer ones", () => {
    const rules = addRules({ ignore: [`${D}.a`], mode: "exact" }, { ignore: [`${D}.b`], mode: "semantic" });
    expect(compare([data('{"a":1,"b":1,"c":1.0}'), data({ c: 1 })], rules).parity).toBe("agree");
  });

  it("stops a mask that never ends", () => {
    const answer = text(`${"a".repeat(60)}!`);
    expect(differences(compare([answer, answer], { mask: [{ pattern: "^(a+)+$" }] }))).toMatchObject([
      { kind: "undecided", message: expect.stringContaining("took more than 200 ms") },
    ]);
  });
});

describe("stricter rules", () => {
  it.each([
    [{ mode: "exact" }, data('{"n":5}'), data('{"n":5.0}'), `value ${D}.n`],
    [{ mode: "exact" }, data('{"a":1,"b":2}'), data('{"b":2,"a":1}'), `key-order ${D}`],
    [{ mode: "exact" }, data('{"1":1,"2":2}'), data('{"2":2,"1":1}'), `key-order ${D}`],
    [{ mode: "exact" }, text("[1]"), text("[1.0]"), "value $.content[0].text[0]"],
    [{ errorText: true }, toolError("no such file"), toolError("ENOENT"), "value $.content[0].text"],
    [{ errorText: true }, rpcError(1, "a"), rpcError(1, "b"), "value error.message"],
    [{ errorText: true }, rpcError(1, "a"), rpcError(1, "a", { data: 1 }), "presence error.data"],
  ])("%j finds more", (rules, a, b, place) => {
    expect(compare([a, b]).parity).toBe("agree");
    expect(places(compare([a, b], rules))).toEqual([place]);
  });
});

describe("a proposed rule", () => {
  it.each([
    [[data({ files: ["a", "b"] }), data({ files: ["b", "a"] })], { unordered: [`${D}.files`] }],
    [[text('[{"a b":[1,2]}]'), text('[{"a b":[2,1]}]')], { unordered: ['$.content[*].text[*]["a b"]'] }],
    [[text("5"), text("5", { structuredContent: { result: 5 } })], { ignore: [D] }],
    [[data({ "it's [0]": 1 }), data({})], { ignore: [`${D}["it's [0]"]`] }],
    [[files({ "a/[b].txt": "" }), files({})], { ignore: ['files["a/[b].txt"]'] }],
    [[data([0.3]), data([0.1 + 0.2]), data([0.3000000001])], { tolerance: { [`${D}[*]`]: 1e-8 } }],
    [[text("0.3"), text("0.30000000000000004")], { tolerance: { "$.content[*].text": 1e-15 } }],
    [[text(`id ${U1}`), text(`id ${U2}`)], { mask: ["uuid"] }],
    [
      [files({ a: `${U1} 2026-01-01T00:00Z` }), files({ a: `${U2} 2026-01-01T00:01Z` })],
      { mask: ["uuid", "timestamp"] },
    ],
  ])("settles its difference (row %#)", (answers, rule) => {
    expect(differences(compare(answers)).map((found) => found.rule)).toEqual([rule]);
    expect(compare(answers, rule).parity).toBe("agree");
  });

  it.each([
    [[data([1000000000]), data([1000000001])], {}],
    [[text("a"), text("b")], {}],
    [[text("2026-01-01T07:30:00+00:00"), text("2026-01-01T07:30:00Z")], {}],
    [[text("2026-01-01T07:30:00+09:00"), text("2026-01-01T07:30:02+08:00")], {}],
    [[files({ a: "0.3" }), files({ a: "0.30000000000000004" })], {}],
    [[data({ [U1]: { a: 1 } }), data({ [U2]: {} })], { mask: ["uuid"] }],
    [[files({ [U1]: "" }), files({})], { mask: ["uuid"] }],
  ])("is left out where none would help (row %#)", (answers, rules) => {
    expect(differences(compare(answers, rules)).map((found) => found.rule)).toEqual([undefined]);
  });
});
