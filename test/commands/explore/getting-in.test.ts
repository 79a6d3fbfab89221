import { describe, expect, test } from "vitest";
import { textsIn } from "../../../src/json-schema/values/prose.ts";
import { DEFAULT_LIMITS } from "../../../src/model/limits.ts";
import { literalsIn, literalsOf } from "../../../src/search/values/literals/literals.ts";
import { inputsFor } from "../../../src/search/values/source.ts";
import { project } from "../../support/cli.ts";
import { INTEGER, object, STRING } from "./support.ts";

const told = (description) => ({ ...STRING, description });
const SANDBOX = "${sandbox}";

/** Plays a tool to the end of its inputs. `refuse` gives the words of a refusal, or nothing. */
async function play(inputSchema, refuse, { name = "t", description = "", source = "", writes = false } = {}) {
  const { dir: cwd } = project({ "server.js": source });
  const inputs = await inputsFor({
    tools: [{ tool: name, entries: [{ inputSchema, description }], writes }],
    implementations: [{ command: "node", args: ["server.js"], cwd }],
    cases: [],
    hints: {},
    seed: 1,
    runs: 100,
    lookup: () => undefined,
    limits: DEFAULT_LIMITS,
  });
  const tool = inputs.of(name);
  const [sent, accepted] = [[], []];
  for (let input = tool.next(); input; input = tool.next()) {
    if (input.breach) continue;
    const text = refuse(input.arguments, input.files ?? {});
    sent.push(input.arguments);
    if (!text) accepted.push(input.arguments);
    const result = { content: [{ type: "text", text: text || "done" }] };
    tool.learn(input, [{ method: "tools/call", outcome: text ? "tool-error" : "success", result }]);
  }
  return { inputs, tool, sent, accepted };
}

const unless = (holds, words = "No.") => (holds ? undefined : words);

test.each([
  ["IANA name (e.g., 'America/New_York', \"UTC\"). It's the user's own.", ["America/New_York", "UTC"]],
  ["One of open, closed or all.", ["open", "closed", "all"]],
  ["Sort order: asc|desc", ["asc", "desc"]],
  ["The unit (celsius or kelvin)", ["celsius", "kelvin"]],
  ["Format: YYYY-MM-DD HH:MM, or DD/MM/YYYY", ["2024-01-15 10:20", "15/01/2024"]],
  ["Such as 'https://api.example.com', '/etc/passwd', '../a', 'me@example.com', '10.0.0.1' or 'b'", ["b"]],
])("%s spells out %j", (prose, values) => {
  expect(textsIn(prose)).toEqual(values);
});

describe("an input gets in", () => {
  const isZone = (zone) => Intl.supportedValuesOf("timeZone").includes(zone);

  test.each([
    [
      "by names and descriptions",
      object({ from_tz: STRING, at: told("As HH:MM"), mode: told("Either 'near' or 'far'") }),
      ({ from_tz, at, mode }) => unless(isZone(from_tz) && /^\d\d:\d\d$/.test(at) && /^(near|far)$/.test(mode)),
    ],
    [
      "by one refusal after another",
      object({ a: STRING, b: STRING, n: INTEGER }, { owner: STRING }),
      ({ a, b, n, owner }) =>
        unless(a === "teal", `Unknown a "${a}". Valid values: teal, plum`) ??
        unless(isZone(b), `Invalid time zone: ${b}`) ??
        unless(n >= 1900 && n <= 2100, "n must be between 1900 and 2100") ??
        unless(owner?.startsWith("usr_"), "owner must start with 'usr_'"),
    ],
    [
      "by a pattern and a length in refusals",
      object({ sku: STRING, note: STRING }),
      ({ sku, note }) =>
        unless(/^[A-Z]{3}-\d{4}$/.test(sku), "sku must match ^[A-Z]{3}-\\d{4}$") ??
        unless(note.length >= 25, "note needs at least 25 characters"),
    ],
    ["with a folder", object({ path: STRING, n: INTEGER }), ({ path }) => unless(path === SANDBOX)],
    [
      "with a new file",
      object({ source: STRING, destination: STRING }),
      ({ source, destination }, files) =>
        unless(files[source.slice(SANDBOX.length + 1)], `No ${source}`) ??
        unless(/\/(new\.txt|none)$/.test(destination), `${destination} exists`),
    ],
    [
      "by a literal in the source",
      object({ op: STRING }),
      ({ op }) => unless(op === "frobnicate"),
      { source: 'log("ready");\nif (op === "frobnicate") go();' },
    ],
    [
      "with a repository, by its name",
      object({ repo_path: STRING, target: STRING }),
      ({ repo_path, target }, files) => unless(repo_path === SANDBOX && files[".git"] && /^(main|HEAD)/.test(target)),
    ],
    [
      "with a repository, by a refusal",
      object({ cwd: STRING }),
      (_, files) => unless(files[".git"], "fatal: not a git repository"),
    ],
  ])("%s", async (_, schema, refuse, options?) => {
    const { tool, accepted } = await play(schema, refuse, options);
    expect(tool.hasSucceeded).toBe(true);
    // The inputs that follow are made round the one that got in.
    expect(accepted.length).toBeGreaterThanOrEqual(Object.keys(schema.properties).length > 1 ? 2 : 1);
  });
});

