// The copies of earlier commits, kept between runs with what their builds made.

import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { textInFile } from "../../../base/folders.ts";
import { withLock } from "../../../base/lock.ts";
import { digestOf } from "../../../base/text/digest.ts";
import { messageOf } from "../../../base/text/words.ts";
import { UsageError } from "../../../model/diagnostic.ts";
import { IS_WINDOWS } from "../../../process/environment.ts";
import { type CommitContents, checkOut, contentsOfCommit, GitError, overlookEdit, trackedFiles } from "./git.ts";
import { isInside, Relocation } from "./relocate.ts";

const COPY_NAME = /^mcp-rigor-[\da-f]{16}$/;
const KEPT_UNUSED_MS = 30 * 24 * 60 * 60 * 1000;

/** Files that say what to build and start. In others, a text such as "/app" need not be a path. */
const BUILD_FILES = `*.sh *.bash *.cmd *.bat *.ps1 Makefile justfile package.json package-lock.json tsconfig*.json
  pyproject.toml requirements*.txt go.mod go.work Cargo.toml`.split(/\s+/);

/** The folder that holds a commit's files. One more tag or submodule makes another copy, which is built anew. */
export async function copyOf(root: string, commit: string): Promise<string> {
  const cache = cacheOutside(root);
  const source = await contentsOfCommit(root, commit);
  const folder = join(cache, `mcp-rigor-${digestOf(JSON.stringify(source)).slice(0, 16)}`);
  await withLock(folder, async () => {
    if (recall(folder, "commit") !== commit) {
      await rm(folder, { recursive: true, force: true });
      mkdirSync(folder);
      await checkOut(source, folder).catch((error) => {
        if (!(error instanceof GitError)) throw error;
        const fix = "Fetch what that commit needs.";
        throw new UsageError({ message: `The commit ${commit} cannot be checked out: ${messageOf(error)}`, fix });
      });
      await relocateBuildFiles(source, folder, new Relocation(root, folder));
      remember(folder, "commit", commit);
    }
    utimesSync(folder, new Date(), new Date());
  });
  await removeUnused(cache);
  return folder;
}

async function relocateBuildFiles(
  { submodules }: CommitContents,
  folder: string,
  relocation: Relocation,
): Promise<void> {
  for (const file of await trackedFiles(folder, BUILD_FILES)) {
    const text = lstatSync(file).isFile() ? readFileSync(file, "utf8") : "";
    if (relocation.rootIn(text) === text) continue;
    writeFileSync(file, relocation.rootIn(text));
    await overlookEdit(file);
  }
  for (const [path, source] of submodules) await relocateBuildFiles(source, join(folder, path), relocation);
}

/** What was noted of a copy, such as the build that it has had. */
export function recall(folder: string, name: string): string | undefined {
  return textInFile(join(folder, ".git", `mcp-rigor-${name}`));
}

export function remember(folder: string, name: string, text: string): void {
  writeFileSync(join(folder, ".git", `mcp-rigor-${name}`), text);
}

/** A copy below the repository would find today's `node_modules` above it. */
function cacheOutside(root: string): string {
  const { MCP_RIGOR_CACHE, XDG_CACHE_HOME, LOCALAPPDATA, HOME } = process.env;
  // The system's list of users is not asked, since a container's uid may not be in it.
  const caches = (IS_WINDOWS ? LOCALAPPDATA : XDG_CACHE_HOME) || (HOME && join(HOME, ".cache"));
  const usual = MCP_RIGOR_CACHE || (caches && join(caches, "mcp-rigor"));
  const uid = process.getuid?.() ?? 0;
  for (const candidate of [...(usual ? [resolve(usual)] : []), join(tmpdir(), `mcp-rigor-cache-${uid}`)]) {
    if (isInside(root, candidate)) continue;
    try {
      mkdirSync(candidate, { recursive: true, mode: 0o700 });
      // Whoever owns the folder decides what we run.
      if (statSync(candidate).uid === uid) return realpathSync(candidate);
    } catch {}
  }
  throw new UsageError({
    message: "There is no folder to keep the earlier commit in.",
    fix: "Set MCP_RIGOR_CACHE to a folder of your own, outside the repository.",
  });
}

async function removeUnused(cache: string): Promise<void> {
  for (const name of readdirSync(cache).filter((one) => COPY_NAME.test(one))) {
    const usedAt = statSync(join(cache, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - usedAt > KEPT_UNUSED_MS) await rm(join(cache, name), { recursive: true }).catch(() => {});
  }
}
