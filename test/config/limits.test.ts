import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadSpecs } from "../../src/config/specs.ts";
import { seedSandbox } from "../../src/engine/sandbox/seed.ts";
import { oneCase, onlyProblem, project, specs, toolCase } from "./support.ts";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

describe("limits", () => {
  test("a file may be exactly specBytes long", async () => {
    const text = toolCase("");
    expect((await specs(text, "s.yaml", { specBytes: text.length })).cases).toHaveLength(1);
    expect(await onlyProblem(specs(text, "s.yaml", { specBytes: text.length - 1 }))).toContain("limits.specBytes");
  });

  test("written values are counted before a long file is parsed", async () => {
    const text = `x-a: [${times(200, () => "1, '2', []")}]\nthis would not: parse: at all`;
    expect(await onlyProblem(specs(text, "s.yaml", { yamlValues: 500 }))).toMatch(/holds too many.*yamlValues \(500\)/);
    const spaced = `# ${"long ".repeat(200)}\n${toolCase("")}`;
    expect((await specs(spaced, "s.yaml", { yamlValues: 20 })).cases).toHaveLength(1);
  });

  const doubling = (first, make) =>
    `x-0: &a0 ${first}\n${times(40, (n) => `x-${n + 1}: &a${n + 1} ${make(`*a${n}`)}\n`).join("")}`;
  const manySteps = `setup: [${times(1500, () => "{ request: { method: a } }")}]\n`;
  test.each([
    ["aliases", doubling("[1]", (alias) => `[${alias}, ${alias}]`), "yamlValues"],
    ["merges", doubling("{ a: 1 }", (alias) => `{ <<: [${alias}, ${alias}] }`), "yamlValues"],
    ["a long text", `x-a: &a ${"x".repeat(200_000)}\nx-b: [${times(1000, () => "*a")}]`, "yamlValues"],
    ["rows times steps", manySteps + toolCase(`each: [${times(1500, (n) => `{ n: ${n} }`)}]`), "yamlValues"],
    ["depth", `tools: ${"[".repeat(5000)}${"]".repeat(5000)}`, "nesting"],
    ["a repeated text", toolCase("files: { a: { text: abc, repeat: 1000000000 } }"), "specBytes"],
  ])("expansion by %s is refused by name", async (_, text, limit) => {
    expect(await onlyProblem(specs(text))).toContain(`limits.${limit}`);
  });

  test.each(["", "// comment\n"])("deep JSON is refused by name %#", async (start) => {
    const text = `${start}${"[".repeat(50_000)}${"]".repeat(50_000)}`;
    expect(await onlyProblem(specs(text, "s.json"))).toContain("limits.nesting");
  });

  test("a cycle is refused, in YAML and in an object", async () => {
    expect(await onlyProblem(specs("x-a: &a [*a]"))).toContain("holds itself");
    const spec = { tools: [] };
    spec.tools.push(spec);
    expect(await onlyProblem(loadSpecs([spec], { cwd: project() }))).toContain("holds itself");
  });
});

describe("files stay inside the sandbox", () => {
  test.each(["../a", "a/../../b", "/tmp/a", "C:/a", "..\\a", "\\\\host\\a", "${sandbox}/../a", ".", "a/.."])(
    "%s is refused",
    async (path) => {
      for (const keys of [`files: { '${path}': x }`, `expect: { files: { '${path}': x } }`]) {
        expect(await onlyProblem(specs(toolCase(keys)))).toContain("not a relative path inside the sandbox");
      }
    },
  );

  test.each([
    ['files: { "${name}": x }\neach: [{ name: ../a }]', /not a relative path/],
    ['files: { "${name}/a": x }\neach: [{ name: "${env.HOME}" }]', /only plain values/],
    ['files: { "${env.HOME}/a": x }', /only plain values/],
    ["files: { out: { symlink: .. }, out/a: x }", /written through "out"/],
    ["files: { OUT/a: x, out: { symlink: .. } }", /written through "OUT"/],
    ["files: { a: x, a/b: y }", /written through "a"/],
    ["files: { a: x, ./a: y }", /written twice/],
    ["files: { a: { text: x, base64: eA== } }", /does not go with/],
    ["files: { a: { base64: 'not base64!' } }", /not base64/],
    ["fixture: none", /not a folder/],
  ])("%j", async (keys, expected) => {
    expect(await onlyProblem(specs(toolCase(keys)))).toMatch(expected);
  });

  test("every form of file is read", async () => {
    const keys =
      "files: { a/../..b: x, c: { base64: AA==, executable: true }, d/: { directory: true }, e: { symlink: c } }";
    expect((await oneCase(keys)).files).toEqual({
      "..b": { kind: "text", text: "x" },
      c: { kind: "bytes", base64: "AA==", executable: true },
      d: { kind: "directory" },
      e: { kind: "symlink", target: "c" },
    });
  });

  test("a fixture's link is not written through", async () => {
    const cwd = project({ "s.yaml": toolCase("fixture: tree\nfiles: { out/a: x }"), "tree/keep": "" });
    symlinkSync(cwd, join(cwd, "tree/out"), "junction");
    expect(await onlyProblem(loadSpecs(["s.yaml"], { cwd }))).toContain('written through "out"');
  });

  test("a fixture that is itself a link is copied, and not changed", async () => {
    const cwd = project({ "s.yaml": toolCase("fixture: link\nfiles: { a: new }"), "tree/a": "old", "tree/b": "" });
    symlinkSync(join(cwd, "tree"), join(cwd, "link"), "junction");
    mkdirSync(join(cwd, "box"));
    seedSandbox(join(cwd, "box"), (await loadSpecs(["s.yaml"], { cwd })).cases[0], () => undefined);
    expect(readdirSync(join(cwd, "box"))).toEqual(["a", "b"]);
    expect(["box/a", "tree/a"].map((file) => readFileSync(join(cwd, file), "utf8"))).toEqual(["new", "old"]);
  });
});
