// Runs the built command on clean and mutated copies of a server, all in one temporary folder.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { entryWith } from "./mutants.mjs";
import { SERVERS } from "./servers.mjs";

const CLI = process.env.MCP_RIGOR_CLI ?? fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const SAVED = "saved.yaml";

/** `copies` has the mutants of each entry, by its id. `work` gets a function that runs a command on some of them. */
async function withCopies(name, copies, work) {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), "rigor-mutation-")));
  const scratch = join(cwd, "tmp");
  mkdirSync(scratch);
  try {
    const implementations = Object.entries({ clean: [], ...copies }).map(([id, mutants]) => ({
      ...entryWith(name, mutants, { id, folder: join(cwd, id), scratch }),
      startupTimeout: "60s",
    }));
    writeFileSync(join(cwd, "mcp-rigor.yaml"), JSON.stringify({ version: 1, reference: "clean", implementations }));

    const run = async (args, ids) => {
      const line = [CLI, ...args, "-i", "clean", ...ids];
      const { exitCode, stderr } = await execa(process.execPath, line, { cwd, env: { TMPDIR: scratch }, reject: false });
      if (exitCode > 1 || exitCode === undefined) throw new Error(`${args[0]} exited with ${exitCode}:\n${stderr}`);
      return JSON.parse(readFileSync(join(cwd, "test-results/results.json"), "utf8"));
    };
    return await work(run, cwd);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

const eachAlone = (mutants) => Object.fromEntries(mutants.map((mutant, at) => [`m${at}`, [mutant]]));

export function withSameSurface(name, mutants) {
  const copies = eachAlone(mutants);
  return withCopies(name, copies, async (run) => {
    const { implementations } = await run(["diff"], Object.keys(copies));
    const surfaceOf = (id) => JSON.stringify(implementations.find((one) => one.id === id).surface);
    return mutants.filter((_, at) => surfaceOf(`m${at}`) === surfaceOf("clean"));
  });
}

/**
 * Explores a port that has all of the pack. A mutant is found if a saved case passes on a clean copy and fails on a copy
 * with that mutant alone, twice over. Gives that case's id for each.
 */
export function foundAmong(name, pack, seed) {
  const alone = eachAlone(pack);
  return withCopies(name, { copy: [], port: pack, ...alone }, async (run, cwd) => {
    const explored = await run(["explore", "--writes", "--seed", seed, "--save", SAVED], ["port"]);
    const outcome = { found: new Map(), saved: explored.cases.length, seconds: explored.durationMs / 1000 };
    if (!existsSync(join(cwd, SAVED))) return outcome;

    // Where the sandbox is all the state there is, one process can serve every case.
    const test = ["test", SAVED, ...(SERVERS[name].keepsState ? [] : ["--isolation", "shared"])];
    const first = casesThatFail(await run(test, ["copy", ...Object.keys(alone)]), Object.keys(alone));
    if (first.size === 0) return outcome;
    const chosen = [...new Set([...first.values()].flatMap((ids) => ids.slice(0, 1)))];
    const again = await run([...test, ...chosen.flatMap((id) => ["--case", id])], ["copy", ...first.keys()]);
    for (const [id, cases] of casesThatFail(again, [...first.keys()])) {
      const twice = cases.find((one) => first.get(id).includes(one));
      if (twice) outcome.found.set(alone[id][0].id, twice);
    }
    return outcome;
  });
}

/** By entry, the cases that tell it from the clean server, where the clean copy is not told from it. */
function casesThatFail({ cases }, ids) {
  const isLikeClean = ({ cells, groups }, id) =>
    cells[id]?.status === "passed" && groups.some((group) => group.includes("clean") && group.includes(id));
  const sound = cases.filter((one) => isLikeClean(one, "clean") && isLikeClean(one, "copy"));
  const failing = (id) => sound.filter((one) => one.cells[id]?.status !== "skipped" && !isLikeClean(one, id));
  return new Map(ids.map((id) => [id, failing(id).map((one) => one.id)]).filter(([, { length }]) => length > 0));
}
