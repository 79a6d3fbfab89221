import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { writeAtomically } from "../../base/atomic.ts";
import { withLock } from "../../base/lock.ts";
import { messageOf } from "../../base/text/words.ts";
import { UsageError } from "../../model/diagnostic.ts";
import { isModule } from "../read/open.ts";
import { decode, encodingOf, type LoadOptions, limitsOf, readBytes, shownPath } from "../read/text-file.ts";
import { type Blank, EditableText } from "./edit.ts";
import type { ListChange } from "./list-change.ts";

const ATTEMPTS = 5;

/** Says how to change the file as it is now. It is asked again if someone saves the file meanwhile. */
export type PlanEdit = (current: EditableText) => Promise<ListChange[]>;

/**
 * Edits a user's YAML or JSON file, or makes it. A reader sees the old file or the whole new one, with the old one's
 * encoding, mode and owner. Rejects with a `UsageError`, and the file is then as it was.
 */
export async function editFile(file: string, options: LoadOptions, blank: Blank, plan: PlanEdit): Promise<void> {
  const shown = shownPath(resolve(options.cwd, file), options.cwd);
  if (isModule(file) || /\.toml$/i.test(file)) {
    throw new UsageError({ message: `${shown} cannot be edited.`, fix: "Keep it as YAML or JSON." });
  }
  try {
    const path = targetOf(resolve(options.cwd, file));
    const read = async (): Promise<Buffer> => (existsSync(path) ? readBytes(path, options) : Buffer.alloc(0));
    await mkdir(dirname(path), { recursive: true });
    await withLock(join(dirname(path), `.${basename(path)}`), async () => {
      for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
        const before = await read();
        const current = await EditableText.parse(shown, decode(shown, before), limitsOf(options));
        const after = encode(await current.changed(await plan(current), blank), encodingOf(before));
        if (after.equals(before)) return;
        // An editor takes no lock.
        if (before.equals(await read())) return writeAtomically(path, after, statSync(path, { throwIfNoEntry: false }));
      }
      throw new UsageError({ message: `${shown} keeps changing, and is left as it is.`, fix: "Run this again." });
    });
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    const fix = "Check the permissions of its folder, and the free space.";
    throw new UsageError({ message: `${shown} cannot be written, and is left as it is: ${messageOf(error)}`, fix });
  }
}

/** A link stays a link, even one that leads to no file yet. */
function targetOf(path: string): string {
  try {
    return realpathSync(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
    return isLink ? targetOf(resolve(dirname(path), readlinkSync(path))) : path;
  }
}

function encode(text: string, encoding: string): Buffer {
  if (encoding === "utf-8") return Buffer.from(text);
  const bytes = Buffer.from(text, "utf16le");
  return encoding === "utf-16be" ? bytes.swap16() : bytes;
}
