// Loaded into the Node and Python processes of an earlier column. Each adds to a log the first file of code that it
// loads from today's repository, and the first from the copy. Both read `[log, runner, root, copy]` from one
// variable. `runner` is the folder of our other preloads, which may be installed in that repository.

export const LOADS_VARIABLE = "MCP_RIGOR_LOADS";

/** The debugger is told of every script, whichever loader or compiler brought it in. */
export const NODE_LOAD_WATCHER = String.raw`
try {
  const { appendFileSync, existsSync, realpathSync } = require("node:fs");
  const { isAbsolute, sep } = require("node:path");
  const { fileURLToPath } = require("node:url");
  const [log, runner, ...folders] = JSON.parse(process.env.${LOADS_VARIABLE});
  const session = new (require("node:inspector").Session)();
  session.connect();
  session.on("Debugger.scriptParsed", ({ params: { url } }) => {
    const named = url.startsWith("file:///") ? fileURLToPath(url) : url;
    if (!isAbsolute(named) || !existsSync(named)) return;
    const path = realpathSync.native(named);
    const at = folders.findIndex((folder) => path.startsWith(folder + sep));
    if (at < 0 || path.startsWith(runner + sep)) return;
    folders.splice(at, 1);
    appendFileSync(log, path + "\n");
  });
  session.post("Debugger.enable", { maxScriptsCacheSize: 0 });
  session.post("Debugger.setSkipAllPauses", { skip: true });
} catch {}
`;

/** A sitecustomize.py. It goes on to the one that it stands in front of. */
export const PYTHON_LOAD_WATCHER = String.raw`
import json, os, sys

def watch(log, runner, *folders):
    folders = list(folders)
    def note(event, args):
        named = getattr(args[0], "co_filename", None) if event == "exec" else args[1] if event == "import" else None
        if not named or not os.path.isfile(named):
            return
        path = os.path.realpath(named)
        for folder in [one for one in folders if path.startswith(one + os.sep) and not path.startswith(runner + os.sep)]:
            folders.remove(folder)
            with open(log, "ab") as file:
                file.write(os.fsencode(path) + b"\n")
    sys.addaudithook(note)

if "${LOADS_VARIABLE}" in os.environ:
    watch(*json.loads(os.environ["${LOADS_VARIABLE}"]))

sys.path[:] = [one for one in sys.path if one != os.path.dirname(__file__)]
ours = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError as error:
    sys.modules["sitecustomize"] = ours
    if error.name != "sitecustomize":
        raise
`;
