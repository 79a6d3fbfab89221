// The main step of action.yml. Its inputs come in RIGOR_* variables, and no shell ever reads them.
import { spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, existsSync, readFileSync, statSync } from "node:fs";
import { constants } from "node:os";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { createJiti } from "jiti";
import { globSync } from "tinyglobby";
import { baseOfPullRequest, FetchError, isPullRequest } from "./pull-request.mjs";

const CLI = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const LISTING = "list-implementations";
const READING = ["merge", "report"];
const COMPARING = ["test", "diff", "explore"];
const COMMANDS = ["test", ...READING, "validate", "diff", "explore", "conformance", LISTING];
const BAD_USAGE = 2;
const INCONCLUSIVE = 4;

const { splitCommandLine } = await createJiti(import.meta.url).import("../src/config/command-line.ts");

class InputError extends Error {}

const input = (name) => (process.env[`RIGOR_${name}`] ?? "").trim();
const command = input("COMMAND");
const outputDir = input("OUTPUT_DIR") || "test-results";
const config = input("CONFIG") ? [`--config=${input("CONFIG")}`] : [];
const against = input("AGAINST") || "auto";
let hasNoPast = false;
let notCompared;

function argumentsOf() {
  if (!COMMANDS.includes(command)) throw new InputError(`The input "command" must be one of ${COMMANDS.join(", ")}.`);
  if (!/^(true|false)$/.test(input("SUMMARY"))) throw new InputError('The input "summary" must be true or false.');
  const ids = input("IMPLEMENTATIONS")
    .split(/[\s,]+/)
    .filter(Boolean);
  const named = ids.map((id) => `--implementations=${id}`);
  const own = command === LISTING ? ["--enabled-only", "--json"] : [`--output-dir=${outputDir}`];
  return [command, ...files(), ...named, ...config, ...own, ...moreArguments()];
}

/** What to compare with, if anything. */
function againstOf(args) {
  if (against === "none") return undefined;
  if (against !== "auto" && !COMPARING.includes(command)) {
    throw new InputError(`The input "against" is for ${COMPARING.join(", ")}.`);
  }
  if (against !== "auto" && against !== "base") return against;
  if (!isPullRequest() || (against === "auto" && !isOfOneServer(args))) return undefined;
  return `git:${baseOfPullRequest()}`;
}

/** A job for one of several servers is compared with the others, by `merge`. */
function isOfOneServer(args) {
  if (!COMPARING.includes(command) || args.some((word) => /^--against(=|$)/.test(word))) return false;
  const naming = args.filter(
    (word, at) => /^--(config|server)(=|$)/.test(word) || /^--(config|server)$/.test(args[at - 1]),
  );
  const { status, stdout } = spawnSync(process.execPath, [CLI, LISTING, "--enabled-only", "--json", ...naming]);
  const servers = status === 0 ? JSON.parse(stdout).filter(({ role }) => role === "server") : [];
  return new Set(servers.map(({ id }) => id.split("@")[0])).size === 1;
}

async function runCompared(args) {
  const other = againstOf(args);
  if (other === undefined) return run(args);
  const exitCode = await run([...args, `--against=${other}`]);
  if (!hasNoPast || against !== "auto") return exitCode;
  // Nobody asked for the comparison, so a server that has no past to run, such as a URL, is still tested.
  notCompared = "This pull request was not compared with its base. The job's log says why.";
  console.log(`::warning title=mcp-rigor::${notCompared}`);
  return run(args);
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
    stdio: ["ignore", command === LISTING ? "pipe" : "inherit", "inherit", "ipc"],
  });
  child.on("message", (message) => {
    hasNoPast = message === "no-past";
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
  process.exitCode = await runCompared(argumentsOf());
} catch (error) {
  if (!(error instanceof InputError || error instanceof FetchError)) throw error;
  console.log(`::error title=mcp-rigor::${error.message.replaceAll("%", "%25").replace(/\r?\n|\r/g, "%0A")}`);
  process.exitCode = BAD_USAGE;
}

setOutput("exit-code", process.exitCode);
if (isNew("results.json")) setOutput("reports", resolve(outputDir));
if (input("SUMMARY") !== "false") {
  const written = isNew("summary.md") ? readFileSync(resolve(outputDir, "summary.md"), "utf8") : "";
  // A fault that came after the summary, or instead of it, must not leave the page green or empty.
  const unexplained =
    process.exitCode !== 0 && !written.startsWith(process.exitCode === INCONCLUSIVE ? "## ⚠️" : "## ❌");
  const notice = `## ❌ mcp-rigor stopped with exit code ${process.exitCode}\n\nThe job's log says why.\n\n`;
  const warning = notCompared && written ? `> ⚠️ ${notCompared}\n\n` : "";
  appendFileSync(process.env.GITHUB_STEP_SUMMARY, (unexplained ? notice : "") + warning + written);
}
