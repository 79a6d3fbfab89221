import { resolve } from "node:path";
import { digestOf } from "../../base/text/digest.ts";
import { messageOf } from "../../base/text/words.ts";
import { type CellSink, isShared, runCells } from "../../engine/cells.ts";
import type { Column } from "../../engine/column.ts";
import { type CellSettings, DEFAULT_TIMEOUT_MS } from "../../engine/context.ts";
import { checkEntry } from "../../engine/entry.ts";
import { Identities, summarizeSteps } from "../../engine/identity.ts";
import { hasClientCapabilities, startsInSandbox } from "../../engine/needs.ts";
import { toolsCalledBy } from "../../engine/select.ts";
import type { Case } from "../../model/case.ts";
import type { CaseResult, RunRecord, RunResult } from "../../model/result.ts";
import { addRules } from "../../model/rules.ts";
import { isSharedFiles } from "../../model/shared-files.ts";
import { HeadStart } from "../../process/head-start.ts";
import { clearTraces, writeTrace } from "../../report/trace.ts";
import { isPartial } from "../../verdict/baseline/stale.ts";
import { CaseCollector } from "../../verdict/case-collector.ts";
import { CASES } from "../../verdict/checked.ts";
import { idleRuleNotes } from "../../verdict/idle-rules.ts";
import type { CaseHead } from "../../verdict/judge.ts";
import { refusalNotes } from "../../verdict/refusals.ts";
import { judgeSurface, usesOf } from "../../verdict/surface.ts";
import { builtColumns, forEachColumn } from "../common/columns.ts";
import { settleSurfaces } from "../common/listings.ts";
import type { MatrixOptions } from "../common/options.ts";
import { rerunOf } from "../common/rerun.ts";
import { type CommandRecord, perform, type Run } from "../common/run.ts";
import { setUp } from "../common/setup.ts";
import { type Plan, planMatrix } from "./plan.ts";

/** @internal The work on one column. */
export interface ColumnSteps {
  start(cases: readonly Case[]): Promise<void>;
  run(cases: readonly Case[], sink: CellSink): Promise<void>;
}

/** @internal How `--watch` spares a run the cells that no change touched. */
export interface Shortcut {
  /** Gives `sink` a cell for every case: one that it kept, or one from `steps`. */
  work(column: Column, cases: readonly Case[], sink: CellSink, steps: ColumnSteps): Promise<void>;
  notes(): string[];
  keepsTraces: boolean;
}

/** Runs the specs on every implementation and compares the answers. Rejects only with a `UsageError`. */
export async function runMatrix(options: MatrixOptions = {}): Promise<RunResult> {
  const headStart = new HeadStart();
  try {
    return await runPlanned(await planMatrix(options, headStart), options);
  } finally {
    await headStart.close();
  }
}

/** @internal */
export async function runPlanned(plan: Plan, options: MatrixOptions, shortcut?: Shortcut): Promise<RunResult> {
  const { project, selected, specs, recording } = plan;
  const recorded = recording?.ids;
  const setup = await setUp("test", project, options, { checked: CASES, selected, specs, recorded });
  return perform(setup, options, (run) => runPlan(run, plan, options, shortcut));
}

async function runPlan(run: Run, plan: Plan, options: MatrixOptions, shortcut?: Shortcut): Promise<CommandRecord> {
  const { project, specs, cases, selected, columnsOf, recording, sharedFiles } = plan;
  const identities = new Identities(run.limits);
  const sharedInput = sharedFiles && identities.inputOfAll(sharedFiles.cases);
  const ending = sharedFiles ? [sharedFiles.testCase] : [];
  const casesOf = new Map(selected.map(({ id }) => [id, cases.filter((testCase) => columnsOf(testCase).includes(id))]));
  const settings = await settingsOf(run, options, shortcut);
  const results = new Map<Case, CaseResult>();
  const headOf = (testCase: Case): CaseHead => {
    const head = caseHead(testCase, identities, project.registry.compare);
    return sharedInput && isSharedFiles(testCase) ? { ...head, inputDigest: sharedInput } : head;
  };
  run.judge.implementations.push(...(recording?.columns ?? []));
  const collector = new CaseCollector({
    judge: run.judge,
    scratch: run.context.scratch,
    columnsOf,
    headOf,
    recorded: await recording?.entriesOf([...cases, ...ending], headOf, run.context),
    onCase(result, testCase) {
      results.set(testCase, result);
      run.context.emit({ type: "case-finished", case: result });
    },
    bail: options.bail,
    verbose: options.verbose,
  });

  const columns = await builtColumns(run, selected, options, (id) => casesOf.get(id)?.length ?? 0);
  const hasCapableClient =
    run.columns.length > 1 && [...casesOf.values()].some((cases) => cases.some(hasClientCapabilities));
  const startedAt = performance.now();
  await forEachColumn(columns, options, async (column) => {
    const own = [...(casesOf.get(column.id) ?? []), ...ending.filter((one) => columnsOf(one).includes(column.id))];
    column.usesScratch = own.length > 0 && own.every(({ isolation }) => isolation === "scratch");
    column.fixture = own.every(({ fixture }) => fixture) ? own[0]?.fixture : undefined;
    column.asksCapableClient ||= hasCapableClient;
    const steps: ColumnSteps = {
      async start([first]) {
        await column.start(first !== undefined && isShared(first, settings));
        checkEntry(column, specs.tools);
      },
      run: (due, sink) => runCells(column, due, settings, sink),
    };
    if (shortcut) return shortcut.work(column, own, collector, steps);
    await steps.start(own);
    await steps.run(own, collector);
  });
  const durationMs = performance.now() - startedAt;
  await settleSurfaces(run, columns, options, recording);
  const judged = cases.map((testCase) => results.get(testCase) ?? run.judge.judge(headOf(testCase), []));
  judged.push(...ending.flatMap((testCase) => results.get(testCase) ?? []));
  const implementations = [...columns.map(({ result }) => result), ...(recording?.columns ?? [])];
  const fresh = cases.filter((testCase) => !isShared(testCase, settings)).map((testCase) => results.get(testCase));
  run.notes.push(
    ...(shortcut?.notes() ?? []),
    ...plan.notes,
    ...refusalNotes(cases, judged, run.judge.answers),
    ...startUpNote(columns, fresh, run.judge.answers, durationMs),
  );
  const selection = selectionOf(plan, identities, run.columns, options);
  const isWhole = !isPartial(selection) && run.columns.every((id) => columns.some((column) => column.id === id));
  if (isWhole && !run.context.signal.aborted) run.notes.push(...idleRuleNotes(judged));
  return {
    implementations,
    cases: judged,
    surface: judgeSurface(run, implementations, usesOf(judged), { cases: judged }),
    selection: selection && { ...selection, sharedInput },
    partial: isPartial(selection),
    rerun: rerunOf(options),
  };
}

