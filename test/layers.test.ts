import { readFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { ROOT } from "./support/cli.ts";

// docs/architecture.md is the one place that states the layers: a row of its table for each, lowest first.
const rows = readFileSync(join(ROOT, "docs/architecture.md"), "utf8")
  .replace(/^.*?## Layers/s, "")
  .match(/^\| `.*?\|/gm);
const layers = new Map(
  rows.flatMap((row, rank) => [...row.matchAll(/`([\w.-]+)\/?`/g)].map(([, name]) => [name, rank])),
);
const source = join(ROOT, "src");
const folderOf = (path) => relative(source, path).split(sep)[0];
const files = globSync("**/*.ts", { cwd: source, absolute: true, ignore: "**/generated/**" }).map((path) => ({
  path,
  folder: folderOf(path),
  text: readFileSync(path, "utf8"),
}));
const importsOf = ({ path, text }) =>
  [...text.matchAll(/(?:from |import\(\s*)"(\.[^"]+\.ts)"/g)].map(([, target]) => resolve(dirname(path), target));

test("every folder has its layer", () => {
  expect([...new Set(files.map(({ folder }) => folder))].sort()).toEqual([...layers.keys()].sort());
});

test("a folder imports only from lower layers", () => {
  const upward = files.flatMap(({ path, folder, text }) =>
    importsOf({ path, text })
      .map(folderOf)
      .filter((other) => other !== folder && layers.get(other) >= layers.get(folder))
      .map((other) => `${relative(source, path)} imports ${other}`),
  );
  expect(upward).toEqual([]);
});

test("no file imports itself by way of others", () => {
  const imports = new Map(files.map((file) => [file.path, importsOf(file)]));
  const visited = new Set();
  const circlesFrom = (path, chain) => {
    if (chain.includes(path))
      return [[...chain.slice(chain.indexOf(path)), path].map((each) => relative(source, each))];
    if (visited.has(path)) return [];
    visited.add(path);
    return (imports.get(path) ?? []).flatMap((target) => circlesFrom(target, [...chain, path]));
  };
  expect(files.flatMap(({ path }) => circlesFrom(path, []))).toEqual([]);
});

test("only the command prints or exits", () => {
  const loud = files.filter(
    ({ folder, text }) => folder !== "cli" && /\bconsole\.\w+\(|\bprocess\.(stdout|stderr|exit\b)/.test(text),
  );
  expect(loud.map(({ path }) => relative(source, path))).toEqual([]);
});
