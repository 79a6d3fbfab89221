import { lstatSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { attempt } from "../../base/attempt.ts";
import { messageOf } from "../../base/text/words.ts";
import { UsageError } from "../../model/diagnostic.ts";

export interface NewFile {
  /** From the project's folder. */
  file: string;
  text: string;
  summary: string;
}

/** A link that leads nowhere is something too. */
export function isTaken(path: string): boolean {
  return attempt(() => lstatSync(path)) !== undefined;
}

export function isFreeFolder(path: string): boolean {
  return !isTaken(path) || (lstatSync(path).isDirectory() && readdirSync(path).length === 0);
}

/** A specs/ that is in use may hold anything, and `test` would read all of it. */
export function freeSpecsFolder(cwd: string): string {
  for (let count = 0; ; count++) {
    const name = ["specs", "mcp-specs"][count] ?? `mcp-specs-${count}`;
    if (isFreeFolder(resolve(cwd, name))) return name;
  }
}

/** Writes all or none, and never over a file. Throws a `UsageError`. */
export function writeNewFiles(files: NewFile[], cwd: string): void {
  const written: string[] = [];
  for (const { file, text } of files) {
    const path = resolve(cwd, file);
    try {
      mkdirSync(dirname(path), { recursive: true });
      if (!isTaken(path)) written.push(path);
      writeFileSync(path, text, { flag: "wx" });
    } catch (error) {
      for (const own of written.filter(isTaken)) rmSync(own);
      const fix = "Nothing was written. Clear the way, and run init again.";
      throw new UsageError({ message: `${file} cannot be written: ${messageOf(error)}`, fix });
    }
  }
}
