import { existsSync, statSync } from "node:fs";
import { extname, relative, resolve } from "node:path";
import { foldersUpFrom, slashed } from "../../base/folders.ts";
import { UsageError } from "../../model/diagnostic.ts";
import { isModule } from "../read/open.ts";
import { shownPath } from "../read/text-file.ts";
import { findPack, PACK } from "./packs.ts";

export interface SpecFile {
  /** Absolute. */
  path: string;
  /** A folder scan or a glob found it; nobody named it. */
  found: boolean;
}

const DATA_FILE = /\.(?:ya?ml|jsonc?)$/i;

/** The files of one file, folder, glob or pack, in a stable order. Rejects with a `UsageError` where there are none. */
export async function specFilesOf(source: string, cwd: string): Promise<SpecFile[]> {
  const path = source.startsWith(PACK) ? findPack(source, cwd) : resolve(cwd, source);
  if (path === undefined) {
    const fix = "Install the npm package in this project, or write pack:core for the bundled specs.";
    throw new UsageError({ message: `The spec pack "${source.slice(PACK.length)}" is not installed.`, fix });
  }
  const exists = existsSync(path);
  if (exists && !statSync(path).isDirectory()) return [{ path, found: false }];
  const shown = source.startsWith(PACK) ? source : shownPath(path, cwd);
  // The part that exists is never read as a glob: a project may lie in "app (old)" or "[id]".
  const base = foldersUpFrom(path).find((folder) => existsSync(folder)) ?? cwd;
  const pattern = exists ? "**/*" : slashed(relative(base, path));
  const { glob, isDynamicPattern } = await import("tinyglobby");
  if (!isDynamicPattern(pattern)) {
    throw new UsageError({ message: `${shown} does not exist.`, fix: "Name a spec file, a folder or a glob." });
  }
  const all = await glob(pattern, { cwd: base, absolute: true, ignore: ["**/node_modules/**"] });
  // A glob such as specs/*.ts names modules. One that only happens to match them does not.
  const endings: string[] = /\.\{?([\w,]+)\}?$/.exec(pattern)?.[1]?.split(",") ?? [];
  const isNamedModule = (file: string): boolean => isModule(file) && endings.includes(extname(file).slice(1));
  const files = all.filter((file) => DATA_FILE.test(file) || isNamedModule(file)).sort();
  if (files.length > 0) return files.map((file) => ({ path: resolve(file), found: true }));
  const fix = all.some(isModule)
    ? "A module is run only when it is named, as in specs/*.ts, and never through its folder."
    : "Spec files end in .yaml, .yml or .json.";
  throw new UsageError({ message: `No spec files are found in ${shown}.`, fix });
}
