import { copyFileSync, existsSync, realpathSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { execa } from "execa";
import { shellLine } from "../../../base/text/words.ts";
import { UsageError } from "../../../model/diagnostic.ts";
import { isInside } from "./relocate.ts";

// A git hook sets these for the user's repository and index, and they would follow us into the copy.
const OF_A_HOOK = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined, GIT_PREFIX: undefined };
const WHOLE_TREE = ["-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false"];
const SUBMODULE = /^160000 commit (\w+)\t(.*)$/s;

/** All that a copy is made of. */
export interface CommitContents {
  root: string;
  commit: string;
  /** The tags that lead up to the commit, as commands for `git update-ref --stdin`. */
  tags: string;
  submodules: [path: string, source: CommitContents][];
}

export class GitError extends Error {}

async function git(cwd: string, args: string[], env: Record<string, string> = {}, input = ""): Promise<string> {
  const outcome = await execa("git", args, { cwd, env: { ...OF_A_HOOK, ...env }, input, reject: false });
  if (!outcome.failed) return outcome.stdout;
  if (outcome.code === "ENOENT") {
    throw new UsageError({ message: "--against git:REF needs git, which is not on PATH.", fix: "Install git." });
  }
  const message = outcome.stderr.trim() || `git ${args[0]} failed`;
  // For a checkout of another owner, git itself gives the cause and the fix.
  throw message.includes("safe.directory") ? new UsageError({ message }) : new GitError(message);
}

function gitOrNothing(cwd: string, args: string[]): Promise<string | undefined> {
  return git(cwd, args).catch((error) => (error instanceof GitError ? undefined : Promise.reject(error)));
}

/**
 * The top folder of the repository in which a ref is meant, for a server in `folder`. For one in a submodule that is the
 * repository that holds `registryFolder` too. Rejects with a `GitError` where there is none.
 */
export async function repositoryOf(folder: string, registryFolder: string): Promise<string> {
  const own = realpathSync(await git(folder, ["rev-parse", "--show-toplevel"]));
  for (let root = own; root !== ""; root = await git(root, ["rev-parse", "--show-superproject-working-tree"])) {
    if (isInside(realpathSync(root), registryFolder)) return realpathSync(root);
  }
  return own;
}

function findCommit(root: string, name: string): Promise<string | undefined> {
  return gitOrNothing(root, ["rev-parse", "--verify", "--quiet", `${name}^{commit}`]);
}

/** Rejects with a `UsageError`. It never fetches: that would change the user's repository. */
export async function commitOf(root: string, ref: string): Promise<string> {
  const commit = await findCommit(root, ref);
  if (commit) return commit;
  const message = `The repository in ${root} has no commit "${ref}".`;
  if (await findCommit(root, `origin/${ref}`)) {
    throw new UsageError({ message, fix: `Did you mean git:origin/${ref}?` });
  }
  if ((await gitOrNothing(root, ["rev-parse", "--is-shallow-repository"])) !== "true") {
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

/** It asks in the path's own folder, which may be a submodule's. */
export async function isIgnored(path: string): Promise<boolean> {
  return (await gitOrNothing(dirname(path), ["check-ignore", "--quiet", "--", basename(path)])) !== undefined;
}

/** The paths of the tracked files that have one of these names, in any folder. */
export async function trackedFiles(root: string, names: string[]): Promise<string[]> {
  const patterns = names.map((name) => `:(glob)**/${name}`);
  const listed = await git(root, ["ls-files", "-z", "--", ...patterns]);
  return listed.split("\0").flatMap((path) => (path ? join(root, path) : []));
}

/** Keeps `git describe --dirty` from telling of a file that was edited in the copy. */
export async function overlookEdit(file: string): Promise<void> {
  await git(dirname(file), ["update-index", "--assume-unchanged", "--", basename(file)]);
}

/** Rejects with a `UsageError` where a submodule lacks its commit. */
export async function contentsOfCommit(root: string, commit: string): Promise<CommitContents> {
  const submodules: CommitContents["submodules"] = [];
  const hasAny = (await gitOrNothing(root, ["cat-file", "-e", `${commit}:.gitmodules`])) !== undefined;
  for (const line of hasAny ? (await git(root, ["ls-tree", "-r", "-z", commit])).split("\0") : []) {
    const [, inner, path] = SUBMODULE.exec(line) ?? [];
    // One that is not checked out today is not needed today either.
    if (!inner || !path || !existsSync(join(root, path, ".git"))) continue;
    if (!(await findCommit(join(root, path), inner))) {
      const fix = `Run \`${shellLine(["git", "-C", join(root, path), "fetch", "origin", inner])}\`.`;
      throw new UsageError({ message: `The submodule ${path} lacks the commit ${inner}, which it had then.`, fix });
    }
    submodules.push([path, await contentsOfCommit(join(root, path), inner)]);
  }
  const format = "--format=create %(refname) %(objectname)";
  return {
    root,
    commit,
    submodules,
    tags: await git(root, ["for-each-ref", `--merged=${commit}`, format, "refs/tags"]),
  };
}

/**
 * Fills an empty folder with a commit. The folder is a repository of its own, since builds ask git for a version. It
 * borrows the objects, so the user's repository gains no worktree and its index is not touched.
 */
export async function checkOut({ root, commit, tags, submodules }: CommitContents, folder: string): Promise<void> {
  const pathOf = async (name: string): Promise<string> =>
    resolve(root, await git(root, ["rev-parse", "--git-path", name]));
  await git(folder, ["init", "--quiet", "--template=", ...(commit.length > 40 ? ["--object-format=sha256"] : [])]);
  writeFileSync(join(folder, ".git/objects/info/alternates"), `${await pathOf("objects")}\n`);
  const shallow = await pathOf("shallow");
  if (existsSync(shallow)) copyFileSync(shallow, join(folder, ".git/shallow"));
  await git(folder, ["update-ref", "--no-deref", "--stdin"], {}, `update HEAD ${commit}\n${tags && `${tags}\n`}`);

  // The user's repository writes the files, since it knows its filters and where a partial clone's objects are.
  const env = { GIT_INDEX_FILE: join(folder, ".git/index") };
  const inCopy = [...WHOLE_TREE, `--git-dir=${await git(root, ["rev-parse", "--absolute-git-dir"])}`, "--work-tree=."];
  await git(folder, [...inCopy, "read-tree", "--no-recurse-submodules", commit], env);
  await git(folder, [...inCopy, "checkout-index", "--all", "--index"], env);
  for (const [path, source] of submodules) await checkOut(source, join(folder, path));
}
