import { chmodSync, cpSync, lstatSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { expandText, type Lookup } from "../base/json/placeholders.ts";
import { digestOf } from "../base/text/digest.ts";
import { messageOf } from "../base/text/words.ts";
import type { Case, SandboxEntry } from "../model/case.ts";
import { removeTree } from "./scratch.ts";

/** The same in every column and every run, since an answer may hold it. */
export function sandboxName(caseId: string): string {
  return digestOf(caseId).slice(0, 12);
}

export class SandboxError extends Error {}

/** Makes a cell's sandbox and puts the case's files in it. Throws a `SandboxError`. */
export function seedSandbox(sandbox: string, { fixture, files = {} }: Case, lookup: Lookup): void {
  try {
    if (lstatSync(sandbox, { throwIfNoEntry: false })) removeTree(sandbox);
    mkdirSync(sandbox, { recursive: true });
    if (fixture) cpSync(fixture, sandbox, { recursive: true, verbatimSymlinks: true });
    for (const [name, entry] of Object.entries(files)) {
      const path = placeInside(sandbox, expandText(name, lookup));
      mkdirSync(dirname(path), { recursive: true });
      write(path, entry, lookup);
    }
  } catch (error) {
    throw new SandboxError(`The sandbox could not be prepared: ${messageOf(error)}`);
  }
}

function placeInside(sandbox: string, name: string): string {
  const path = resolve(sandbox, name);
  const inner = relative(sandbox, path);
  const parts = inner.split(sep);
  if (inner === "" || parts[0] === ".." || isAbsolute(inner)) {
    throw new Error(`"${name}" is not inside the sandbox. Give a relative path without "..".`);
  }
  let parent = sandbox;
  for (const part of parts.slice(0, -1)) {
    parent = join(parent, part);
    if (lstatSync(parent, { throwIfNoEntry: false })?.isSymbolicLink()) {
      throw new Error(`"${name}" lies behind a link, which could lead out of the sandbox. Name its real place.`);
    }
  }
  return path;
}

function write(path: string, entry: SandboxEntry, lookup: Lookup): void {
  if (entry.kind === "directory") {
    mkdirSync(path, { recursive: true });
    return;
  }
  // What the fixture has here may be a link, and writing would follow it.
  rmSync(path, { force: true });
  if (entry.kind === "symlink") {
    symlinkSync(expandText(entry.target, lookup), path);
    return;
  }
  const content =
    entry.kind === "text"
      ? expandText(entry.text, lookup).repeat(entry.repeat ?? 1)
      : Buffer.from(entry.base64, "base64");
  writeFileSync(path, content, { flag: "wx" });
  if (entry.executable) chmodSync(path, 0o755);
}
