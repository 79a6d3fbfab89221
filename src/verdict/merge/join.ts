import { canonicalJson } from "../../base/json/stringify.ts";
import { groupBy, sum } from "../../base/lists.ts";
import type { CaseResult, CheckResult, Difference, ImplementationResult } from "../../model/result.ts";
import type { Warning } from "../../model/session.ts";
import { isSharedFiles } from "../../model/shared-files.ts";
import { joinCoverage } from "../coverage.ts";
import type { CellToJudge, Judge } from "../judge.ts";
import type { StoredRun } from "../read.ts";
import { leftNoFiles, storedEntry } from "../recorded/recording.ts";
import { hasCases, type Share, sharesOf } from "./refusals.ts";

/** One column for each implementation: those of the registry in its order, then the others, then recordings. */
export function joinColumns(runs: readonly StoredRun[], order: readonly string[]): ImplementationResult[] {
  const rank = ({ id, status }: ImplementationResult): number =>
    status === "recorded" ? order.length + 1 : order.includes(id) ? order.indexOf(id) : order.length;
  return sharesOf(runs)
    .map(joinShares)
    .sort((a, b) => rank(a) - rank(b));
}

function joinShares(shares: Share[]): ImplementationResult {
  const columns = shares.map(({ column }) => column);
  const listing = columns.filter(({ surface }) => surface);
  const first = listing[0] ?? (columns[0] as ImplementationResult);
  const troubled = columns.find(({ status }) => status === "error") ?? columns.find(({ diagnosis }) => diagnosis);
  const warnings = groupBy(
    columns.flatMap((column) => column.warnings),
    ({ code }) => code,
  ).map((same): Warning => {
    const count = sum(same, (warning) => warning.count ?? 1);
    return { ...same[0], ...(same.some((warning) => warning.count) && { count }) };
  });
  if (listing.length > 1 && new Set(listing.map(({ surface }) => canonicalJson(surface))).size > 1) {
    warnings.push({ code: "surface-varies", message: "It does not list the same things in every job." });
  }
  // Of two entries for one upstream, the later wins.
  const calls = columns.flatMap((one) => Object.entries(one.calledUpstreams ?? {})).sort((a, b) => +a[1] - +b[1]);
  const calledUpstreams = calls.length > 0 ? Object.fromEntries(calls) : undefined;
  return {
    ...first,
    coverage: joinCoverage(columns.map(({ coverage }) => coverage)),
    status: troubled?.status ?? first.status,
    diagnosis: troubled?.diagnosis,
    warnings,
    calledUpstreams,
  };
}

/** `keeps` says whether a job's own verdicts hold, which were drawn from whole and unredacted answers. */
export function joinCases(
  runs: readonly StoredRun[],
  order: readonly string[],
  judge: Judge,
  keeps: (run: StoredRun) => boolean,
): CaseResult[] {
  const counted = new Map(runs.map((run) => [run, new Set<string>()]));
  for (const { run, column } of sharesOf(runs.filter(hasCases)).flat()) counted.get(run)?.add(column.id);
  const parts: { run: StoredRun; stored: CaseResult }[][] = [];
  const found = new Set<string>();
  for (const run of runs) {
    for (const [at, stored] of run.result.cases.entries()) {
      if (run.result.exploration) {
        // Two shards may come upon one finding.
        const identity = `${stored.id} ${stored.inputDigest}`;
        if (!found.has(identity)) parts.push([{ run, stored }]);
        found.add(identity);
        continue;
      }
      const { cases = at, shard } = run.result.selection ?? {};
      const position = isSharedFiles(stored) ? cases + (shard?.index ?? 0) : (shard?.positions[at] ?? at);
      parts[position] ??= [];
      parts[position].push({ run, stored });
    }
  }
  return parts.flatMap((same) => {
    const { run, stored } = same[0] as (typeof same)[number];
    // A job in which the same shared cases left no files has no case for them.
    const withoutFiles = isSharedFiles(stored)
      ? runs.filter(
          (other) =>
            other.result.selection?.sharedInput === stored.inputDigest && !same.some((part) => part.run === other),
        )
      : [];
    if (same.length === 1 && withoutFiles.length === 0 && keeps(run)) {
      for (const { answer: key } of Object.values(stored.cells)) {
        const answer = key && run.result.answers[key];
        if (answer) judge.answers[key] = answer;
      }
      return stored;
    }
    const entries: CellToJudge[] = [];
    for (const id of order) {
      const part = same.find((one) => one.stored.cells[id] && counted.get(one.run)?.has(id));
      const cell = part?.stored.cells[id];
      if (cell) entries.push(Object.assign(storedEntry(id, cell, part.run), { masked: part.stored.masked }));
      else if (withoutFiles.some((other) => ranIn(other, id))) entries.push(leftNoFiles(id));
    }
    const { id, name, tool, suite, category, source, steps, compare, files, inputDigest } = stored;
    const result = judge.judge(
      { id, name, tool, suite, category, source, steps, compare, files, inputDigest },
      entries,
    );
    if (stored.invalidInput) result.invalidInput = true;
    for (const one of result.differences) {
      const isSame = ({ step, path }: Difference): boolean => step === one.step && path === one.path;
      if (stored.differences.find(isSame)?.incidental) one.incidental = true;
    }
    return result;
  });
}

function ranIn({ result }: StoredRun, id: string): boolean {
  return result.implementations.some((column) => column.id === id && column.status === "ran");
}

/** Beside the cases of other jobs, a warning of `validate` still fails, as a check. */
export function joinChecks(runs: readonly StoredRun[], isMixed: boolean): CheckResult[] {
  return runs.flatMap(({ result: { command, checks, implementations } }) => [
    ...checks.map(({ known: _, baseline: __, ...check }) => check),
    ...(isMixed && command === "validate" ? implementations : []).flatMap(({ id, warnings }) =>
      warnings.map(
        ({ code, message }): CheckResult => ({
          implementation: id,
          id: `warning/${code}`,
          level: "must",
          status: "fail",
          message,
        }),
      ),
    ),
  ]);
}
