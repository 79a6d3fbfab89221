import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { foldersUpFrom, packageRoot } from "../package-root.ts";

export const PACK = "pack:";

/**
 * The absolute path of `pack:core` or `pack:NPM_PACKAGE`, either with an optional `/PATH` inside it. A package keeps
 * its specs in specs/, or where `"mcp-rigor": { "specs": … }` in its package.json says.
 */
export function findPack(source: string, from: string): string | undefined {
  const [, name, inside = ""] = /^((?:@[\w.-]+\/)?\w[\w.-]*)(?:\/(.*))?$/.exec(source.slice(PACK.length)) ?? [];
  if (name === undefined) return undefined;
  if (name === "core") return join(packageRoot(), "specs", "core", inside);
  // Node's resolver would refuse a package that exports no code.
  const root = foldersUpFrom(from)
    .map((folder) => join(folder, "node_modules", name))
    .find((folder) => existsSync(join(folder, "package.json")));
  return root && join(root, specsFolderOf(root), inside);
}

function specsFolderOf(root: string): string {
  try {
    const named: unknown = JSON.parse(readFileSync(join(root, "package.json"), "utf8"))["mcp-rigor"]?.specs;
    return typeof named === "string" ? named : "specs";
  } catch {
    return "specs";
  }
}
