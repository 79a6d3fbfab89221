import { resolve } from "node:path";
import type { Baseline } from "../../model/baseline.ts";
import { UsageError } from "../../model/diagnostic.ts";
import type { Gap } from "../../model/gap.ts";
import { DEFAULT_LIMITS, type Limits } from "../../model/limits.ts";
import type { ImplementationResult, RunResult } from "../../model/result.ts";
import { CASES, CHECKS_RUN, type Checked, INPUTS, SURFACE } from "../../verdict/checked.ts";
import { earlierIn } from "../../verdict/earlier.ts";
import { redactorOfStored } from "../../verdict/late-secrets.ts";
import { joinExplorations, usesInShards } from "../../verdict/merge/explorations.ts";
import { joinCases, joinChecks, joinColumns } from "../../verdict/merge/join.ts";
import { hasCases, refusalsOf } from "../../verdict/merge/refusals.ts";
import { readAllResults, type StoredRun } from "../../verdict/read.ts";
import { judgeSurface, usesOf } from "../../verdict/surface.ts";
import { openBaseline } from "../common/baseline-file.ts";
import type { MergeOptions } from "../common/options.ts";
import { loadProject, referenceOf } from "../common/project.ts";
import { rerunOn } from "../common/rerun.ts";
import { perform, type Setup } from "../common/run.ts";

/** Joins the results of several jobs, and gives the verdicts that one run would have given. */
export async function runMerge(given: MergeOptions): Promise<RunResult> {
  const cwd = resolve(given.cwd ?? ".");
  const registry = given.config === undefined ? undefined : (await loadProject(given)).registry;
  const options = { ...given, baseline: given.baseline ?? registry?.baseline };
  const limits = { ...DEFAULT_LIMITS, ...registry?.limits, ...options.limits };
  const runs = await readAllResults(options.files, cwd, limits);
  const refusals = refusalsOf(runs, options.implementations ?? []);
  if (refusals.length > 0) throw new UsageError(refusals);
  const results = runs.map(({ result }) => result);
  const lead = (runs.find(hasCases) ?? (runs[0] as StoredRun)).result;
  const columns = [
    ...new Set(results.flatMap((one) => one.selection?.columns ?? one.implementations.map(({ id }) => id))),
  ];
  const implementations = joinColumns(runs, columns);
  const ids = implementations.map(({ id }) => id);
  const earlier = earlierIn(implementations);
  // A job of one server takes its earlier commit as the reference, which says nothing of the other jobs.
  const referenceIn = ({ reference = "" }: RunResult): string | undefined =>
    earlier.size > 1 && earlier.has(reference) ? undefined : reference || undefined;
  const isMixed = results.some(({ command }) => command !== lead.command);
  const setup: Setup = {
    command: isMixed || lead.command === "test" ? "merge" : lead.command,
    checked: checkedIn(results),
    cwd,
    limits,
    redactor: redactorOfStored(results),
    strict: options.strict === true || results.some(({ strict }) => strict),
    reference: referenceOf(
      options.reference,
      options.reference ?? registry?.reference ?? agreed(runs, "reference", referenceIn),
      ids,
    ),
    baseline: await baselineOf(runs, options, { cwd, limits }),
    columns,
    earlier,
    leader: implementations.find(({ status }) => status === "recorded")?.id,
  };
  const keeps = ({ result }: StoredRun): boolean =>
    !options.updateBaseline &&
    result.reference === setup.reference &&
    entriesOf(result.baseline) === entriesOf(setup.baseline);

  return perform(setup, options, async (run) => {
    const kept = new Set(runs.filter(keeps));
    run.judge.implementations.push(...implementations);
    const cases = joinCases(runs, ids, run.judge, (one) => kept.has(one));
    const hasDiff = results.some(({ command }) => command === "diff");
    const absent = columns.filter((id) => !ids.includes(id));
    const gaps = options.implementations?.length ? [] : aloneGaps(implementations, absent);
    if (absent.length > 0 && gaps.length === 0)
      run.notes.push(`No file has results of ${absent.join(", ")}. Name with -i those that must be there.`);
    const exploration = joinExplorations(runs, implementations);
    const seeds = new Set(results.map((one) => one.exploration?.seed));
    if (seeds.size > 1) run.notes.push(`The shards had different seeds: ${[...seeds].join(", ")}.`);
    const uses = exploration ? usesInShards(runs) : usesOf(cases);
    const [start, end] = spanOf(results);
    return {
      implementations,
      cases,
      surface: judgeSurface(run, implementations, uses, { cases, everything: hasDiff }),
      exploration,
      gaps,
      checks: joinChecks(runs, isMixed),
      selection: lead.selection && { ...lead.selection, shard: undefined, columns },
      partial: results.some(({ partial, selection }) => selection?.filtered ?? partial) || undefined,
      rerun: rerunOn(
        // Each shard saved only its own findings.
        exploration && runs.length > 1 ? undefined : lead.rerun,
        implementations.flatMap(({ id, status }) => (status === "ran" && !earlier.has(id) ? id : [])),
      ),
      minCoverage: results.find(({ minCoverage }) => minCoverage !== undefined)?.minCoverage,
      startedAt: new Date(start).toISOString(),
      durationMs: end - start,
    };
  });
}

/** One server beside its own past or its other revisions is enough, unless the registry has more. */
function aloneGaps(implementations: ImplementationResult[], absent: string[]): Gap[] {
  const ids = implementations.filter(({ status }) => status !== "skipped").map(({ id }) => id);
  const servers = new Set(ids.map((id) => id.split("@")[0]));
  if (servers.size > 1 || (ids.length > 1 && absent.length === 0)) return [];
  const detail = `No file has results of ${absent.join(", ") || `any other than ${ids[0]}`}.`;
  return [{ kind: "run", reason: "one-implementation", detail }];
}

function checkedIn(results: RunResult[]): Checked {
  if (results.some(({ exploration }) => exploration)) return INPUTS;
  if (results.some(({ cases }) => cases.length > 0)) return CASES;
  const hasChecks = ({ command, checks }: RunResult): boolean =>
    command === "validate" || command === "conformance" || checks.length > 0;
  return results.some(hasChecks) ? CHECKS_RUN : SURFACE;
}

function spanOf(results: RunResult[]): [number, number] {
  const starts = results.map(({ startedAt }) => Date.parse(startedAt) || 0);
  return [Math.min(...starts), Math.max(...results.map(({ durationMs }, at) => (starts[at] ?? 0) + durationMs))];
}

/** The baseline that the option names, else the one that the jobs stored. */
async function baselineOf(
  runs: StoredRun[],
  options: MergeOptions,
  where: { cwd: string; limits: Limits },
): Promise<Baseline | undefined> {
  const stored = runs[0]?.result.baseline;
  const path = options.baseline ?? (options.updateBaseline ? (stored?.file ?? "baseline.yaml") : undefined);
  if (path !== undefined) return openBaseline(path, options.updateBaseline === true, where);
  agreed(runs, "baseline", (result) => entriesOf(result.baseline));
  return stored;
}

function entriesOf(baseline: Baseline | undefined): string {
  return JSON.stringify(baseline?.entries.map((entry) => ({ ...entry, source: undefined })) ?? []);
}

function agreed<T>([first, ...others]: StoredRun[], setting: string, read: (result: RunResult) => T): T | undefined {
  const value = first && read(first.result);
  const odd = others.find(({ result }) => read(result) !== value);
  if (!odd) return value;
  const message = `The ${setting} of ${odd.file} differs from that of ${first?.file}.`;
  throw new UsageError({ message, fix: `Run every job on one commit, or choose with --${setting}.` });
}
