import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { IS_WINDOWS } from "./environment.ts";
import { within } from "./wait.ts";

const LEAVING_MS = 1000;

// Each line of input lists the leaders that are running. Input ends when the runner does, however it dies.
const POSIX_SCRIPT = `
while read -r line; do leaders=$line; done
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
let leaders = [];
require("readline").createInterface({ input: process.stdin })
  .on("line", (line) => { leaders = line.split(" ").filter(Boolean); })
  .on("close", () => {
    for (const pid of leaders) require("child_process").spawnSync("taskkill", ["/pid", pid, "/T", "/F"], { windowsHide: true });
  });
`;

const leaders = new Set<number>();
let pipe: Socket | undefined;
let gone: Promise<unknown> | undefined;

/** Starts the one process that ends our children if we are killed. Call it before starting a child. */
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
}

/** Ends the watchdog, unless it still guards the children of another run. */
export async function stopWatchdog(): Promise<void> {
  if (leaders.size > 0) return;
  pipe?.end();
  pipe = undefined;
  if (gone) await within(LEAVING_MS, gone);
}

/** Has the watchdog guard a tree until the returned function is called. */
export function guard(leader: number): () => void {
  const tell = (): void => void pipe?.write(`${[...leaders].join(" ")}\n`);
  leaders.add(leader);
  tell();
  return () => {
    leaders.delete(leader);
    tell();
  };
}
