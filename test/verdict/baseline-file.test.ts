import { chmodSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { inProcess } from "../support/in-process.ts";
import { scripted } from "../support/scripted.ts";

inProcess();

const entry = (name, more = "") => `  - { implementation: b, case: say/${name}, kind: value${more} }\r\n`;
const update = (folder, baseline, options = {}) => folder.test({ baseline, updateBaseline: true, ...options });

test("an update applies to what the file holds when the run ends, and keeps the rest as it is", async () => {
  const folder = scripted({ a: { stale: "1", new: "1" }, b: { stale: "1", new: "2" } });
  const [head, stale, mine] = [
    "entries:\r\n  # Mine\r\n",
    entry("stale"),
    entry("absent", ", value: 9007199254740993"),
  ];
  folder.write("known.yaml", head + stale + mine);
  chmodSync(folder.path("known.yaml"), 0o600);
  const onEvent = ({ type }) => {
    if (type === "case-finished") folder.write("known.yaml", head + mine + stale);
  };
  expect((await update(folder, "known.yaml", { onEvent })).exitCode).toBe(0);
  const [kept, added] = folder.read("known.yaml").split(/(?= {2}- implementation)/);
  expect([kept, added]).toEqual([head + mine, expect.stringMatching(/^(.*\r\n)+$/)]);
  expect(parse(added)).toMatchObject([{ case: "say/new" }]);
  expect(statSync(folder.path("known.yaml")).mode & 0o777).toBe(0o600);
});

test("two updates at once both reach a JSON file, which keeps its comments", async () => {
  const folder = scripted({ a: { x: "1" }, b: { x: "2" }, c: { x: "3" } }, { registry: { reference: "a" } });
  folder.write("known.json", '{\n  // Mine\n  "entries": []\n}\n');
  await Promise.all([..."bc"].map((id) => update(folder, "known.json", { implementations: ["a", id] })));
  expect(folder.read("known.json")).toMatch(/^\{\n {2}\/\/ Mine\n.*"implementation": "b".*"implementation": "c"/s);
  for (const id of "bc")
    expect((await folder.test({ baseline: "known.json", implementations: ["a", id] })).exitCode).toBe(0);
});

test("a file that cannot be edited stays as it was, and the run says why", async () => {
  const folder = scripted({ a: { stale: "1" }, b: { stale: "1" } });
  const text =
    "entries:\n  - &one { implementation: b, case: say/stale, kind: value }\n  - { <<: *one, case: say/absent }\n";
  folder.write("known.yaml", text);
  const { exitCode, problems } = await update(folder, "known.yaml");
  expect([exitCode, folder.read("known.yaml")]).toEqual([3, text]);
  expect(problems.join()).toMatch(/left as it is.*no anchor &one/);
});

test("an entry of the first release, whose id lost a word to redaction, still excuses its case", async () => {
  const entries = { a: { env: { DB_PASSWORD: "postgres" } } };
  const folder = scripted({ a: { postgres_query: "1" }, b: { postgres_query: "2" } }, { entries });
  folder.write("known.yaml", {
    entries: [{ implementation: "b", case: "say/[redacted:DB_PASSWORD]_query", kind: "value" }],
  });
  expect((await folder.test({ baseline: "known.yaml" })).exitCode).toBe(0);
});
