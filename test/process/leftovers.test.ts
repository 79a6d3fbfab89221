import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { call, echo, fixturePath, matrix, REPORTS, SOON, server, verdicts } from "../support/faulty.ts";

// The command after the server keeps the shell from handing its process over.
const stubborn = {
  id: "stubborn",
  command: "sh",
  args: ["-c", '"$0" "$1" --journal stubborn.journal; true', process.execPath, fixturePath("stubborn")],
};
const withFiles = (test) => ({ ...test, files: { "notes/a.txt": "a" } });

/** Starts a run whose second case never ends, and waits until that call has arrived. */
async function stuckRun(flags = []) {
  const folder = matrix([stubborn], [echo("done"), withFiles(call("hang")), echo("never")]);
  const runner = folder.startTest(["--timeout=100s", ...flags]);
  await expect.poll(() => folder.journal().some(({ params }) => params?.name === "hang"), SOON).toBe(true);
  expect(folder.running()).toHaveLength(3);
  expect(readdirSync(folder.path("tmp"))).toHaveLength(1);
  return { folder, runner };
}

describe.skipIf(process.platform === "win32")("no process and no sandbox is left", () => {
  test.for([
    [0, echo("passes")],
    [1, call("fails", "echo", {}, { assert: { status: "error" } })],
  ])("after exit %i", async ([code, one]) => {
    const folder = matrix([stubborn], [withFiles(one)]);
    expect((await folder.test()).exitCode).toBe(code);
    expect(folder.journal().flatMap(({ ignored }) => ignored ?? [])).toEqual(["EOF", "SIGTERM"]);
    expect(folder.leftovers()).toEqual([]);
  });

  test.for([
    ["SIGINT", 130],
    ["SIGTERM", 143],
    ["SIGHUP", 130],
  ])("after %s, and the reports tell what had finished", async ([signal, code]) => {
    const { folder, runner } = await stuckRun(["--update-baseline"]);
    process.kill(runner.pid, signal);
    const { exitCode, stdout } = await runner;
    expect([exitCode, folder.leftovers()]).toEqual([code, []]);
    const results = folder.json("test-results/results.json");
    expect(results).toMatchObject({ status: "interrupted", interrupted: signal });
    expect(verdicts(results)).toEqual({ done: "passed", hang: "interrupted", never: "interrupted" });
    expect(readdirSync(folder.path("test-results"))).toEqual(REPORTS);
    expect(readdirSync(folder.dir)).not.toContain("baseline.yaml");
    for (const text of [stdout, folder.read("test-results/summary.md")])
      expect(text).toContain(`interrupted (${signal})`);
    // A reader of JUnit sees no exit code, and would take skipped cases for a pass.
    expect(folder.read("test-results/junit.xml")).toMatch(/<(error|failure) [^>]*interrupted/);
  });

  test.for([false, true])("after Ctrl-C, and teardowns run first, within a deadline (HTTP: %s)", async (http) => {
    const teardown = (text) => [echo(text).steps[0], ...(http ? [] : call("hang").steps)];
    const tests = [
      { ...call("hang"), teardown: teardown("begun") },
      { ...echo("never"), teardown: teardown("not begun") },
    ];
    const folder = matrix([server("faulty", { http })], tests);
    const runner = folder.startTest(["--timeout=100s"]);
    await expect.poll(() => folder.journal().some(({ params }) => params?.name === "hang"), SOON).toBe(true);
    runner.kill("SIGINT");
    expect([(await runner).exitCode, folder.leftovers()]).toEqual([130, []]);
    expect(folder.journal().flatMap(({ params }) => params?.arguments?.text ?? [])).toEqual(["begun"]);
    expect(verdicts(folder.json("test-results/results.json"))).toEqual({ hang: "interrupted", never: "interrupted" });
  });

  test("after Ctrl-C is held down", async () => {
    const { folder, runner } = await stuckRun();
    const pressing = setInterval(() => runner.kill("SIGINT"), 50);
    const { exitCode, signal } = await runner.finally(() => clearInterval(pressing));
    expect(exitCode ?? signal).toBeOneOf([130, "SIGINT"]);
    await expect.poll(folder.leftovers, SOON).toEqual([]);
  });

  test("after SIGKILL", async () => {
    const { folder, runner } = await stuckRun();
    runner.kill("SIGKILL");
    await expect.poll(folder.leftovers, { timeout: 20_000 }).toEqual([]);
  });

  test("after Ctrl-C while a server starts and another is still to", async () => {
    const mute = {
      id: "mute",
      command: "sh",
      args: ["-c", `trap "" TERM; echo '{"started":'$$'}' > mute.journal; sleep 100`],
    };
    const folder = matrix([mute, server("plain")], [echo("never")]);
    const runner = folder.startTest(["--parallel-impls=1"]);
    await expect.poll(folder.running, SOON).toHaveLength(1);
    runner.kill("SIGINT");
    expect([(await runner).exitCode, folder.leftovers(), folder.starts("plain")]).toEqual([130, [], []]);
    expect(verdicts(folder.json("test-results/results.json"))).toEqual({ never: "interrupted" });
  });

  test("after the readers of stdout and stderr have gone, and the verdict stands", async () => {
    const folder = matrix([stubborn], [withFiles(call("fails", "echo", {}, { assert: { status: "error" } }))]);
    const runner = folder.startTest();
    runner.stdout.destroy();
    runner.stderr.destroy();
    expect([(await runner).exitCode, folder.leftovers()]).toEqual([1, []]);
    expect(readdirSync(folder.path("test-results"))).toEqual(REPORTS);
  });
});
