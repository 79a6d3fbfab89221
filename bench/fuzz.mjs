// Feeds mutated input to each of our parsers in turn. See docs/limits.md.
//   node bench/fuzz.mjs [PARSER…] [--seconds N] [--seed N]
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { createJiti } from "jiti";
import { mutant, randomFrom, shrink } from "./fuzz/mutate.mjs";

const FINDS = fileURLToPath(new URL("../test-results/fuzz", import.meta.url));
const MOST_FINDS = 20;
const SLOW_CPU_MS = 2000;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seconds: { type: "string", default: "600" }, seed: { type: "string", default: "1" } },
});
const { parsers } = await createJiti(import.meta.url, { interopDefault: false }).import("./fuzz/parsers.ts");
const unknown = positionals.find((name) => !Object.hasOwn(parsers, name));
if (unknown) throw new Error(`There is no parser "${unknown}". Choose from: ${Object.keys(parsers).join(", ")}.`);

const folder = mkdtempSync(join(tmpdir(), "rigor-fuzz-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Faults are told apart by the first line of their message, without its numbers and quotations. */
async function faultOf({ check }, input) {
  const before = cpuMs();
  try {
    await check(input, folder);
    return cpuMs() - before > SLOW_CPU_MS ? "slow" : undefined;
  } catch (error) {
    return `${error.name}: ${error.message}`.split("\n")[0].replace(/\d+|["'].*/g, "");
  }
}

for (const name of positionals.length > 0 ? positionals : Object.keys(parsers)) {
  const parser = parsers[name];
  const random = randomFrom(Number(values.seed));
  const faults = new Set();
  const [end, cpuBefore] = [performance.now() + values.seconds * 1000, cpuMs()];
  let inputs = 0;
  for (; performance.now() < end && faults.size < MOST_FINDS; inputs++) {
    const input = mutant(parser, random);
    const fault = await faultOf(parser, input);
    if (fault === undefined || faults.has(fault)) continue;
    const fails = async (smaller) => (await faultOf(parser, smaller)) === fault;
    const file = join(FINDS, `${name}-${faults.add(fault).size}`);
    mkdirSync(FINDS, { recursive: true });
    writeFileSync(file, fault === "slow" ? input : await shrink(input, fails));
    console.log(`${name}: ${fault} (${file})`);
    process.exitCode = 1;
  }
  console.log(`${name}: ${inputs} inputs, ${Math.round((cpuMs() - cpuBefore) / 1000)} s of CPU, ${faults.size} faults`);
}
