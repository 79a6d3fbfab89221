import { expect, test } from "vitest";
import { inProcess } from "../support/in-process.ts";
import { caseOf, scripted, structured } from "../support/scripted.ts";
import { github, random } from "./tokens.ts";

inProcess();

const [ONE, TWO] = ["sk-Wd8mQa4zXe7r+1", "sk-Jk9sRe3vLp6x+2"];
const BY_PATTERN = { registry: { redact: [{ pattern: "sk-[\\w+]+" }] } };
const BY_NAME = { registry: { redact: [ONE, TWO, "739158"] } };
const long = (end) => `${"x".repeat(40_000)}${end}`;
const listing = (value) => [
  { name: "say", inputSchema: { type: "object", properties: { key: { enum: ["x", value] } } } },
];

/** Runs a and b together, in two jobs that are merged, and b against a's job. */
async function eachWay(folder) {
  const live = await folder.run(["test"]);
  await folder.run(["test", "-i", "a", "--output-dir", "a"]);
  await folder.run(["test", "-i", "b", "--output-dir", "b"]);
  const runs = [live, await folder.run(["merge", "a", "b"]), await folder.run(["test", "-i", "b", "--against", "a"])];
  for (const { stdout, results } of runs) expect(stdout + JSON.stringify(results)).not.toMatch(/Wd8mQ|Jk9sR|739158/);
  return runs.map(({ results }) => results);
}

const kindsOf = ({ cases }) => Object.fromEntries(cases.map(({ name, differences }) => [name, differences[0]?.kind]));

test("answers that differ only in what a pattern hides never agree", async () => {
  const answersWith = (secret) => ({
    text: secret,
    key: structured({ [secret]: 1 }),
    cut: long(secret),
    same: "plain",
  });
  const [live, ...later] = await eachWay(scripted({ a: answersWith(ONE), b: answersWith(TWO) }, BY_PATTERN));
  expect(live.cases.map(({ parity }) => parity)).toEqual(["diverge", "diverge", "diverge", "agree"]);
  for (const results of later) {
    expect(kindsOf(results)).toEqual({ text: "undecided", key: "undecided", cut: "undecided", same: undefined });
    expect(results.exitCode).toBe(1);
  }
});

test("a named secret agrees with itself, and with no other secret or spelling", async () => {
  const rows = {
    same: [ONE, ONE],
    "same, cut": [long(ONE), long(ONE)],
    other: [ONE, TWO],
    "other, cut": [long(ONE), long(TWO)],
    "only cut": [long("1"), long("2")],
    base64: [ONE, Buffer.from(ONE).toString("base64")],
    url: [ONE, encodeURIComponent(ONE)],
    number: [structured({ pin: 739158 }), structured({ pin: "739158" })],
  };
  const column = (at) => Object.fromEntries(Object.entries(rows).map(([name, row]) => [name, row[at]]));
  for (const { cases } of await eachWay(scripted({ a: column(0), b: column(1) }, BY_NAME))) {
    expect(cases.map(({ parity }) => parity)).toEqual(["agree", "agree", ...Array(6).fill("diverge")]);
  }
});

test("two passwords of a spec are two secrets", async () => {
  const cases = [caseOf("x", { input: { key: "x", old: { password: ONE }, new: { password: TWO } } })];
  const runs = await eachWay(scripted({ a: { x: ONE }, b: { x: TWO } }, { cases }));
  expect(runs.map(({ cases }) => cases[0].parity)).toEqual(Array(3).fill("diverge"));
});

test("surfaces that differ only in what a pattern hides never agree, and show no part of it", async () => {
  // The second is cut for display inside the secret, where the pattern no longer matches.
  const tools = { a: listing(`${"y".repeat(62)} ${ONE}`), b: listing(`${"y".repeat(62)} ${TWO}`) };
  const registry = { redact: [{ pattern: "sk-\\w{12}\\+\\d" }] };
  const runs = await eachWay(scripted({ a: { x: "1" }, b: { x: "1" } }, { registry, tools }));
  const verdicts = runs.map(({ exitCode, surface }) => [
    exitCode,
    surface.at(-1).parity,
    surface.at(-1).differences[0].kind,
  ]);
  expect(verdicts).toEqual([[1, "diverge", "enum"], ...Array(2).fill([1, "diverge", "undecided"])]);
});

test("a password that is also an id, a key and part of a case's name breaks no stored run", async () => {
  const answersWith = (word, n) => ({
    postgres_wrong: word,
    postgres_ignored: structured({ postgres: n }),
    postgres_echoed: "password postgres",
  });
  const folder = scripted(
    { a: answersWith("right", 1), postgres: answersWith("wrong", 2) },
    {
      registry: { compare: { ignore: ["$.structuredContent.postgres"] } },
      entries: { postgres: { env: { DB_PASSWORD: "postgres" } } },
    },
  );
  await folder.test({ implementations: ["a"], outputDir: "a" });
  await folder.test({ implementations: ["postgres"], outputDir: "b" });
  const runs = [
    await folder.test(),
    await folder.merge(["a", "b"]),
    await folder.test({ implementations: ["postgres"], against: "a" }),
  ];
  for (const { exitCode, cases, answers } of runs) {
    expect([exitCode, ...cases.map(({ id, parity }) => `${id} ${parity}`)]).toEqual([
      1,
      "say/postgres_wrong diverge",
      "say/postgres_ignored agree",
      "say/postgres_echoed agree",
    ]);
    expect(JSON.stringify(answers)).toContain("password [redacted:DB_PASSWORD]");
  }
});

