import { createReadStream } from "node:fs";
import { lstat, unlink } from "node:fs/promises";
import { text } from "node:stream/consumers";
import { writeAtomically } from "../base/atomic.ts";
import { digestOf } from "../base/text/digest.ts";
import { NOT_OURS, ReportError, type WriteFailure } from "./error.ts";

const OPENING_BYTES = 2048;

export interface Output {
  file: string;
  /** How such a file begins, as any release wrote it. One that begins otherwise is the user's, and is never replaced. */
  opening: RegExp;
  content: () => Iterable<string> | Promise<Iterable<string>>;
  /** Whether the file that is there now still tells the truth, and so stays when the write fails. */
  isCurrent?: () => Promise<boolean>;
}

/** Tries every file. Where one fails, an earlier run's is removed, since it might be green. */
export async function writeAll(outputs: Output[]): Promise<string[]> {
  // Side by side, so that one file is made while another is being written.
  const outcomes = await Promise.all(outputs.map(write));
  const failures = outcomes.filter((failure) => failure !== undefined);
  if (failures.length > 0) throw new ReportError(failures);
  return outputs.map(({ file }) => file);
}

/** Whether a file is there that holds something, and that we did not write. */
export async function isForeign({ file, opening }: Pick<Output, "file" | "opening">): Promise<boolean> {
  const stats = await lstat(file).catch(() => undefined);
  if (!stats || stats.isDirectory() || (stats.isFile() && stats.size === 0)) return false;
  return !opening.test(await beginningOf(file));
}

/** Empty where it cannot be read. */
export function beginningOf(file: string): Promise<string> {
  return text(createReadStream(file, { end: OPENING_BYTES })).catch(() => "");
}

async function write({ file, opening, content, isCurrent }: Output): Promise<WriteFailure | undefined> {
  if (await isForeign({ file, opening })) return { file, cause: NOT_OURS };
  try {
    await writeAtomically(file, await content());
    return undefined;
  } catch (cause) {
    return { file, cause, stale: !(await isCurrent?.()) && !(await remove(file)) };
  }
}

export function remove(file: string): Promise<boolean> {
  return unlink(file).then(
    () => true,
    ({ code }: NodeJS.ErrnoException) => code === "ENOENT" || code === "ENOTDIR" || code === "EISDIR",
  );
}

const PORTABLE = /^(?!(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))[a-z0-9][a-z0-9@._-]{0,59}(?<!\.)$/;

/** A name that every file system takes. Different texts get different names, also where case is ignored. */
export function safeName(text: string): string {
  return PORTABLE.test(text) ? text : nameWithDigest(text);
}

export function nameWithDigest(text: string): string {
  const words = text.toLowerCase().match(/[a-z0-9_@]+/g) ?? ["x"];
  return `${words.join("-").slice(0, 60)}+${digestOf(JSON.stringify(text)).slice(0, 12)}`;
}
