// The two measurements of a server: `explore` on two copies, and on a port that has mutants in it.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { loadavg } from "node:os";
import { execaSync } from "execa";
import picomatch from "picomatch";
import { MISTAKES } from "./mistakes.mjs";
import { drawMutants, writtenMutants } from "./mutants.mjs";
import { CLI, withWorkspace } from "./workspace.mjs";

const SAVED = "saved.yaml";
/** So many are drawn for each that is wanted, since some turn out to be start-up code. */
const DRAWN_FOR_EACH = 5;

const idOf = ({ number }) => `m${number}`;
/** The first, the middle and the last. */
const someOf = (cases) => [...new Set([cases[0], cases[cases.length >> 1], cases.at(-1)])].filter(Boolean);
const hasRun = ({ status }) => status === "ran";

export function exploreArgs({ leftOut, fixture, makeFixture }, { seed, budget }) {
  return [
    ...["explore", "--writes", "--seed", seed],
    ...(budget ? ["--budget", budget] : []),
    ...(fixture || makeFixture ? ["--fixture", "fixture"] : []),
    ...(leftOut ? ["--exclude-tools", ...leftOut] : []),
  ];
}

/** Keeps the run's results and report under the name `keepAs`, and gives its figures. */
async function explore(workspace, server, options, flags) {
  // A first start compiles libraries and fills the disk's cache, which is no part of the search.
  await workspace.run("diff");
  const { results, printed, seconds, ran } = await workspace.run(...exploreArgs(server, options), ...flags);
  writeFileSync(`${options.keepAs}.results.json`, JSON.stringify(results));
  writeFileSync(`${options.keepAs}.txt`, printed);
  if (!results.exploration?.tools.length) throw new Error(`explore exited with ${results.exitCode}:\n${printed}`);

  const { tools, calls, starts } = results.exploration;
  const cannotWork = picomatch([...(server.leftOut ?? []), ...(server.cannotWork ?? [])]);
  const working = tools.filter(({ kind, name }) => !kind && !cannotWork(name));
  // A version that does not say what it compared cannot have compared a tool that accepted nothing.
  const isCompared = ({ compared, accepted = {} }) => compared ?? Object.values(accepted).some(Boolean);
  const figures = {
    exitCode: results.exitCode,
    tools: working.length,
    notCompared: working.filter((tool) => !isCompared(tool)).map(({ name }) => name),
    isUpperBound: tools.every(({ compared }) => compared === undefined),
    ...{ calls, starts, seconds, load: loadavg()[0] },
  };
  return { figures, results, ran };
}

export function exploreCopies(server, options) {
  return withWorkspace(server, { mutated: false }, async (workspace) => {
    for (const id of ["clean", "copy"]) await workspace.add(id);
    const canCover = execaSync(process.execPath, [CLI, "explore", "--help"]).stdout.includes("--coverage");
    const flags = options.coverage && canCover ? ["--coverage"] : [];
    const { figures, results } = await explore(workspace, server, options, flags);
    // A case that both copies fail has no cause, and turns the run red all the same.
    const failedAlike = results.cases.filter(({ parity }) => parity === "agree").map(({ id }) => id);
    const falseFindings = [...results.causes.map(({ summary }) => summary), ...failedAlike];
    return { ...figures, coverage: results.implementations[0].coverage, falseFindings };
  });
}

/** Mutants of the code that serves calls. A copy in which they change nothing shows which run at the start. */
export async function sampleOf(server, seed, size) {
  if (MISTAKES[server.name]) return writtenMutants(server, MISTAKES[server.name]);
  const drawn = await drawMutants(server, seed, size * DRAWN_FOR_EACH);
  const harmless = drawn.map((mutant) => ({ ...mutant, replacement: mutant.original }));
  return withWorkspace(server, { mutated: true }, async (workspace) => {
    await workspace.add("clean");
    await workspace.add("marked", harmless);
    const { results, printed, ran } = await workspace.run("diff");
    if (!results.implementations.every(hasRun)) throw new Error(`It does not start:\n${printed}`);
    const serving = drawn.filter(({ number }) => !ran.includes(number));
    return (server.upstream?.hosts ? await passingTheProbe(workspace, serving) : serving).slice(0, size);
  });
}

