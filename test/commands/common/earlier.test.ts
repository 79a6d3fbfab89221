import { existsSync, mkdtempSync, readdirSync, readFileSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execaSync } from "execa";
import { afterAll, beforeEach, expect, vi } from "vitest";
import { runDiff, runExplore, runMatrix, runMerge } from "../../../src/index.ts";
import { project } from "../../support/cli.ts";
import { testNeeding } from "../../support/needs.ts";
import { repository, SERVER, SPEC, testWithGit } from "../../support/repository.ts";

const cache = mkdtempSync(join(tmpdir(), "rigor-cache-"));
beforeEach(() => void vi.stubEnv("MCP_RIGOR_CACHE", cache));
afterAll(() => rmSync(cache, { recursive: true, force: true }));

const hasPython = !execaSync("python3", ["-c", "import venv"], { reject: false }).failed;
const entry = (more = {}) => ({ id: "a", command: "node", args: ["server.mjs"], protocol: "2025-11-25", ...more });
const registry = (...implementations) => ({ "mcp-rigor.yaml": { implementations } });
const against = (folder, options = {}) => runMatrix({ cwd: folder.dir, against: "git:main", ...options });
const files = (answers, ...entries) => ({
  "server.mjs": SERVER,
  "answers.json": answers,
  "specs/say.yaml": SPEC,
  ...registry(...(entries.length > 0 ? entries : [entry()])),
});

testWithGit(
  "the earlier commit is built once, with its own dependencies, and the user's repository stays as it was",
  async () => {
    const log = project({ builds: "" });
    const install = `import fs from "node:fs"; fs.copyFileSync("wanted.json", "answers.json"); fs.appendFileSync(${JSON.stringify(log.path("builds"))}, ".");`;
    const folder = repository({
      ".gitignore": "answers.json\n",
      ".gitattributes": "wanted.json export-ignore\n",
      "in here/server.mjs": SERVER,
      "in here/install.mjs": install,
      "in here/wanted.json": { say: { text: "one" } },
      "specs/say.yaml": SPEC,
      ...registry(entry({ cwd: "in here", build: "node install.mjs" })),
    });
    expect((await against(folder)).problems).toEqual([]);

    folder.write("in here/wanted.json", { say: { text: "two" } });
    folder.git("add", "--all");
    const state = () => [
      readFileSync(folder.path(".git/index")),
      readdirSync(folder.path(".git")),
      folder.git("worktree", "list"),
    ];
    const before = state();
    const result = await against(folder);
    expect(result).toMatchObject({ exitCode: 1, reference: "a@main", cases: [{ groups: [["a@main"], ["a"]] }] });
    expect(result.implementations[1].earlier).toEqual({ of: "a", commit: folder.git("rev-parse", "main") });
    expect(state()).toEqual(before);
    expect(log.read("builds")).toBe("...");
  },
);

testWithGit("it starts as its own registry says, and no absolute path leads it to today's files", async () => {
  const folder = repository({
    ...files({ say: { text: "in CWD" } }),
    "old.mjs": SERVER,
    ...registry(entry({ args: ["old.mjs"] })),
  });
  rmSync(folder.path("old.mjs"));
  folder.write("mcp-rigor.yaml", { implementations: [entry()] });
  expect((await against(folder)).problems).toEqual([]);

  folder.write("server.mjs", SERVER.replace('"CWD"', '"in"'));
  const servers = [`a=node ${JSON.stringify(folder.path("server.mjs"))}`];
  expect((await against(folder, { servers })).problems).toEqual(["1 case diverges."]);
});

testWithGit("the wording of an error counts against a server's own past, and not against another server", async () => {
  const entries = [entry(), entry({ id: "b", args: ["server.mjs", "b.json"] })];
  const folder = repository({
    ...files({ say: { error: "No such note." } }, ...entries),
    "b.json": { say: { error: "not found" } },
  });
  expect((await against(folder)).problems).toEqual([]);

  folder.write("answers.json", { say: { error: "Error executing tool" } });
  const { cases } = await against(folder);
  expect(cases[0].differences).toMatchObject([{ path: "$.content[0].text", against: ["a"] }]);
  for (const id of "ab") await against(folder, { implementations: [id], outputDir: id });
  expect((await runMerge({ cwd: folder.dir, files: ["a", "b"] })).cases[0].differences).toEqual(cases[0].differences);
  const explored = await runExplore({ cwd: folder.dir, against: "git:main", implementations: ["a"], runs: 2, seed: 1 });
  expect(explored.summary.diverge).toBe(1);

  folder.write("mcp-rigor.yaml", { implementations: entries, compare: { errorText: false } });
  expect((await against(folder)).problems).toEqual([]);
});

