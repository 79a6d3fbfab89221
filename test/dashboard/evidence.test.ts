import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { command, ROOT } from "../support/cli.ts";
import { inProcess } from "../support/in-process.ts";
import { once, open, testInChromium, texts, violationsOn } from "./page.ts";
import { sharedProject } from "./run.ts";

inProcess();

const folder = sharedProject({ env: { API_URL: "${upstream}" } });
const call = (input) => ({ request: { method: "tools/call", params: { name: "say", arguments: input } } });
const both = (value) => ({
  raw: JSON.stringify({ content: [{ type: "text", text: JSON.stringify(value) }], structuredContent: value }),
});
const notes = (title) => ({
  sql: `create table notes (id integer primary key, title text); insert into notes values (1, 'kept'), (2, ${title});`,
});
const LONG = "The quick brown fox jumps over the lazy dog, and then sleeps for a while. ".repeat(4);

const SPEC = {
  name: "story",
  tools: [
    {
      name: "say",
      testCases: [
        { name: "wrong", input: { odd: { text: "other" } }, expect: { content: [{ text: "done" }] } },
        { name: "crashes", input: { odd: { crash: true } } },
        { name: "hangs", input: { odd: { hang: true } }, timeout: 1500 },
        { name: "reordered", input: { "*": both({ list: [1, 2] }), odd: both({ list: [2, 1] }) } },
        { name: "long", input: { "*": { text: `${LONG}Then it wakes.` }, odd: { text: `${LONG}Then it leaves.` } } },
        { name: "posts", input: { "*": { posts: [{ title: "a", notify: false }] }, odd: { posts: [{ title: "a" }] } } },
      ],
    },
    {
      name: "save",
      testCases: [
        {
          name: "three files",
          files: { "seed.txt": "it began so" },
          input: {
            path: "${sandbox}/a.txt",
            go: { write: "by go" },
            rust: { write: "by rust" },
            odd: { write: "by odd" },
          },
        },
        { name: "rows", input: { path: "${sandbox}/app.db", "*": notes("null"), odd: notes("''") } },
      ],
    },
  ],
  tests: [{ name: "parts", steps: [call({}), call({ rust: { text: "astray" } }), call({})] }],
};

const run = once(async () => {
  folder.write("specs/all.yaml", SPEC);
  const { stdout } = await command.run(["test", "--output-dir", "out"], { cwd: folder.path("") });
  const json = await command.run(["report", "out", "--output-dir", "again", "--format", "json"], {
    cwd: folder.path(""),
    env: { GITHUB_ACTIONS: "true" },
  });
  return { stdout, json, findings: JSON.parse(json.stdout).findings, page: folder.path("out/report.html") };
});
const openCase = async (hash, options) => open((await run()).page, hash, options);

test("--format json prints one object that fits its schema, and needs nothing looked up", async () => {
  const { json, findings } = await run();
  const schema = JSON.parse(readFileSync(join(ROOT, "schemas/findings.schema.json"), "utf8"));
  expect(new Ajv2020({ strict: true }).compile(schema)(JSON.parse(json.stdout))).toBe(true);
  expect([json.exitCode, JSON.parse(json.stdout).exitCode]).toEqual([1, 1]);
  expect(findings.slice(0, 3).map(({ title }) => title)).toEqual([
    "say/crashes on odd (crash)",
    "say/hangs on odd (timeout)",
    "say/wrong on odd",
  ]);
  expect(findings).toContainEqual(
    expect.objectContaining({
      kind: "cause",
      title: "odd leaves out `body.notify` in POST /issues, where it is false: 1 case",
      cases: ["say/posts"],
      example: { case: "say/posts", tool: "say", input: SPEC.tools[0].testCases[5].input },
      path: "sent[0].body.notify",
      sides: [
        { implementations: ["go", "rust"], value: "false" },
        { implementations: ["odd"], value: "(absent)" },
      ],
      rule: { ignore: ["sent[*].body.notify"] },
      rerun: expect.stringContaining("test --case say/posts"),
    }),
  );
  expect(findings.map(({ title }) => title)).toContain(
    "odd writes an empty text where go, rust write null, in column `title` of row 2 of table `notes` in app.db: 1 case",
  );
});

