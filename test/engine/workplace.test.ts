import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { removeLinksOut } from "../../src/engine/sandbox/seed.ts";
import { Tree } from "../../src/engine/workplace/tree.ts";
import { project, ROOT } from "../support/cli.ts";

// It acts only inside the test's folder and the run's own temporary one, which lies in that too.
const CARELESS = `
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { serve } from "${pathToFileURL(join(ROOT, "fixtures/servers/lib/serve.mjs"))}";
import { word } from "dependency";
const within = (act) => (file) => file.startsWith(process.env.FENCE + path.sep) && fs.existsSync(file) && act(file);
const all = (folder) => fs.readdirSync(folder).map((name) => path.join(folder, name))
  .flatMap((file) => (fs.statSync(file, { throwIfNoEntry: false })?.isDirectory() ? all(file) : file));
const notes = path.join(os.homedir(), ".notes");
fs.mkdirSync(notes, { recursive: true });
serve({
  tools: {
    spoil() {
      all(process.cwd()).forEach(within((file) => fs.appendFileSync(file, "spoilt")));
      for (const folder of [process.cwd(), os.tmpdir()]) fs.writeFileSync(path.join(folder, "new"), "");
      within((file) => fs.rmSync(file))(path.resolve(".env"));
      return "spoilt";
    },
    add() {
      fs.appendFileSync(path.join(notes, "all"), "x");
      const { length } = fs.readFileSync(path.join(notes, "all"));
      return "Added note " + (process.env.WRONG ? length - 1 : length);
    },
    look: () => [word, fs.existsSync(".env") && fs.readFileSync(".env", "utf8"), fs.existsSync("new"), process.cwd(), notes].join(),
  },
});`;

function careless(entries, files = {}) {
  const folder = project({
    "app/server.mjs": CARELESS,
    "app/package.json": {},
    "app/.env": "A=1",
    "app/docs/deep/a.txt": "a",
    "app/node_modules/dependency/index.js": 'exports.word = "found";',
    "shared/b.txt": "b",
    "home/.notes/all": "mine",
    "tmp/.keep": "",
    ...files,
  });
  symlinkSync(folder.path("shared"), folder.path("app/linked"));
  symlinkSync(folder.path("app/.env"), folder.path("app/docs/env"));
  const implementations = Object.entries(entries).map(([id, { env, ...entry }]) => ({
    id,
    command: process.execPath,
    args: ["server.mjs"],
    cwd: "app",
    env: { FENCE: folder.dir, DATA: "${sandbox}", ...env },
    ...entry,
  }));
  folder.write("mcp-rigor.yaml", { version: 1, implementations });
  const contents = () =>
    ["app", "shared", "home", "tmp"]
      .flatMap((top) => readdirSync(folder.path(top), { recursive: true }).map((name) => join(top, name)))
      .map((name) => [name, statSync(folder.path(name)).isFile() && folder.read(name)]);
  const run = (...args) => folder.run(args, { HOME: folder.path("home"), TMPDIR: folder.path("tmp") });
  return { ...folder, contents, run };
}

const step = (name, text?) => ({ tool: { name }, ...(text && { assert: { content: [{ text }] } }) });