testWithGit(
  "a tool that is gone fails, a new one does not, and an accepted change is not stale in the next",
  async () => {
    const folder = repository(files({ say: { text: "1" }, uncovered: { text: "1" } }));
    folder.write("specs/fresh.yaml", SPEC.replace("say", "fresh"));
    folder.write("answers.json", { say: { text: "1" }, uncovered: { text: "1" }, fresh: { text: "1" } });
    const added = await against(folder);
    expect(added.problems).toEqual([]);
    expect(added.cases[0].cells["a@main"].reason).toBe("new-tool");

    folder.write("answers.json", { say: { text: "1" }, fresh: { text: "1" } });
    expect((await against(folder)).problems).toEqual(["1 listed item differs."]);
    expect((await runDiff({ cwd: folder.dir, against: "git:main" })).exitCode).toBe(1);
    const baseline = "baseline.yaml";
    await against(folder, { baseline, updateBaseline: true });
    expect((await against(folder, { baseline, against: "git:HEAD" })).problems).toEqual([]);
    folder.commit();
    expect((await against(folder, { baseline })).problems).toEqual([]);
  },
);

testWithGit("a commit that cannot start says what to add, and that is enough", async () => {
  const folder = repository({ ...files({ say: { text: "1" } }), ".gitignore": "answers.json\n", "package.json": {} });
  const { exitCode, implementations } = await against(folder);
  expect([exitCode, implementations[1].diagnosis.fix]).toEqual([3, expect.stringContaining("`build: npm install`")]);
  const args = ["-e", `fs.writeFileSync("answers.json", '{"say":{"text":"1"}}')`];
  folder.write("mcp-rigor.yaml", { implementations: [entry({ build: { command: "node", args } })] });
  expect((await against(folder)).problems).toEqual([]);
});

