import { isAbsolute, relative, sep } from "node:path";

/** True of the folder itself too. Links are not followed. */
export function isInFolder(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}
