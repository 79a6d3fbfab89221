import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/build.ts",
    // Vitest keeps one core for itself, which on two cores leaves one worker, and that mostly waits for processes.
    maxWorkers: Math.max(availableParallelism(), 3),
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
