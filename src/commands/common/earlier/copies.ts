// The copies of earlier commits, kept between runs with what their builds made.

import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { rm } from "node:fs/promises";
import { homedir, tmpdir, userInfo } from "node:os";
import { join, resolve } from "node:path";
import { messageOf } from "../../../base/text/words.ts";
import { withLock } from "../../../config/write/lock.ts";
import { UsageError } from "../../../model/diagnostic.ts";
import { IS_WINDOWS } from "../../../process/environment.ts";
import { checkOut, GitError } from "./git.ts";
import { isInside } from "./relocate.ts";

const COPY_NAME = /^mcp-rigor-[\da-f]{16}$/;
const KEPT_UNUSED_MS = 30 * 24 * 60 * 60 * 1000;

/** The folder that holds a commit's files. */
export async function copyOf(root: string, commit: string): Promise<string> {
  const cache = cacheOutside(root);
  const folder = join(cache, `mcp-rigor-${commit.slice(0, 16)}`);
  await withLock(`${folder}.lock`, async () => {
    if (recall(folder, "commit") !== commit) {
      await rm(folder, { recursive: true, force: true });
      mkdirSync(folder);
      await checkOut(root, commit, folder).catch((error) => {
        if (!(error instanceof GitError)) throw error;
        const fix = "Fetch what that commit needs, its submodules too.";
        throw new UsageError({ message: `The commit ${commit} cannot be checked out: ${messageOf(error)}`, fix });
      });
      remember(folder, "commit", commit);
    }
    utimesSync(folder, new Date(), new Date());
  });
  await removeUnused(cache);
  return folder;
}

/** What was noted of a copy, such as the build that it has had. */
export function recall(folder: string, name: string): string | undefined {
  const file = join(folder, ".git", `mcp-rigor-${name}`);
  return existsSync(file) ? readFileSync(file, "utf8") : undefined;
}

export function remember(folder: string, name: string, text: string): void {
  writeFileSync(join(folder, ".git", `mcp-rigor-${name}`), text);
}

/** A copy below the repository would find today's `node_modules` above it. */
function cacheOutside(root: string): string {
  const { MCP_RIGOR_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const usual = join((IS_WINDOWS ? LOCALAPPDATA : XDG_CACHE_HOME) || join(homedir(), ".cache"), "mcp-rigor");
  const { uid } = IS_WINDOWS ? { uid: 0 } : userInfo();
  for (const candidate of [resolve(MCP_RIGOR_CACHE || usual), join(tmpdir(), `mcp-rigor-cache-${uid}`)]) {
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
