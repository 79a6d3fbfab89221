import { join } from "node:path";
import { runMatrix } from "../../../src/commands/test/test.ts";
import { project, ROOT } from "../../support/cli.ts";

export const CALLER = join(ROOT, "test/engine/upstreams/caller.mjs");

export const caller = (id, env = { BASE: "${upstream}" }, more = {}) => ({
  id,
  command: process.execPath,
  args: [CALLER, "--mode", id, "--journal", `${id}.journal`],
  protocol: "2025-11-25",
  env,
  ...more,
});

/** Runs cases of the tool `send` in one shared session, or else a whole spec. */
export async function run(registry, spec, { files = {}, ...options } = {}) {
  const folder = project({
    "mcp-rigor.yaml": registry,
    "specs/s.json": Array.isArray(spec) ? { isolation: "shared", tools: [{ name: "send", testCases: spec }] } : spec,
    ...files,
  });
  const result = await runMatrix({ cwd: folder.dir, ...options });
  const cases = Object.fromEntries(result.cases.map((one) => [one.name, one]));
  const cell = (name, id = result.implementations[0].id) => cases[name].cells[id];
  const steps = (name, id?) => result.answers[cell(name, id).answer].steps;
  return { result, folder, cases, cell, steps, replies: (name) => steps(name).at(-1).result.structuredContent.replies };
}
