import { join } from "node:path";
import { expect, test } from "vitest";
import { project, ROOT } from "../support/cli.ts";

test("a capture's path takes placeholders", async () => {
  const steps = [
    { tool: { name: "echo", arguments: { text: '{"a":"found"}' } }, capture: { got: "$.content[0].text.${key}" } },
    { tool: { name: "echo", arguments: { text: "${got}" } }, assert: { content: [{ text: "found" }] } },
  ];
  const target = { command: process.execPath, args: [join(ROOT, "fixtures/servers/plain.mjs")] };
  const app = project({ "s.json": { target, tests: [{ name: "c", each: [{ key: "a" }], steps }] } });
  expect((await app.run(["test", "s.json"])).exitCode).toBe(0);
});
