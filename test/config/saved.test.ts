import { describe, expect, test } from "vitest";
import { loadRegistry } from "../../src/config/registry.ts";
import {
  entry,
  oneCase,
  oneEntry,
  onlyProblem,
  project,
  registry,
  sentArguments,
  specs,
  toolCase,
  withoutPlaces,
} from "./support.ts";

const YAML = toolCase("input:\n  a: é 😀\n  b: |\n    one\n    two\ntimeoutMs: 5000");
const JSON_TEXT = `{
  "tools": [{ "name": "t", "testCases": [
    { "name": "c", "input": { "a": "é 😀", "b": "one\\ntwo\\n" }, "timeoutMs": 5000 }
  ] }]
}`;
const utf16 = (text) => Buffer.from(text, "utf16le");
const casesOf = async (...file) => withoutPlaces((await specs(...file)).cases);

describe.each([
  ["s.yaml", YAML],
  ["s.yml", YAML],
  ["mes spécs.JSON", JSON_TEXT],
])("%s", (name, text) => {
  test.each([
    ["a BOM", `\uFEFF${text}`],
    ["CRLF", text.replaceAll("\n", "\r\n")],
    ["CR", text.replaceAll("\n", "\r")],
    ["UTF-16LE", utf16(`\uFEFF${text}`)],
    ["UTF-16BE", utf16(`\uFEFF${text}`).swap16()],
  ])("with %s gives the clean file's cases", async (_, saved) => {
    const cases = await casesOf(saved, name);
    expect(sentArguments(cases[0])).toBe('{"a":"é 😀","b":"one\\ntwo\\n"}');
    expect(cases).toEqual(await casesOf(YAML));
  });
});

describe("what has one reading is read", () => {
  test("JSON with comments and trailing commas", async () => {
    const text = `// cases\n${JSON_TEXT.replace("5000 }", '5000, /* "ms": */ },')}`;
    expect(await casesOf(text, "s.json")).toEqual(await casesOf(YAML));
  });

  test("several documents, with empty ones between", async () => {
    const text = `---\n${YAML}---\n# none\n---\n${YAML.replace("name: c", "name: d")}...\n`;
    expect((await specs(text)).cases).toMatchObject([{ id: "t/c" }, { id: "t/d", source: { line: 18 } }]);
  });

  test("anchors and <<, where own keys win and then the first map", async () => {
    const text = `x-a: &a { command: a, args: [1] }\nx-b: &b { command: b, language: go }\n${entry("args: [2]\n<<: [*a, *b]")}`;
    expect((await registry(text)).implementations).toMatchObject([{ command: "a", args: ["2"], language: "go" }]);
  });

  test("an anchor that is used a thousand times", async () => {
    const cases = Array.from({ length: 1000 }, (_, index) => `{ name: ${index}, input: *in }`);
    const loaded = await specs(`x-in: &in { a: 1 }\ntools: [{ name: t, testCases: [${cases}] }]`);
    expect(loaded.cases.map(sentArguments)).toEqual(Array(1000).fill('{"a":1}'));
  });

  test("an anchor that is text in one place and a number in another", async () => {
    const { files, ...rest } = await oneCase("files: &both { a: 1.0 }\ninput: *both");
    expect([files.a.text, sentArguments(rest)]).toEqual(["1.0", '{"a":1.0}']);
  });

  test("an empty input", async () => {
    expect(sentArguments(await oneCase("input:\nexpect:"))).toBe("{}");
  });

  test("numbers and booleans where text belongs, as they were typed", async () => {
    const column = await oneEntry("command: x\nargs: [8080, 1.10, True, 007, 0x1F]\nenv: { A: 1.0, B: false }");
    expect(column).toMatchObject({ args: ["8080", "1.10", "True", "007", "0x1F"], env: { A: "1.0", B: "false" } });
    expect((await specs(toolCase("").replace("name: c", "name: 404"))).cases[0].id).toBe("t/404");
  });

  test("text where a number or a boolean belongs", async () => {
    const column = await oneEntry('command: x\nenabled: no\noptional: "true"\nexpectedToolCount: "3"');
    expect(column).toMatchObject({ enabled: false, optional: true, expectedToolCount: 3 });
  });

  test.each([
    ["5s", 5000],
    ["1.5 s", 1500],
    ["250ms", 250],
    ["2m", 120_000],
    ['"300"', 300],
  ])("timeout: %s", async (written, ms) => {
    expect((await oneCase(`timeout: ${written}`)).steps[0].timeoutMs).toBe(ms);
  });

  test.each(["my tools/sérver", "./not built/server"])("the command %s", async (command) => {
    const cwd = project({ "my tools/sérver": "", "r.yaml": entry(`command: ${command}`) });
    expect((await loadRegistry("r.yaml", { cwd })).implementations[0].command).toBe(command);
  });
});

