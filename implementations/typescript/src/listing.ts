import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Place } from "./place.ts";
import { byCodePoint } from "./text.ts";

export interface Entry {
  path: string;
  type: "file" | "directory" | "symlink";
  size: number;
}

export function listFolder(folder: Place, recursive: boolean): Entry[] {
  const directory = folder.directory();
  const entries = folder.attempt(() => [...walk(directory, "", recursive)]);
  return entries.sort((left, right) => byCodePoint(left.path, right.path));
}

function* walk(directory: string, prefix: string, recursive: boolean): Generator<Entry> {
  for (const child of readdirSync(directory, { withFileTypes: true })) {
    const path = prefix + child.name;
    const real = join(directory, child.name);
    if (child.isSymbolicLink()) {
      yield { path, type: "symlink", size: 0 };
    } else if (child.isDirectory()) {
      yield { path, type: "directory", size: 0 };
      if (recursive) yield* walk(real, `${path}/`, recursive);
    } else {
      yield { path, type: "file", size: lstatSync(real, { throwIfNoEntry: false })?.size ?? 0 };
    }
  }
}
