import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { attempt } from "../base/attempt.ts";
import { IS_WINDOWS } from "./environment.ts";

// It has to finish, since a tree whose leader has gone can no longer be found.
const TASKKILL_MS = 10_000;

interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  session?: number;
}

/** A process that leads its own group, and everything that can be traced back to it. */
export class ProcessTree {
  readonly #leader: number;
  readonly #startedAt: number;
  #groups: Set<number>;

  /** `startedAt` is a `performance.now()` from before the leader was started. */
  constructor(leader: number, startedAt: number) {
    this.#leader = leader;
    this.#startedAt = startedAt;
    this.#groups = new Set([leader]);
  }

  /** Whether any of it still runs. */
  async survey(): Promise<boolean> {
    return (await this.members()).length > 0;
  }

  /** The ids of what still runs. It also notes descendants in other groups, whose trail ends with their parent. */
  async members(): Promise<number[]> {
    if (IS_WINDOWS) return [];
    const table = await runningProcesses(this.#startedAt);
    if (!table) return [...this.#groups].filter((group) => signalGroup(group, 0));
    const members = new Set<number>();
    const groups = new Set<number>();
    for (let known = -1; known < members.size; ) {
      known = members.size;
      for (const { pid, parent, group, session } of table) {
        if (!this.#groups.has(group) && !members.has(parent) && !this.#groups.has(session ?? group)) continue;
        members.add(pid);
        groups.add(group);
      }
    }
    // An empty group is forgotten, since its number may be given to a stranger.
    this.#groups = groups;
    return [...members];
  }

  async signal(signal: "SIGTERM" | "SIGKILL"): Promise<void> {
    if (IS_WINDOWS) await outputOf("taskkill", ["/pid", String(this.#leader), "/T", "/F"], TASKKILL_MS);
    else for (const group of this.#groups) signalGroup(group, signal);
  }
}

function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  return attempt(() => process.kill(-group, signal)) ?? false;
}

let hasProcFolder: boolean | undefined;

/** Zombies are left out. Undefined where the system does not tell. */
async function runningProcesses(since: number): Promise<ProcessEntry[] | undefined> {
  hasProcFolder ??= existsSync("/proc/self/stat");
  if (hasProcFolder) return readProcFolder(since);
  const listing = await outputOf("ps", ["-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid=", "-o", "stat="]);
  return listing?.split("\n").flatMap((line) => {
    const [pid, parent, group, state = "Z"] = line.trim().split(/\s+/);
    return state.startsWith("Z") ? [] : [{ pid: Number(pid), parent: Number(parent), group: Number(group) }];
  });
}

let firstSeenAt = new Map<string, number>();

// A process that was there before the tree is no part of it, so a busy machine's others are not read each time.
function readProcFolder(since: number): ProcessEntry[] {
  const now = performance.now();
  const pids = readdirSync("/proc").filter((name) => /^\d/.test(name));
  firstSeenAt = new Map(pids.map((pid) => [pid, firstSeenAt.get(pid) ?? now]));
  return pids.flatMap((pid) => ((firstSeenAt.get(pid) ?? now) < since ? [] : readStat(pid)));
}

function readStat(pid: string): ProcessEntry[] {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const [state, parent, group, session] = stat.slice(stat.lastIndexOf(")") + 2).split(" ", 4);
    if (state === "Z" || state === "X" || !(Number(group) > 1)) return [];
    return [{ pid: Number(pid), parent: Number(parent), group: Number(group), session: Number(session) }];
  } catch {
    return [];
  }
}

function outputOf(command: string, args: string[], timeout = 1000): Promise<string | undefined> {
  return new Promise((resolve) => {
    execFile(command, args, { timeout, windowsHide: true }, (error, stdout) => resolve(error ? undefined : stdout));
  });
}
