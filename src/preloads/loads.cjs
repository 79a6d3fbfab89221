// For the server of an earlier commit. It adds to a log the first file of code that is loaded from today's repository,
// and the first from the copy. The debugger is told of every script, whichever loader or compiler brought it in.
const { appendFileSync, existsSync, realpathSync } = require("node:fs");
const { dirname, isAbsolute, sep } = require("node:path");
const { fileURLToPath } = require("node:url");

if (process.env.MCP_RIGOR_LOADS && process.features.inspector) watch(...JSON.parse(process.env.MCP_RIGOR_LOADS));

function watch(log, ...folders) {
  const session = new (require("node:inspector").Session)();
  session.connect();
  session.on("Debugger.scriptParsed", ({ params: { url } }) => {
    const named = url.startsWith("file:///") ? fileURLToPath(url) : url;
    if (!isAbsolute(named) || !existsSync(named)) return;
    const path = realpathSync.native(named);
    const at = folders.findIndex((folder) => path.startsWith(folder + sep));
    // The preloads may be installed in that repository.
    if (at < 0 || dirname(path) === realpathSync.native(__dirname)) return;
    folders.splice(at, 1);
    appendFileSync(log, `${path}\n`);
  });
  session.post("Debugger.enable", { maxScriptsCacheSize: 0 });
  session.post("Debugger.setSkipAllPauses", { skip: true });
}
