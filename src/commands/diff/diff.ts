import { checkEntry } from "../../engine/entry.ts";
import type { RunResult } from "../../model/result.ts";
import { SURFACE } from "../../verdict/checked.ts";
import { judgeSurface } from "../../verdict/surface.ts";
import { recordingFor, withEarlier } from "../common/against.ts";
import { builtColumns, forEachColumn } from "../common/columns.ts";
import { settleSurfaces } from "../common/listings.ts";
import type { DiffOptions } from "../common/options.ts";
import { loadProject, selectColumns, serversOf } from "../common/project.ts";
import { perform } from "../common/run.ts";
import { checkEnvironment } from "../common/secrets.ts";
import { setUp } from "../common/setup.ts";

/** Compares what the servers list. It needs no specs, and calls no tool. */
export async function runDiff(options: DiffOptions = {}): Promise<RunResult> {
  const loaded = await loadProject(options);
  const { project, selected } = await withEarlier(
    loaded,
    selectColumns(serversOf(loaded), options.implementations),
    options,
  );
  checkEnvironment(selected);
  const recording = await recordingFor(project, options, selected, "surface");
  const setup = await setUp("diff", project, options, { checked: SURFACE, selected, recorded: recording?.ids });
  return perform(setup, options, async (run) => {
    const columns = await builtColumns(run, selected, options);
    await forEachColumn(columns, options, async (column) => {
      await column.start(false, { callsTools: false });
      checkEntry(column, []);
    });
    await settleSurfaces(run, columns, options, recording);
    const implementations = [...columns.map(({ result }) => result), ...(recording?.columns ?? [])];
    return { implementations, surface: judgeSurface(run, implementations, [], { everything: true }) };
  });
}