test("explore --writes and its saved cases leave the user's files alone, and show a wrong answer to a write", async () => {
  const folder = careless({ a: {}, b: { env: { WRONG: "1" } } });
  const before = folder.contents();
  const explored = await folder.run("explore", "--writes", "--runs", "5", "--save", "saved.yaml");
  expect(explored.results.cases.map(({ id }) => id)).toEqual([expect.stringMatching(/^add\//)]);
  expect(explored.exitCode).toBe(1);
  expect((await folder.run("test", "saved.yaml")).results.summary).toMatchObject({ diverge: 1 });
  expect(folder.contents()).toEqual(before);
});

test("each scratch case starts clean, finds its packages, and shows real paths, whatever --isolation says", async () => {
  const observe = {
    notes: { command: process.execPath, args: ["-p", 'fs.readFileSync(os.homedir() + "/.notes/all").length'] },
  };
  const folder = careless({ a: { observe } });
  const steps = [
    step("look", `found,A=1,false,${folder.path("app")},~/.notes`),
    step("add", "Added note 1"),
    step("spoil"),
  ];
  folder.write("spec.yaml", {
    version: 1,
    isolation: "scratch",
    tests: ["one", "two"].map((name) => ({ name, steps: steps.with(0, step("look")) })),
  });
  const before = folder.contents();
  const { exitCode, results } = await folder.run("test", "spec.yaml", "--isolation", "shared");
  expect(exitCode).toBe(0);
  expect(Object.values(results.answers)).toMatchObject([
    { steps: [{ result: steps[0].assert }, {}, {}], observed: { notes: 1 } },
  ]);
  expect(folder.contents()).toEqual(before);
});

test("a server that needs its packages in place gets a whole copy, and an entry's own home stays", async () => {
  const start = 'import fs from "node:fs"; fs.statSync("node_modules/dependency"); await import("./server.mjs");';
  const folder = careless({ a: { args: ["start.mjs"], env: { HOME: "${sandbox}" } } }, { "app/start.mjs": start });
  const add = { ...step("add"), assert: { files: { ".notes/all": { text: "x" } } } };
  folder.write("spec.yaml", {
    version: 1,
    isolation: "scratch",
    tests: [{ name: "one", steps: [add, step("spoil")] }],
  });
  const before = folder.contents();
  expect((await folder.run("test", "spec.yaml")).exitCode).toBe(0);
  expect(folder.contents()).toEqual(before);
});

test("cwd may be the sandbox, and a scratch case's fixture keeps no link that leads out", async () => {
  const folder = careless({ a: { cwd: "${sandbox}", args: ["app/server.mjs"] } }, { "fixture/a.txt": "a" });
  symlinkSync(folder.path("shared"), folder.path("fixture/out"));
  const steps = [{ ...step("spoil"), assert: { files: { "a.txt": { text: "aspoilt" }, out: { exists: false } } } }];
  folder.write("spec.yaml", { version: 1, tests: [{ name: "one", isolation: "scratch", fixture: "fixture", steps }] });
  const before = folder.contents();
  expect((await folder.run("test", "spec.yaml")).exitCode).toBe(0);
  expect(folder.contents()).toEqual(before);
});

test("a fixture's repositories lead git to no folder or remote outside the sandbox", () => {
  const inner = '[remote "inner"]\n\turl = ./mirror.git\n';
  const folder = project({
    "sandbox/clone/.git/HEAD": "ref: refs/heads/main\n",
    "sandbox/module/.git": "gitdir: ../clone/.git/modules/module\n",
    "sandbox/app/config": "url = https://api.invalid\n",
  });
  const real = folder.path("real");
  folder.write("sandbox/worktree/.git", `gitdir: ${real}/.git/worktrees/one\n`);
  const outer = [`worktree = ${real}`, `url = "${real}"`, "pushUrl=git@host.invalid:a.git", "url = ~/a.git"];
  folder.write("sandbox/clone/.git/config", inner + outer.join("\n\t"));
  removeLinksOut(folder.path("sandbox"));
  expect(existsSync(folder.path("sandbox/worktree/.git"))).toBe(false);
  expect(folder.read("sandbox/clone/.git/config").trim()).toBe(inner.trim());
  expect(folder.read("sandbox/module/.git")).toContain("../clone");
  expect(folder.read("sandbox/app/config")).toContain("api.invalid");
});

test("a tree goes back to its mark, and then to its clean state", () => {
  const { path, dir } = project({ "source.txt": "a", "outside/b.txt": "b" });
  const tree = new Tree(
    new Map([
      [path("t"), { kind: "folder" }],
      [path("t/d"), { kind: "folder" }],
      [path("t/d/b.txt"), { kind: "copy", source: path("source.txt"), modified: new Date(0) }],
    ]),
  );
  const listing = () => readdirSync(path("t"), { recursive: true }).sort();
  tree.reset();
  mkdirSync(path("t/made"));
  writeFileSync(path("t/made/store"), "[]");
  tree.mark();
  for (let round = 0; round < 2; round++) {
    writeFileSync(path("t/made/store"), "[1]");
    writeFileSync(path("t/made/more"), "");
    rmSync(path("t/d"), { recursive: true });
    symlinkSync(join(dir, "outside"), path("t/d"));
    tree.rewind();
    expect(listing()).toEqual(["d", "d/b.txt", "made", "made/store"]);
    expect(["t/made/store", "t/d/b.txt", "outside/b.txt"].map((name) => readFileSync(path(name), "utf8"))).toEqual([
      "[]",
      "a",
      "b",
    ]);
  }
  tree.reset();
  expect(existsSync(path("t/made"))).toBe(false);
});
