import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { CLI } from "../support/cli.ts";
import { call, cellOf, echo, matrix, server, verdicts } from "../support/faulty.ts";
import { testNeeding } from "../support/needs.ts";

const testInShell = testNeeding("a POSIX shell", process.platform !== "win32");

/** Runs a shell line in which "$@" is the command. */
function inShell({ dir, env }, line) {
  const options = { cwd: dir, env: { ...process.env, ...env, NO_COLOR: "1" }, encoding: "utf8" };
  return spawnSync("sh", ["-c", line, "sh", process.execPath, CLI], options);
}

// A limit on the size of files fails a write midway, as a full disk does, and needs no privilege.
const WITH_LITTLE_ROOM = 'trap "" XFSZ; ulimit -f 16; "$@"';

testInShell("a report that does not fit is exit 3, and leaves no part of it and no earlier one", async () => {
  const folder = matrix([server("plain")], [echo("a")]);
  expect((await folder.test()).exitCode).toBe(0);
  const { status, stdout } = inShell(folder, `${WITH_LITTLE_ROOM} test`);
  expect(stdout).toMatch(/Could not write\s+\S*report\.html/);
  expect([status, folder.leftovers()]).toEqual([3, []]);
  expect(readdirSync(folder.path("test-results"))).toEqual(["junit.xml", "results.json", "summary.md"]);
});

testInShell("a baseline that does not fit stays as it was", async () => {
  const folder = matrix([server("faulty")], [call("refuse")], { registry: { baseline: "known.yaml" } });
  const before = `# ${"x".repeat(20_000)}\nversion: 1\nentries: []\n`;
  folder.write("known.yaml", before);
  const { status, stdout } = inShell(folder, `${WITH_LITTLE_ROOM} test --update-baseline`);
  expect([status, folder.read("known.yaml")]).toEqual([3, before]);
  expect(stdout).toContain("Could not update known.yaml");
});

testInShell("a sandbox that does not fit costs its own cell", async () => {
  const folder = matrix(
    [server("plain")],
    [{ ...echo("big"), files: { a: { text: "x", repeat: 100_000 } } }, echo("next")],
  );
  inShell(folder, `${WITH_LITTLE_ROOM} test`);
  const results = folder.json("test-results/results.json");
  expect([verdicts(results), folder.leftovers()]).toEqual([{ big: "sandbox", next: "passed" }, []]);
  expect(cellOf(results, "big").message).toContain("The sandbox could not be prepared");
});

testNeeding("/dev/full", existsSync("/dev/full"))("a full disk under stdout is exit 3", () => {
  const folder = matrix([server("plain")], [echo("a")]);
  for (const command of ["test", "list-implementations --json"]) {
    const { status, stderr } = inShell(folder, `"$@" ${command} > /dev/full`);
    expect([status, stderr]).toEqual([3, expect.stringContaining("Could not write to stdout: ENOSPC")]);
  }
});

test("a temporary folder that cannot be made is exit 3, and no fault of ours", async () => {
  const folder = matrix([server("plain")], [echo("a")]);
  const absent = folder.path("absent");
  const { exitCode, stderr } = await folder.test([], { TMPDIR: absent, TEMP: absent });
  expect([exitCode, stderr]).toEqual([3, expect.stringMatching(/temporary folder[\s\S]*set TMPDIR/)]);
});

testInShell("neither files, nor a fixture, nor clearing up reaches through a link", async () => {
  const folder = matrix([server("plain")], []);
  folder.write("outside/kept.txt", "kept");
  mkdirSync(folder.path("specs/tree"));
  symlinkSync(folder.path("outside"), folder.path("specs/tree/out"));
  const specify = (more) => folder.write("specs/s.json", { tests: [{ ...echo("a"), fixture: "tree", ...more }] });
  specify({ files: { "out/kept.txt": "lost" } });
  expect((await folder.test()).exitCode).toBe(2);
  specify({ files: { link: { symlink: folder.path("outside") } } });
  const { exitCode, results } = await folder.test();
  expect([exitCode, folder.leftovers(), folder.read("outside/kept.txt")]).toEqual([0, [], "kept"]);
  expect(Object.keys(Object.values(results.answers)[0].files)).toEqual(["link", "out"]);
});
