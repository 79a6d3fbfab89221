import { expect, test } from "vitest";
import { unmetRequirement } from "../../src/engine/needs.ts";

const capabilities = { resources: { subscribe: false }, extensions: { "io.example/tasks": { list: {} } } };

test.for([
  ["extensions.io.example/tasks", undefined],
  ["extensions.io.example/tasks.list", undefined],
  ["extensions.io", "skipped"],
  ["extensions.io.example/tasks.cancel", "skipped"],
  ["resources.subscribe", "skipped"],
])("a required capability is found through keys that have dots: %s", ([name, status]) => {
  const testCase = { requires: { capabilities: [name] }, steps: [] };
  expect(unmetRequirement(testCase, { transport: "stdio", command: "x" }, { capabilities })?.status).toBe(status);
});
