import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { attempt } from "./attempt.ts";

/** True of the folder itself too. Links are not followed. */
export function isInFolder(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** A folder, then each one above it. */
export function foldersUpFrom(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(parent)];
}

/** The path without links in the part of it that exists. */
export function realPathOf(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  return dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path));
}

export function isFile(path: string): boolean {
  return attempt(() => statSync(path).isFile()) ?? false;
}

export function isFolder(path: string): boolean {
  return attempt(() => statSync(path).isDirectory()) ?? false;
}

/** The paths of what a folder holds. Empty where it cannot be read. */
export function pathsInFolder(folder: string): string[] {
  return attempt(() => readdirSync(folder).map((name) => join(folder, name))) ?? [];
}

/** A path with slashes on every system, as reports, globs and users' files have it. */
export function slashed(path: string): string {
  return path.replaceAll(sep, "/");
}

/** Undefined where the file cannot be read. */
export function textInFile(path: string): string | undefined {
  return attempt(() => readFileSync(path, "utf8"));
}
