import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa, execaSync } from "execa";
import { parse } from "yaml";
import { ROOT } from "../../support/cli.ts";
import { testNeeding } from "../../support/needs.ts";

export const action = parse(readFileSync(join(ROOT, "action.yml"), "utf8"));

const hasBash = process.platform !== "win32" && !execaSync("bash", ["-c", "true"], { reject: false }).failed;
export const testWithBash = testNeeding("bash", hasBash);

const server = (id) => ({ id, command: process.execPath, args: [join(ROOT, "test/dashboard/server.mjs"), id] });

export const REGISTRY = { implementations: [server("go"), server("rust"), { ...server("off"), enabled: false }] };

/** The case "differs" is on line 5. */
export const SPEC = `tools:
  - name: say
    testCases:
      - { name: agrees, input: {} }
      - { name: differs, input: { rust: { text: other } } }
`;

/** Runs the action's main step as a runner would: its `run` in bash, with its `env` filled from the inputs. */
export function startAction(folder, given = {}, event = {}, stepId = "run") {
  const step = action.runs.steps.find(({ id }) => id === stepId);
  const fill = (text) =>
    text
      .replace("${{ toJSON(inputs) }}", JSON.stringify(given))
      .replace(/\$\{\{ inputs\.(\S+) \}\}/g, (_, name) => given[name] ?? action.inputs[name].default ?? "");
  folder.write("runner/output", "");
  folder.write("runner/summary", "");
  const env = {
    ...Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, fill(value)])),
    NO_COLOR: "1",
    GITHUB_EVENT_NAME: "push",
    GITHUB_ACTIONS: "true",
    GITHUB_ACTION_PATH: ROOT,
    GITHUB_WORKSPACE: folder.dir,
    GITHUB_OUTPUT: folder.path("runner/output"),
    GITHUB_STEP_SUMMARY: folder.path("runner/summary"),
    ...event,
  };
  const cwd = folder.path(fill(step["working-directory"]));
  return execa("bash", ["--noprofile", "--norc", "-eo", "pipefail", "-c", step.run], { cwd, env, reject: false });
}

export async function runAction(folder, given = {}, event = {}) {
  const { exitCode, stdout, stderr } = await startAction(folder, given, event);
  return { exitCode, stdout, stderr, outputs: outputsIn(folder), summary: folder.read("runner/summary") };
}

export function outputsIn(folder) {
  const blocks = folder.read("runner/output").matchAll(/^([\w-]+)<<(.+)\n([\s\S]*?)\n\2$/gm);
  return Object.fromEntries([...blocks].map(([, name, , value]) => [name, value]));
}
