// What a copy of a server's project holds. No link inside it leads out, since a write through one would change the real file.

import { existsSync, lstatSync, realpathSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, parse, relative } from "node:path";
import { foldersUpFrom, isInFolder, pathsInFolder } from "../../base/folders.ts";
import { HOME_VARIABLE } from "./home.ts";
import type { TreeEntries, TreeEntry } from "./tree.ts";

const PROJECT_MARKS = ["package.json", "node_modules", "pyproject.toml", "go.mod", "Cargo.toml", ".git"];
const MOST_ENTRIES = 20_000;
const MOST_BYTES = 1024 ** 3;

/** Installed packages and build caches: large, and not the server's state. */
export function isPackagesOrCache(path: string): boolean {
  const isMarked = ["pyvenv.cfg", "CACHEDIR.TAG"].some((mark) => existsSync(join(path, mark)));
  return isMarked || ["node_modules", "__pycache__"].includes(basename(path));
}

/** The files of the project round a working folder. */
export class ProjectFiles {
  readonly root: string;
  /** By path from the root, those nearest the working folder first. */
  readonly #entries: TreeEntries = new Map([["", { kind: "folder" }]]);
  /** Folders that are used where they are. */
  readonly #installed: string[] = [];
  readonly #isWhole: boolean;
  #bytes = 0;
  /** It was too large, and the rest is missing. */
  isCut = false;

  /** Unless it `isWhole`, it leaves out installed packages, and the inner projects that have their own. */
  constructor(cwd: string, isWhole: boolean) {
    this.#isWhole = isWhole;
    this.root = nearestWith(cwd, PROJECT_MARKS) ?? cwd;
    if (isCommonFolder(this.root)) {
      this.#installed.push(this.root);
      return;
    }
    const way = foldersUpFrom(cwd).filter((folder) => isInFolder(folder, this.root));
    for (const folder of way.toReversed()) this.#entries.set(relative(this.root, folder), { kind: "folder" });
    for (const start of way) {
      const queue = [start];
      for (const folder of queue) queue.push(...this.#read(folder));
    }
  }

  /** Whether a whole copy would hold more. */
  get isPartial(): boolean {
    return !this.#isWhole && !isCommonFolder(this.root) && (this.isCut || this.#installed.length > 0);
  }

  /** Whether an existing path has its counterpart in a copy. */
  covers(path: string): boolean {
    const real = realpathSync(path);
    return (
      isInFolder(real, this.root) && !this.#installed.some((one) => isInFolder(path, one) || isInFolder(real, one))
    );
  }

  /** A copy has the project's whole path, below `base`. */
  placeIn(base: string, path: string): string {
    return join(base, relative(parse(path).root, path));
  }

  entriesIn(base: string): TreeEntries {
    const copy = this.placeIn(base, this.root);
    const placed = (entry: TreeEntry): TreeEntry =>
      entry.kind === "link" ? { kind: "link", target: join(copy, entry.target) } : { ...entry };
    return new Map([...this.#entries].map(([name, entry]) => [join(copy, name), placed(entry)]));
  }

  /** Links above the copy, where no generated value reaches: to the repository's other folders, and to Node's packages. */
  linksIn(base: string): TreeEntries {
    const above = foldersAbove(this.root);
    const top = nearestWith(this.root, [".git"]) ?? dirname(this.root);
    const links = new Map<string, string>();
    for (const folder of above.filter((one) => isInFolder(one, top) && !isCommonFolder(one))) {
      for (const path of pathsInFolder(folder)) {
        const isLinked = ![".git", "node_modules"].includes(basename(path)) && !isInFolder(this.root, path);
        if (isLinked) links.set(this.placeIn(base, path), path);
      }
    }
    // Node looks for packages in each folder above, so they are found in the same order when moved up by one.
    const slots = foldersAbove(this.placeIn(base, this.root));
    for (const [at, folder] of [this.root, ...above].entries()) {
      const packages = join(folder, "node_modules");
      if (existsSync(packages)) links.set(join(slots[at] as string, "node_modules"), packages);
    }
    return new Map([...links].map(([path, target]) => [path, { kind: "link", target }]));
  }

  /** Adds what a folder holds, and gives the folders among that. */
  #read(folder: string): string[] {
    return pathsInFolder(folder).filter((path) => {
      const name = relative(this.root, path);
      // A copy of .git may name the real repository.
      if (this.#entries.has(name) || basename(path) === ".git") return false;
      this.isCut ||= !this.#isWhole && (this.#entries.size >= MOST_ENTRIES || this.#bytes > MOST_BYTES);
      const entry = this.isCut ? undefined : this.#entryAt(path);
      if (entry) this.#entries.set(name, entry);
      return entry?.kind === "folder";
    });
  }

  #entryAt(path: string): TreeEntry | undefined {
    if (!existsSync(path)) return undefined;
    const stats = statSync(path);
    if (stats.isDirectory() && !this.#isWhole && (isPackagesOrCache(path) || hasOwnPackages(path))) {
      if (basename(path) !== "__pycache__") this.#installed.push(path);
      return undefined;
    }
    if (lstatSync(path).isSymbolicLink()) {
      const real = realpathSync(path);
      if (isInFolder(real, this.root)) return { kind: "link", target: relative(this.root, real) };
      const isLoop = foldersAbove(path).some((folder) => isInFolder(realpathSync(folder), real));
      if (isLoop || isCommonFolder(real)) return undefined;
    }
    if (stats.isDirectory())
      return /^mcp-rigor-\w{6}$/.test(basename(path)) && isInFolder(path, tmpdir()) ? undefined : { kind: "folder" };
    this.#bytes += stats.size;
    return stats.isFile() ? { kind: "copy", source: path, modified: stats.mtime } : undefined;
  }
}

function hasOwnPackages(folder: string): boolean {
  return ["node_modules", ".venv", "target/CACHEDIR.TAG"].some((name) => existsSync(join(folder, name)));
}

/** The home, the temporary folder and those above them are nobody's project. */
function isCommonFolder(folder: string): boolean {
  const home = process.env[HOME_VARIABLE];
  const isProject = PROJECT_MARKS.some((mark) => existsSync(join(folder, mark)));
  return [home, tmpdir()].some((one) => {
    const real = one && existsSync(one) && realpathSync(one);
    return real && (real === folder || (!isProject && isInFolder(real, folder) && foldersAbove(folder).length < 2));
  });
}

export function nearestWith(start: string, names: string[]): string | undefined {
  for (const folder of foldersUpFrom(start)) {
    if (isCommonFolder(folder)) return undefined;
    if (names.some((name) => existsSync(join(folder, name)))) return folder;
  }
  return undefined;
}

function foldersAbove(path: string): string[] {
  return foldersUpFrom(path).slice(1);
}
