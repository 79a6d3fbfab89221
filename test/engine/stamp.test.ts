import { chmodSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { stampOf } from "../../src/engine/sandbox/stamp.ts";
import { project } from "../support/cli.ts";

test.each([
  ["a text of the same length", (path) => writeFileSync(path, "b")],
  ["a mode", (path) => chmodSync(path, 0o444)],
  ["a removal", (path) => rmSync(path)],
])("a settled stamp changes with %s in an inner folder", async (_, change) => {
  const { dir } = project({ "inner/a.txt": "a" });
  const { text } = await vi.waitUntil(() => [stampOf(dir)].find(({ isSettled }) => isSettled), 10_000);
  expect(stampOf(dir).text).toBe(text);
  change(join(dir, "inner/a.txt"));
  expect(stampOf(dir).text).not.toBe(text);
});
