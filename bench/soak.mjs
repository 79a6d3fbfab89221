// Runs the bundled matrix many times with every core busy. Build first. See docs/limits.md.
//   node bench/soak.mjs [RUNS] [--load N] [--at-once N] [-- FLAGS FOR test]
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { Worker } from "node:worker_threads";
import pLimit from "p-limit";

const ROOT = fileURLToPath(new URL("../", import.meta.url));
const end = process.argv.includes("--") ? process.argv.indexOf("--") : process.argv.length;
const { values, positionals } = parseArgs({
  args: process.argv.slice(2, end),
  allowPositionals: true,
  options: {
    load: { type: "string", default: `${availableParallelism()}` },
    "at-once": { type: "string", default: "1" },
  },
});
const [runs, load, atOnce] = [positionals[0] ?? 100, values.load, values["at-once"]].map(Number);
if (!(runs >= 2 && load >= 0 && atOnce >= 1)) throw new Error("Give two or more runs, and numbers for the flags.");

/** One line for each thing that a run decides. */
function verdictsOf({ exitCode, problems, implementations, cases, surface }) {
  const placesOf = (differences) => differences.map(({ path, kind }) => `${kind} ${path}`);
  return [
    ["exit", exitCode, problems],
    ...implementations.map(({ id, status, protocolVersion, warnings }) => [
      [id, status, protocolVersion],
      warnings.map(({ code }) => code).sort(),
    ]),
    ...cases.flatMap(({ id, parity, known, groups, differences, cells }) => [
      [id, parity, known, groups, placesOf(differences)],
      ...Object.entries(cells).map(([column, cell]) => [id, column, cell.status, cell.reason, cell.known]),
    ]),
    ...surface.map(({ kind, name, parity, differences }) => [kind, name, parity, placesOf(differences)]),
  ].map((verdict) => JSON.stringify(verdict));
}

/** Whatever a run starts inherits its TMPDIR, and so is found even after its parent has gone. */
function processesOf(temporary) {
  const mark = `TMPDIR=${temporary}`;
  if (!existsSync("/proc/self")) {
    const listing = spawnSync("ps", ["-A", "-E", "-ww", "-o", "pid=,command="], { encoding: "utf8" }).stdout;
    return listing.split("\n").flatMap((line) => (line.includes(mark) ? Number.parseInt(line, 10) : []));
  }
  return readdirSync("/proc").filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/environ`, "utf8").split("\0").includes(mark);
    } catch {
      return false;
    }
  });
}

async function runOnce(folder) {
  const temporary = join(folder, "tmp");
  mkdirSync(temporary, { recursive: true });
  const args = ["dist/cli.js", "test", "--output-dir", folder, ...process.argv.slice(end + 1)];
  const env = { ...process.env, TMPDIR: temporary };
  const [code] = await once(spawn(process.execPath, args, { cwd: ROOT, env, stdio: "ignore" }), "exit");
  const left = [...processesOf(temporary).map((pid) => `process ${pid}`), ...readdirSync(temporary)];
  const file = join(folder, "results.json");
  if (!existsSync(file)) throw new Error(`The run wrote no results, and exited with ${code}: node ${args.join(" ")}`);
  return { results: JSON.parse(readFileSync(file, "utf8")), left };
}

const root = mkdtempSync(join(tmpdir(), "rigor-soak-"));
for (let thread = 0; thread < load; thread++) new Worker("for (;;);", { eval: true }).unref();
const seconds = [];
let first;
let [differing, untidy] = [0, 0];
await pLimit(atOnce).map(Array(runs), (_, index) => judgeRun(index + 1));

async function judgeRun(run) {
  const folder = join(root, `${run}`);
  const { results, left } = await runOnce(folder);
  const verdicts = verdictsOf(results);
  first ??= { run, results, verdicts };
  const changed = [
    ...first.verdicts.filter((line) => !verdicts.includes(line)).map((line) => `- ${line}`),
    ...verdicts.filter((line) => !first.verdicts.includes(line)).map((line) => `+ ${line}`),
  ];
  seconds.push(Math.round(results.durationMs / 1000));
  const faults = [...changed, ...left.map((name) => `left behind: ${name}`)];
  console.log([`run ${run}: exit ${results.exitCode}, ${seconds.at(-1)} s`, ...faults.slice(0, 20)].join("\n  "));
  differing += Number(changed.length > 0);
  untidy += Number(left.length > 0);
  if (faults.length === 0 && run !== first.run) rmSync(folder, { recursive: true });
}

const { implementations, summary, exitCode } = first.results;
const ran = implementations.filter(({ status }) => status === "ran").map(({ id }) => id);
console.log(
  `${runs} runs of ${summary.cells} cells on ${ran.join(", ")}, ${atOnce} at once beside ${load} busy threads, ` +
    `in ${Math.min(...seconds)} to ${Math.max(...seconds)} s each: ` +
    `the first exited with ${exitCode}, ${differing} had other verdicts, and ${untidy} left something behind.`,
);
// Runs that all fail alike prove nothing.
if (differing + untidy + exitCode === 0) rmSync(root, { recursive: true });
else {
  console.log(`The reports of the first run, and of each that went wrong, are in ${root}.`);
  process.exitCode = 1;
}
