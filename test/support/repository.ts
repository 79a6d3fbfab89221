import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execaSync } from "execa";
import { project, ROOT } from "./cli.ts";
import { testNeeding } from "./needs.ts";

export const testWithGit = testNeeding("git", !execaSync("git", ["--version"], { reject: false }).failed);

/** A server with a tool for each key of answers.json, or of the file that it is given. */
export const SERVER = `import { readFileSync } from "node:fs";
const answers = JSON.parse(readFileSync(process.argv.splice(2)[0] ?? "answers.json", "utf8"));
const { serve } = await import(${JSON.stringify(pathToFileURL(join(ROOT, "fixtures/servers/lib/serve.mjs")).href)});
const listed = (name) => ({ name, inputSchema: { type: "object" }, annotations: { readOnlyHint: true } });
serve({
  revisions: ["2025-11-25"],
  methods: {
    "tools/list": () => ({ tools: Object.keys(answers).map(listed) }),
    "tools/call"({ name }) {
      const { error, text = error } = answers[name];
      return { isError: error !== undefined, content: [{ type: "text", text: text.replace("CWD", process.cwd()) }] };
    },
  },
});
`;

export const SPEC = "tools: [{ name: say, testCases: [{ name: once, input: {}, expect: { success: any } }] }]\n";

/** A project whose files are the first commit of `main`. */
export function repository(files) {
  const folder = project(files);
  const settings = ["user.name=test", "user.email=test@example.invalid", "commit.gpgsign=false"].flatMap((one) => [
    "-c",
    one,
  ]);
  const git = (...args) => execaSync("git", [...settings, ...args], { cwd: folder.dir }).stdout;
  const commit = () => {
    git("add", "--all");
    // The folder's name keeps two tests from sharing a commit, and so a copy.
    git("commit", "--message", folder.dir);
  };
  git("init", "--initial-branch=main");
  commit();
  return { ...folder, git, commit };
}
