import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { loadBaseline } from "../../config/baseline.ts";
import { readTextFile, shownPath } from "../../config/read/text-file.ts";
import type { Baseline, BaselineEntry } from "../../model/baseline.ts";
import { UsageError } from "../../model/diagnostic.ts";
import type { Limits } from "../../model/limits.ts";
import type { RunRecord } from "../../model/result.ts";
import { writeAtomically } from "../../report/atomic.ts";
import { staleEntries, usesIn } from "../../verdict/baseline/stale.ts";

interface Whereabouts {
  cwd: string;
  limits: Limits;
}

/** A file that is not there yet is empty for an update, and an error otherwise. */
export async function openBaseline(path: string, updating: boolean, { cwd, limits }: Whereabouts): Promise<Baseline> {
  if (existsSync(resolve(cwd, path))) return loadBaseline(path, { cwd, limits });
  const file = shownPath(resolve(cwd, path), cwd);
  if (updating) return { file, entries: [] };
  throw new UsageError({
    message: `The baseline ${file} does not exist.`,
    fix: "Correct the path, or write it with --update-baseline.",
  });
}

/** Writes `entries`, less the stale ones, to the record's baseline, and makes the record tell of the new file. */
export async function saveBaseline(
  record: RunRecord,
  entries: BaselineEntry[],
  { cwd, limits }: Whereabouts,
): Promise<void> {
  const { file } = record.baseline as Baseline;
  const path = resolve(cwd, file);
  const before = existsSync(path) ? (await readTextFile(path, { cwd, limits })).text : undefined;
  const { updateBaseline } = await import("../../verdict/baseline/update.ts");
  const update = updateBaseline(file, before, entries, staleEntries(record));
  if (update.text !== before) await writeAtomically(before === undefined ? path : realpathSync(path), [update.text]);
  for (const use of usesIn(record)) {
    use.used = use.used.flatMap((index) => update.moved.get(index) ?? []);
    use.unused = use.unused.flatMap((index) => update.moved.get(index) ?? []);
  }
  record.baseline = { file, entries: update.entries };
  record.notes.push(`Updated ${file}: ${update.added} added, ${update.changed} changed, ${update.removed} removed.`);
}
