import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadRegistry } from "../../src/config/registry.ts";
import { loadSpecs } from "../../src/config/specs.ts";
import { entry, onlyProblem, project, sentArguments, toolCase } from "./support.ts";

const named = (name, keys = "") => toolCase(keys).replace("name: c", `name: ${name}`);
const namesIn = async (cwd, ...sources) => (await loadSpecs(sources, { cwd })).cases.map(({ name }) => name);

describe("folders and globs", () => {
  const FILES = {
    "specs/b.yml": named("b"),
    "specs/a.yaml": named("a", "fixture: tree"),
    "specs/deep/c.json": '{ "tools": [{ "name": "t", "testCases": [{ "name": "c" }] }] }',
    "specs/tree/package.json": "not even JSON",
    "specs/node_modules/x/s.yaml": named("installed"),
    "specs/mcp-rigor.yaml": entry("command: x"),
    "specs/baseline.yaml": "entries: []",
    "specs/README.md": "# Specs",
  };

  test("a folder gives its specs in order, without fixtures, registries and baselines", async () => {
    expect(await namesIn(project(FILES), "specs")).toEqual(["a", "b", "c"]);
  });

  test("sources keep their order, and a file is read once", async () => {
    expect(await namesIn(project(FILES), "specs/d*/*.json", "specs/b.yml", "specs")).toEqual(["c", "b", "a"]);
  });

  test.each([
    ["spec", /spec does not exist/],
    ["specs/*.toml", /No spec files/],
    ["specs/base*", /No spec files/],
  ])("%s is a problem, never an empty run", async (source, expected) => {
    expect(await onlyProblem(loadSpecs([source, "specs/b.yml"], { cwd: project(FILES) }))).toMatch(expected);
  });
});

const moduleNamed = (name) => `import { writeFileSync } from "node:fs";
import { defineSpecs } from "mcp-rigor";
writeFileSync(new URL("ran", import.meta.url), "");
const n: bigint = 9007199254740993n;
export default defineSpecs({ tools: [{ name: "t", testCases: [{ name: "${name}", input: { n, no: undefined } }] }] });`;

describe("modules", () => {
  test.each(["specs/m.ts", "specs/*.ts", "specs/*.{yaml,ts}"])("%s names one", async (source) => {
    const { cases } = await loadSpecs([source], { cwd: project({ "specs/m.ts": moduleNamed("m") }) });
    expect(cases.map(sentArguments)).toEqual(['{"n":9007199254740993}']);
  });

  test.each(["specs", "specs/*", "specs/**", "specs/m.*"])("%s runs none", async (source) => {
    const cwd = project({ "specs/m.ts": moduleNamed("m") });
    expect(await onlyProblem(loadSpecs([source], { cwd }))).toContain("only when it is named");
    writeFileSync(join(cwd, "specs/m.yaml"), named("data"));
    expect(await namesIn(cwd, source)).toEqual(["data"]);
    expect(existsSync(join(cwd, "specs/ran"))).toBe(false);
  });

  test("a registry is one, and names another", async () => {
    const cwd = project({
      "configs/r.ts": `import { defineConfig } from "mcp-rigor";
        export default defineConfig({ specs: "../m.ts", implementations: [{ id: "a", command: "x" }] });`,
      "m.ts": moduleNamed("m"),
    });
    const { implementations, specs } = await loadRegistry("configs/r.ts", { cwd });
    expect(implementations).toMatchObject([{ id: "a", cwd: join(cwd, "configs") }]);
    expect(await namesIn(cwd, ...specs)).toEqual(["m"]);
  });

  test.each(["m.ts", "m.mjs"])("%s is read afresh, with what it imports", async (file) => {
    const source =
      'import { name } from "./name.ts"; export default [{ tools: [{ name: "t", testCases: [{ name }] }] }];';
    const cwd = project({ [file]: source, "name.ts": 'export const name = "old";' });
    expect(await namesIn(cwd, file)).toEqual(["old"]);
    writeFileSync(join(cwd, "name.ts"), 'export const name = "new";');
    expect(await namesIn(cwd, file)).toEqual(["new"]);
  });

  test("CommonJS works too", async () => {
    const source = 'module.exports = { tools: [{ name: "t", testCases: [{ name: "c" }] }] };';
    expect(await namesIn(project({ "m.cjs": source }), "m.cjs")).toEqual(["c"]);
  });

  test.each([
    ['throw new Error("no key");', /m.ts could not be run: no key/],
    ["export const spec = {};", /no default export/],
    ["export default { tools: [{ name: /a/ }] };", /m.ts: \$.tools\[0\].name is not JSON: RegExp/],
    ['export default { tools: [{ name: "t", cases: [] }] };', /m.ts: tools\[0\].cases: Unknown key/],
  ])("%s", async (source, expected) => {
    expect(await onlyProblem(loadSpecs(["m.ts"], { cwd: project({ "m.ts": source }) }))).toMatch(expected);
  });
});

describe("packs", () => {
  test("the core specs are selected by name, whole or by file", async () => {
    const toolsOf = async (source) => (await loadSpecs([source], { cwd: project() })).tools.map(({ name }) => name);
    expect(await toolsOf("pack:core")).toEqual(expect.arrayContaining(["read_file", "bash"]));
    expect(await toolsOf("pack:core/shell")).toEqual(["bash"]);
  });

  test("an npm package is found from the registry's folder upwards", async () => {
    const cwd = project({
      "configs/r.yaml": `specs: [pack:plain, "pack:@scope/own"]\n${entry("command: x")}`,
      "node_modules/plain/package.json": "{}",
      "node_modules/plain/specs/a.yaml": named("plain"),
      "configs/node_modules/@scope/own/package.json": '{ "mcp-rigor": { "specs": "cases" } }',
      "configs/node_modules/@scope/own/cases/a.yaml": named("own"),
    });
    expect(await namesIn(cwd, ...(await loadRegistry("configs/r.yaml", { cwd })).specs)).toEqual(["plain", "own"]);
  });

  test("a pack cannot have a module of its own run", async () => {
    const cwd = project({
      "node_modules/p/package.json": '{ "mcp-rigor": { "specs": "m.ts" } }',
      "node_modules/p/m.ts": moduleNamed("m"),
    });
    expect(await onlyProblem(loadSpecs(["pack:p"], { cwd }))).toContain("pack:p");
    expect(existsSync(join(cwd, "node_modules/p/ran"))).toBe(false);
  });

  test("one that is not installed is named", async () => {
    expect(await onlyProblem(loadSpecs(["pack:absent"], { cwd: project() }))).toMatch(/"absent" is not installed/);
  });
});
