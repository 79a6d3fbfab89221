import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

const USAGE = fileURLToPath(new URL("usage.cjs", import.meta.url));
const LONGEST_MS = 600_000;

/**
 * Runs Node once, from spawn to exit. `check` throws unless the work was really done. `bare` preloads nothing.
 * With `until`, the time ends when that pattern is printed, and the process is interrupted.
 */
export async function measure({ args, cwd, bare, check, exitCode: expected = 0, until }) {
  const startedAt = performance.now();
  const child = spawn(process.execPath, bare ? args : ["--require", USAGE, ...args], {
    cwd,
    stdio: ["ignore", "pipe", "pipe", "pipe"],
    timeout: LONGEST_MS,
  });
  if (until) return untilPrinted(child, until, startedAt);
  const output = Promise.all(child.stdio.slice(1).map(text));
  const [exitCode] = await once(child, "exit");
  const ms = performance.now() - startedAt;
  const [stdout, stderr, usage] = await output;
  if (exitCode !== expected) throw new Error(`${args.join(" ")} exited with ${exitCode}:\n${stdout}${stderr}`);
  check?.();
  return { ms, ...(usage && JSON.parse(usage)) };
}

async function untilPrinted(child, pattern, startedAt) {
  let [printed, ms] = ["", undefined];
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      printed += chunk;
      if (ms !== undefined || !pattern.test(printed)) return;
      ms = performance.now() - startedAt;
      child.kill("SIGINT");
    });
  }
  await once(child, "exit");
  if (ms === undefined) throw new Error(`It never printed ${pattern}:\n${printed}`);
  return { ms };
}

/** Runs every contender once in each round, in an order that rotates. Gives each one's samples, by its name. */
export async function race(contenders, rounds) {
  const names = Object.keys(contenders);
  const samples = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const at of names.keys()) {
      const name = names[(at + round) % names.length];
      samples[name].push(await measure(contenders[name]));
    }
  }
  return samples;
}

export function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
