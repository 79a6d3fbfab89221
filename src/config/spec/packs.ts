import { existsSync } from "node:fs";
import { join } from "node:path";
import { foldersUpFrom } from "../../base/folders.ts";
import { manifestIn, packageRoot } from "../package-root.ts";
import { isModule } from "../read/open.ts";

export const PACK = "pack:";

/**
 * The absolute path of `pack:core` or `pack:NPM_PACKAGE`, either with an optional `/PATH` inside it. A package keeps
 * its specs in specs/, or where `"mcp-rigor": { "specs": … }` in its package.json says.
 */
export function findPack(source: string, from: string): string | undefined {
  const [, name, inside = ""] = /^((?:@[\w.-]+\/)?\w[\w.-]*)(?:\/(.*))?$/.exec(source.slice(PACK.length)) ?? [];
  if (name === undefined) return undefined;
  if (name === "core") return within(join(packageRoot(), "specs", "core"), inside);
  // Node's resolver would refuse a package that exports no code.
  const root = foldersUpFrom(from)
    .map((folder) => join(folder, "node_modules", name))
    .find((folder) => existsSync(join(folder, "package.json")));
  return root && within(join(root, specsFolderOf(root)), inside);
}

/** A file is found without its ending too, as in `pack:core/files`. */
function within(folder: string, inside: string): string {
  const path = join(folder, inside);
  return ["", ".yaml", ".yml", ".json"].map((ending) => path + ending).find((file) => existsSync(file)) ?? path;
}

function specsFolderOf(root: string): string {
  const named = manifestIn(root)["mcp-rigor"]?.specs;
  // Only the user can name a module, since it is run.
  return typeof named === "string" && !isModule(named) ? named : "specs";
}
