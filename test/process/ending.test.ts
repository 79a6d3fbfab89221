import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { describe, expect, test } from "vitest";
import { connect, entryFor, isRunning, temporaryFolder, textOf } from "../protocol/session/servers.ts";

// The command after the server keeps the shell from handing its process over.
const underShell = (flags = "") => ({
  command: "sh",
  args: ["-c", `"$0" stubborn.mjs ${flags}; true`, process.execPath, "${sandbox}"],
});

async function startRunner(t, ...args) {
  const outfile = join(temporaryFolder(t), "runner.mjs");
  const entryPoints = [fileURLToPath(new URL("runner.ts", import.meta.url))];
  await build({ entryPoints, outfile, bundle: true, platform: "node", format: "esm", external: ["execa"] });
  const runner = spawn(process.execPath, [outfile, JSON.stringify(entryFor("stubborn", underShell())), ...args], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  t.onTestFinished(() => void runner.kill("SIGKILL"));
  const pids = JSON.parse(await once(runner.stdout, "data"));
  return { runner, pids };
}

describe.concurrent("the end of a server", () => {
  test("that leaves at the end of stdin needs no signal", async (t) => {
    const args = ["-c", '"$0" plain.mjs; echo "left with $?" >&2', process.execPath];
    const { session } = await connect(t, "plain", { command: "sh", args });
    await Promise.all([session.close(), session.close()]);
    expect(session.stderr()).toBe("left with 0\n");
    expect(session.alive).toBe(false);
  });

  test("that ignores EOF and SIGTERM under a shell leaves nothing", async (t) => {
    const { session, journal } = await connect(t, "stubborn", underShell('--journal "$1/journal"'));
    const pids = JSON.parse(await textOf(session, "pids"));
    expect(pids.map(isRunning)).toEqual([true, true, true]);
    await session.close();
    expect(pids.filter(isRunning)).toEqual([]);
    expect(journal().flatMap(({ ignored }) => ignored ?? [])).toEqual(["EOF", "SIGTERM"]);
  });

  test("that serves HTTP leaves nothing", async (t) => {
    const { session } = await connect(t, "stubborn", { transport: "streamable-http" });
    const pids = JSON.parse(await textOf(session, "pids"));
    await session.close();
    expect(pids.filter(isRunning)).toEqual([]);
  });

  test("by a crash is seen although a child holds its pipes, and ends that child", async (t) => {
    const args = ["-c", 'sleep 60 & echo $! >&2; exec "$0" faulty.mjs', process.execPath];
    const { session } = await connect(t, "faulty", { command: "sh", args });
    expect(await textOf(session, "crash")).toMatchObject({
      reason: "crash",
      message: "The server exited with code 3.",
    });
    const child = Number.parseInt(session.stderr(), 10);
    expect(child).toBeGreaterThan(1);
    await session.close();
    expect(isRunning(child)).toBe(false);
  });

  test("follows SIGKILL of the runner", async (t) => {
    const { runner, pids } = await startRunner(t);
    expect(pids.map(isRunning)).toEqual([true, true, true]);
    runner.kill("SIGKILL");
    await t.expect.poll(() => pids.filter(isRunning), { timeout: 20_000 }).toEqual([]);
  });

  test("leaves nothing that keeps the runner from exiting", async (t) => {
    const { runner } = await startRunner(t, "close");
    expect(await once(runner, "close")).toEqual([0, null]);
  });
});
