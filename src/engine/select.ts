import { suggest } from "../base/text/words.ts";
import type { Case, Specs } from "../model/case.ts";
import { type Diagnostic, UsageError } from "../model/diagnostic.ts";
import { isSharedFiles } from "../model/shared-files.ts";

export interface CaseFilter {
  categories?: string[];
  tools?: string[];
  /** Text that the case's id holds, in any letter case. */
  grep?: string;
  /** Whole ids. */
  cases?: string[];
}

/** The tools that a case calls by a name which is known before it runs. */
export function toolsCalledBy({ tool, steps }: Case): string[] {
  if (tool !== undefined) return [tool];
  return steps.flatMap(({ action }) => {
    const name = action.kind === "request" && action.method === "tools/call" ? action.params?.name : undefined;
    return typeof name === "string" && !name.includes("${") ? name : [];
  });
}

export function selectCases(specs: Specs, filter: CaseFilter): Case[] {
  const { categories, tools, grep } = filter;
  // What a shared session leaves comes of all its cases.
  const cases = filter.cases?.some((id) => isSharedFiles({ id })) ? undefined : filter.cases;
  const problems = [
    ...unknown("category", categories, () =>
      [...specs.cases, ...specs.tools].flatMap(({ category }) => category ?? []),
    ),
    ...unknown("tool", tools, () => [...specs.tools.map(({ name }) => name), ...specs.cases.flatMap(toolsCalledBy)]),
    ...unknown("case", cases, () => specs.cases.map(({ id }) => id)),
  ];
  if (problems.length > 0) throw new UsageError(problems);
  const selected = specs.cases.filter(
    (testCase) =>
      (!categories || categories.includes(testCase.category ?? "")) &&
      (!tools || toolsCalledBy(testCase).some((name) => tools.includes(name))) &&
      (grep === undefined || testCase.id.toLowerCase().includes(grep.toLowerCase())) &&
      (!cases || cases.includes(testCase.id)),
  );
  if (selected.length > 0) return selected;
  throw new UsageError(
    specs.cases.length === 0
      ? { message: "The specs hold no cases.", fix: "Add testCases to a tool, or a test." }
      : { message: `None of the ${specs.cases.length} cases is selected.`, fix: "Loosen -c, -t, --grep or --case." },
  );
}

function unknown(noun: string, wanted: string[] | undefined, known: () => string[]): Diagnostic[] {
  const names = new Set(wanted && known());
  return (wanted ?? [])
    .filter((name) => !names.has(name))
    .map((name) => ({ message: `No spec has the ${noun} "${name}".`, fix: suggest(name, names) }));
}

/** The places of one shard's cases. They are dealt out in order of id, so that each tool is spread over all shards. */
export function shardPositions(cases: readonly Case[], { index, count }: { index: number; count: number }): number[] {
  return cases
    .map(({ id }, position) => ({ id, position }))
    .sort((a, b) => (a.id < b.id ? -1 : 1))
    .flatMap(({ position }, rank) => (rank % count === index - 1 ? position : []))
    .sort((a, b) => a - b);
}
