// The published servers that are mutated. They are installed by version into an ignored folder.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

export const INSTALLED = fileURLToPath(new URL("installed", import.meta.url));
const NODE_MODULES = join(INSTALLED, "node_modules");
const VENV = join(INSTALLED, ".venv");
export const PYTHON = join(VENV, "bin", "python");
const LOOPBACK_ONLY = fileURLToPath(new URL("loopback-only.cjs", import.meta.url));

const NPM = [
  "@stryker-mutator/instrumenter@9.6.1",
  "@modelcontextprotocol/server-memory@2026.8.31",
  "@modelcontextprotocol/server-filesystem@2026.8.31",
  "@notionhq/notion-mcp-server@2.5.2",
  "@kazuph/mcp-taskmanager@1.1.1",
];
const PYPI = ["mcp-server-git==2026.10.19", "mcp-server-time==2026.10.19"];

export function install() {
  const done = join(INSTALLED, "done");
  const wanted = [...NPM, ...PYPI].join("\n");
  if (existsSync(done) && readFileSync(done, "utf8") === wanted) return;
  mkdirSync(INSTALLED, { recursive: true });
  writeFileSync(join(INSTALLED, "package.json"), '{ "private": true }\n');
  const run = (command, ...args) => execFileSync(command, args, { cwd: INSTALLED, stdio: "inherit" });
  run("npm", "install", "--silent", "--no-audit", "--no-fund", ...NPM);
  run("python3", "-m", "venv", VENV);
  run(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", ...PYPI);
  writeFileSync(done, wanted);
}

/** A mutant may compute any path, so Node lets it write only below `scratch`. */
function node(scratch, script, ...args) {
  const flag = process.allowedNodeEnvironmentFlags.has("--permission") ? "--permission" : "--experimental-permission";
  const guards = [flag, "--allow-fs-read=*", `--allow-fs-write=${scratch}/*`, "--require", LOOPBACK_ONLY];
  return { command: process.execPath, args: ["--no-warnings", ...guards, script, ...args] };
}

function npmPackage(name) {
  const home = () => join(NODE_MODULES, name);
  return {
    language: "javascript",
    home,
    copyTo(folder) {
      const own = join(home(), "node_modules");
      cpSync(home(), join(folder, "package"), {
        recursive: true,
        filter: (path) => !/^\/(docs|node_modules)$/.test(path.slice(home().length)),
      });
      symlinkSync(NODE_MODULES, join(folder, "node_modules"));
      if (existsSync(own)) symlinkSync(own, join(folder, "package", "node_modules"));
      return join(folder, "package");
    },
  };
}

function pythonPackage(name, ...args) {
  const home = () => join(VENV, "lib", readdirSync(join(VENV, "lib"))[0], "site-packages", name);
  return {
    language: "python",
    files: ["server.py"],
    home,
    copyTo(folder) {
      cpSync(home(), join(folder, name), { recursive: true, filter: (path) => !path.endsWith("__pycache__") });
      return join(folder, name);
    },
    entry: (scratch) => ({
      command: PYTHON,
      args: ["-m", name, ...args],
      env: { GIT_CEILING_DIRECTORIES: scratch },
    }),
  };
}

/** `notServing` are the functions that no call of a tool runs, such as those that start the server. */
export const SERVERS = {
  memory: {
    ...npmPackage("@modelcontextprotocol/server-memory"),
    sample: 30,
    keepsState: true,
    files: ["dist/index.js"],
    notServing: ["main", "ensureMemoryFilePath", "notifyGraphUpdated", "registerKnowledgeGraphSubscriptions"],
    entry: (scratch) => ({
      ...node(scratch, "package/dist/index.js"),
      env: { MEMORY_FILE_PATH: "${sandbox}/memory.json" },
    }),
  },
  filesystem: {
    ...npmPackage("@modelcontextprotocol/server-filesystem"),
    sample: 40,
    files: ["dist/index.js", "dist/lib.js"],
    notServing: ["runServer", "updateAllowedDirectoriesFromRoots", "setAllowedDirectories", "getAllowedDirectories"],
    entry: (scratch) => node(scratch, "package/dist/index.js", "${sandbox}"),
  },
  tasks: {
    ...npmPackage("@kazuph/mcp-taskmanager"),
    sample: 40,
    keepsState: true,
    files: ["dist/index.js"],
    notServing: ["runServer"],
    entry: (scratch) => ({
      ...node(scratch, "package/dist/index.js"),
      env: { TASK_MANAGER_FILE_PATH: "${sandbox}/tasks.json" },
    }),
  },
  git: {
    ...pythonPackage("mcp_server_git", "--repository", "${sandbox}"),
    sample: 35,
    notServing: ["serve", "writes"],
  },
  time: { ...pythonPackage("mcp_server_time"), sample: 20, notServing: ["serve", "get_local_tz"] },
  notion: {
    ...npmPackage("@notionhq/notion-mcp-server"),
    sample: 30,
    files: ["src/openapi-mcp-server/client/http-client.ts", "src/openapi-mcp-server/mcp/proxy.ts"],
    // Its constructors set the host. None of its operations uploads a file.
    notServing: [
      ...["constructor", "parseHeadersFromEnv", "prepareFileUpload", "getContentType"],
      ...["truncateToolName", "operationIdToTitle", "connect", "getServer"],
    ],
    // It is published as a minified bundle, with its sources beside it.
    build: (copy) =>
      buildSync({
        entryPoints: [join(copy, "scripts/start-server.ts")],
        outfile: join(copy, "bin/cli.mjs"),
        ...{ bundle: true, packages: "external", platform: "node", format: "esm", logLevel: "silent" },
      }),
    entry: (scratch) => ({
      ...node(scratch, "package/bin/cli.mjs"),
      env: { BASE_URL: "${upstream}", NOTION_TOKEN: "made-up-token" },
    }),
  },
};
