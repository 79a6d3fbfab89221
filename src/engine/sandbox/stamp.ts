import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";

/** Tells whether a folder has changed, without reading its files. */
export interface Stamp {
  text: string;
  /** No file had changed so lately that another change could leave its times as they are. */
  isSettled: boolean;
}

/** A file's times come from a clock that moves in steps. */
const STEP_MS = { usual: 20, ofWholeSeconds: 2000 };
const MOST_ENTRIES = 2000;

/** Undefined where the folder is large, or cannot be read. */
export function stampOf(root: string): Stamp | undefined {
  const now = Date.now();
  const stamp: Stamp = { text: "", isSettled: true };
  const paths = [root];
  try {
    for (const path of paths) {
      const stats = lstatSync(path);
      const { ino, size, mode, ctimeMs } = stats;
      stamp.text += `${path} ${ino} ${size} ${mode} ${ctimeMs}\n`;
      stamp.isSettled &&= now - ctimeMs > STEP_MS[ctimeMs % 1000 === 0 ? "ofWholeSeconds" : "usual"];
      if (stats.isDirectory()) paths.push(...readdirSync(path).map((name) => join(path, name)));
      if (paths.length > MOST_ENTRIES) return undefined;
    }
  } catch {
    return undefined;
  }
  return stamp;
}
