// Runs `explore --writes` on two copies of each published server, under five seeds. Build first. See docs/explore.md.
//   node bench/copies.mjs [SERVER…]
import { exploreCopies } from "./mutation/runs.mjs";
import { install, SERVERS } from "./mutation/servers.mjs";

const SEEDS = [1, 2, 3, 4, 5];
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SERVERS);
if (names.some((name) => !SERVERS[name])) throw new Error(`The servers are ${Object.keys(SERVERS).join(", ")}.`);

install();
for (const name of names) {
  for (const seed of SEEDS) {
    const { exitCode, exploration, cases, durationMs } = await exploreCopies(name, seed);
    const inputs = exploration.tools.reduce((sum, tool) => sum + tool.validInputs + tool.invalidInputs, 0);
    const refusing = exploration.tools.filter(({ accepted }) => !accepted.clean).map((tool) => tool.name);
    console.log(`${name}, seed ${seed}: exit ${exitCode} after ${inputs} inputs in ${Math.round(durationMs / 1000)} s`);
    if (refusing.length > 0) console.log(`  never succeeded: ${refusing.join(", ")}`);
    for (const { id } of cases) console.log(`  false finding: ${id}`);
    if (exitCode !== 0) process.exitCode = 1;
  }
}
