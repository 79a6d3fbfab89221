import { existsSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import picomatch from "picomatch";
import { isFile, isInFolder, slashed } from "../../base/folders.ts";
import type { Implementation } from "../../model/implementation.ts";

/** A file, or some of the files in a folder. It need not exist yet. */
export interface Area {
  /** Absolute. */
  root: string;
  /** Globs from `root`. Without them, every file counts. */
  globs?: string[];
  /** Absolute globs of files that do not count. */
  except?: string[];
  /** Folders that are not entered. */
  skips?: string[];
}

const NEVER_SOURCES = new Set(
  `.git .hg .svn .jj .idea .vscode node_modules .venv __pycache__ .mypy_cache .ruff_cache .pytest_cache .tox .gradle
   .cache`.split(/\s+/),
);
/** Cargo, Python and others mark their folders with these, whatever those are called. */
const MARKERS = ["CACHEDIR.TAG", "pyvenv.cfg"];
const BUILD_OUTPUTS = ["dist", "build", "out", "obj", ".build", "_build"];
const CLUTTER = /\.(log|pyc|tsbuildinfo)$|^(\.DS_Store|nohup\.out|\.#.*|#.*#)$/;

/** Its `watch` globs, else its folders and the files that its command line names. */
export function sourcesOf({ watch, cwd, build, command = "", args }: Implementation): Area[] {
  if (watch) {
    const except = watch.flatMap((glob) => (glob.startsWith("!") ? slashed(resolve(cwd, glob.slice(1))) : []));
    return watch.flatMap((glob) => (glob.startsWith("!") ? [] : { ...globArea(glob, cwd), except }));
  }
  const folders = [...new Set([cwd, build?.cwd ?? cwd])];
  // Without a build of the entry's own, dist/ may be what is run, and what changes.
  const skips = folders.flatMap((folder) => ["target", ...(build ? BUILD_OUTPUTS : [])].map((to) => join(folder, to)));
  const named = [command, ...args]
    .map((word) => resolve(cwd, word))
    .filter((path) => path !== process.execPath && isFile(path))
    .filter((path) => !build || !folders.some((folder) => isInFolder(path, folder)));
  return [...folders.map((root) => ({ root, skips })), ...named.map((root) => ({ root }))];
}

/** A path that exists is never read as a glob: a project may lie in "app (old)". */
export function globArea(glob: string, cwd: string): Area {
  const path = resolve(cwd, glob);
  if (existsSync(path)) return { root: path };
  const folder = nearestFolder(path);
  const { base, glob: rest } = picomatch.scan(slashed(relative(folder, path)));
  return { root: resolve(folder, base), globs: rest ? [rest] : undefined };
}

/** The folder itself, or the first one above the path that exists. */
export function nearestFolder(path: string): string {
  return (existsSync(path) && !isFile(path)) || dirname(path) === path ? path : nearestFolder(dirname(path));
}

/** Whether a folder may hold files of the area. Those above it have been asked already. */
export function leadsInto({ root, skips }: Area, folder: string): boolean {
  if (isInFolder(root, folder)) return true;
  if (!isInFolder(folder, root) || NEVER_SOURCES.has(basename(folder)) || skips?.includes(folder)) return false;
  return !MARKERS.some((name) => existsSync(join(folder, name)));
}

export function holds({ root, globs, except = [], skips = [] }: Area, file: string): boolean {
  if (!isInFolder(file, root) || skips.some((folder) => isInFolder(file, folder))) return false;
  if (except.some((glob) => excludes(glob, file))) return false;
  const way = slashed(relative(root, file));
  if (way.split("/").some((name) => NEVER_SOURCES.has(name))) return false;
  return globs ? picomatch.isMatch(way, globs, { dot: true }) : !CLUTTER.test(basename(way));
}

function excludes(glob: string, file: string): boolean {
  return holds(globArea(glob, sep), file);
}
