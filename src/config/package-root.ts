import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** A folder, then each one above it. */
export function foldersUpFrom(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(parent)];
}

/** The folder of this package, whether the code runs from src/ or from a bundle in dist/. */
export function packageRoot(): string {
  const here = dirname(fileURLToPath(import.meta.url));
  const root = foldersUpFrom(here).find((folder) => existsSync(join(folder, "schemas", "spec.schema.json")));
  if (root === undefined) throw new Error(`The package's own files are not in any folder above ${here}.`);
  return root;
}
