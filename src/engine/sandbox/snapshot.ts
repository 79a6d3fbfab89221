import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { closeSync, lstatSync, openSync, readdirSync, readFileSync, readlinkSync, readSync } from "node:fs";
import { sep } from "node:path";
import type { FileState } from "../../model/answer.ts";
import { LimitError, type Limits } from "../../model/limits.ts";
import { repositoryState } from "../git/read.ts";

const LONGEST_TEXT = 8 * 1024 * 1024;
const TEXT_IN_ALL = 64 * 1024 * 1024;

/** Everything in a folder, by relative path. Links are not followed, and a folder is listed only when it is empty. */
export function snapshot(root: string, limits: Limits): Record<string, FileState> {
  const found: [string, FileState][] = [];
  let entries = 0;
  let textBytes = 0;

  // Paths are bytes, since a server can make a name that is not UTF-8.
  const visit = (path: Buffer, name: string): void => {
    if (entries++ > limits.sandboxFiles)
      throw new LimitError("The sandbox holds too many files.", "sandboxFiles", limits);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return;
    const repository = stats.isDirectory() && /(^|\/)\.git$/.test(name) ? repositoryState(path.toString()) : undefined;
    if (repository) {
      for (const [inner, text] of repository) found.push([`${name}/${inner}`, { kind: "file", text }]);
    } else if (stats.isDirectory()) {
      const children = readdirSync(path, { encoding: "buffer" }).sort(Buffer.compare);
      if (children.length === 0 && name !== "") found.push([name, { kind: "directory" }]);
      for (const child of children) {
        visit(Buffer.concat([path, Buffer.from(sep), child]), name ? `${name}/${spell(child)}` : spell(child));
      }
    } else if (stats.isFile()) {
      const content = stats.size <= LONGEST_TEXT && textBytes < TEXT_IN_ALL ? readFileSync(path) : undefined;
      const text = content && isUtf8(content) ? content.toString() : undefined;
      if (text !== undefined) textBytes += stats.size;
      const body = text === undefined ? { bytes: stats.size, digest: digestOfFile(path) } : { text };
      found.push([name || ".", { kind: "file", ...((stats.mode & 0o100) !== 0 && { executable: true }), ...body }]);
    } else {
      found.push([
        name || ".",
        stats.isSymbolicLink() ? { kind: "symlink", target: readlinkSync(path) } : { kind: "other" },
      ]);
    }
  };

  visit(Buffer.from(root), "");
  return Object.fromEntries(found);
}

function spell(name: Buffer): string {
  if (isUtf8(name)) return name.toString();
  return [...name].map((byte) => (byte < 128 ? String.fromCharCode(byte) : `\\x${byte.toString(16)}`)).join("");
}

/** As `digestOf`, without holding the file in memory. */
function digestOfFile(path: Buffer): string {
  const hash = createHash("sha256");
  const chunk = Buffer.allocUnsafe(256 * 1024);
  const file = openSync(path, "r");
  try {
    for (let read = readSync(file, chunk); read > 0; read = readSync(file, chunk)) hash.update(chunk.subarray(0, read));
  } finally {
    closeSync(file);
  }
  return hash.digest("hex").slice(0, 32);
}
