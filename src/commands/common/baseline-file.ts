import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { loadBaseline } from "../../config/baseline.ts";
import { shownPath } from "../../config/read/text-file.ts";
import type { Baseline, BaselineEntry } from "../../model/baseline.ts";
import { UsageError } from "../../model/diagnostic.ts";
import type { Limits } from "../../model/limits.ts";
import { REDACTION_MARK } from "../../model/redacted.ts";
import type { RunRecord } from "../../model/result.ts";
import type { Redactor } from "../../secrets/redactor.ts";
import { staleIndexes, usesIn } from "../../verdict/baseline/stale.ts";
import { type BaselineUpdate, updateBaseline } from "../../verdict/baseline/update.ts";

const BLANK = {
  header: "Known failures and accepted differences. Give each a reason: --update-baseline keeps it.",
  value: { version: 1 },
};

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

/** The first release redacted a secret such as `postgres` in ids and paths too, and its baselines hold those marks. */
export function withWholeNames({ file, entries }: Baseline, redactor: Redactor): Baseline {
  const whole = (entry: BaselineEntry): BaselineEntry => {
    const names = (["case", "surface", "path"] as const).filter((key) => entry[key]?.includes(REDACTION_MARK));
    return { ...entry, ...Object.fromEntries(names.map((key) => [key, redactor.withWords(entry[key] as string)])) };
  };
  return { file, entries: entries.map(whole) };
}

/** Writes `entries`, less the stale ones, to the record's baseline, and makes the record tell of the new file. */
export async function saveBaseline(
  record: RunRecord,
  entries: BaselineEntry[],
  { cwd, limits }: Whereabouts,
): Promise<void> {
  const { file } = record.baseline as Baseline;
  const update = await writeEntries(file, entries, staleIndexes(record), { cwd, limits });
  for (const use of usesIn(record)) {
    use.used = use.used.flatMap((index) => update.moved.get(index) ?? []);
    use.unused = use.unused.flatMap((index) => update.moved.get(index) ?? []);
  }
  record.baseline = { file, entries: update.entries };
  record.notes.push(`Updated ${file}: ${update.added} added, ${update.changed} changed, ${update.removed} removed.`);
}

/** Adds those of `entries` that the file lacks, and removes those whose indexes are `stale`. */
export async function writeEntries(
  file: string,
  entries: BaselineEntry[],
  stale: number[],
  { cwd, limits }: Whereabouts,
): Promise<BaselineUpdate> {
  const { editFile } = await import("../../config/write/user-file.ts");
  let update!: BaselineUpdate;
  await editFile(file, { cwd, limits }, BLANK, async ({ value }) => {
    const held = value === undefined ? [] : (await loadBaseline(file, { cwd, limits })).entries;
    update = updateBaseline(held, entries, stale);
    return [update.change];
  });
  return update;
}