testInChromium("the terminal, the Markdown, the JSON and the page have the same findings, in one order", async () => {
  const { stdout, findings } = await run();
  const titles = findings.map(({ title }) => title);
  const numbered = findings.map(({ id, title }) => `[${id}] ${title}`);
  const inTerminal = [...stdout.matchAll(/^[✗!] (.*(?:\n {2}(?!\S.{7} {2}|to allow|expected)\S.*)*)/gm)];
  const problems = JSON.parse(folder.read("out/results.json")).problems;
  expect(inTerminal.map(([, title]) => title.replace(/\n +/g, " "))).toEqual([...numbered, ...problems]);

  const items = [...folder.read("out/summary.md").matchAll(/^- (.*)/gm)].map(([, text]) =>
    text.replace(/\\(.)/g, "$1"),
  );
  expect(items.filter((item) => !problems.includes(item)).slice(0, titles.length)).toEqual(titles);
  expect(items[0]).toBe(titles[0]);

  const page = await openCase("tab=run");
  const plain = titles.map((title) => title.replaceAll("`", ""));
  expect(await texts(page, "li:has(.sign.bad, .sign.differs) .title")).toEqual(plain);
  await page.getByRole("tab", { name: "Matrix" }).click();
  await page.getByRole("button", { name: "Show more (1 left)" }).click();
  const beside = plain
    .filter((_, at) => findings[at].kind !== "surface")
    .map((title) => title.replace(/: \d+ cases?$/, ""));
  expect(await texts(page, ".causes .title")).toEqual(beside);
});

testInChromium("a case offers the one rule that the reports have", async () => {
  const page = await openCase("case=say/reordered");
  await page.locator("dialog").getByText("A rule would settle it").click();
  const { rule } = (await run()).findings.find(({ cases }) => cases.includes("say/reordered"));
  expect(rule.unordered).toHaveLength(2);
  expect(await texts(page, "dialog details .copyable pre")).toEqual([
    `compare: unordered: ${JSON.stringify(rule.unordered)}`,
  ]);
});

testInChromium("texts are compared for the chosen server, by name, with the differing words marked", async () => {
  const page = await openCase("case=save/three files&column=odd");
  expect(await texts(page, ".comparison figcaption, .comparison mark")).toEqual(["− go + odd", "go", "odd"]);
  expect(await texts(page, ".seeded")).toEqual(['{ "seed.txt": "it began so" }']);
  const long = await openCase("case=say/long");
  expect(await texts(long, ".comparison mark")).toEqual(["wakes", "leaves"]);
});

testInChromium("a sequence shows the step at which the servers part, and opens only that", async () => {
  const page = await openCase("case=story/parts");
  expect(await texts(page, ".timeline > li > details > summary .chip")).toEqual([
    "✓ agree",
    "≠ they part here",
    "✓ agree",
  ]);
  expect(await texts(page, ".timeline > li > details[open] .line-differs")).toEqual([
    '"text": "done"',
    '"text": "astray"',
  ]);
});

testInChromium("requests stand side by side, and a database shows its rows", async () => {
  const page = await openCase("case=say/posts");
  expect(await texts(page, ".requests summary")).toEqual(Array(2).fill("≠ POST /issues to default"));
  expect(await texts(page, ".requests .line-differs")).toEqual(['"notify": false', '"notify" is absent']);
  const [left, right] = await Promise.all([0, 1].map((at) => page.locator(".requests").nth(at).boundingBox()));
  expect([left.y, left.x < right.x]).toEqual([right.y, true]);

  const rows = await openCase("case=save/rows");
  expect(await texts(rows, ".rows tbody tr")).toEqual(['1 "kept"', "2 NULL", '1 "kept"', '2 ""']);
  expect(await texts(rows, ".rows td mark")).toEqual(["NULL", '""']);
});

testInChromium("a case in which a server crashed has no green verdict", async () => {
  const page = await openCase("case=say/crashes");
  expect(await texts(page, "dialog .body > p.actions .chip")).toEqual(["= those that answered agree"]);
  expect(await page.locator("dialog .body > p.actions .good").count()).toBe(0);
});

testInChromium("axe finds no fault on any tab or in any kind of case", async () => {
  const page = await openCase("row=tool/say");
  for (const tab of await page.getByRole("tab").all()) {
    await tab.click();
    expect(await violationsOn(page)).toEqual([]);
  }
  for (const id of ["say/wrong", "say/posts", "save/rows", "story/parts"]) {
    const dark = await openCase(`case=${id}&theme=dark`, { viewport: { width: 390, height: 800 } });
    expect(await violationsOn(dark)).toEqual([]);
    expect(await dark.locator(".body").evaluate((body) => body.scrollWidth - body.clientWidth)).toBe(0);
  }
});
