// Measures `explore` with its default settings on fixtures/explore. Build first.
//   node bench/explore.mjs [ports] [apart] [copies] [notes] [--seed N] [--quiet]
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { execa } from "execa";
import { bugs } from "../fixtures/explore/bugs.mjs";

const CLI = process.env.MCP_RIGOR_CLI ?? fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const SERVER = fileURLToPath(new URL("../fixtures/explore/server.mjs", import.meta.url));
const NOTES = fileURLToPath(new URL("../fixtures/explore/notes.mjs", import.meta.url));
const EIGHT_MISTAKES = [
  ...["drops-tags", "empty-is-absent", "titles-ignore-case", "reuses-ids"],
  ...["limit-takes-last", "search-minds-case", "resource-lacks-body", "prompt-trims"],
];
const COPY_SEEDS = 20;
const AT_A_GLANCE = 80;
// A bug in the check of arguments, whose lines speak of `value`, shows in all of these.
const TOOLS_WITH_INTEGERS = ["calculate", "page", "schedule"];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: "string", default: "1" }, quiet: { type: "boolean" } },
});
const names = Object.keys(bugs);

/** `bugsById` has the bugs of each copy of the server. `work` gets a function that runs the built command on them. */
async function withCopies(server, bugsById, work) {
  const cwd = mkdtempSync(join(tmpdir(), "rigor-bench-"));
  const implementations = Object.entries(bugsById).map(([id, some]) => {
    const mode = some.length > 0 ? ["--mode", some.join()] : [];
    return { id, command: process.execPath, args: [server, ...mode], disposable: true };
  });
  writeFileSync(join(cwd, "mcp-rigor.yaml"), JSON.stringify({ version: 1, implementations }));
  const run = async (...args) => {
    const { exitCode, stderr, durationMs } = await execa(process.execPath, [CLI, ...args], { cwd, reject: false });
    if (exitCode > 1) throw new Error(`${args[0]} exited with ${exitCode}:\n${stderr}`);
    return { ...JSON.parse(readFileSync(join(cwd, "test-results/results.json"), "utf8")), seconds: durationMs / 1000 };
  };
  try {
    return await work(run);
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

function explore(withBugs, seed) {
  return withCopies(SERVER, { right: [], port: withBugs }, (run) => run("explore", "--seed", `${seed}`));
}

/** A mistake is found if a saved case tells the right server from a copy with that mistake alone. */
function eightMistakes() {
  const alone = Object.fromEntries(EIGHT_MISTAKES.map((mistake) => [mistake, [mistake]]));
  return withCopies(NOTES, { right: [], port: EIGHT_MISTAKES, ...alone }, async (run) => {
    const flags = ["--writes", "--seed", values.seed, "--save", "found.yaml"];
    const { causes, seconds } = await run("explore", "-i", "right", "port", ...flags);
    const { cases } = await run("test", "found.yaml", "-i", "right", ...EIGHT_MISTAKES);
    const isMissed = (id) =>
      cases.every(({ groups }) => groups.some((one) => one.includes("right") && one.includes(id)));
    const missed = EIGHT_MISTAKES.filter(isMissed).join(", ") || "none";
    console.log(
      `Eight mistakes in the notes server: ${causes.length} causes in ${seconds.toFixed(0)} s; missed: ${missed}`,
    );
  });
}

/** The fewest ports in which no tool has two bugs, so that a finding can only be its own bug's. */
function ports() {
  const toolsOf = (name) => (bugs[name][1].includes("value") ? TOOLS_WITH_INTEGERS : [bugs[name][0]]);
  const all = [];
  for (const name of names) {
    const free = all.find((port) => !port.flatMap(toolsOf).some((tool) => toolsOf(name).includes(tool)));
    if (free) free.push(name);
    else all.push([name]);
  }
  return all;
}

async function measure(title, variants) {
  const found = {};
  let seconds = 0;
  for (const variant of variants) {
    const run = await explore(variant, values.seed);
    for (const name of variant) found[name] = run.cases.filter(({ tool }) => tool === bugs[name][0]);
    seconds += run.seconds;
  }
  const hits = names.filter((name) => found[name].length > 0);
  const list = (some) => `${some.length}${some.length > 0 ? ` (${some.join(", ")})` : ""}`;
  const isLong = (name) =>
    found[name].every(({ steps }) => JSON.stringify(steps[0].params.arguments).length > AT_A_GLANCE);
  for (const name of values.quiet ? [] : hits)
    console.log(name.padEnd(24), found[name].map(({ id }) => id).join("  |  "));
  console.log(
    `${title}: ${hits.length} of ${names.length} bugs found by ${variants.length} runs in ${seconds.toFixed(1)} s`,
  );
  console.log(`  missed: ${list(names.filter((name) => !hits.includes(name)))}`);
  console.log(`  no input within ${AT_A_GLANCE} characters: ${list(hits.filter(isLong))}`);
  console.log(`  more than one case: ${list(hits.filter((name) => found[name].length > 1))}`);
}

const measurements = {
  ports: () => measure("One bug in each tool of a port", ports()),
  apart: () =>
    measure(
      "One bug in a port",
      names.map((name) => [name]),
    ),
  notes: eightMistakes,
  async copies() {
    let findings = 0;
    for (let seed = 1; seed <= COPY_SEEDS; seed++) {
      const { cases, exitCode } = await explore([], seed);
      findings += Math.max(cases.length, exitCode);
    }
    console.log(`Two copies of the right server, ${COPY_SEEDS} seeds: ${findings} findings`);
    if (findings > 0) process.exitCode = 1;
  },
};

for (const name of positionals.length > 0 ? positionals : Object.keys(measurements)) await measurements[name]();
console.log(`Node ${process.versions.node}, ${availableParallelism()} cores, load ${loadavg()[0].toFixed(1)}`);