/** @internal `rules` are the registry's. */
export function caseHead(testCase: Case, identities: Identities, rules: Case["compare"]): CaseHead {
  const { id, name, tool, suite, category, source } = testCase;
  const [steps, compare] = [summarizeSteps(testCase, rules), addRules(rules, testCase.compare)];
  const files = identities.filesOf(testCase);
  const input = identities.inputOf(testCase);
  // Asking for notifications changes the requests, and a recording without them has nothing to compare.
  const asks = steps.map((step) => step.compare?.notifications ?? false);
  const inputDigest = asks.some(Boolean) ? digestOf(input + asks.join()) : input;
  return { id, name, tool, suite, category, source, steps, compare, files, inputDigest };
}

async function settingsOf(
  { cwd, redactor, errors }: Run,
  options: MatrixOptions,
  shortcut?: Shortcut,
): Promise<CellSettings> {
  const { timeoutMs = DEFAULT_TIMEOUT_MS, isolation, parallelTests, repeat = 1, retries = 0 } = options;
  const settings = { timeoutMs, isolation, parallelTests, repeat, retries };
  if (!options.trace || options.outputDir === undefined) return settings;
  const outputDir = resolve(cwd, options.outputDir);
  const fail = (error: unknown): undefined => {
    if (errors.length === 0) errors.push(messageOf(error));
  };
  if (!shortcut?.keepsTraces) await clearTraces(outputDir).catch(fail);
  return {
    ...settings,
    trace: (implementation, id, frames) =>
      writeTrace(outputDir, implementation, redactor.name(id), redactor.seal(frames)).catch(fail),
  };
}

function selectionOf(
  plan: Plan,
  identities: Identities,
  columns: string[],
  options: MatrixOptions,
): RunRecord["selection"] {
  const { project, specs, chosen, positions } = plan;
  const { shard } = options;
  // Specs that are named may be only some of those that the registry's baseline was written for.
  const namesOwnSpecs = Boolean(options.specs?.length && project.registry.specs);
  return {
    digest: identities.of(chosen, project.registry.compare),
    cases: chosen.length,
    filtered: chosen.length < specs.cases.length || namesOwnSpecs,
    shard: shard && positions && { ...shard, positions },
    toolsUnderTest: [...new Set(chosen.flatMap(toolsCalledBy))],
    toolsInSpecs: [...new Set(specs.cases.flatMap(toolsCalledBy))],
    columns,
  };
}

const WORTH_SPEEDING_UP_MS = 5000;

function startUpNote(
  columns: Column[],
  fresh: (CaseResult | undefined)[],
  answers: RunRecord["answers"],
  durationMs: number,
): string[] {
  let [starting, working] = [0, 0];
  for (const { id, result, implementation } of columns) {
    if (implementation.reset) return [];
    for (const one of fresh) {
      const cell = one?.cells[id];
      if (!cell?.steps.length) continue;
      // It keeps state, which the cases of a shared session would see of one another.
      const leftFiles = cell.answer !== undefined && answers[cell.answer]?.files !== undefined;
      if (leftFiles && startsInSandbox(implementation)) return [];
      starting += result.startupMs ?? 0;
      working += cell.durationMs;
    }
  }
  if (durationMs < WORTH_SPEEDING_UP_MS || starting < durationMs / 2 || starting < 4 * working) return [];
  return [
    "Most of this run went into starting servers. Where cases leave no state behind, `isolation: shared` starts each once.",
  ];
}
