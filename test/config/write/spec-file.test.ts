import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadSpecs } from "../../../src/config/specs.ts";
import { WritableSpecFile } from "../../../src/config/write/spec-file.ts";
import { Redactor } from "../../../src/secrets/redactor.ts";
import { project, ROOT } from "../../support/cli.ts";
import { withoutPlaces } from "../support.ts";

const add = async (cwd, file, cases) =>
  (await WritableSpecFile.open(file, { cwd, flag: "--out", header: "New" })).add(cases, new Redactor());
const casesIn = async (cwd, source) => (await loadSpecs([source], { cwd })).cases;
const named = (name) => casesIn(ROOT, { tools: [{ name: "t", testCases: [{ name }] }] });

test.each(["all.yaml", "all.json"])("%s reads back as the cases that were written to it", async (file) => {
  const { dir } = project();
  const bundled = await casesIn(ROOT, "specs");
  const cases = bundled.filter(({ variables, steps }, at) => !variables && (steps.length > 1 || at % 5 === 0));
  expect(cases.filter(({ steps }) => steps.length > 1).length).toBeGreaterThan(5);
  await add(dir, file, cases);
  const meaning = (all) =>
    Object.fromEntries(withoutPlaces(all).map(({ id, suite, ...rest }) => [`${rest.tool}/${rest.name}`, rest]));
  expect(meaning(await casesIn(dir, file))).toEqual(meaning(cases));
});

test("a file keeps its encoding, its mode and the link that leads to it", async () => {
  const { dir } = project();
  const before = Buffer.from("\uFEFF# Mine\r\ntools:\r\n- { name: é }\r\n", "utf16le");
  writeFileSync(join(dir, "real.yaml"), before);
  chmodSync(join(dir, "real.yaml"), 0o600);
  symlinkSync("real.yaml", join(dir, "link.yaml"));
  await add(dir, "link.yaml", await named("a"));
  const added = "- name: t\r\n  testCases:\r\n    - name: a\r\n      input: {}\r\n";
  expect(readFileSync(join(dir, "real.yaml"))).toEqual(Buffer.concat([before, Buffer.from(added, "utf16le")]));
  expect(statSync(join(dir, "real.yaml")).mode & 0o777).toBe(0o600);
  expect(lstatSync(join(dir, "link.yaml")).isSymbolicLink()).toBe(true);
});

test("writers that run at once lose nothing, and take over the lock of one that died", async () => {
  const { dir } = project({ "s.json": "// Mine\n" });
  mkdirSync(join(dir, ".s.json.locked"));
  utimesSync(join(dir, ".s.json.locked"), 0, 0);
  await add(dir, "s.json", await named("a"));
  await Promise.all([..."abcd"].map(async (name) => add(dir, "s.json", await named(name))));
  expect((await casesIn(dir, "s.json")).map(({ name }) => name).sort()).toEqual([..."abcd"]);
  expect(readdirSync(dir)).toEqual(["s.json"]);
});
