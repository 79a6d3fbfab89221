// Finds the commit that a pull request would be merged into, for the action to compare with.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const NAME_LENGTH = 12;

function git(...args) {
  const { status, stdout } = spawnSync("git", args, { encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}

/** Under `pull_request_target` the checkout is the base itself, and there would be nothing to compare. */
export function isPullRequest() {
  return process.env.GITHUB_EVENT_NAME === "pull_request";
}

/** The base's short name, or undefined. It is fetched if need be: `origin` is the base's repository, also for a fork. */
export function baseOfPullRequest() {
  const { GITHUB_EVENT_PATH: path = "", GITHUB_BASE_REF: branch } = process.env;
  const { base, head } = (existsSync(path) && JSON.parse(readFileSync(path, "utf8")).pull_request) || {};
  // The usual checkout is a trial merge. Its first parent may be newer than the base that the event names.
  const header = git("cat-file", "commit", "HEAD")?.split("\n\n")[0] ?? "";
  const [first, second] = [...header.matchAll(/^parent (\w+)$/gm)].map(([, parent]) => parent);
  const wanted = (second && second === head?.sha ? first : base?.sha) ?? (branch && `refs/heads/${branch}`);
  if (!wanted) return undefined;

  const find = (name) => git("rev-parse", "--verify", "--quiet", `--short=${NAME_LENGTH}`, `${name}^{commit}`);
  const depth = git("rev-parse", "--is-shallow-repository") === "true" ? ["--depth=1"] : [];
  const fetch = () => git("fetch", "--quiet", "--no-tags", ...depth, "origin", wanted) !== undefined;
  return find(wanted) ?? (fetch() ? find("FETCH_HEAD") : undefined);
}