/** With `hosts`, a server whose first call sends no request is not run at all, so such a mutant would hide its pack. */
async function passingTheProbe(workspace, mutants) {
  const spec = { tools: [{ name: "no_such_tool", testCases: [{ name: "any" }] }] };
  writeFileSync(workspace.path("probe.json"), JSON.stringify(spec));
  const { ran } = await workspace.run("test", "probe.json", "-i", "marked");
  const suspects = mutants.filter(({ number }) => ran.includes(number));
  for (const mutant of suspects) await workspace.add(idOf(mutant), [mutant]);
  const { results } = await workspace.run("test", "probe.json", "-i", "clean", ...suspects.map(idOf));
  const stopped = results.implementations.filter((one) => !hasRun(one)).map(({ id }) => id);
  return mutants.filter((mutant) => !stopped.includes(idOf(mutant)));
}

/** Explores a port that has the whole pack. Each cause comes with the ids of the mutants behind each of its cases. */
export function explorePack(server, pack, options) {
  return withWorkspace(server, { mutated: true }, async (workspace) => {
    await workspace.add("clean");
    await workspace.add("port", pack);
    const { figures, results, ran } = await explore(workspace, server, options, ["--save", SAVED]);
    const among = (numbers) => pack.filter(({ number }) => numbers.includes(number));

    // A crash is no cause, since the port gives no answer to compare.
    const failures = results.cases
      .filter(
        ({ id, cells }) => cells.port?.status !== "passed" && !results.causes.some(({ cases }) => cases.includes(id)),
      )
      .map(({ id }) => ({ summary: `port fails ${id}`, cases: [id] }));
    const reported = [...results.causes, ...failures];
    // The report takes these for mere effects of its causes.
    const effects = results.cases.map(({ id }) => id).filter((id) => !reported.some(({ cases }) => cases.includes(id)));
    const saved = workspace.path(SAVED);
    const behind = {};
    if (existsSync(saved) && server.isStateless) {
      // One process serves every case.
      writeFileSync(saved, readFileSync(saved, "utf8").replaceAll("isolation: scratch", "isolation: shared"));
      Object.assign(behind, await mutantsBehind(workspace, among(ran), ["--isolation", "shared"]));
    } else if (existsSync(saved)) {
      // Each cell costs a start, so a case is tried only on the mutants that it runs.
      for (const id of new Set([...reported.flatMap(({ cases }) => someOf(cases)), ...someOf(effects)])) {
        const alone = await workspace.run("test", SAVED, `--case=${id}`, "-i", "port");
        Object.assign(behind, await mutantsBehind(workspace, among(alone.ran), [`--case=${id}`]));
      }
    }
    const causes = reported.map(({ summary, cases }) => ({
      summary,
      cases: Object.fromEntries((server.isStateless ? cases : someOf(cases)).map((id) => [id, behind[id] ?? []])),
    }));
    const found = [...new Set(causes.flatMap(({ cases }) => Object.values(cases).flat()))];
    const hidden = [...new Set(Object.values(behind).flat())].filter((id) => !found.includes(id));
    return { ...figures, pack: pack.map(({ id }) => id), ran: among(ran).map(({ id }) => id), found, hidden, causes };
  });
}

/** By the id of each saved case that passes on a clean copy, the mutants that fail it on their own. */
async function mutantsBehind(workspace, mutants, flags) {
  if (mutants.length === 0) return {};
  await workspace.add("copy");
  for (const mutant of mutants) await workspace.add(idOf(mutant), [mutant]);
  const { results } = await workspace.run("test", SAVED, ...flags, "-i", "clean", "copy", ...mutants.map(idOf));

  const isLikeClean = ({ cells, groups }, id) =>
    cells[id].status === "passed" && groups.some((group) => group.includes("clean") && group.includes(id));
  const fails = (one, id) => one.cells[id].status !== "skipped" && !isLikeClean(one, id);
  return Object.fromEntries(
    results.cases
      .filter((one) => isLikeClean(one, "clean") && isLikeClean(one, "copy"))
      .map((one) => [one.id, mutants.filter((mutant) => fails(one, idOf(mutant))).map(({ id }) => id)]),
  );
}
