import { lstatSync, mkdirSync, readFileSync, realpathSync, type Stats, statSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { decodeUtf8 } from "./text.ts";
import { Refusal } from "./tool.ts";

const MAX_FILE_BYTES = 4 * 1024 * 1024;

/** A path inside the root, and the spelling that messages use for it. */
export class Place {
  readonly given: string;
  readonly real: string;

  constructor(given: string, real: string) {
    this.given = given;
    this.real = real;
  }

  static inside(root: string, given: string): Place {
    if (given.includes("\0")) throw new Refusal(`Invalid path: ${given}`);
    const real = followLinks(resolve(root, given));
    if (real === undefined || relative(root, real).split(sep)[0] === "..") {
      throw new Refusal(`Outside the root: ${given}`);
    }
    return new Place(given, real);
  }

  refusal(reason: string): Refusal {
    return new Refusal(`${reason}: ${this.given}`);
  }

  /** Runs file system calls, and turns the system's errors into refusals. */
  attempt<Result>(action: () => Result, whenParentIsFile = "Not found"): Result {
    try {
      return action();
    } catch (error) {
      if (error instanceof Refusal) throw error;
      const { code } = error as NodeJS.ErrnoException;
      if (code === "ENOTDIR") throw this.refusal(whenParentIsFile);
      throw this.refusal(code === "ENOENT" ? "Not found" : "Invalid path");
    }
  }

  stat(): Stats {
    return this.attempt(() => statSync(this.real));
  }

  directory(): string {
    if (!this.stat().isDirectory()) throw this.refusal("Not a directory");
    return this.real;
  }

  readBytes(): Buffer {
    const stats = this.stat();
    if (!stats.isFile()) throw this.refusal("Not a file");
    if (stats.size > MAX_FILE_BYTES) throw this.refusal("Too large");
    return this.attempt(() => readFileSync(this.real));
  }

  readText(): string {
    const text = decodeUtf8(this.readBytes());
    if (text === undefined) throw this.refusal("Not UTF-8");
    return text;
  }

  writeText(text: string): void {
    this.attempt(() => {
      try {
        if (!statSync(this.real).isFile()) throw this.refusal("Not a file");
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
        mkdirSync(dirname(this.real), { recursive: true });
      }
      writeFileSync(this.real, text);
    }, "Not a directory");
  }
}

/** Resolves the links in the longest part that exists. Gives nothing if one of them leads nowhere. */
function followLinks(path: string): string | undefined {
  let existing = path;
  while (!isThere(existing) && existing !== dirname(existing)) existing = dirname(existing);
  try {
    return join(realpathSync.native(existing), relative(existing, path));
  } catch {
    return undefined;
  }
}

// Unlike `existsSync`, this sees a link that leads nowhere.
function isThere(path: string): boolean {
  try {
    lstatSync(path);
    return true;
  } catch {
    return false;
  }
}
