// Which lines of a server's own code ran. Only lines inside functions count.

import { groupBy, sum } from "../base/lists.ts";

export interface FunctionCoverage {
  name: string;
  line: number;
  end: number;
  /** Zero where it never ran. */
  count: number;
}

export interface SourceCoverage {
  file: string;
  sourceText: string;
  /** Each line on which a statement begins, in order. Its count is added up over all starts. */
  hits: [line: number, count: number][];
  functions: FunctionCoverage[];
  /** Under `--against git:REF`, the lines of `hits` whose statements are new or changed. */
  changedLines?: number[];
}

export interface Measured {
  lines: number;
  covered: number;
  changed?: number;
  changedCovered?: number;
  sources: SourceCoverage[];
  unmeasured?: undefined;
}

/** `unmeasured` says why there are no figures. */
export type Coverage = Measured | { unmeasured: string };

export function isMeasured(coverage: Coverage | undefined): coverage is Measured {
  return coverage !== undefined && coverage.unmeasured === undefined;
}

/** Adds up the parts that are about one file, as those of several jobs or of a bundle's chunks are. */
export function totalOf(parts: SourceCoverage[]): Measured {
  const sources = groupBy(parts, ({ file }) => file)
    .map((same) => same.reduce(added))
    .sort((a, b) => (a.file < b.file ? -1 : 1));
  const lines = sum(sources, ({ hits }) => hits.length);
  const changed = sum(sources, ({ changedLines = [] }) => changedLines.length);
  return {
    lines,
    covered: lines - sum(sources, (source) => missedLines(source).length),
    ...(sources.some(({ changedLines }) => changedLines) && {
      changed,
      changedCovered: changed - sum(sources, (source) => missedChanges(source).length),
    }),
    sources,
  };
}

function added(a: SourceCoverage, b: SourceCoverage): SourceCoverage {
  const hits = new Map(a.hits);
  for (const [line, count] of b.hits) hits.set(line, count + (hits.get(line) ?? 0));
  const functions = groupBy([...a.functions, ...b.functions], ({ line, end }) => `${line} ${end}`).map((same) => ({
    ...same[0],
    count: sum(same, ({ count }) => count),
  }));
  const changedLines = a.changedLines && [...new Set([...a.changedLines, ...(b.changedLines ?? [])])];
  return { ...a, changedLines, hits: [...hits].sort(([x], [y]) => x - y), functions };
}

export function missedLines({ hits }: SourceCoverage): number[] {
  return hits.flatMap(([line, count]) => (count > 0 ? [] : line));
}

export function missedChanges(source: SourceCoverage): number[] {
  const changed = new Set(source.changedLines);
  return missedLines(source).filter((line) => changed.has(line));
}

/** Rounded down, so that 100% means every line. */
export function shareOf(covered: number, lines: number): string {
  return `${Math.floor((1000 * covered) / lines) / 10}%`;
}
