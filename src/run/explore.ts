import { randomInt } from "node:crypto";
import { existsSync, readdirSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { Exploration } from "../explore/explore.ts";
import type { Column } from "../matrix/column.ts";
import { checkEntry } from "../matrix/entry.ts";
import { Identities } from "../matrix/identity.ts";
import { missingTool } from "../matrix/needs.ts";
import type { Case, Specs } from "../model/case.ts";
import { UsageError } from "../model/diagnostic.ts";
import type { RunEvent } from "../model/event.ts";
import type { ArgumentHints } from "../model/implementation.ts";
import type { CaseResult, RunResult } from "../model/result.ts";
import { refuseSkips } from "../results/skips.ts";
import { judgeSurface } from "../results/surface.ts";
import { messageOf } from "../text/words.ts";
import { builtColumns } from "./columns.ts";
import { caseHead } from "./matrix.ts";
import type { ExploreOptions } from "./options.ts";
import { loadProject, loadProjectSpecs, type Project, selectColumns, serversOf } from "./project.ts";
import { rerunOf } from "./rerun.ts";
import { perform, type Run } from "./run.ts";
import { checkEnvironment } from "./secrets.ts";
import { setUp } from "./setup.ts";

const DEFAULT_RUNS = 200;
const DEFAULT_BUDGET_MS = 60_000;
const NO_SPECS: Specs = { cases: [], targets: [], tools: [], explore: {}, files: [], environment: [] };

/** Generates inputs from the tools' schemas, and reports each disagreement as a case. Rejects only with a `UsageError`. */
export async function runExplore(options: ExploreOptions = {}): Promise<RunResult> {
  const { seed = randomInt(1_000_000), runs = DEFAULT_RUNS, budgetMs = DEFAULT_BUDGET_MS, tools, timeoutMs } = options;
  checkNumbers({ seed: [seed, 0], runs: [runs, 1], budgetMs: [budgetMs, 1] });
  const project = await loadProject(options);
  const { compare } = project.registry;
  const selected = selectColumns(serversOf(project), options.implementations);
  const specs = await specsOf(project, options.specs);
  checkEnvironment(selected);
  const save =
    options.save === undefined
      ? undefined
      : await (await import("./explore-save.ts")).openSaveFile(options.save, project);
  const hints = addedHints(specs.explore, project.registry.explore);

  return perform(await setUp("explore", project, options, { selected, specs }), options, async (run) => {
    const columns = await builtColumns(forExploring(run), selected, options);
    let exploration: Exploration;
    try {
      const starts = Promise.all(
        columns.map((column) => column.start(true).then(() => checkEntry(column, specs.tools))),
      );
      const [{ explore }] = await Promise.all([import("../explore/explore.ts"), starts]);
      exploration = await explore({
        columns,
        context: run.context,
        specs,
        hints,
        compare,
        tools,
        seed,
        runs,
        budgetMs,
        timeoutMs,
      });
    } finally {
      await Promise.all(columns.map((column) => column.close()));
    }
    run.notes.push(...exploration.notes);

    const identities = new Identities(run.limits);
    const judged = exploration.findings.map((finding) => {
      const entries = columns.flatMap(({ id }) => {
        const finished = finding.cells.get(id);
        return finished ? { id, ...finished } : [];
      });
      const result = run.judge.judge(caseHead(finding.testCase, identities, compare), entries);
      if (finding.isInvalid) result.invalidInput = true;
      run.context.emit({ type: "case-finished", case: result });
      const hasTimedOut = entries.some(({ cell }) => cell.reason === "timeout");
      return { result, testCase: finding.testCase, timeoutMs: hasTimedOut ? finding.timeoutMs : undefined };
    });
    await save?.(judged, run.redactor).then(
      (note) => run.notes.push(note),
      (error) => run.errors.push(`Could not save to ${options.save}: ${messageOf(error)}`),
    );

    const found = {
      ...run,
      implementations: columns.map(({ result }) => result),
      cases: judged.map(({ result }) => result),
    };
    refuseSkips(found, selected.length === 1);
    const called = exploration.tools.filter(({ leftOut }) => !leftOut).map(({ name }) => useOf(name, columns, specs));
    return {
      implementations: found.implementations,
      cases: found.cases,
      surface: judgeSurface({ ...found, cases: called }, false, run.ledger, run.redactor),
      exploration: { seed, tools: exploration.tools },
      rerun: options.save === undefined ? undefined : rerunOf({ ...options, specs: [options.save] }),
    };
  });
}

function checkNumbers(settings: Record<string, [value: number, least: number]>): void {
  for (const [name, [value, least]] of Object.entries(settings)) {
    if (Number.isSafeInteger(value) && value >= least) continue;
    throw new UsageError({ message: `"${name}" cannot be ${value}.`, fix: `Give a whole number, ${least} or more.` });
  }
}

/** Specs are optional here, so a default folder that is missing or empty is no error. */
async function specsOf(project: Project, named: ExploreOptions["specs"]): Promise<Specs> {
  const isBare = (source: string): boolean => {
    const path = resolve(project.cwd, source);
    if (!existsSync(path)) return !/[*?{[]|^pack:/.test(source);
    return (
      statSync(path).isDirectory() &&
      !readdirSync(path, { recursive: true }).some((name) => /\.(ya?ml|json)$/.test(`${name}`))
    );
  };
  const sources = named?.length ? named : (project.registry.specs ?? ["specs"]).filter((source) => !isBare(source));
  return sources.length > 0 ? loadProjectSpecs(project, sources) : NO_SPECS;
}

/** The registry knows the deployment, so its hint for an argument wins. */
function addedHints(specs: ArgumentHints, registry: ArgumentHints): ArgumentHints {
  return {
    ...specs,
    ...Object.fromEntries(Object.entries(registry).map(([tool, own]) => [tool, { ...specs[tool], ...own }])),
  };
}

/** Shrinking a crash repeats it on purpose, so the search decides when to spare a server. Its trials are not cells to count. */
function forExploring(run: Run): Run {
  const { limits, emit } = run.context;
  const quietly = (event: RunEvent): void => (event.type === "cell-finished" ? undefined : emit(event));
  return {
    ...run,
    context: { ...run.context, limits: { ...limits, restarts: Number.POSITIVE_INFINITY }, emit: quietly },
  };
}

/** Puts an explored tool's surface under test, as a case that calls it would, even where it has no finding. */
function useOf(tool: string, columns: Column[], specs: Specs): CaseResult {
  const category = specs.tools.find(({ name }) => name === tool)?.category;
  const cells = columns.map((column) => [
    column.id,
    column.listedTool(tool) ? { status: "passed" } : missingTool(tool, { category } as Case, column.implementation),
  ]);
  return {
    steps: [{ method: "tools/call", params: { name: tool } }],
    cells: Object.fromEntries(cells),
  } as unknown as CaseResult;
}
