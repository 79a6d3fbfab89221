// Measures whole runs against a bare client and the SDK's. Exits with 1 if a goal is missed. See docs/performance.md.
//   npm run bench -- [ROW…] [--rounds N] [--cli FILE] [--keep DIR]
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, loadavg, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { median, race } from "./speed/measure.mjs";
import { rows } from "./speed/rows.mjs";
import { MissingToolchain } from "./speed/workloads.mjs";

const text = { type: "string" };
const { values, positionals } = parseArgs({ allowPositionals: true, options: { rounds: text, cli: text, keep: text } });
if (positionals.some((name) => !Object.hasOwn(rows, name)) || !/^[1-9]\d*$/.test(values.rounds ?? "1")) {
  console.error(`The rows are ${Object.keys(rows).join(", ")}, and --rounds takes a whole number.`);
  process.exit(2);
}
const cli = resolve(values.cli ?? fileURLToPath(new URL("../dist/cli.js", import.meta.url)));
const folder = values.keep ? resolve(values.keep) : mkdtempSync(join(tmpdir(), "rigor-bench-"));
mkdirSync(folder, { recursive: true });

const seconds = (ms) => `${(ms / 1000).toFixed(ms < 1000 ? 3 : 2)} s`;
const times = (ratio) => `${ratio.toFixed(2)}×`;
const peakOf = (samples) => Math.max(...samples.map(({ peakMB }) => peakMB));
const spread = (numbers, show) =>
  `${show(median(numbers))}${numbers.length > 1 ? ` (${show(Math.min(...numbers))} to ${show(Math.max(...numbers))})` : ""}`;

function describe(samples) {
  const wall = spread(
    samples.map(({ ms }) => ms),
    seconds,
  );
  if (samples[0].cpuMs === undefined) return wall;
  return `${wall}, own CPU ${seconds(median(samples.map(({ cpuMs }) => cpuMs)))}, ${peakOf(samples).toFixed(0)} MB`;
}

/**
 * A ratio is taken within each round, so that a slow spell of the machine weighs on both sides. With `less`, it is of the
 * runner's own CPU time, from which that contender's is taken away.
 */
function judge({ of, over, less, most, mostMB, mostMs }, samples) {
  const own = samples[of];
  if (mostMB) return [peakOf(own) < mostMB, `${of} under ${mostMB} MB`];
  if (mostMs) return [median(own.map(({ ms }) => ms)) < mostMs, `${of} under ${seconds(mostMs)}`];
  const cost = (name, round) =>
    less ? samples[name][round].cpuMs - samples[less][round].cpuMs : samples[name][round].ms;
  const ratios = own.map((_, round) => cost(of, round) / cost(over, round));
  const measured = less ? ` in CPU time, less ${less}` : "";
  return [median(ratios) <= most, `${of} at most ${most}× ${over}${measured}: ${spread(ratios, times)}`];
}

async function runRow({ rounds, goals, prepare }) {
  const samples = await race(await prepare({ cli, folder }), Number(values.rounds ?? rounds));
  for (const [name, own] of Object.entries(samples)) console.log(`  ${name.padEnd(12)}${describe(own)}`);
  for (const goal of goals) {
    const [met, claim] = judge(goal, samples);
    console.log(`  ${(met ? "met" : "MISSED").padEnd(12)}${claim}`);
    if (!met) process.exitCode = 1;
  }
}

console.log(
  `${availableParallelism()} × ${cpus()[0]?.model}, Node ${process.version}, load ${loadavg()[0].toFixed(1)}`,
);
try {
  for (const name of positionals.length > 0 ? positionals : Object.keys(rows)) {
    console.log(`\n${name}: ${rows[name].title}`);
    await runRow(rows[name]).catch((error) => {
      if (!(error instanceof MissingToolchain)) throw error;
      console.log(`  skipped     ${error.message}`);
    });
  }
} finally {
  if (!values.keep) rmSync(folder, { recursive: true, force: true });
}
