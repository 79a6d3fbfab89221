import { resolve } from "node:path";
import type { Specs } from "../../model/case.ts";
import type { Implementation } from "../../model/implementation.ts";
import type { RunRecord } from "../../model/result.ts";
import { checkOutputDir } from "../../report/write.ts";
import type { Checked } from "../../verdict/checked.ts";
import { earlierIn } from "../../verdict/earlier.ts";
import { openBaseline, withWholeNames } from "./baseline-file.ts";
import type { ProjectOptions } from "./options.ts";
import { defaultBaselineOf, type Project, referenceOf } from "./project.ts";
import type { Setup } from "./run.ts";
import { redactorFor } from "./secrets.ts";

export interface Selection {
  checked: Checked;
  /** The columns that will be started. */
  selected: readonly Implementation[];
  specs?: Specs;
  /** The ids of columns that were recorded earlier. */
  recorded?: string[];
}

/** Settles the reference, the baseline and the secrets of a command that starts a project's servers. */
export async function setUp(
  command: RunRecord["command"],
  project: Project,
  options: ProjectOptions,
  selection: Selection,
): Promise<Setup> {
  const { cwd, limits, registry, notes = [] } = project;
  const { checked, selected, specs, recorded = [] } = selection;
  if (options.outputDir !== undefined) await checkOutputDir(resolve(cwd, options.outputDir));
  const ids = selected.map(({ id }) => id);
  const named = options.baseline ?? registry.baseline;
  const path = named ?? (options.updateBaseline ? defaultBaselineOf(project) : undefined);
  const baseline = path === undefined ? undefined : await openBaseline(path, options.updateBaseline === true, project);
  const redactor = redactorFor(project, specs);
  const isColumn = ({ id, enabled, role }: Implementation): boolean =>
    ids.includes(id) || (enabled && role === "server");
  const columns = registry.implementations.filter(isColumn).map(({ id }) => id);
  return {
    command,
    checked,
    cwd,
    limits,
    redactor,
    strict: options.strict === true,
    reference: referenceOf(options.reference, registry.reference, [...columns, ...ids, ...recorded]),
    comparesNotifications: registry.compare?.notifications,
    baseline: baseline && withWholeNames(baseline, redactor),
    columns,
    leader: recorded[0],
    earlier: earlierIn(selected),
    notes:
      baseline && !named
        ? [...notes, `Name ${baseline.file} as \`baseline\` in the registry, or with --baseline, to use it.`]
        : notes,
  };
}
