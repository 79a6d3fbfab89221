import { existsSync, realpathSync } from "node:fs";
import { dirname, extname, resolve } from "node:path";
import { plural } from "../../base/text/words.ts";
import { readTextFile, shownPath } from "../../config/read/text-file.ts";
import { loadSpecs } from "../../config/specs.ts";
import { UsageError } from "../../model/diagnostic.ts";
import { writeAtomically } from "../../report/atomic.ts";
import type { Redactor } from "../../secrets/redactor.ts";
import type { Project } from "../common/project.ts";
import { toolsOf, withTools } from "./save.ts";
import type { Trial } from "./search/trial.ts";

/** Writes findings, and gives a sentence on what it did. */
export type Save = (findings: Trial[], redactor: Redactor) => Promise<string>;

/** Refuses now, before any server starts, a file that findings could not be added to. */
export async function openSaveFile(file: string, { cwd, limits }: Project): Promise<Save> {
  const path = resolve(cwd, file);
  const shown = shownPath(path, cwd);
  if (!/^\.(ya?ml|json)$/.test(extname(path))) {
    throw new UsageError({ message: `--save cannot write ${shown}.`, fix: "End its name in .yaml, .yml or .json." });
  }
  const isJson = extname(path) === ".json";
  const read = async (): Promise<{ before?: string; ids: string[] }> => {
    const before = existsSync(path) ? (await readTextFile(path, { cwd, limits })).text : "";
    if (before.trim() === "") return { ids: [] };
    const { cases, targets } = await loadSpecs([path], { cwd, limits });
    if (targets.length === 0 && withTools(before, [], isJson) !== undefined)
      return { before, ids: cases.map(({ id }) => id) };
    const fix = 'Name a new file, or a spec without a "target" whose "tools" is a list with one item a line.';
    throw new UsageError({ message: `--save cannot add cases to ${shown}.`, fix });
  };
  await read();

  return async (findings, redactor) => {
    const { before, ids } = await read();
    const fresh = findings.filter(({ testCase }) => !ids.includes(redactor.text(testCase.id)));
    if (fresh.length === 0) return `There was nothing new to save to ${shown}.`;
    const tools = redactor.seal(toolsOf(fresh, dirname(path)));
    await writeAtomically(existsSync(path) ? realpathSync(path) : path, [withTools(before, tools, isJson) as string]);
    return `Saved ${plural(fresh.length, "case")} to ${shown}.`;
  };
}
