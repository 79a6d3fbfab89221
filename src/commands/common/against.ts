// What `--against` adds to a run: columns of an earlier commit, or of a stored run.

import { resolve } from "node:path";
import type { Specs } from "../../model/case.ts";
import { UsageError } from "../../model/diagnostic.ts";
import type { Implementation } from "../../model/implementation.ts";
import { readResults } from "../../verdict/read.ts";
import { type Recorded, Recording } from "../../verdict/recorded/recording.ts";
import type { DiffOptions } from "./options.ts";
import type { Project } from "./project.ts";

const GIT = "git:";

/** The project and its selected columns, with those of the commit that `against` names, if it names one. */
export async function withEarlier(
  project: Project,
  selected: Implementation[],
  { against, connect = {} }: DiffOptions,
): Promise<{ project: Project; selected: Implementation[] }> {
  if (!against?.startsWith(GIT)) return { project, selected };
  const { earlierColumns } = await import("./earlier/columns.ts");
  const { columns, notes } = await earlierColumns(project, selected, against.slice(GIT.length), Object.keys(connect));
  const { registry } = project;
  // A spec's own target is no entry of the registry, and neither is its earlier column.
  const ofEntries = columns.filter(({ earlier }) => registry.implementations.some(({ id }) => id === earlier?.of));
  // With one server, a difference is what has changed in it.
  const reference = selected.length === 1 ? columns[0]?.id : registry.reference;
  return {
    project: {
      ...project,
      registry: { ...registry, implementations: [...registry.implementations, ...ofEntries], reference },
      notes,
    },
    selected: [...selected, ...columns],
  };
}

/** The stored run that `against` names, if it names one. */
export async function recordingFor(
  { cwd, limits, registry }: Project,
  { against, outputDir }: DiffOptions,
  selected: readonly Implementation[],
  wanted: Recorded,
  specs?: Specs,
): Promise<Recording | undefined> {
  if (against === undefined || against.startsWith(GIT)) return undefined;
  const run = await readResults(against, cwd, limits);
  if (outputDir !== undefined && resolve(cwd, run.file) === resolve(cwd, outputDir, "results.json")) {
    const fix = "Copy it out of the output folder first, or choose another --output-dir.";
    throw new UsageError({ message: `This run would overwrite ${run.file}, which it is compared with.`, fix });
  }
  const idsOf = (columns: readonly Implementation[]): string[] => columns.map(({ id }) => id);
  return new Recording(run, idsOf(selected), wanted, idsOf(specs?.targets ?? []), registry.upstreams);
}
