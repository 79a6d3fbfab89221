import { readFile, rm, stat, utimes, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";

const RETRY_MS = 25;
/** A holder renews its lock, so an older one was left behind, perhaps on another machine. */
const ABANDONED_MS = 60_000;

/** Runs `work` while no other process does so under this lock. A lock whose holder died is taken over. An abort ends the wait. */
export async function withLock<T>(lock: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  while (!(await take(lock))) {
    if (await isAbandoned(lock)) await rm(lock, { force: true });
    else await sleep(RETRY_MS, undefined, { signal });
  }
  const renewing = setInterval(() => utimes(lock, new Date(), new Date()).catch(() => {}), ABANDONED_MS / 4);
  try {
    return await work();
  } finally {
    clearInterval(renewing);
    await rm(lock, { force: true });
  }
}

async function take(lock: string): Promise<boolean> {
  try {
    await writeFile(lock, `${process.pid} ${hostname()}`, { flag: "wx" });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}

async function isAbandoned(lock: string): Promise<boolean> {
  try {
    if (Math.abs(Date.now() - (await stat(lock)).mtimeMs) > ABANDONED_MS) return true;
    const holder = await readFile(lock, "utf8");
    const [pid, host] = holder.split(" ");
    // The holder may have ended in good order just now, and the lock be another's.
    return host === hostname() && !isRunning(Number(pid)) && (await readFile(lock, "utf8")) === holder;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return false;
    throw error;
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
