// Writes V8's counts for the server's own scripts.
// NODE_V8_COVERAGE would write those of every dependency too, at each start, and not the code that tsx ran.
const { createHash } = require("node:crypto");
const { subscribe } = require("node:diagnostics_channel");
const fs = require("node:fs");
const { join } = require("node:path");
const { fileURLToPath } = require("node:url");
const { isMainThread } = require("node:worker_threads");

// A server that is killed loses only what ran since the last write.
const WRITE_EVERY_MS = 1000;
const PACKAGE = /^.*[/\\]node_modules[/\\](?:@[^/\\]+[/\\])?[^/\\]+[/\\]/;

if (process.env.MCP_RIGOR_COVERAGE && isMainThread && process.features.inspector) {
  measure(JSON.parse(process.env.MCP_RIGOR_COVERAGE));
}

function measure({ folder, restore }) {
  const session = new (require("node:inspector").Session)();
  session.connect();
  const ask = (method, params) => {
    let answer;
    session.post(method, params, (_, result) => {
      answer = result;
    });
    return answer;
  };
  ask("Profiler.enable");
  ask("Profiler.startPreciseCoverage", { callCount: true, detailed: true });

  const scripts = new Map();
  let entry;
  let firstId;

  function write() {
    const taken = ask("Profiler.takePreciseCoverage").result.filter(({ url }) => url.startsWith("file:"));
    const named = taken.map((script) => ({ ...script, path: fileURLToPath(script.url) }));
    // What was loaded before the entry is a preload or a loader.
    firstId ??= Number(named.find(({ path }) => path === entry)?.scriptId ?? 0);
    const own = named.filter(({ scriptId, path }) => Number(scriptId) >= firstId && isOwn(path));
    const lines = own.map((script) => `${JSON.stringify({ key: keyOf(script), functions: script.functions })}\n`);
    if (lines.length > 0) fs.appendFileSync(join(folder, `${process.pid}.v8`), lines.join(""));
  }

  function isOwn(path) {
    return path !== __filename && PACKAGE.exec(path)?.[0] === PACKAGE.exec(entry)?.[0];
  }

  /** The first start to load a script keeps the code that its counts are about. */
  function keyOf({ scriptId, path, functions }) {
    if (scripts.has(scriptId)) return scripts.get(scriptId);
    const length = functions[0].ranges[0].endOffset;
    const key = createHash("sha256").update(`${path} ${length}`).digest("hex");
    const file = join(folder, `${key}.script`);
    if (!fs.existsSync(file)) {
      const stored = fs.existsSync(path) ? fs.readFileSync(path, "utf8") : "";
      const code = stored.length === length ? stored : codeOf(scriptId);
      fs.writeFileSync(`${file}.${process.pid}`, JSON.stringify({ key, path, code }));
      fs.renameSync(`${file}.${process.pid}`, file);
    }
    scripts.set(scriptId, key);
    return key;
  }

  function codeOf(scriptId) {
    // It stays enabled, since disabling it would drop the counters.
    ask("Debugger.enable");
    ask("Debugger.setSkipAllPauses", { skip: true });
    return ask("Debugger.getScriptSource", { scriptId }).scriptSource;
  }

  function writeQuietly() {
    try {
      write();
    } catch {
      // Measuring must never change what the server does.
    }
  }

  whenServing(() => {
    entry = entryOf(process.argv[1]);
    delete process.env.MCP_RIGOR_COVERAGE;
    for (const [name, ours, value] of restore) {
      if (process.env[name] !== ours) continue;
      if (value === null) delete process.env[name];
      else process.env[name] = value;
    }
    setInterval(writeQuietly, WRITE_EVERY_MS).unref();
    process.on("exit", writeQuietly);
    process.prependOnceListener("SIGTERM", () => {
      writeQuietly();
      if (process.listenerCount("SIGTERM") === 0) process.kill(process.pid, "SIGTERM");
    });
  });
}

function entryOf(script) {
  try {
    return require.resolve(script);
  } catch {
    return "";
  }
}

/** Launchers such as npx and tsx load this file too. The server is the process that reads stdin or answers HTTP. */
function whenServing(begin) {
  let hasBegun = false;
  const once = () => {
    if (!hasBegun) begin();
    hasBegun = true;
  };
  subscribe("http.server.request.start", once);
  const stdin = Object.getOwnPropertyDescriptor(process, "stdin");
  Object.defineProperty(process, "stdin", {
    ...stdin,
    get() {
      Object.defineProperty(process, "stdin", stdin);
      return process.stdin.on("newListener", (event) => (event === "data" || event === "readable") && once());
    },
  });
}
