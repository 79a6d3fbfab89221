import { messageOf } from "../../base/text/words.ts";
import type { Column } from "../../engine/column.ts";
import { checkEntry } from "../../engine/entry.ts";
import { Identities } from "../../engine/identity.ts";
import { missingTool } from "../../engine/needs.ts";
import type { RunEvent } from "../../model/event.ts";
import type { CaseResult, RunResult } from "../../model/result.ts";
import { causesOf } from "../../verdict/causes.ts";
import type { Checked } from "../../verdict/checked.ts";
import { judgeSurface, type Use } from "../../verdict/surface.ts";
import { builtColumns } from "../common/columns.ts";
import type { ExploreOptions } from "../common/options.ts";
import { rerunOf } from "../common/rerun.ts";
import { perform, type Run } from "../common/run.ts";
import { setUp } from "../common/setup.ts";
import { caseHead } from "../test/test.ts";
import { type ExplorePlan, planExplore } from "./plan.ts";
import type { SearchResult } from "./search/tools.ts";
import type { Trial } from "./search/trial.ts";

const INPUTS: Checked = {
  emptinessOf({ exploration }) {
    const tools = exploration?.tools ?? [];
    const called = tools.some(({ validInputs, invalidInputs }) => validInputs + invalidInputs > 0);
    if (!called) return "No tool was called, so nothing was checked.";
    const accepted = tools.some((tool) => Object.values(tool.accepted).some((count) => count > 0));
    return accepted ? undefined : "Every input was refused, so no answer was compared.";
  },
  causesOf: (cases) => causesOf(cases, true),
};

/** Generates inputs from the tools' schemas, and reports each disagreement as a case. Rejects only with a `UsageError`. */
export async function runExplore(options: ExploreOptions = {}): Promise<RunResult> {
  const plan = await planExplore(options);
  const { project, selected, specs, save, seed } = plan;
  const setup = await setUp("explore", project, options, { checked: INPUTS, selected, specs });
  return perform(setup, options, async (run) => {
    const columns = await builtColumns(forExploring(run), selected, options);
    const { tools, findings, notes } = await exploreOn(columns, run, plan);
    run.notes.push(...notes);
    const cases = findings.map((finding) => judged(finding, run, plan));
    await save?.(findings, run.redactor).then(
      (note) => run.notes.push(note),
      (error) => run.errors.push(`Could not save to ${options.save}: ${messageOf(error)}`),
    );
    const implementations = columns.map(({ result }) => result);
    const uses = tools.filter(({ leftOut }) => !leftOut).flatMap(({ name }) => usesOf(name, columns, plan));
    return {
      implementations,
      cases,
      surface: judgeSurface(run, implementations, uses),
      // It runs none of the specs' cases, for which most baseline entries were written.
      partial: true,
      exploration: { seed, tools },
      rerun: options.save === undefined ? undefined : rerunOf({ ...options, specs: [options.save] }),
    };
  });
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

async function exploreOn(columns: Column[], { context }: Run, plan: ExplorePlan): Promise<SearchResult> {
  try {
    const [{ explore }] = await Promise.all([
      import("./search/tools.ts"),
      ...columns.map((column) => column.start(true)),
    ]);
    for (const column of columns) checkEntry(column, plan.specs.tools);
    return await explore({ ...plan, columns, context });
  } finally {
    await Promise.all(columns.map((column) => column.close()));
  }
}

function judged({ testCase, cells, isInvalid }: Trial, run: Run, { selected, compare }: ExplorePlan): CaseResult {
  const entries = selected.flatMap(({ id }) => {
    const finished = cells.get(id);
    return finished ? { id, ...finished } : [];
  });
  const result = run.judge.judge(caseHead(testCase, new Identities(run.limits), compare), entries);
  if (isInvalid) result.invalidInput = true;
  run.context.emit({ type: "case-finished", case: result });
  return result;
}

/** Puts an explored tool's surface under test, as a case that calls it would, even where it has no finding. */
function usesOf(tool: string, columns: Column[], { specs }: ExplorePlan): Use[] {
  const category = specs.tools.find(({ name }) => name === tool)?.category;
  return columns.map((column) => ({
    item: `tool/${tool}`,
    by: column.id,
    skipped: !column.listedTool(tool) && missingTool(tool, { category }, column.implementation).status === "skipped",
  }));
}
