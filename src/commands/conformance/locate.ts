import { basename, join, resolve } from "node:path";
import { foldersUpFrom } from "../../base/folders.ts";
import { manifestIn } from "../../config/package-root.ts";
import { UsageError } from "../../model/diagnostic.ts";

export const SUITE_PACKAGE = "@modelcontextprotocol/conformance";
/** Its output and the needs of its scenarios are read as this version has them. */
export const SUITE_VERSION = "0.2.0-alpha.12";
export const SUITE_NAME = `${SUITE_PACKAGE} ${SUITE_VERSION}`;

/** The suite's own folder. `named` is that, or a folder where it was installed. Without it, `nearby` are searched upwards. */
export function findSuite(named: string | undefined, nearby: readonly string[]): string {
  const installedIn = (folder: string): string => join(folder, "node_modules", SUITE_PACKAGE);
  const folders = named ? [named, installedIn(named)] : nearby.flatMap(foldersUpFrom).map(installedIn);
  const pinned = folders.find((folder) => versionAt(folder) === SUITE_VERSION);
  if (pinned) return pinned;
  const other = folders.find(versionAt);
  throw new UsageError({
    message: other
      ? `${other} is version ${versionAt(other)}, and conformance needs ${SUITE_VERSION}.`
      : `${SUITE_PACKAGE} is not installed${named ? ` in ${named}` : ""}.`,
    fix: `Run: npm install --save-dev --save-exact ${SUITE_PACKAGE}@${SUITE_VERSION} (or name its folder with --suite-dir)`,
  });
}

/** The Node to run it with. A bare name is looked up on PATH. */
export function nodeFrom(named: string | undefined, cwd: string): string {
  if (!named) return process.execPath;
  return basename(named) === named ? named : resolve(cwd, named);
}

function versionAt(folder: string): string | undefined {
  const { name, version } = manifestIn(folder);
  return name === SUITE_PACKAGE ? String(version) : undefined;
}
