import { plural, suggest } from "../../../base/text/words.ts";
import type { Column } from "../../../engine/column.ts";
import type { RunContext } from "../../../engine/context.ts";
import type { Specs } from "../../../model/case.ts";
import type { ArgumentHints } from "../../../model/implementation.ts";
import type { ExploredTool } from "../../../model/result.ts";
import type { CompareRules } from "../../../model/rules.ts";
import { commonRules } from "../inputs/seeds.ts";
import { spaceOf } from "../inputs/space.ts";
import { type Choice, chooseTools, type ToolSelection } from "../select.ts";
import { type Confirmation, confirm } from "./confirm.ts";
import { distinct } from "./findings.ts";
import { Search } from "./search.ts";
import { ToolCaller } from "./tool-caller.ts";
import type { Trial } from "./trial.ts";

export interface ExploreSetup {
  /** Started, or failed to. */
  columns: readonly Column[];
  context: RunContext;
  specs: Pick<Specs, "cases" | "tools">;
  hints: ArgumentHints;
  /** The registry's. */
  compare?: CompareRules;
  selection: ToolSelection;
  seed: number;
  runs: number;
  budgetMs: number;
  timeoutMs?: number;
}

export interface SearchResult {
  tools: ExploredTool[];
  /** One for each cause, those on valid input first. */
  findings: Trial[];
  notes: string[];
}

const DEFAULT_TIMEOUT_MS = 3000;
const SHARE_FOR_ONE_SHRINK = 1 / 6;
const PROGRESS_MS = 100;

/** Tries generated inputs on every tool that may be called, and gives what stands after shrinking and a restart. */
export async function explore(setup: ExploreSetup): Promise<SearchResult> {
  const { columns, context, budgetMs } = setup;
  const choices = chooseTools(columns, setup.selection);
  const searches = new Map<Choice, Search>();
  for (const choice of choices) if (!choice.leftOut) searches.set(choice, await searchOf(choice, setup));
  await searchInTurns([...searches.values()], setup);

  // What is reported has to show on a server that has seen nothing else, as it will under `test`.
  const confirmations: Confirmation[] = [];
  if ([...searches.values()].some(({ triage }) => triage.findings.length + triage.noisy.length > 0)) {
    context.emit({ type: "progress", message: "Confirming the findings on fresh sessions" });
    await Promise.all(columns.map((column) => column.attempts.pool.close()));
    for (const search of searches.values()) confirmations.push(await confirm(search, context.signal));
  }

  const ends = choices.map((choice) => {
    const counts = { name: choice.tool, leftOut: choice.leftOut, validInputs: 0, invalidInputs: 0, accepted: {} };
    return searches.get(choice)?.finish() ?? { counts, notes: [] };
  });
  const cut = [...searches.values()].filter(({ isDone }) => !isDone).map(({ counts }) => counts.name);
  const notes = [...[...ends, ...confirmations].flatMap((one) => one.notes), ...strayHints(setup)];
  if (cut.length > 0 && !context.signal.aborted) {
    notes.push(`The budget of ${budgetMs / 1000} s ended before the inputs of ${cut.join(", ")} did. Raise --budget.`);
  }
  const findings = confirmations.flatMap(({ standing }) => standing);
  findings.sort((a, b) => Number(a.isInvalid) - Number(b.isInvalid));
  return { tools: ends.map(({ counts }) => counts), findings, notes };
}

async function searchOf({ tool, columns, entries, writes }: Choice, setup: ExploreSetup): Promise<Search> {
  const { limits, lookup } = setup.context;
  const cases = setup.specs.cases.filter((one) => one.tool === tool && one.target === undefined);
  const hints = Object.hasOwn(setup.hints, tool) ? setup.hints[tool] : undefined;
  const schemas = entries.map(({ inputSchema }) => inputSchema ?? {});
  const space = await spaceOf({ tool, schemas, hints, cases, writes, lookup, limits });
  const restartLimit = cases.flatMap(({ steps }) => steps.map(({ timeoutMs = 0 }) => timeoutMs));
  const subject = new ToolCaller({
    tool,
    category: setup.specs.tools.find(({ name }) => name === tool)?.category,
    space,
    columns,
    outerRules: setup.compare,
    compare: commonRules(cases),
    timeoutMs: setup.timeoutMs ?? restartLimit.reduce((a, b) => Math.max(a, b), DEFAULT_TIMEOUT_MS),
    limits,
  });
  return new Search(subject, setup);
}

/** Each tool gets an equal part of the time that is left, so that a slow one cannot starve the others. */
async function searchInTurns(searches: Search[], { context, budgetMs, runs }: ExploreSetup): Promise<void> {
  const end = performance.now() + budgetMs;
  const after = (ms: number): (() => boolean) => {
    const deadline = Math.min(end, performance.now() + ms);
    return () => context.signal.aborted || performance.now() >= deadline;
  };
  const isOver = after(budgetMs);
  let shownAt = 0;
  for (let open = searches; open.length > 0 && !isOver(); open = open.filter(({ isDone }) => !isDone)) {
    for (const [at, search] of open.entries()) {
      if (isOver()) return;
      const isTurnOver = after((end - performance.now()) / (open.length - at));
      await search.advance({ isTurnOver, startShrinking: () => after(budgetMs * SHARE_FOR_ONE_SHRINK) }, () => {
        if (performance.now() - shownAt < PROGRESS_MS) return;
        shownAt = performance.now();
        const found = plural(
          searches.reduce((sum, { triage }) => sum + distinct(triage.findings).length, 0),
          "finding",
        );
        const place = `tool ${searches.indexOf(search) + 1} of ${searches.length}`;
        context.emit({
          type: "progress",
          message: `${search.counts.name} (${place}): input ${search.inputs} of ${runs}; ${found}`,
        });
      });
    }
  }
}

function strayHints({ columns, hints }: ExploreSetup): string[] {
  const listed = columns.flatMap(({ result }) => result.surface?.tools ?? []).map(({ name }) => String(name));
  return Object.keys(hints)
    .filter((tool) => listed.length > 0 && !listed.includes(tool))
    .map((tool) => `"explore" has hints for "${tool}", which no server lists. ${suggest(tool, listed)}`);
}
