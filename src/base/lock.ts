import { setTimeout as sleep } from "node:timers/promises";

const RETRY_MS = 25;
/** A holder renews its lock, so an older one was left by a process that was killed. */
const STALE_MS = 15_000;

/** Runs `work` while no other process does so for this path, which need not exist. An abort ends the wait. */
export async function withLock<T>(path: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  const { lock } = await import("proper-lockfile");
  // A holder that lost its lock, as after the machine slept, finishes its work.
  const options = { realpath: false, stale: STALE_MS, lockfilePath: `${path}.locked`, onCompromised: () => {} };
  for (;;) {
    const release = await lock(path, options).catch((error) => {
      if (error.code !== "ELOCKED") throw error;
    });
    if (release) return work().finally(() => release().catch(() => {}));
    await sleep(RETRY_MS, undefined, { signal });
  }
}
