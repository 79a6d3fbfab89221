// What a workflow has to know of the repository round a project.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { foldersUpFrom, realPathOf } from "../../base/folders.ts";
import { manifestIn } from "../../config/package-root.ts";
import type { Implementation } from "../../model/implementation.ts";
import { RUNNER } from "../../model/package.ts";
import { programOf } from "../common/earlier/program.ts";
import { Relocation, withEnvironment } from "../common/earlier/relocate.ts";

/** What the workflow compares a server with: its own past on a pull request, or the other servers. */
export type Counterpart = "base" | "others" | undefined;

/** The top of the repository, which is where GitHub reads workflows and starts their paths. */
export function repositoryRootOf(cwd: string): string {
  return foldersUpFrom(cwd).find((folder) => existsSync(join(folder, ".git"))) ?? cwd;
}

/** Where npm installs for the project: at the top of its workspaces, or else in the nearest package. */
export function npmFolderOf(cwd: string): string | undefined {
  const above = foldersUpFrom(cwd).filter((folder) => folder.length >= repositoryRootOf(cwd).length);
  const packages = above.filter((folder) => existsSync(join(folder, "package.json")));
  const top = packages.find((folder) => manifestIn(folder).workspaces || existsSync(join(folder, "package-lock.json")));
  return top !== undefined && manifestIn(top).workspaces ? top : packages[0];
}

export function dependsOnRunner(cwd: string): boolean {
  return [cwd, npmFolderOf(cwd) ?? cwd]
    .map(manifestIn)
    .some(({ dependencies, devDependencies }) => RUNNER.name in { ...dependencies, ...devDependencies });
}

/** A lone server has only its own past to be compared with, and only if its code is in the repository. */
export function counterpartOf(columns: readonly Implementation[], cwd: string): Counterpart {
  const servers = columns.filter(({ role }) => role === "server");
  const [first] = servers;
  if (servers.some(({ entryId }) => entryId !== first?.entryId)) return "others";
  if (first?.command === undefined) return undefined;
  const { command, args, env, cwd: folder } = first;
  const root = realPathOf(repositoryRootOf(cwd));
  const launch = {
    words: [command, ...args].map(withEnvironment),
    cwd: folder,
    env: { PATH: process.env.PATH ?? "", ...env },
  };
  return programOf(launch, new Relocation(root, root)).isOwn ? "base" : undefined;
}
