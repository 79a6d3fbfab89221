import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { onTestFinished } from "vitest";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
export const CLI = join(ROOT, "dist/cli.js");

/** A temporary folder for one test. Objects are written as JSON, which is YAML too. */
export function project(files = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "rigor-test-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  const folder = {
    dir,
    path: (name) => join(dir, name),
    read: (name) => readFileSync(join(dir, name), "utf8"),
    json: (name) => JSON.parse(folder.read(name)),
    write(name, content) {
      mkdirSync(dirname(join(dir, name)), { recursive: true });
      const isText = typeof content === "string" || content instanceof Uint8Array;
      writeFileSync(join(dir, name), isText ? content : JSON.stringify(content, null, 2));
    },
    /** Starts the built command here, without waiting for it. */
    start: (args, env = {}) => startCli(args, { cwd: dir, env }),
    /** Runs the built command here. `results` is the results.json in its output folder. */
    async run(args, env = {}) {
      const { exitCode, stdout, stderr } = await command.run(args, { cwd: dir, env });
      const outputDir = args.includes("--output-dir") ? args[args.indexOf("--output-dir") + 1] : "test-results";
      const results = exitCode === 2 ? undefined : attempt(() => folder.json(join(outputDir, "results.json")));
      return { exitCode, stdout, stderr, results };
    },
  };
  for (const [name, content] of Object.entries(files)) folder.write(name, content);
  return folder;
}

export const PLAIN_ENVIRONMENT = {
  NO_COLOR: "1",
  FORCE_COLOR: undefined,
  GITHUB_ACTIONS: undefined,
  COLUMNS: undefined,
  npm_command: undefined,
};

export function startCli(args, { cwd = ROOT, env = {} } = {}) {
  const options = { cwd, env: { ...PLAIN_ENVIRONMENT, ...env }, reject: false, stdin: "ignore" };
  return execa(process.execPath, [CLI, ...args], options);
}

/** `inProcess` replaces this. */
export const command = { run: startCli };

function attempt(read) {
  try {
    return read();
  } catch {
    return undefined;
  }
}
