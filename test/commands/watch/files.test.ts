import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, renameSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { testNeeding } from "../../support/needs.ts";
import { caseOf, registryOf, serverSource, specOf, twoServers, until, watching } from "./support.ts";

const runsIn = ({ text }) => text.match(/^Dashboard:/gm).length;
const changedIn = ({ text }) => text.match(/^Changed: .*/gm);
const WRITES_STATE = 'fs.writeFileSync("state.db", String(Math.random()));';
const HOLDS = `fs.writeFileSync("../pid.log", String(process.pid));
  while (fs.existsSync("../hold.log")) await new Promise((resolve) => setTimeout(resolve, 10));`;

test("`watch` globs say what counts, inside the folder and out", async () => {
  const folder = twoServers({
    "mcp-rigor.yaml": registryOf({ a: { watch: ["*.mjs", "!skip.mjs", "../common/**/*.txt"] } }),
  });
  const watch = watching(folder);
  await watch.rest();
  for (const name of ["a/notes.md", "a/skip.mjs", "b/dist/x.js", "b/node_modules/x/i.js", "b/.git/HEAD"]) {
    folder.write(name, "x");
  }
  const rerun = await watch.edit("common/deep/words.txt", "x");
  expect(changedIn(rerun)).toEqual(["Changed: common/deep/words.txt"]);
  expect(rerun.ran).toEqual(["a plain", "a word"]);
});

test("a spec or a report in a server's own folder is none of its sources", async () => {
  const folder = twoServers({ "mcp-rigor.yaml": registryOf({ a: { cwd: ".", args: ["a/source.mjs"] } }) });
  folder.write("a/source.mjs", serverSource("a", "right").replace("../journal", "journal"));
  const watch = watching(folder, ["-i", "a", "--output-dir", ".", "--trace"]);
  expect(runsIn(await watch.rest())).toBe(1);
  const added = await watch.edit("specs/more.yaml", specOf([caseOf("more")]));
  expect([added.ran, runsIn(added)]).toEqual([["a more"], 1]);
});

test("files that are replaced, and folders that come back, are still followed", async () => {
  const folder = twoServers();
  const watch = watching(folder, ["-i", "a"]);
  await watch.rest();
  for (const key of ["one", "two"]) {
    folder.write("draft", specOf([caseOf(key)]));
    renameSync(folder.path("draft"), folder.path("specs/say.json"));
    expect((await watch.rest()).ran).toEqual([`a ${key}`]);
  }
  rmSync(folder.path("specs"), { recursive: true });
  expect((await watch.rest()).errors).toContain("specs does not exist");
  expect((await watch.edit("specs/say.json", specOf([caseOf("three")]))).ran).toEqual(["a three"]);
});

test("what a server writes into its folder sets off one run at most, and is named", async () => {
  const watch = watching(twoServers({ "a/source.mjs": serverSource("a", "right", WRITES_STATE) }), ["-i", "a"]);
  const first = await watch.rest();
  expect(runsIn(first)).toBe(2);
  expect(first.text).toContain("No rerun for a/state.db");
  expect(runsIn(await watch.edit("a/source.mjs", serverSource("a", "other", WRITES_STATE)))).toBe(1);
});

test("output under ever new names ends in rest too", async () => {
  const litters = serverSource("a", "right", 'fs.writeFileSync(Math.random() + ".db", "");');
  expect(runsIn(await watching(twoServers({ "a/source.mjs": litters }), ["-i", "a", "--grep", "word"]).rest())).toBe(4);
});

testNeeding("git", spawnSync("git", ["--version"]).status === 0)(
  "output that git ignores sets off no run",
  async () => {
    const folder = twoServers({ "a/source.mjs": serverSource("a", "right", WRITES_STATE), ".gitignore": "*.db" });
    execFileSync("git", ["init", "--quiet"], { cwd: folder.dir });
    const first = await watching(folder, ["-i", "a"]).rest();
    expect(runsIn(first)).toBe(1);
    expect(first.text).not.toContain("No rerun");
  },
);

test("an edit during a run gets a run of its own", async () => {
  const folder = twoServers({ "a/source.mjs": serverSource("a", "right", HOLDS), "hold.log": "" });
  const watch = watching(folder, ["--grep", "word"]);
  await until(() => expect(existsSync(folder.path("pid.log"))).toBe(true));
  folder.write("b/source.mjs", serverSource("b", "wrong"));
  rmSync(folder.path("hold.log"));
  const { text, results } = await watch.rest();
  expect(results.exitCode).toBe(1);
  expect(text).toMatch(/Broke +b: say\/word/);
});

test.for([
  ["SIGINT", 130],
  ["SIGTERM", 143],
])("%s during a run ends its servers and reports what finished", async ([signal, code]) => {
  const folder = twoServers({ "a/source.mjs": serverSource("a", "right", HOLDS), "hold.log": "" });
  const { child } = watching(folder, ["-i", "a", "--grep", "word"]);
  await until(() => expect(folder.read("pid.log")).toMatch(/\d/));
  child.kill(signal);
  const { exitCode, stdout } = await child;
  expect([exitCode, stdout]).toEqual([code, expect.stringContaining("Interrupted.")]);
  expect(() => process.kill(Number(folder.read("pid.log")), 0)).toThrow("ESRCH");
});
