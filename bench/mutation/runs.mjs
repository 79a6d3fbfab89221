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
      const { exitCode, stderr } = await execa(process.execPath, line, {
        cwd,
        env: { TMPDIR: scratch },
        reject: false,
      });
      if (exitCode > 1 || exitCode === undefined) throw new Error(`${args[0]} exited with ${exitCode}:\n${stderr}`);
      return JSON.parse(readFileSync(join(cwd, "test-results/results.json"), "utf8"));
    };
    return await work(run, cwd);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

/**
 * Explores a port that has all of the pack. A mutant is found if a saved case passes on a clean copy and fails on a copy
 * with that mutant alone; `found` has that case's id. `passedOver` are those that do not start or that list other tools,
 * which `diff` finds with no input at all.
 */
export function explorePack(name, pack, { seed, budget }) {
  const alone = Object.fromEntries(pack.map((mutant, at) => [`m${at}`, [mutant]]));
  const ids = Object.keys(alone);
  return withCopies(name, { copy: [], port: pack, ...alone }, async (run, cwd) => {
    const outcome = { found: {}, passedOver: [] };
    if (!hasCleanSurface(await run(["diff"], ["port"]), "port")) {
      const listed = await run(["diff"], ids);
      outcome.passedOver = ids.filter((id) => !hasCleanSurface(listed, id)).map((id) => alone[id][0].id);
      if (outcome.passedOver.length > 0) return outcome;
    }

    const flags = ["--writes", "--seed", seed, "--save", SAVED, ...(budget ? ["--budget", budget] : [])];
    const { exploration, durationMs, summary } = await run(["explore", ...flags], ["port"]);
    const inputs = exploration.tools.reduce((sum, tool) => sum + tool.validInputs + tool.invalidInputs, 0);
    outcome.effort = `${inputs} inputs in ${Math.round(durationMs / 1000)} s`;
    outcome.differs = summary.cases > 0;
    if (!existsSync(join(cwd, SAVED))) return outcome;

    // Where a call's sandbox is all the state there is, one process can serve every case.
    const sharing = SERVERS[name].keepsState ? [] : ["--isolation", "shared"];
    const { cases } = await run(["test", SAVED, ...sharing], [...ids, "copy"]);
    const sound = cases.filter((one) => isLikeClean(one, "clean") && isLikeClean(one, "copy"));
    for (const id of ids) {
      const failing = sound.find((one) => one.cells[id].status !== "skipped" && !isLikeClean(one, id));
      if (failing) outcome.found[alone[id][0].id] = failing.id;
    }
    return outcome;
  });
}

/** Explores two clean copies, which must pass. */
export function exploreCopies(name, seed) {
  return withCopies(name, { copy: [] }, (run) => run(["explore", "--writes", "--seed", `${seed}`], ["copy"]));
}

function hasCleanSurface({ implementations }, id) {
  const surfaceOf = (wanted) => JSON.stringify(implementations.find((one) => one.id === wanted).surface);
  return surfaceOf(id) === surfaceOf("clean");
}

function isLikeClean({ cells, groups }, id) {
  return cells[id].status === "passed" && groups.some((group) => group.includes("clean") && group.includes(id));
}
