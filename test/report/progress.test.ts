import { Writable } from "node:stream";
import { expect, it, vi } from "vitest";
import { createProgress } from "../../src/report/terminal/progress.ts";

function start(tty) {
  const writes = [];
  const write = (chunk, _, done) => {
    writes.push(String(chunk));
    done();
  };
  const progress = createProgress({ stream: new Writable({ write }), tty, color: false });
  progress.onEvent({ type: "run-started", implementations: ["go", "rust"].map((id) => ({ id, cells: 5000 })) });
  for (let index = 0; index < 5000; index++) {
    progress.onEvent({ type: "cell-finished", implementation: "go", case: "c", status: index ? "passed" : "failed" });
  }
  progress.onEvent({ type: "implementation-changed", implementation: "go", phase: "done" });
  return { progress, writes };
}

it("prints a few plain lines where there is no terminal", async () => {
  const { progress, writes } = start(false);
  await progress.stop();
  expect(writes).toEqual(["Running 5000 cases on go, rust\n", "go: 4999 passed, 1 failed\n"]);
});

it("draws on a terminal, leaves signals alone, and erases itself when stopped midway", async () => {
  const listeners = process.listenerCount("SIGINT");
  const { progress, writes } = start(true);
  await vi.waitFor(() => expect(writes.join("")).toMatch(/go +4999 passed, 1 failed\n.*rust +waiting/), 30_000);
  expect(process.listenerCount("SIGINT")).toBe(listeners);
  await progress.stop();
  await progress.stop();
  expect(writes.at(-1)).toBe("\r\x1b[2A\x1b[J");
  expect(writes.join("")).not.toMatch(/\[\d+m/);
});

it("draws nothing when it is stopped at once", async () => {
  const { progress, writes } = start(true);
  await progress.stop();
  expect(writes).toEqual([]);
});
