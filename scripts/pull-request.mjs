// Finds the commit that a pull request would be merged into, for the action to compare with.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

const NAME_LENGTH = 12;
const FETCH_ALL = "Give actions/checkout `fetch-depth: 0`, or set `against: none`.";

export class FetchError extends Error {}

function git(cwd, ...args) {
  const { status, stdout, stderr } = spawnSync("git", args, { cwd, encoding: "utf8", maxBuffer: Infinity });
  // For a checkout of another owner, as in a container job, git itself gives the cause and the fix.
  if (status !== 0 && stderr?.includes("safe.directory")) throw new FetchError(stderr.trim());
  return status === 0 ? stdout.trim() : undefined;
}

/** Under `pull_request_target` the checkout is the base itself, and there would be nothing to compare. */
export function isPullRequest() {
  return process.env.GITHUB_EVENT_NAME === "pull_request";
}

/** The base's short name. `origin` is the base's repository, also for a fork. Throws a `FetchError`. */
export function baseOfPullRequest() {
  const { GITHUB_EVENT_PATH: path = "", GITHUB_BASE_REF: branch } = process.env;
  const { base, head } = (existsSync(path) && JSON.parse(readFileSync(path, "utf8")).pull_request) || {};
  // The usual checkout is a trial merge. Its first parent may be newer than the base that the event names.
  const header = git(".", "cat-file", "commit", "HEAD")?.split("\n\n")[0] ?? "";
  const [first, second] = [...header.matchAll(/^parent (\w+)$/gm)].map(([, parent]) => parent);
  const wanted = (second && second === head?.sha ? first : base?.sha) ?? (branch && `refs/heads/${branch}`);
  const root = git(".", "rev-parse", "--show-toplevel");
  if (!wanted || !root) throw new FetchError(`The pull request's base cannot be found. ${FETCH_ALL}`);
  return fetched(root, wanted, "The pull request's base");
}

/** The short name of a commit. It is fetched if need be, and so are its commits of the submodules that are checked out. */
function fetched(root, wanted, what) {
  const find = (name) => git(root, "rev-parse", "--verify", "--quiet", `--short=${NAME_LENGTH}`, `${name}^{commit}`);
  const depth = git(root, "rev-parse", "--is-shallow-repository") === "true" ? ["--depth=1"] : [];
  const fetch = () => git(root, "fetch", "--quiet", "--no-tags", "--no-recurse-submodules", ...depth, "origin", wanted);
  const commit = find(wanted) ?? (fetch() === undefined ? undefined : find("FETCH_HEAD"));
  if (!commit) throw new FetchError(`${what} cannot be fetched. ${FETCH_ALL}`);
  for (const line of git(root, "ls-tree", "-r", "-z", commit)?.split("\0") ?? []) {
    const [, inner, path] = /^160000 commit (\w+)\t(.*)$/s.exec(line) ?? [];
    if (inner && existsSync(join(root, path, ".git"))) fetched(join(root, path), inner, `The base's commit of ${path}`);
  }
  return commit;
}
