import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { stringifyJson } from "../../src/base/json/stringify.ts";
import { loadRegistry } from "../../src/config/registry.ts";
import { loadSpecs } from "../../src/config/specs.ts";
import { formatPlace, UsageError } from "../../src/model/diagnostic.ts";

/** A folder of files that lasts for one test. Its name has a space, an accent and the marks of a glob. */
export function project(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "rigor-config-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const cwd = join(root, "café [old] (2)");
  mkdirSync(cwd);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), content);
  }
  return cwd;
}

export const registry = (text, name = "r.yaml") => loadRegistry(name, { cwd: project({ [name]: text }) });
export const specs = (text, name = "s.yaml", limits = {}) =>
  loadSpecs([name], { cwd: project({ [name]: text }), limits });

const indented = (text, depth) => text.replace(/^/gm, " ".repeat(depth));
/** A registry of one entry, whose own keys begin on line 3, column 5. */
export const entry = (keys) => `implementations:\n  - id: a\n${indented(keys, 4)}\n`;
/** A spec of one tool case, whose own keys begin on line 5, column 9. */
export const toolCase = (keys) => `tools:\n  - name: t\n    testCases:\n      - name: c\n${indented(keys, 8)}\n`;
export const steps = (...all) => `tests:\n  - name: c\n    steps:\n${all.map((step) => `      - ${step}\n`).join("")}`;

export const oneEntry = async (keys) => (await registry(entry(keys))).implementations[0];
export const oneCase = async (keys) => (await specs(toolCase(keys))).cases[0];
export const sentArguments = (testCase) => stringifyJson(testCase.steps[0].action.params.arguments);

export async function diagnostics(loading) {
  const error = await loading.then(
    () => "it loaded",
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(UsageError);
  for (const { fix } of error.diagnostics) expect(fix).toBeTruthy();
  return error.diagnostics;
}

/** Each problem as `FILE:LINE:COLUMN MESSAGE FIX`. */
export async function problems(loading) {
  const all = await diagnostics(loading);
  return all.map(({ place, message, fix }) => [place && formatPlace(place), message, fix].filter(Boolean).join(" "));
}

export async function onlyProblem(loading) {
  const all = await problems(loading);
  expect(all).toHaveLength(1);
  return all[0];
}

export const withoutPlaces = (value) =>
  JSON.parse(JSON.stringify(value, (key, item) => (key === "source" ? undefined : item)));
