// Measures `explore` with its default settings on fixtures/explore. Build first. See docs/explore.md.
//   node bench/explore.mjs [together] [apart] [copies] [--seed N] [--bugs A,B] [--quiet]
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { execa } from "execa";
import { bugs } from "../fixtures/explore/bugs.mjs";

const CLI = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const SERVER = fileURLToPath(new URL("../fixtures/explore/server.mjs", import.meta.url));
const COPY_SEEDS = 20;
const AT_A_GLANCE = 80;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: "string", default: "1" }, bugs: { type: "string" }, quiet: { type: "boolean" } },
});
const names = values.bugs?.split(",") ?? Object.keys(bugs);

/** Runs the built command on the right server and the given variants, each by its id. */
async function explore(variants, seed) {
  const cwd = mkdtempSync(join(tmpdir(), "rigor-bench-"));
  const servers = Object.entries({ right: "", ...variants }).flatMap(([id, bug]) => [
    "--server",
    `${id}="${process.execPath}" "${SERVER}"${bug && ` --mode ${bug}`}`,
  ]);
  try {
    const args = [CLI, "explore", ...servers, "--reference", "right", "--seed", `${seed}`];
    const { exitCode, stderr, durationMs } = await execa(process.execPath, args, { cwd, reject: false });
    if (exitCode > 1) throw new Error(`explore exited with ${exitCode}:\n${stderr}`);
    return { ...JSON.parse(readFileSync(join(cwd, "test-results/results.json"), "utf8")), seconds: durationMs / 1000 };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

/** The inputs on which a variant fails or differs from the right server, the shortest first. */
function findingsOf({ cases }, id) {
  const isWrong = ({ cells, groups }) =>
    cells[id] && (cells[id].status !== "passed" || !groups.some((ids) => ids.includes(id) && ids.includes("right")));
  return cases.filter(isWrong).toSorted((a, b) => a.name.length - b.name.length);
}

function report(title, found, seconds) {
  const hits = names.filter((name) => found[name].length > 0);
  const isShort = (name) => JSON.stringify(found[name][0].steps[0].params.arguments).length <= AT_A_GLANCE;
  if (!values.quiet) {
    for (const name of names)
      console.log(`  ${name.padEnd(24)} ${found[name].map(({ id }) => id).join("  |  ") || "MISSED"}`);
  }
  const list = (some) => some.join(", ") || "none";
  console.log(`${title}: ${hits.length} of ${names.length} found in ${seconds.toFixed(1)} s`);
  console.log(`  missed: ${list(names.filter((name) => !hits.includes(name)))}`);
  console.log(`  smallest input over ${AT_A_GLANCE} characters: ${list(hits.filter((name) => !isShort(name)))}`);
}

const measurements = {
  async together() {
    const run = await explore(Object.fromEntries(names.map((name) => [name, name])), values.seed);
    report(
      "One run, every variant a column",
      Object.fromEntries(names.map((name) => [name, findingsOf(run, name).slice(0, 1)])),
      run.seconds,
    );
  },

  async apart() {
    const found = {};
    let seconds = 0;
    for (const name of names) {
      const run = await explore({ port: name }, values.seed);
      found[name] = findingsOf(run, "port");
      seconds += run.seconds;
    }
    report("One run for each variant", found, seconds);
    const inOwnTool = (name) => found[name].filter(({ tool }) => tool === found[name][0].tool);
    console.log(
      `  more than one case in a tool: ${names.filter((name) => inOwnTool(name).length > 1).join(", ") || "none"}`,
    );
  },

  async copies() {
    let findings = 0;
    for (let seed = 1; seed <= COPY_SEEDS; seed++) {
      const { cases, exitCode } = await explore({ copy: "" }, seed);
      findings += Math.max(cases.length, exitCode);
    }
    console.log(`Two copies of the right server, ${COPY_SEEDS} seeds: ${findings} findings`);
    if (findings > 0) process.exitCode = 1;
  },
};

for (const name of positionals.length > 0 ? positionals : Object.keys(measurements)) await measurements[name]();
console.log(`Node ${process.versions.node}, ${availableParallelism()} cores, load ${loadavg()[0].toFixed(1)}`);