test("no mask or tolerance makes two different secrets agree, live or stored", async () => {
  const masked = (pattern) => ({ mask: [{ pattern }] });
  const rows = {
    brackets: [(key, at) => `[12:0${at}] using ${key}`, masked("\\[.*?\\]")],
    covering: [(key, at) => `${"x".repeat(200)} using ${key} at ${at}`, masked("using .*")],
    json: [(key, at) => JSON.stringify({ auth: { key, at } }), masked('"auth": ?\\{.*?\\}')],
    number: [
      (key) => structured({ pin: key === ONE ? 739158 : 739159 }),
      { tolerance: { "$.structuredContent.pin": 5 } },
    ],
  };
  const column = (keys, at) =>
    Object.fromEntries(
      Object.entries(rows).flatMap(([name, [answer]]) => keys.map((key, n) => [`${name} ${n}`, answer(key, at)])),
    );
  const cases = Object.entries(rows).flatMap(([name, [, compare]]) =>
    [0, 1].map((n) => caseOf(`${name} ${n}`, { compare })),
  );
  const registry = { redact: [ONE, TWO, "739158", "739159"] };
  const folder = scripted({ a: column([ONE, ONE], 0), b: column([TWO, ONE], 1) }, { cases, registry });
  await folder.test({ implementations: ["a"], outputDir: "a" });
  await folder.test({ implementations: ["b"], outputDir: "b" });
  const runs = [
    await folder.test(),
    await folder.merge(["a", "b"]),
    await folder.test({ implementations: ["b"], against: "a" }),
  ];
  for (const result of runs) {
    expect(Object.values(kindsOf(result))).toEqual(Object.keys(rows).flatMap(() => ["value", undefined]));
  }
});

test("secrets that nobody named get the verdict of a live run, or none", async () => {
  const [token, other] = [random("one"), random("two")];
  const mask = { mask: [{ pattern: "token=\\w+" }] };
  const rows = {
    "same token": [`token=${token}`, `token=${token}`, undefined, undefined],
    "same form, cut": [long(` ${github("a")}`), long(` ${github("a")}`), undefined, undefined],
    "other token": [`token=${token}`, `token=${other}`, "value", "value"],
    "other text": [`token=${token} for Ann`, `token=${token} for Bob`, "value", "value"],
    "same password": ["password=Wd8mQ-1", "password=Wd8mQ-1", undefined, "undecided"],
    "other password": [structured({ password: "Wd8mQ-1" }), structured({ password: "Jk9sR-1" }), "value", "undecided"],
    "other password, cut": [long(" password=Wd8mQ-1"), long(" password=Jk9sR-1"), "value", "undecided"],
    "on one side": ["password=Wd8mQ-2", "no password", "value", "undecided"],
    masked: [`token=${token}`, `token=${other}`, undefined, "undecided"],
  };
  const column = (at) => Object.fromEntries(Object.entries(rows).map(([name, row]) => [name, row[at]]));
  const cases = Object.keys(rows).map((name) => caseOf(name, name === "masked" ? { compare: mask } : {}));
  const [live, ...later] = await eachWay(scripted({ a: column(0), b: column(1) }, { cases }));
  expect(JSON.stringify([live, later])).not.toMatch(new RegExp(`${token}|${other}|${github("a")}`));
  expect(kindsOf(live)).toEqual(column(2));
  expect(later.map(kindsOf)).toEqual([column(3), column(3)]);
});

test("a run that was stored with its secrets loses them, and is still compared by them", async () => {
  const folder = scripted({
    a: { same: "OLD", other: "OLD" },
    b: { same: "password=Wd8mQ-1", other: "password=Jk9sR-1" },
  });
  await folder.run(["test", "-i", "a", "--output-dir", "a"]);
  folder.write("old/results.json", folder.read("a/results.json").replaceAll("OLD", "password=Wd8mQ-1"));
  const against = await folder.test({ implementations: ["b"], against: "old" });
  expect(kindsOf(against)).toEqual({ same: undefined, other: "value" });
  const { results } = await folder.run(["report", "old", "--output-dir", "again"]);
  const texts = [against, results, await folder.merge(["old"])].map((result) => JSON.stringify(result));
  for (const text of texts)
    expect([/Wd8mQ|Jk9sR/.test(text), text.includes("password=[redacted:")]).toEqual([false, true]);
});

test("what varies between repeats is told without the secrets in it or beside it", async () => {
  const beside = "Wd8mQxyzAbcdefgh";
  const answers = {
    token: { turns: [1, 2].map((at) => `token=Jk9sR${random(at)}`) },
    word: { turns: ["sesame", "abraca"].map((password) => structured({ password })) },
    pin: { turns: [73915, 73916].map((pin) => structured({ pin })) },
    beside: { turns: [1, 2].map((at) => `password=${beside} ${random(at, 12)}9`) },
  };
  const result = await scripted({ a: answers, b: answers }).test({ repeat: 2 });
  expect(result.cases.map(({ cells }) => cells.a.noise?.length)).toEqual([1, 1, 1, 1]);
  expect(
    JSON.stringify(result).match(/.{0,60}(?:Wd8mQ|xyzAb|Jk9sR|sesame|abraca|7391[56]\b(?<!\.\d+)).{0,20}/gi),
  ).toBeNull();
});
