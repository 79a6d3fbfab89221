import { messageOf } from "../../base/text/words.ts";
import type { Column } from "../../engine/column.ts";
import { checkEntry } from "../../engine/entry.ts";
import { Identities } from "../../engine/identity.ts";
import { missingTool, type Verdict } from "../../engine/needs.ts";
import type { RunEvent } from "../../model/event.ts";
import type { CaseResult, RunResult } from "../../model/result.ts";
import { refuseSkips } from "../../verdict/skips.ts";
import { judgeSurface } from "../../verdict/surface.ts";
import { builtColumns } from "../common/columns.ts";
import type { ExploreOptions } from "../common/options.ts";
import { rerunOf } from "../common/rerun.ts";
import { perform, type Run } from "../common/run.ts";
import { setUp } from "../common/setup.ts";
import { caseHead } from "../test/test.ts";
import { type ExplorePlan, planExplore } from "./plan.ts";
import type { Exploration } from "./search/tools.ts";
import type { Trial } from "./search/trial.ts";

/** Generates inputs from the tools' schemas, and reports each disagreement as a case. Rejects only with a `UsageError`. */
export async function runExplore(options: ExploreOptions = {}): Promise<RunResult> {
  const plan = await planExplore(options);
  const { project, selected, specs, save, seed } = plan;
  return perform(await setUp("explore", project, options, { selected, specs }), options, async (run) => {
    const columns = await builtColumns(forExploring(run), selected, options);
    const { tools, findings, notes } = await exploreOn(columns, run, plan);
    run.notes.push(...notes);
    const cases = findings.map((finding) => judged(finding, run, plan));
    await save?.(findings, run.redactor).then(
      (note) => run.notes.push(note),
      (error) => run.errors.push(`Could not save to ${options.save}: ${messageOf(error)}`),
    );
    const implementations = columns.map(({ result }) => result);
    refuseSkips({ ...run, implementations, cases }, selected.length === 1);
    const uses = tools.filter(({ leftOut }) => !leftOut).map(({ name }) => useOf(name, columns, plan));
    return {
      implementations,
      cases,
      surface: judgeSurface({ ...run, implementations, cases: uses }, false, run.appliedBaseline, run.redactor),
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

async function exploreOn(columns: Column[], { context }: Run, plan: ExplorePlan): Promise<Exploration> {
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
function useOf(tool: string, columns: Column[], { specs }: ExplorePlan): CaseResult {
  const category = specs.tools.find(({ name }) => name === tool)?.category;
  const verdictOf = (column: Column): Verdict =>
    column.listedTool(tool) ? { status: "passed" } : missingTool(tool, { category }, column.implementation);
  const cells = Object.fromEntries(
    columns.map((column) => [column.id, { ...verdictOf(column), durationMs: 0, steps: [] }]),
  );
  const steps = [{ method: "tools/call", params: { name: tool } }];
  return { id: tool, name: tool, steps, cells, inputDigest: "", parity: "not-compared", groups: [], differences: [] };
}
