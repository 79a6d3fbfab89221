import type { Stats } from "node:fs";
import { resolve } from "node:path";
import { type FSWatcher, watch } from "chokidar";
import { isInFolder } from "../../base/folders.ts";
import { messageOf } from "../../base/text/words.ts";
import { onAbort, pause, setDeadline } from "../../process/wait.ts";
import { nearestFolder } from "./areas.ts";
import type { Scope } from "./scope.ts";

/** An editor or a checkout writes several times, and chokidar holds back a removal for 100 ms. */
const QUIET_MS = 150;
const LONGEST_BURST_MS = 2000;
const SCAN_MS = 60_000;

/** Collects the files of a scope that change. */
export class Watcher {
  /** Why a change may go unseen. */
  trouble: string | undefined;
  /** The files that have appeared, until whoever reads this clears it. */
  readonly created = new Set<string>();
  readonly #scope: Scope;
  readonly #signal: AbortSignal;
  readonly #changed = new Set<string>();
  #watcher: FSWatcher | undefined;
  #followed: string | undefined;
  #events = 0;
  #woken = false;
  #wake = (): void => {};

  constructor(scope: Scope, signal: AbortSignal) {
    this.#scope = scope;
    this.#signal = signal;
  }

  /** Follows the scope as it is now. False where it did so already. */
  async follow(): Promise<boolean> {
    const { areas } = this.#scope;
    const followed = JSON.stringify(areas);
    if (followed === this.#followed) return false;
    this.#followed = followed;
    // A file is followed through its folder, since editors replace it and it may not exist yet.
    const folders = [...new Set(areas.map(({ root }) => nearestFolder(root)))];
    const tops = folders.filter((folder) => !folders.some((other) => other !== folder && isInFolder(folder, other)));
    const earlier = this.#watcher;
    this.trouble = undefined;
    this.#watcher = tops.length > 0 ? await this.#open(tops) : undefined;
    await earlier?.close();
    return true;
  }

  /** Waits for a change, for `wake` or for the signal. */
  async next(): Promise<void> {
    if (this.#changed.size === 0 && !this.#woken && !this.#signal.aborted) {
      const forget = onAbort(this.#signal, () => this.#wake());
      await new Promise<void>((done) => {
        this.#wake = done;
      });
      forget();
    }
    this.#woken = false;
  }

  wake(): void {
    this.#woken = true;
    this.#wake();
  }

  /** The files that changed since it was last asked, once they have come to rest. */
  async take(): Promise<string[]> {
    const deadline = performance.now() + LONGEST_BURST_MS;
    for (let seen = -1; seen < this.#events && performance.now() < deadline; ) {
      seen = this.#events;
      await pause(QUIET_MS, this.#signal);
    }
    const files = [...this.#changed].sort();
    this.#changed.clear();
    return files;
  }

  async close(): Promise<void> {
    await this.#watcher?.close();
  }

  #open(folders: string[]): Promise<FSWatcher> {
    const watcher = watch(folders, { ignoreInitial: true, ignorePermissionErrors: true, ignored: this.#ignores });
    watcher.on("error", (error) => {
      this.trouble ??= messageOf(error);
    });
    watcher.on("all", (event, given) => {
      const path = resolve(given);
      // A folder that comes back is a new one to the system.
      if (event === "unlinkDir" && folders.includes(path)) this.#followed = undefined;
      if (event.endsWith("Dir") || !this.#scope.follows(path)) return;
      if (event === "add") this.created.add(path);
      this.#changed.add(path);
      this.#events++;
      this.#wake();
    });
    return new Promise((done) => {
      const end = (): void => {
        clear();
        forget();
        done(watcher);
      };
      const clear = setDeadline(SCAN_MS, () => {
        this.trouble ??= "there are too many files to list";
        end();
      });
      const forget = onAbort(this.#signal, end);
      watcher.once("ready", end);
    });
  }

  readonly #ignores = (given: string, stats?: Stats): boolean => {
    if (!stats) return false;
    const path = resolve(given);
    if (stats.isDirectory()) return !this.#scope.enters(path);
    if (stats.isSymbolicLink()) return !this.#scope.enters(path) && !this.#scope.follows(path);
    return !stats.isFile() || !this.#scope.follows(path);
  };
}
