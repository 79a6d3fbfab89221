// The shards of `explore`, each of which has its own tools and its own findings.

import { distinctBy, groupBy, sum } from "../../base/lists.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { Exploration, ExploredTool } from "../../model/exploration.ts";
import type { ImplementationResult } from "../../model/result.ts";
import type { StoredRun } from "../read.ts";
import type { Use } from "../surface.ts";

/** Every reason that these are not all the shards of one exploration. */
export function shardRefusals(runs: readonly StoredRun[]): Diagnostic[] {
  const shardOf = ({ result }: StoredRun) => result.exploration?.shard ?? { index: 1, count: 1 };
  const planOf = (run: StoredRun): string =>
    JSON.stringify([run.result.command, shardOf(run).count, run.result.implementations.map(({ id }) => id)]);
  const first = runs.find(({ result }) => result.exploration) as StoredRun;
  const odd = runs.find((run) => planOf(run) !== planOf(first));
  if (odd) {
    const message = `${odd.file} and ${first.file} are not shards of one exploration.`;
    return [{ message, fix: "Run `explore --shard K/N` in each job, with the same N and the same implementations." }];
  }
  const { count } = shardOf(first);
  return Array.from({ length: count }, (_, at) => at + 1).flatMap((index) => {
    const [one, twin] = runs.filter((run) => shardOf(run).index === index);
    if (!one) return { message: `Shard ${index}/${count} is missing.`, fix: "Add the results.json of every shard." };
    const message = `Shard ${index}/${count} is present twice, in ${one.file} and in ${twin?.file}.`;
    return twin ? { message, fix: "Leave one of the two files out." } : [];
  });
}

/** Undefined where the jobs are not explorations. */
export function joinExplorations(runs: readonly StoredRun[], columns: ImplementationResult[]): Exploration | undefined {
  const all = runs.flatMap(({ result }) => result.exploration ?? []);
  if (!all[0]) return undefined;
  const told = all.flatMap(({ tools }) => tools);
  const rank = ({ compared, leftOut }: ExploredTool): number => (compared ? 0 : leftOut ? 2 : 1);
  const tools = groupBy(told, ({ kind, name }) => `${kind} ${name}`).map(
    (same) => same.sort((a, b) => rank(a) - rank(b))[0],
  );
  // Jobs with other filters or listings share the tools out differently, and some fall between them.
  const names = new Set(columns.flatMap(({ surface }) => surface?.tools.map(({ name }) => String(name)) ?? []));
  for (const { kind, name } of tools) if (!kind) names.delete(name);
  const gap = { reason: "never-called", fix: "No shard took it. Give every job the same filters." } as const;
  for (const name of names) tools.push({ name, validInputs: 0, invalidInputs: 0, succeeded: {}, compared: false, gap });

  const gaps = all.flatMap((one) => one.gaps ?? []);
  const replays = all.flatMap(({ replayed }) => replayed ?? []);
  return {
    seed: all[0].seed,
    tools,
    gaps: distinctBy(gaps, ({ reason, subject }) => `${reason} ${subject}`),
    noise: all.flatMap(({ noise = [] }) => noise),
    ended: all.some(({ ended }) => ended === "budget") ? "budget" : "inputs",
    replayed: replays[0] && { open: sum(replays, (one) => one.open), mended: sum(replays, (one) => one.mended) },
    mended: all.flatMap(({ mended = [] }) => mended),
    calls: sum(all, ({ calls = 0 }) => calls),
    starts: sum(all, ({ starts = 0 }) => starts),
  };
}

/** What any shard had under test. A column that it did not compare there was spared the item. */
export function usesInShards(runs: readonly StoredRun[]): Use[] {
  return runs.flatMap(({ result: { surface, implementations } }) =>
    surface
      .filter(({ underTest }) => underTest)
      .flatMap(({ kind, name, groups }) =>
        implementations.map(({ id }) => ({ item: `${kind}/${name}`, by: id, skipped: !groups.flat().includes(id) })),
      ),
  );
}
