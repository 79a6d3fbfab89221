// Runs a fixture server's own source in this process, in place of the process that the runner would start for it.

import { EventEmitter, once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { PassThrough } from "node:stream";
import { fileURLToPath, pathToFileURL } from "node:url";
import util from "node:util";
import { build } from "esbuild";
import { describeCommand } from "../../src/process/command.ts";
import { Tail } from "../../src/process/tail.ts";

const require = createRequire(import.meta.url);
/** Node reads these only as it starts. */
const READ_AT_START = /^(NODE_|TZ$|LANG$|LC_)/;
/** Above any real one, so that a signal reaches nobody. */
let lastPid = 2 ** 22;
const compiled = new Map();

/** Undefined for what has to be a real process: anything but a server on `serve.mjs` that speaks stdio. */
export async function simulatedChild(command, tailBytes) {
  const { file, args, cwd, env } = command;
  const script = resolve(cwd, args[0] ?? "");
  const isScript = [process.execPath, "node"].includes(file) && script.endsWith(".mjs") && fs.existsSync(script);
  const needsStart = Object.keys(env).some((name) => READ_AT_START.test(name) && env[name] !== process.env[name]);
  if (!isScript || needsStart || args.includes("--http") || args.includes("--sse")) return undefined;
  const source = fs.readFileSync(script, "utf8");
  if (!source.includes("/lib/serve.mjs")) return undefined;
  if (!compiled.has(source)) compiled.set(source, compile(source, script));
  return start(await compiled.get(source), command, tailBytes);
}

/** The script and what it imports as one function, so that each call has variables of its own. */
async function compile(contents, script) {
  const imports = {
    name: "imports",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^file:/ }, ({ path }) => ({ path: fileURLToPath(path) }));
      onResolve({ filter: /^node:/ }, ({ path }) => ({ path, namespace: "given" }));
      onLoad({ filter: /./, namespace: "given" }, ({ path }) => ({ contents: `module.exports = given("${path}")` }));
    },
  };
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: dirname(script) },
    define: { "import.meta.url": JSON.stringify(pathToFileURL(script)) },
    ...{ bundle: true, format: "esm", platform: "node", write: false, plugins: [imports] },
  });
  const code = `export default async (process, given, globalThis, console) => {${outputFiles[0].text}}`;
  // Without a name, each line of a stack would hold the whole address.
  return (await import(`data:text/javascript,${encodeURIComponent(`${code}\n//# sourceURL=server`)}`)).default;
}

/** Gives what the runner uses of a `Child`. */
function start(main, command, tailBytes) {
  const { file, args, cwd, env } = command;
  const [stdin, stdout, tail] = [new PassThrough(), new PassThrough(), new Tail(tailBytes)];
  const complain = (...parts) => tail.push(Buffer.from(`${util.format(...parts)}\n`));
  const child = {
    stdin,
    stdout,
    exit: undefined,
    exited: once(stdout, "end").then(() => child.exit),
    get tailPosition() {
      return tail.position;
    },
    tailStdout: () => stdout.on("data", (chunk) => tail.push(chunk)),
    tail: (since?) => tail.text(since),
    evidence: () => ({ ...describeCommand(command), ...child.exit, ...(tail.text() && { stderr: tail.text() }) }),
    async stop() {
      own.exit();
      stdout.resume();
      await child.exited;
    },
  };
  const own = Object.assign(new EventEmitter(), {
    ...{ argv: [file, ...args], env: { ...env }, pid: ++lastPid, cwd: () => cwd, stdin },
    // As with a pipe, no reply comes before the request has been written.
    stdout: { write: (text) => child.exit || queueMicrotask(() => stdout.write(text)) },
    exit(exitCode = 0) {
      if (child.exit) return;
      child.exit = { exitCode };
      own.emit("exit");
      stdin.removeAllListeners("data").resume();
      queueMicrotask(() => stdout.end());
    },
  });
  const modules = {
    "node:fs": { ...inFolder(fs, cwd), promises: inFolder(fs.promises, cwd) },
    "node:fs/promises": inFolder(fs.promises, cwd),
    "node:util": { ...util, parseArgs: (config) => util.parseArgs({ args: own.argv.slice(2), ...config }) },
  };
  main(own, (name) => modules[name] ?? require(name), {}, { error: complain }).catch((error) => {
    complain(error);
    own.exit(1);
  });
  return child;
}

/** The same functions, whose first argument is a path from this folder. */
function inFolder(functions, cwd) {
  const placed = (path) => (typeof path === "string" && path !== "" ? resolve(cwd, path) : path);
  const wrapped = (one) => (typeof one === "function" ? (path, ...rest) => one(placed(path), ...rest) : one);
  return Object.fromEntries(Object.entries(functions).map(([name, one]) => [name, wrapped(one)]));
}