describe("what is ambiguous is named", () => {
  test.each([
    ["s.yaml", "tools:\n\t- name: a\n", /:2:1 A tab cannot indent/],
    ["s.yaml", toolCase("input: { a: 1, a: 2 }"), /:5:24 Duplicate key "a"/],
    ["s.yaml", toolCase("input: { a: ${sandbox}/x }"), /:5:21 An unquoted \$\{…\}/],
    ["s.yaml", toolCase("expect: { json: { path: $.a[0], equals: 1 } }"), /:5:33 An unquoted path/],
    ["s.yaml", toolCase("input: { zip: 01234 }"), /01234 is not a JSON number.*quotes/],
    ["s.yaml", toolCase("input: { a: .inf }"), /not a JSON number/],
    ["s.yaml", toolCase("input: { text: one, two }"), /"two" reads as a key without a value/],
    ["s.yaml", toolCase('input: { path: "C:\\dir" }'), /single quotes/],
    ["s.yaml", toolCase("input:\n  glob: *.txt"), /begins with \* needs quotes/],
    ["s.yaml", toolCase("input: !secret {}"), /Remove the tag/],
    ["s.yaml", toolCase("input:\n  a:\u00a01\n  b: 2"), /:6:13 This is a special space/],
    ["s.yaml", toolCase("input:\n  \u00a0\u00a0a: 1"), /:6:11 This is a special space/],
    ["s.yaml", Buffer.from(toolCase("input: { a: é }"), "latin1"), /:5:21 .*Save it as UTF-8/],
    ["s.yaml", utf16(toolCase("input: {}")), /UTF-16 with a BOM.*Save it as UTF-8/],
    ["s.json", '{ "tools": [], "tools": [] }', /:1:16 Duplicate key "tools"/],
    ["s.json", '{ "tools": [] "tests": [] }', /:1:15 .*Add a comma/],
    ["s.json", "{ 'tools': [] }", /double quotes/],
    ["s.json", '{ "tools": NaN }', /JSON has no NaN/],
    ["s.json", `\`\`\`json\n${JSON_TEXT}\n\`\`\``, /:1:1 This is a Markdown code fence/],
    ["s.toml", "a =\u00a01", /:1:4 This is a special space/],
  ])("%s %#", async (name, text, expected) => {
    expect(await onlyProblem(specs(text, name))).toMatch(expected);
  });

  test.each([
    [`\`\`\`yaml\n${YAML}\`\`\`\n`, /:1:1: This is a Markdown code fence/],
    [`<<<<<<< ours\n${YAML}=======\n>>>>>>> theirs\n`, /:1:1: This is a merge conflict/],
  ])("text around the YAML %#", async (text, expected) => {
    await expect(specs(text)).rejects.toThrow(expected);
  });

  test("a second document in a registry", async () => {
    const text = entry("command: x");
    expect(await onlyProblem(registry(`${text}---\n${text}`))).toMatch(/:5:1 A second document/);
  });
});

test("a text means the same in a long file as in a short one", async () => {
  const text = toolCase('input:\n  a: "one\\\n\n\n    two"');
  expect(await casesOf(`${text}\n#${"-".repeat(50_000)}\n`)).toEqual(await casesOf(text));
});
