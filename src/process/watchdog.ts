import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { IS_WINDOWS } from "./environment.ts";
import { within } from "./wait.ts";

const LEAVING_MS = 1000;

// Each line of input lists the leaders that are running, and then, after a tab each, the temporary folders. Input ends
// when the runner does, however it dies.
const POSIX_SCRIPT = `
tab=$(printf '\\t')
while IFS= read -r line; do last=$line; done
leaders=\${last%%"$tab"*}
remove_folders() {
  set -f
  IFS=$tab
  for folder in \${last#"$leaders"}; do
    rm -rf -- "$folder" || { chmod -R u+rwx "$folder"; rm -rf -- "$folder"; }
  done
}
trap remove_folders EXIT
[ -n "$leaders" ] || exit 0
others=$(ps -A -o pid= -o ppid= -o pgid= | awk -v leaders="$leaders" '
  BEGIN { count = split(leaders, list, " "); for (i = 1; i <= count; i++) led[list[i]] = 1 }
  { parent[$1] = $2; group[$1] = $3 }
  END {
    do {
      grew = 0
      for (pid in parent) if (!(pid in ours) && (group[pid] in led || parent[pid] in ours)) grew = ours[pid] = 1
    } while (grew)
    for (pid in ours) if (group[pid] > 1 && !(group[pid] in led)) print group[pid]
  }')
for group in $leaders $others; do kill -s TERM -- "-$group"; done
sleep 1
for group in $leaders $others; do kill -s KILL -- "-$group"; done
`;

const WINDOWS_SCRIPT = `
let last = "";
require("readline").createInterface({ input: process.stdin })
  .on("line", (line) => { last = line; })
  .on("close", () => {
    const [leaders, ...folders] = last.split("\\t");
    for (const pid of leaders.split(" ").filter(Boolean)) require("child_process").spawnSync("taskkill", ["/pid", pid, "/T", "/F"], { windowsHide: true });
    const remove = (folder) => require("fs").rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    // The last line may have been cut short, and then names a folder above ours.
    folders.filter((folder) => /mcp-rigor-\\w{6}$/.test(folder)).forEach(remove);
  });
`;

const leaders = new Set<number>();
const folders = new Set<string>();
let pipe: Socket | undefined;
let gone: Promise<unknown> | undefined;

/** Starts the one process that ends our children, and removes our folders, if we are killed. Call it before starting a child. */
export function startWatchdog(): void {
  if (pipe) return;
  const [command, args] = IS_WINDOWS ? [process.execPath, ["-e", WINDOWS_SCRIPT]] : ["/bin/sh", ["-c", POSIX_SCRIPT]];
  const watchdog = spawn(command, args, {
    cwd: "/",
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
    windowsHide: true,
  });
  // Without a watchdog, every orderly end still cleans up.
  watchdog.on("error", () => {}).unref();
  pipe = (watchdog.stdin as Socket | undefined)?.on("error", () => {}).unref();
  gone = new Promise((resolve) => watchdog.once("close", resolve));
  tell();
}

/** Ends the watchdog, unless it still guards something of another run. */
export async function stopWatchdog(): Promise<void> {
  if (leaders.size > 0 || folders.size > 0) return;
  pipe?.end();
  pipe = undefined;
  if (gone) await within(LEAVING_MS, gone);
}

/** Has the watchdog guard a tree until the returned function is called. */
export function guard(leader: number): () => void {
  return keep(leaders, leader);
}

/** Has the watchdog remove a folder, unless the returned function is called first. */
export function guardFolder(path: string): () => void {
  // The watchdog would take such a path for two others.
  return /[\t\r\n]/.test(path) ? () => {} : keep(folders, path);
}

function keep<T>(guarded: Set<T>, item: T): () => void {
  guarded.add(item);
  tell();
  return () => {
    guarded.delete(item);
    tell();
  };
}

function tell(): void {
  pipe?.write(`${[[...leaders].join(" "), ...folders].join("\t")}\n`);
}
