import { lstatSync, realpathSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { attempt } from "../../base/attempt.ts";
import { isFolder } from "../../base/folders.ts";
import { expandText, placeholderNames } from "../../base/json/placeholders.ts";
import { type JsonObject, member } from "../../base/json/value.ts";
import type { GitRepository, SandboxEntry } from "../../model/case.ts";
import { type Limits, limitAdvice } from "../../model/limits.ts";
import type { CaseInput, FileInput } from "../input.ts";
import type { Document, Holder } from "../read/document.ts";
import { checkPlaceholders, type PlaceholderNames, withoutUndefined } from "../values.ts";

export interface FilesContext {
  document: Document;
  limits: Limits;
  names: PlaceholderNames;
  row?: JsonObject;
  fixture?: string;
}

export function fixtureOf(document: Document, input: CaseInput): string | undefined {
  if (input.fixture === undefined) return undefined;
  const path = resolve(document.folder, input.fixture);
  if (isFolder(path)) return realpathSync(path);
  const fix = "Name a folder, from the folder of this file.";
  document.report(input, "fixture", `The fixture "${input.fixture}" is not a folder.`, fix);
  return undefined;
}

/** The plain form of a path inside the sandbox. Anything else is reported. */
export function sandboxPath(document: Document, files: Holder, key: string, written = key): string | undefined {
  const path = posix.normalize(written).replace(/\/$/, "");
  // A backslash and a drive would lead out on Windows.
  const leaves = /^(?:[/\\]|[a-z]:[/\\]|\$\{sandbox\})/i.test(written) || path.split(/[/\\]/).includes("..");
  if (!leaves && path !== "." && !path.includes("\0")) return path;
  const fix = "Write a path from the sandbox, such as notes/a.txt.";
  document.report(files, key, `"${written}" is not a relative path inside the sandbox.`, fix, "key");
  return undefined;
}

export function checkBase64(document: Document, holder: { base64?: string }): void {
  const digits = holder.base64?.replace(/\s/g, "").replace(/={1,2}$/, "") ?? "";
  if (digits.length % 4 === 1 || /[^\w+/-]/.test(digits)) {
    document.report(holder, "base64", "This is not base64.", 'Encode the bytes, or use "text".');
  }
}

export function sandboxFilesOf(
  files: NonNullable<CaseInput["files"]>,
  context: FilesContext,
): Record<string, SandboxEntry> {
  const { document, names, row, fixture } = context;
  const entries = new Map<string, SandboxEntry>();
  const keys = new Map<string, string>();
  for (const [key, written] of Object.entries(files)) {
    checkPlaceholders(document, files, key, names);
    const path = sandboxPath(document, files, key, nameIn(key, row));
    const entry = entryOf(written, context);
    if (path === undefined || !entry) continue;
    if (entry.kind === "git") checkRepository(document, files, key, entry.git);
    if (placeholderNames(path).some((name) => name.startsWith("env.") || names.known.includes(name))) {
      document.report(files, key, "A file's name takes only plain values from each.", "Write the name itself.", "key");
    }
    if (entries.has(path)) document.report(files, key, `"${path}" is written twice.`, "Keep one of the two.", "key");
    entries.set(path, entry);
    keys.set(path, key);
  }
  // Names are folded because some file systems fold them.
  const fold = (path: string): string => path.normalize().toLowerCase();
  const links = new Set([...entries].filter(([, { kind }]) => kind === "symlink").map(([path]) => fold(path)));
  for (const [path, key] of keys) {
    const parts = path.split("/");
    const obstacle = parts
      .map((_, index) => parts.slice(0, index + 1).join("/"))
      .find((above) => {
        if (fixture !== undefined && isLink(join(fixture, above))) return true;
        return above !== path && (links.has(fold(above)) || (entries.get(above)?.kind ?? "directory") !== "directory");
      });
    if (obstacle === undefined) continue;
    const message = `"${path}" would be written through "${obstacle}", which is a link or a file.`;
    document.report(files, key, message, "Write it into a real folder of the sandbox.", "key");
  }
  return Object.fromEntries(entries);
}

const REF_NAME = /^(?!.*(?:\.\.|\.lock(?:\/|$)|\.$))\w[\w.-]*(?:\/\w[\w.-]*)*$/;

function checkRepository(document: Document, files: Holder, key: string, git: GitRepository): void {
  if (posix.basename(key) !== ".git") {
    document.report(files, key, `"${key}" cannot hold a repository.`, "Name it .git, or FOLDER/.git.", "key");
  }
  const { commits = [], staged = {}, head, merging } = git;
  const checkName = (holder: Holder, place: string, name: string | undefined): void => {
    if (name === undefined || REF_NAME.test(name)) return;
    document.report(holder, place, `"${name}" cannot name a branch or a tag.`, "Use letters, digits and . _ - /");
  };
  checkName(git, "head", head);
  for (const commit of commits) {
    checkName(commit, "branch", commit.branch);
    checkName(commit, "tag", commit.tag);
  }
  if (merging !== undefined && !commits.some(({ branch = "main" }) => branch === merging)) {
    document.report(git, "merging", `No commit is on the branch "${merging}".`, "Name the branch of a commit.");
  }
  for (const changes of [staged, ...commits.map(({ files = {} }) => files)]) {
    for (const name of Object.keys(changes)) {
      const path = sandboxPath(document, changes, name) ?? name;
      if (path === name && !/(^|\/)\.git(\/|$)|\$\{/i.test(name)) continue;
      document.report(changes, name, `Git cannot track "${name}".`, "Write a plain path, such as notes/a.txt.", "key");
    }
  }
}

// A row's values go into a name now, so that the name that is checked is the one that is written.
function nameIn(key: string, row: JsonObject | undefined): string {
  const lookup = (name: string) => member(row, name) ?? `\${${name}}`;
  return key
    .split("$${")
    .map((part) => expandText(part, lookup))
    .join("$${");
}

function isLink(path: string): boolean {
  return attempt(() => lstatSync(path).isSymbolicLink()) ?? false;
}

const OPTIONS_OF = { text: ["repeat", "executable"], base64: ["executable"], symlink: [], directory: [], git: [] };
const FORMS = Object.keys(OPTIONS_OF) as (keyof typeof OPTIONS_OF)[];

function entryOf(written: string | FileInput, { document, limits }: FilesContext): SandboxEntry | undefined {
  if (typeof written === "string") return { kind: "text", text: written };
  const form = FORMS.find((key) => written[key] !== undefined);
  if (form === undefined) {
    document.reportLack(written, "This file has no content.", `Add one of ${FORMS.join(", ")}.`);
    return undefined;
  }
  const allowed: string[] = [form, ...OPTIONS_OF[form]];
  for (const key of Object.keys(written).filter((key) => !allowed.includes(key) && !key.startsWith("x-"))) {
    document.report(written, key, `"${key}" does not go with "${form}".`, "Remove one of the two.", "key");
  }
  if (written.git) return { kind: "git", git: written.git };
  const { text, repeat, base64, executable, symlink } = written;
  if (text !== undefined) {
    if (Buffer.byteLength(text) * (repeat ?? 1) > limits.specBytes) {
      document.report(written, "repeat", "This file would be too large.", limitAdvice("specBytes", limits));
    }
    return withoutUndefined({ kind: "text", text, repeat, executable });
  }
  checkBase64(document, written);
  if (base64 !== undefined) return withoutUndefined({ kind: "bytes", base64, executable });
  return symlink === undefined ? { kind: "directory" } : { kind: "symlink", target: symlink };
}
