// The main step of action.yml. Its inputs come in RIGOR_* variables, and no shell ever reads them.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, existsSync, readFileSync, statSync } from "node:fs";
import { constants } from "node:os";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { createJiti } from "jiti";
import { globSync } from "tinyglobby";

const CLI = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const LISTING = "list-implementations";
const READING = ["merge", "report"];
const COMMANDS = ["test", ...READING, "validate", "diff", "explore", "conformance", LISTING];
const BAD_USAGE = 2;

const { splitCommandLine } = await createJiti(import.meta.url).import("../src/config/command-line.ts");

class InputError extends Error {}

const input = (name) => (process.env[`RIGOR_${name}`] ?? "").trim();
const command = input("COMMAND");
const outputDir = input("OUTPUT_DIR") || "test-results";

function argumentsOf() {
  if (!COMMANDS.includes(command)) throw new InputError(`The input "command" must be one of ${COMMANDS.join(", ")}.`);
  if (!/^(true|false)$/.test(input("SUMMARY"))) throw new InputError('The input "summary" must be true or false.');
  const config = input("CONFIG") && `--config=${input("CONFIG")}`;
  const ids = input("IMPLEMENTATIONS")
    .split(/[\s,]+/)
    .filter(Boolean);
  const named = ids.map((id) => `--implementations=${id}`);
  const own = command === LISTING ? ["--enabled-only", "--json"] : [`--output-dir=${outputDir}`];
  return [command, ...files(), ...named, ...(config ? [config] : []), ...own, ...moreArguments()];
}

function files() {
  const patterns = input("FILES")
    .split("\n")
    .flatMap((line) => line.trim() || []);
  if (patterns.length > 0 && !READING.includes(command)) {
    throw new InputError('The input "files" is for merge and report. Name specs in "args".');
  }
  const paths = patterns.flatMap((pattern) => {
    const found = existsSync(pattern) ? [pattern] : globSync(pattern, { expandDirectories: false }).sort();
    if (found.length === 0) throw new InputError(`In the input "files", nothing matches ${JSON.stringify(pattern)}.`);
    return found;
  });
  return paths.map((path) => (path.startsWith("-") ? `./${path}` : path));
}

function moreArguments() {
  let words;
  try {
    words = input("ARGS") ? splitCommandLine(input("ARGS")) : [];
  } catch (error) {
    throw new InputError(`The input "args" cannot be split: ${error.message}. Quote it as for a shell.`);
  }
  if (words.some((word) => /^--output-dir(=|$)/.test(word))) {
    throw new InputError('The input "args" holds --output-dir. Use the input "output-dir".');
  }
  return words;
}

function setOutput(name, value) {
  const end = randomUUID();
  appendFileSync(process.env.GITHUB_OUTPUT, `${name}<<${end}\n${value}\n${end}\n`);
}

async function run(args) {
  const child = spawn(process.execPath, [CLI, ...args], {
    stdio: ["ignore", command === LISTING ? "pipe" : "inherit", "inherit"],
  });
  // A cancelled job signals only this process.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => child.kill(signal));
  const [stdout, [code, signal]] = await Promise.all([child.stdout && text(child.stdout), once(child, "close")]);
  if (stdout && code === 0) {
    const ids = JSON.parse(stdout).map(({ id }) => id);
    setOutput("matrix", stdout.trim());
    setOutput("ids", ids.join(","));
    process.stdout.write(stdout);
  }
  return code ?? 128 + constants.signals[signal];
}

/** Reports are replaced, never edited, so a file with an unchanged stamp is an earlier run's. */
function stampOf(name) {
  const file = resolve(outputDir, name);
  if (!existsSync(file)) return undefined;
  const { ino, mtimeNs } = statSync(file, { bigint: true });
  return `${ino} ${mtimeNs}`;
}

const before = new Map(["results.json", "summary.md"].map((name) => [name, stampOf(name)]));
const isNew = (name) => ![undefined, before.get(name)].includes(stampOf(name));

try {
  process.exitCode = await run(argumentsOf());
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.log(`::error title=mcp-rigor::${error.message.replaceAll("%", "%25")}`);
  process.exitCode = BAD_USAGE;
}

setOutput("exit-code", process.exitCode);
if (isNew("results.json")) setOutput("reports", resolve(outputDir));
if (input("SUMMARY") !== "false") {
  const written = isNew("summary.md") ? readFileSync(resolve(outputDir, "summary.md"), "utf8") : "";
  // A fault that came after the summary, or instead of it, must not leave the page green or empty.
  const unexplained = process.exitCode !== 0 && !written.startsWith("## ❌");
  const notice = `## ❌ mcp-rigor stopped with exit code ${process.exitCode}\n\nThe job's log says why.\n\n`;
  appendFileSync(process.env.GITHUB_STEP_SUMMARY, (unexplained ? notice : "") + written);
}
