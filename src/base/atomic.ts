import { randomBytes } from "node:crypto";
import { chmod, chown, mkdir, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";

const BATCH_LENGTH = 64 * 1024;

/**
 * A reader sees the old file or the whole new one. Nothing else is left, whatever fails. With `access`, the file gets
 * that mode and owner, and is on the disk before it replaces the old one.
 */
export async function writeAtomically(
  file: string,
  content: Buffer | Iterable<string>,
  access?: { mode: number; uid?: number; gid?: number },
): Promise<void> {
  await mkdir(dirname(file), { recursive: true });
  const temporary = join(dirname(file), `.${basename(file)}.${randomBytes(4).toString("hex")}.tmp`);
  try {
    // The packages for this take no stream, and do not notice a write that a full disk cuts short.
    const options = { flag: "wx", mode: access?.mode, flush: access !== undefined };
    await writeFile(temporary, Buffer.isBuffer(content) ? content : batches(content), options);
    if (access) {
      // Only root may give a file away.
      await chown(temporary, access.uid ?? -1, access.gid ?? -1).catch(() => {});
      await chmod(temporary, access.mode);
    }
    await rename(temporary, file);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {});
    throw error;
  }
}

function* batches(chunks: Iterable<string>): Generator<string> {
  let batch = "";
  for (const chunk of chunks) {
    batch += chunk;
    if (batch.length < BATCH_LENGTH) continue;
    yield batch;
    batch = "";
  }
  yield batch;
}
