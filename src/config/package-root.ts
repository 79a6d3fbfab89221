import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { attempt } from "../base/attempt.ts";
import { foldersUpFrom } from "../base/folders.ts";

/** The folder of this package, whether the code runs from src/ or from a bundle in dist/. */
export function packageRoot(): string {
  const here = dirname(fileURLToPath(import.meta.url));
  const root = foldersUpFrom(here).find((folder) => existsSync(join(folder, "schemas", "spec.schema.json")));
  if (root === undefined) throw new Error(`The package's own files are not in any folder above ${here}.`);
  return root;
}

interface Manifest {
  name?: unknown;
  version?: unknown;
  dependencies?: object;
  devDependencies?: object;
  workspaces?: unknown;
  "mcp-rigor"?: { specs?: unknown };
}

/** A folder's `package.json`. Empty where it has none that can be read. */
export function manifestIn(folder: string): Manifest {
  return attempt(() => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"))) ?? {};
}
