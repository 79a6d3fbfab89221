import { chmodSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "../base/text/words.ts";
import { MachineError } from "../model/diagnostic.ts";
import { guardFolder, startWatchdog } from "../process/watchdog.ts";

const open = new Set<Scratch>();
const removeAll = (): void => {
  for (const scratch of open) scratch.remove();
};

/** The run's temporary folder, which holds every sandbox. It is made on first use. */
export class Scratch {
  #root: string | undefined;
  #folders = 0;
  #unguard: (() => void) | undefined;

  /** A new folder. All have paths of one length, so that a size which includes one is the same in every column. */
  folder(): string {
    try {
      return this.#newFolder();
    } catch (error) {
      const message = `Could not make a temporary folder in ${tmpdir()}: ${messageOf(error)}`;
      throw new MachineError({ message, fix: "Free some space there, or set TMPDIR (TEMP on Windows) to another." });
    }
  }

  #newFolder(): string {
    if (!this.#root) {
      this.#root = mkdtempSync(join(realpathSync.native(tmpdir()), "mcp-rigor-"));
      startWatchdog();
      this.#unguard = guardFolder(this.#root);
      if (open.add(this).size === 1) process.on("exit", removeAll);
    }
    const folder = join(this.#root, (this.#folders++).toString(36).padStart(3, "0"));
    mkdirSync(folder);
    return folder;
  }

  remove(): void {
    if (this.#root) removeTree(this.#root);
    this.#unguard?.();
    this.#root = undefined;
    if (open.delete(this) && open.size === 0) process.off("exit", removeAll);
  }
}

/** Follows no links. False where something could not be removed. */
export function removeTree(path: string): boolean {
  for (const prepare of [() => {}, unlock]) {
    try {
      prepare(path);
      rmSync(path, { recursive: true, force: true, maxRetries: 2 });
      return true;
    } catch {}
  }
  return false;
}

// A server may leave a folder that even its owner cannot write to.
function unlock(folder: string): void {
  chmodSync(folder, 0o700);
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) unlock(join(folder, entry.name));
  }
}