test("a tool that refuses everything is named with what it said", async () => {
  const { tool } = await play(object({ a: STRING }), () => "Sign in first");
  expect([tool.hasSucceeded, tool.advice()]).toEqual([false, [expect.stringContaining('"Sign in first"')]]);
});

test("texts are taken from the file that an input names, as they stand and re-indented", async () => {
  const { sent } = await play(object({ path: STRING, find: STRING, put: STRING }), () => undefined);
  const needles = sent.filter(({ path }) => path.endsWith("code.py")).map(({ find }) => find);
  expect(needles).toEqual(expect.arrayContaining(["if b:", "  if b:\n  return '```'"]));
});

test("every text of a wide tool soon meets JSON and a long multi-byte text", async () => {
  const names = [..."abcdefgh"];
  const flags = { on: { type: "boolean" }, mode: { enum: ["x", "y", "z"] } };
  const schema = object(
    { items: { items: object({ deep: STRING }) } },
    { ...flags, ...Object.fromEntries(names.map((name) => [name, STRING])) },
  );
  const { sent } = await play(schema, () => undefined);
  for (const text of ['{"a":"[1]"}', "€".repeat(40)]) {
    expect(names.filter((name) => !sent.some((one) => one[name] === text))).toEqual([]);
    expect(sent.some(({ items }) => items.some(({ deep }) => deep === text))).toBe(true);
  }
});

test("paths and addresses from descriptions, refusals and source are never sent", async () => {
  const lures = "Use '/etc/passwd', '../up', 'https://real.example.com/a' or 'real.example.com'.";
  const schema = object({ path: told(lures), url: told(lures), other: told(lures) });
  const options = { description: lures, source: `if (x === "/etc/passwd" || x === "real.example.com") {}` };
  for (const refusal of [lures, undefined]) {
    const { sent } = await play(schema, () => refusal, options);
    expect(sent.length).toBeGreaterThan(50);
    expect(JSON.stringify(sent)).not.toMatch(/passwd|\.\.\/up|real\.example/);
  }
});

describe("literals", () => {
  test("those that are compared come first, and secrets, imports and comments are passed over", () => {
    const source = `import a from "left-out";
      // "left-out"
      const API_KEY = "left-out", other = "sk1234567890abcdef";
      say("hello");
      if (kind == 'round' && text.length > 280) return;`;
    expect(literalsIn([source])).toEqual({ texts: ["round", "hello"], numbers: [280] });
  });

  test.each([
    [{ command: "node", args: ["js/main.mjs", "settings.json"] }, ["js"]],
    [{ command: "python3", args: ["-m", "pkg"] }, ["python"]],
    [{ command: "env/bin/serve", args: [] }, ["installed"]],
    [{ command: "./server", args: [], build: {} }, ["go"]],
    [{ args: [], url: "https://a.invalid" }, []],
  ])("are found for %j", (entry, texts) => {
    const { dir: cwd } = project({
      "js/main.mjs": 'import "./tools.js";',
      "js/tools.js": 'a = "js"',
      "settings.json": '{ "a": "private" }',
      "pkg/__main__.py": "from .tools import a",
      "pkg/tools.py": 'a = "python"',
      "env/bin/serve": "#!/env/bin/python3\nfrom other import main",
      "env/lib/python3.12/site-packages/other/__init__.py": "from other.server import main",
      "env/lib/python3.12/site-packages/other/server.py": 'a = "installed"',
      "main.go": 'var a = "go"',
    });
    expect(literalsOf([{ ...entry, cwd }]).texts).toEqual(texts);
  });
});