testWithGit("an entry that would run today's code is refused by name", async () => {
  const outside = project({ "server.mjs": SERVER }).path("server.mjs");
  const refused = {
    url: { url: "http://127.0.0.1:9/mcp" },
    port: { ...entry(), url: "http://127.0.0.1:9/mcp" },
    script: entry({ args: [outside, "answers.json"] }),
    climbing: entry({ args: [join("..", outside.split(/[/\\]/).slice(-2).join("/"))] }),
    installed: { command: "git", args: ["server.mjs"] },
    published: { command: "npx", args: ["-y", "some-server", "."] },
    wrapped: { command: "sh", args: ["-c", `cd . && exec env A=1 node ${outside}`] },
    module: { command: "python3", args: ["-m", "some_server"] },
    project: { command: "uv", args: ["--directory", join(outside, ".."), "run", "server"] },
  };
  const entries = Object.entries(refused).map(([id, one]) => ({ ...one, id }));
  const folder = repository(files({}, entry({ id: "fine" }), ...entries));
  const { diagnostics } = await against(folder).catch((error) => error);
  expect(diagnostics.map(({ message }) => /^(\w+)@main would run today's code/.exec(message)?.[1])).toEqual(
    Object.keys(refused),
  );
});

testNeeding("python3", hasPython)(
  "so is a Python outside the repository, with an editable install or changed packages",
  async () => {
    const shared = project();
    execaSync("python3", ["-m", "venv", "--without-pip", shared.dir]);
    const command = shared.path(process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
    const folder = repository({
      ...files({}, { id: "a", command, args: ["server.py"] }),
      "server.py": "",
      "requirements.txt": "mcp==1",
    });
    folder.write("requirements.txt", "mcp==2");
    await expect(against(folder)).rejects.toThrow("requirements.txt has changed, but both columns use the packages of");
    const { stdout: packages } = execaSync(command, ["-c", "import sysconfig; print(sysconfig.get_path('purelib'))"]);
    shared.write(join(packages.slice(shared.dir.length), "editable.pth"), folder.dir);
    await expect(against(folder)).rejects.toThrow("as an editable install does");
  },
);

testWithGit("an unknown ref, a shallow clone and a new entry each say so", async () => {
  const folder = repository(files({ say: { text: "1" } }));
  await expect(against(folder, { against: "git:mian" })).rejects.toThrow('has no commit "mian"');
  await expect(against(folder, { against: "git:--output=x" })).rejects.toThrow("names no commit");
  folder.write("later.mjs", SERVER);
  folder.write("mcp-rigor.yaml", { implementations: [entry(), entry({ id: "b", args: ["later.mjs"] })] });
  await expect(against(folder, { implementations: ["b"] })).rejects.toThrow("b did not exist at main");
  expect(await against(folder)).toMatchObject({
    exitCode: 0,
    notes: [expect.stringContaining("b did not exist at main")],
  });

  folder.commit();
  const clone = project();
  folder.git("clone", "--depth=1", `file://${folder.dir}`, clone.dir);
  await expect(against(clone, { against: "git:HEAD~1" })).rejects.toThrow("It is a shallow clone.");
  expect((await against(clone, { against: "git:origin/main" })).problems).toEqual([]);
  expect(existsSync(clone.path(".git/worktrees"))).toBe(false);
});

const onLinux = testNeeding("Linux", process.platform === "linux");
const changed = (folder, path = "server.mjs") =>
  folder.write(path, SERVER.replace("text: text.", 'text: "new" + text.'));

onLinux("a script that names today's file by its absolute path starts the copy's", async () => {
  const folder = repository(files({ say: { text: "1" } }, entry({ command: "sh", args: ["start.sh"] })));
  folder.write("start.sh", `exec node "${folder.path("server.mjs")}"\n`);
  folder.commit();
  changed(folder);
  expect((await against(folder)).problems).toEqual(["1 case diverges."]);
});

onLinux("a build that links a bin leaves it at today's file", async () => {
  const bin = project().path("bin.mjs");
  const launch = { command: "sh", args: ["start.sh"], build: `sh -c 'ln -sf "$PWD/server.mjs" ${bin}'` };
  const folder = repository({ ...files({ say: { text: "1" } }, entry(launch)), "start.sh": `exec node ${bin}` });
  changed(folder);
  await expect(against(folder)).rejects.toThrow("would run today's code");
  expect(readlinkSync(bin)).toBe(folder.path("server.mjs"));
});

onLinux("a server that is seen to use today's code, or none of the copy's, is refused", async () => {
  const folder = repository({ ...files({ say: { text: "1" } }), ".gitignore": "node_modules\n", "lib/late.cjs": "" });
  const outside = project({ "server.mjs": SERVER });
  symlinkSync(folder.path("server.mjs"), outside.path("linked.mjs"));
  const late = `text: (createRequire(import.meta.url)(${JSON.stringify(outside.path("lib/late.cjs"))}), text).`;
  folder.write("late.mjs", `import { createRequire } from "node:module";\n${SERVER.replace("text: text.", late)}`);
  folder.write("bin.sh", `exec node ${outside.path("linked.mjs")}`);
  folder.write("bare.sh", `env -i ${process.execPath} ${outside.path("linked.mjs")}`);
  folder.write("other.sh", `exec node ${outside.path("server.mjs")}`);
  folder.write("import.mjs", `await import(${JSON.stringify(outside.path("linked.mjs"))});`);
  folder.commit();
  symlinkSync(folder.path("lib"), outside.path("lib"));
  const link = `sh -c "mkdir -p node_modules/@my && ln -sfn ${outside.path("lib")} node_modules/@my/lib"`;
  const uses = (path) => `a@main would run today's code: it uses ${path}.`;
  for (const [more, message] of [
    [{ command: "sh", args: ["bin.sh"] }, uses(folder.path("server.mjs"))],
    [{ command: "sh", args: ["bare.sh"] }, uses(outside.path("linked.mjs"))],
    [{ command: "sh", args: ["other.sh"] }, "a program outside the repository"],
    [{ args: ["import.mjs"] }, uses(folder.path("server.mjs"))],
    [{ args: ["late.mjs"] }, uses(folder.path("lib/late.cjs"))],
    [{ build: link }, uses(folder.path("lib"))],
  ]) {
    folder.write("other.yaml", { implementations: [entry(more)] });
    await expect(against(folder, { config: "other.yaml" })).rejects.toThrow(message);
  }
});

testNeeding("python3 and sh", hasPython && process.platform !== "win32")(
  "so is a Python behind a script that imports today's module, and its own sitecustomize still runs",
  async () => {
    const script = "import notes, builtins, subprocess\nbuiltins.customized\nsubprocess.run(['node', 'server.mjs'])";
    const folder = repository({
      ...files({ say: { text: "1" } }, entry({ command: "sh", args: ["start.sh"], env: { PYTHONPATH: "site" } })),
      "start.sh": 'exec "$(cat python)" server.py',
      "server.py": script,
      "site/sitecustomize.py": "import builtins\nbuiltins.customized = True",
      "src/notes.py": "",
    });
    const shared = project();
    execaSync("python3", ["-m", "venv", "--without-pip", shared.dir]);
    folder.write("python", shared.path("bin/python"));
    folder.commit();
    const editable = `lib/${readdirSync(shared.path("lib"))[0]}/site-packages/editable.pth`;
    shared.write(editable, folder.path("src"));
    await expect(against(folder)).rejects.toThrow(`it uses ${folder.path("src/notes.py")}.`);
    shared.write(editable, project({ "notes.py": "" }).dir);
    expect((await against(folder)).problems).toEqual([]);
  },
);

testNeeding("cargo", !execaSync("cargo", ["--version"], { reject: false }).failed)(
  "each copy builds in its own folder, wherever cargo is told to build",
  async () => {
    const main = (file) =>
      `fn main() { std::process::Command::new("node").args(["server.mjs", "${file}"]).status().unwrap(); }`;
    const shared = project().dir;
    const launch = { command: "cargo", args: ["run", "--quiet"], build: "cargo build --quiet", inheritEnv: true };
    const folder = repository({
      ...files({ say: { text: "1" } }, entry(launch)),
      "new.json": { say: { text: "2" } },
      "Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n',
      ".cargo/config.toml": `[build]\ntarget-dir = ${JSON.stringify(shared)}\n`,
      "src/main.rs": main("answers.json"),
    });
    folder.write("src/main.rs", main("new.json"));
    expect((await against(folder)).problems).toEqual(["1 case diverges."]);
    vi.stubEnv("CARGO_TARGET_DIR", join(shared, "other"));
    expect((await against(folder)).problems).toEqual(["1 case diverges."]);
  },
);

testWithGit("a submodule is as the registry's repository had it, also in a copy from before it was there", async () => {
  const inner = repository({ "server.mjs": SERVER, "answers.json": { say: { text: "1" } } });
  const folder = repository(files({ say: { text: "1" } }, entry({ id: "top" }), entry({ cwd: "inner" })));
  const submodule = (...args) => folder.git("-c", "protocol.file.allow=always", "submodule", ...args);
  submodule("add", inner.dir, "inner");
  folder.commit();
  submodule("deinit", "inner");
  expect((await against(folder, { implementations: ["top"] })).problems).toEqual([]);

  submodule("update", "--init");
  folder.write("inner/answers.json", { say: { text: "2" } });
  folder.git("-C", "inner", "commit", "--all", "--message=bump");
  folder.git("-C", "inner", "checkout", "-B", "main");
  expect((await against(folder, { implementations: ["a"] })).problems).toEqual(["1 case diverges."]);
});

testWithGit("the copy has the tags, also one that is newer than an earlier copy", async () => {
  const folder = repository(files({ say: { text: "1" } }, entry({ build: "git describe --tags --always" })));
  await against(folder);
  folder.git("tag", "--annotate", "--message=first", "v1.0.0");
  folder.write("other.yaml", { implementations: [entry({ id: "b", build: "git describe --exact-match" })] });
  expect((await against(folder, { config: "other.yaml", against: "git:v1.0.0" })).problems).toEqual([]);
});

testWithGit("a checkout of another owner gets git's own advice, and no other", async () => {
  const folder = repository(files({}));
  vi.stubEnv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1");
  vi.stubEnv("GIT_CONFIG_GLOBAL", folder.path("none"));
  vi.stubEnv("GIT_CONFIG_NOSYSTEM", "1");
  const { diagnostics } = await against(folder).catch((error) => error);
  expect(diagnostics).toEqual([{ message: expect.stringContaining("safe.directory") }]);
});
