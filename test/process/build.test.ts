import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DEFAULT_LIMITS } from "../../src/model/limits.ts";
import { runBuild } from "../../src/process/build.ts";
import { isRunning, temporaryFolder } from "../protocol/session/servers.ts";

function build(t, script, { signal = new AbortController().signal, ...step } = {}) {
  const cwd = temporaryFolder(t);
  const context = { limits: DEFAULT_LIMITS, lookup: (name) => (name === "env.MODE" ? "fast" : undefined), signal };
  const outcome = runBuild({ command: "sh", args: ["-c", script], cwd, env: {}, timeoutMs: 30_000, ...step }, context);
  const read = (name) => (existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), "utf8") : "");
  return { diagnosis: outcome.catch((error) => error.diagnosis ?? error), read };
}

test("a build runs in its folder with its variables, no input and no shell of ours", async (t) => {
  const args = ["-c", 'cat; echo "$MODE $0" > out', "$(date) *"];
  const { diagnosis, read } = build(t, "", { args, env: { MODE: "${env.MODE}" } });
  expect(await diagnosis).toBeUndefined();
  expect(read("out")).toBe("fast $(date) *\n");
});

test("a failed build shows its exit code and both of its streams", async (t) => {
  const diagnosis = await build(t, "echo compiling; echo broken >&2; exit 2").diagnosis;
  expect(diagnosis).toMatchObject({ stage: "build", exitCode: 2, message: "The build exited with code 2." });
  expect(diagnosis.stderr.trim().split("\n").sort()).toEqual(["broken", "compiling"]);
  expect(diagnosis.toolchainMissing).toBeUndefined();
});

test("a missing toolchain is told from a failure, also inside a script", async (t) => {
  expect(await build(t, "", { command: "no-such-toolchain" }).diagnosis).toMatchObject({
    stage: "build",
    toolchainMissing: true,
  });
  expect(await build(t, "no-such-toolchain").diagnosis).toMatchObject({ toolchainMissing: true });
});

test("a build that takes too long is ended", async (t) => {
  expect((await build(t, "sleep 60", { timeoutMs: 50 }).diagnosis).message).toBe("The build did not finish in 50 ms.");
});

test("an interrupted build leaves nothing", async (t) => {
  const controller = new AbortController();
  const { diagnosis, read } = build(t, "sleep 60 & echo $! > pid; wait", { signal: controller.signal });
  await expect.poll(() => read("pid"), { timeout: 30_000 }).toMatch(/\d\n/);
  controller.abort();
  expect((await diagnosis).message).toBe("The build was interrupted.");
  expect(isRunning(Number(read("pid")))).toBe(false);
});
