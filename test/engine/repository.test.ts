import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { loadSpecs } from "../../src/config/specs.ts";
import { seedSandbox } from "../../src/engine/sandbox/seed.ts";
import { snapshot } from "../../src/engine/sandbox/snapshot.ts";
import { OTHER_REPOSITORIES, REPOSITORY } from "../../src/json-schema/values/sample-files.ts";
import { DEFAULT_LIMITS } from "../../src/model/limits.ts";
import { project, ROOT } from "../support/cli.ts";
import { testNeeding } from "../support/needs.ts";

const withGit = testNeeding("git", spawnSync("git", ["--version"]).status === 0);

function seeded(files) {
  const cwd = join(project({}).dir, "sandbox");
  seedSandbox(cwd, { files }, () => undefined);
  const git = (line, date = "2025-01-01T00:00:00Z") => {
    const env = { PATH: process.env.PATH, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    return execFileSync("git", line.split(" "), { cwd, env, encoding: "utf8", stdio: "pipe" });
  };
  return { git, state: () => snapshot(cwd, DEFAULT_LIMITS) };
}

withGit("git reads a seeded repository as it was described", () => {
  const { git, state } = seeded(REPOSITORY);
  expect(git("fsck --strict --no-dangling")).toBe("");
  expect(git("status --short")).toBe("MM notes.md\n?? a.txt\n");
  expect(git("log --format=%s%d")).toBe("Third (HEAD -> main)\nSecond é\nFirst (tag: v1.0)\n");
  expect(git("branch --all --format=%(refname:short)")).toBe("feature\nmain\norigin/main\n");
  expect(state()[".git/index"].text).toBe(git("ls-files --stage"));
  expect(OTHER_REPOSITORIES.map((files) => seeded(files).git("status"))).toEqual(
    ["working tree clean", "Not currently on any branch", "still merging", "new file", "No commits yet"].map((words) =>
      expect.stringContaining(words),
    ),
  );
});

withGit("two repositories are compared by what they hold, and not by when it was done", () => {
  const after = (lines, date?) => {
    const { git, state } = seeded(REPOSITORY);
    for (const line of lines) git(line, date);
    return state();
  };
  const twice = ["commit -m one", "add a.txt", "commit -m two"];
  const usual = after(twice);
  expect(after(["status", ...twice, "pack-refs --all"], "2026-02-02T00:00:00Z")).toEqual(usual);
  expect(after(twice.with(0, "commit -m other"))).not.toEqual(usual);
  expect(after(twice.with(1, "add ."))).not.toEqual(usual);
  expect(after([...twice, "branch more"])).not.toEqual(usual);
  expect(after([...twice, "checkout -q --detach"])).not.toEqual(usual);
});

test("a server that will not start without a repository is given one", async () => {
  const library = pathToFileURL(join(ROOT, "fixtures/servers/lib/serve.mjs"));
  const source = `import { existsSync } from "node:fs";
    import { serve } from "${library}";
    if (!existsSync(process.env.REPO + "/.git/HEAD")) throw new Error("Not a git repository");
    serve({ tools: { t: () => "done" } });`;
  const entry = (id, REPO) => ({ id, command: process.execPath, args: ["server.mjs"], env: { REPO } });
  const app = project({
    "server.mjs": source,
    "mcp-rigor.yaml": { version: 1, implementations: [entry("a", "${sandbox}"), entry("elsewhere", "none")] },
    "specs/a.yaml": { version: 1, tools: [{ name: "t", testCases: [{ name: "c", input: {} }] }] },
  });
  const { results } = await app.run(["test"]);
  expect(results.implementations.map(({ status }) => status)).toEqual(["ran", "error"]);
  expect(results.cases[0].cells.a.status).toBe("passed");
});

test.each([
  [{ repo: { git: {} } }, "cannot hold a repository"],
  [{ ".git": { git: { commits: [{ message: "a", branch: "../x" }] } } }, "cannot name a branch"],
  [{ ".git": { git: { staged: { "../x": "" } } } }, "not a relative path inside the sandbox"],
  [{ ".git": { git: { staged: { ".git/hooks/a": "" } } } }, "Git cannot track"],
  [{ ".git": { git: { merging: "x" } } }, 'No commit is on the branch "x"'],
])("a spec with the files %j is refused", async (files, message) => {
  const { dir } = project({ "a.yaml": { version: 1, tools: [{ name: "t", testCases: [{ name: "c", files }] }] } });
  await expect(loadSpecs([join(dir, "a.yaml")], { cwd: dir, limits: DEFAULT_LIMITS })).rejects.toThrow(message);
});
