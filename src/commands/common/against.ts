import { resolve } from "node:path";
import type { Specs } from "../../model/case.ts";
import { UsageError } from "../../model/diagnostic.ts";
import type { Implementation } from "../../model/implementation.ts";
import { readResults } from "../../verdict/read.ts";
import { type Recorded, Recording } from "../../verdict/recorded/recording.ts";
import type { MatrixOptions } from "./options.ts";
import type { Project } from "./project.ts";

export async function recordingFor(
  { cwd, limits }: Project,
  { against, outputDir }: Pick<MatrixOptions, "against" | "outputDir">,
  selected: readonly Implementation[],
  wanted: Recorded,
  specs?: Specs,
): Promise<Recording | undefined> {
  if (against === undefined) return undefined;
  const run = await readResults(against, cwd, limits);
  if (outputDir !== undefined && resolve(cwd, run.file) === resolve(cwd, outputDir, "results.json")) {
    const fix = "Copy it out of the output folder first, or choose another --output-dir.";
    throw new UsageError({ message: `This run would overwrite ${run.file}, which it is compared with.`, fix });
  }
  const idsOf = (columns: readonly Implementation[]): string[] => columns.map(({ id }) => id);
  return new Recording(run, idsOf(selected), wanted, idsOf(specs?.targets ?? []));
}
