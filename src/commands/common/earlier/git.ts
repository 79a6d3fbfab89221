import { copyFileSync, existsSync, realpathSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { shellLine } from "../../../base/text/words.ts";
import { UsageError } from "../../../model/diagnostic.ts";

// A git hook sets these for the user's repository and index, and they would follow us into the copy.
const OF_A_HOOK = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined, GIT_PREFIX: undefined };
const WHOLE_TREE = ["-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false"];
const SUBMODULE = /^160000 commit (\w+)\t(.*)$/s;

async function git(cwd: string, args: string[], env: Record<string, string> = {}): Promise<string> {
  const outcome = await execa("git", args, { cwd, env: { ...OF_A_HOOK, ...env }, stdin: "ignore", reject: false });
  if (!outcome.failed) return outcome.stdout;
  if (outcome.code === "ENOENT") {
    throw new UsageError({ message: "--against git:REF needs git, which is not on PATH.", fix: "Install git." });
  }
  throw new GitError(outcome.stderr.trim() || `git ${args[0]} failed`);
}

export class GitError extends Error {}

function attempt(cwd: string, args: string[]): Promise<string | undefined> {
  return git(cwd, args).catch((error) => (error instanceof GitError ? undefined : Promise.reject(error)));
}

/** The top folder of the repository that holds `folder`. Rejects with a `GitError` where there is none. */
export async function repositoryOf(folder: string): Promise<string> {
  return realpathSync(await git(folder, ["rev-parse", "--show-toplevel"]));
}

/** Rejects with a `UsageError`. It never fetches: that would change the user's repository. */
export async function commitOf(root: string, ref: string): Promise<string> {
  const find = (name: string): Promise<string | undefined> =>
    attempt(root, ["rev-parse", "--verify", "--quiet", `${name}^{commit}`]);
  const commit = await find(ref);
  if (commit) return commit;
  const message = `The repository in ${root} has no commit "${ref}".`;
  if (await find(`origin/${ref}`)) throw new UsageError({ message, fix: `Did you mean git:origin/${ref}?` });
  if ((await attempt(root, ["rev-parse", "--is-shallow-repository"])) !== "true") {
    throw new UsageError({ message, fix: "Name a branch, a tag or a commit, as in git:main, or fetch it first." });
  }
  const fetch = shellLine(["git", "fetch", "--depth", "1", "origin", ref.replace(/^origin\//, "")]);
  throw new UsageError({
    message: `${message} It is a shallow clone.`,
    fix: /[~^]/.test(ref)
      ? "Run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`."
      : `Run \`${fetch}\` and compare with git:FETCH_HEAD, or give actions/checkout \`fetch-depth: 0\`.`,
  });
}

export async function isIgnored(root: string, path: string): Promise<boolean> {
  return (await attempt(root, ["check-ignore", "--quiet", "--", path])) !== undefined;
}

/**
 * Fills an empty folder with a commit. The folder is a repository of its own, since builds ask git for a version. It
 * borrows the objects, so the user's repository gains no worktree and its index is not touched.
 */
export async function checkOut(root: string, commit: string, folder: string): Promise<void> {
  const pathOf = async (name: string): Promise<string> =>
    resolve(root, await git(root, ["rev-parse", "--git-path", name]));
  await git(folder, ["init", "--quiet", "--template=", ...(commit.length > 40 ? ["--object-format=sha256"] : [])]);
  writeFileSync(join(folder, ".git/objects/info/alternates"), `${await pathOf("objects")}\n`);
  writeFileSync(join(folder, ".git/HEAD"), `${commit}\n`);
  const shallow = await pathOf("shallow");
  if (existsSync(shallow)) copyFileSync(shallow, join(folder, ".git/shallow"));

  // The user's repository writes the files, since it knows its filters and where a partial clone's objects are.
  const env = { GIT_INDEX_FILE: join(folder, ".git/index") };
  const inCopy = [...WHOLE_TREE, `--git-dir=${await git(root, ["rev-parse", "--absolute-git-dir"])}`, "--work-tree=."];
  await git(folder, [...inCopy, "read-tree", "--no-recurse-submodules", commit], env);
  await git(folder, [...inCopy, "checkout-index", "--all", "--index"], env);

  if (!existsSync(join(folder, ".gitmodules"))) return;
  for (const line of (await git(root, ["ls-tree", "-r", "-z", commit])).split("\0")) {
    const [, inner, path] = SUBMODULE.exec(line) ?? [];
    // One that is not checked out today is not needed today either.
    if (inner && path && existsSync(join(root, path, ".git")))
      await checkOut(join(root, path), inner, join(folder, path));
  }
}
