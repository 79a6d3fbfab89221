import {
  chmodSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { isInFolder } from "../../base/folders.ts";
import { expandJson, expandText, type Lookup } from "../../base/json/placeholders.ts";
import type { Json } from "../../base/json/value.ts";
import { digestOf } from "../../base/text/digest.ts";
import { messageOf } from "../../base/text/words.ts";
import type { Case, GitRepository, SandboxEntry } from "../../model/case.ts";
import { repositoryFiles } from "../git/write.ts";
import { removeTree } from "../scratch.ts";
import { type Seeded, seededIn } from "./access.ts";

/** The same in every column and every run, since an answer may hold it. */
export function sandboxName(caseId: string): string {
  return digestOf(caseId).slice(0, 12);
}

const GIT_POINTER = /^[ \t]*(?:gitdir:|(?:worktree|url|pushurl)[ \t]*=)[ \t"]*(.*)/gim;

export class SandboxError extends Error {}

/** Makes a cell's sandbox and puts the case's files in it. Throws a `SandboxError`. */
export function seedSandbox(
  sandbox: string,
  { fixture, files = {} }: Pick<Case, "files" | "fixture">,
  lookup: Lookup,
): Seeded {
  try {
    empty(sandbox);
    mkdirSync(sandbox, { recursive: true });
    if (fixture) cpSync(fixture, sandbox, { recursive: true, verbatimSymlinks: true });
    // Repositories come first, so that the other files are changes to what they check out.
    for (const [name, entry] of Object.entries(files)) {
      if (entry.kind !== "git") continue;
      writeRepository(sandbox, expandText(name, lookup), expandJson(entry.git as Json, lookup) as GitRepository);
    }
    for (const [name, entry] of Object.entries(files)) {
      if (entry.kind !== "git") write(preparedPlace(sandbox, expandText(name, lookup)), entry, lookup);
    }
    return fixture || Object.keys(files).length > 0 ? seededIn(sandbox) : new Map();
  } catch (error) {
    throw new SandboxError(`The sandbox could not be prepared: ${messageOf(error)}`);
  }
}

/** A fixture may hold a link to the user's files, and a generated call would write through it. */
export function removeLinksOut(sandbox: string, folder = sandbox): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) removeLinksOut(sandbox, path);
    if (entry.isFile()) removeGitPointersOut(sandbox, path);
    if (!entry.isSymbolicLink()) continue;
    const target = existsSync(path) ? realpathSync.native(path) : resolve(folder, readlinkSync(path));
    if (!isInFolder(target, sandbox)) unlinkSync(path);
  }
}

/** git follows these as it would a link: a submodule's or a worktree's `.git` file, and a repository's remotes and work tree. */
function removeGitPointersOut(sandbox: string, path: string): void {
  const [folder, name] = [dirname(path), basename(path)];
  if (name !== ".git" && !(name === "config" && existsSync(join(folder, "HEAD")))) return;
  const text = readFileSync(path, "utf8");
  const kept = text.replace(GIT_POINTER, (line, target) =>
    /^~|:/.test(target) || !isInFolder(resolve(folder, target), sandbox) ? "" : line,
  );
  if (kept === text) return;
  unlinkSync(path);
  if (name === "config") writeFileSync(path, kept);
}

/** The folder itself stays, since a running server may hold it open. */
function empty(folder: string): void {
  const stats = lstatSync(folder, { throwIfNoEntry: false });
  if (stats?.isDirectory()) for (const child of readdirSync(folder)) removeTree(join(folder, child));
  else if (stats) removeTree(folder);
}

function preparedPlace(sandbox: string, name: string): string {
  const path = placeInside(sandbox, name);
  mkdirSync(dirname(path), { recursive: true });
  return path;
}

export function writeRepository(sandbox: string, name: string, git: GitRepository): void {
  const folder = preparedPlace(sandbox, name);
  rmSync(folder, { recursive: true, force: true });
  const { own, workTree } = repositoryFiles(git);
  for (const needed of ["objects", "refs/heads"]) mkdirSync(join(folder, needed), { recursive: true });
  for (const [inner, content] of own) writeFileSync(preparedPlace(folder, inner), content);
  for (const [inner, text] of workTree) {
    const path = preparedPlace(sandbox, join(dirname(name), inner));
    rmSync(path, { force: true });
    writeFileSync(path, text, { flag: "wx" });
  }
}

function placeInside(sandbox: string, name: string): string {
  const path = resolve(sandbox, name);
  const inner = relative(sandbox, path);
  const parts = inner.split(sep);
  if (inner === "" || !isInFolder(path, sandbox)) {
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

function write(path: string, entry: Exclude<SandboxEntry, { kind: "git" }>, lookup: Lookup): void {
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
