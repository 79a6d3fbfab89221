// Reads what a repository means. Its bytes hold times and inodes, which differ between any two runs.

import { existsSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { inflateSync } from "node:zlib";
import { slashed } from "../../base/folders.ts";
import { digestOf } from "../../base/text/digest.ts";
import { MARKER } from "./write.ts";

const STATE_FILES = ["HEAD", "MERGE_HEAD", "MERGE_MSG", "CHERRY_PICK_HEAD", "REVERT_HEAD", "config"];
const OBJECT_ID = /^[\da-f]{40}$/gm;
const DEEPEST_HISTORY = 500;

/**
 * Texts by path inside `.git`: where HEAD and each ref point, and what is staged.
 * Undefined for a folder that no case made, or that cannot be read as a repository. That one is compared as files.
 */
export function repositoryState(folder: string): Map<string, string> | undefined {
  if (!existsSync(join(folder, MARKER))) return undefined;
  try {
    const describe = commitDescriber(folder);
    const texts = [...packedRefs(folder), ...textsOf(folder, [...STATE_FILES, ...looseRefs(folder)])];
    const state = new Map(texts.map(([name, text]) => [name, text.replace(OBJECT_ID, (id) => describe(id))]));
    return state.set("index", stagedFiles(folder));
  } catch {
    return undefined;
  }
}

function contentOf(path: string): Buffer | undefined {
  return lstatSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path) : undefined;
}

function textsOf(folder: string, names: string[]): [string, string][] {
  return names.flatMap((name): [string, string][] => {
    const content = contentOf(join(folder, name));
    return content ? [[name, content.toString().trimEnd()]] : [];
  });
}

function looseRefs(folder: string, below = join(folder, "refs")): string[] {
  return readdirSync(below, { withFileTypes: true }).flatMap((entry) => {
    const path = join(below, entry.name);
    return entry.isDirectory() ? looseRefs(folder, path) : slashed(relative(folder, path));
  });
}

function packedRefs(folder: string): [string, string][] {
  const text = contentOf(join(folder, "packed-refs"))?.toString() ?? "";
  return [...text.matchAll(/^([\da-f]{40}) (.+)$/gm)].map(([, id = "", name = ""]) => [name, id]);
}

/** A commit or tag without its dates. An object that git has packed keeps its id. */
function commitDescriber(folder: string): (id: string) => string {
  const known = new Map<string, string>();

  function describe(id: string, depth = 0): string {
    if (known.has(id)) return known.get(id) as string;
    const stored =
      depth < DEEPEST_HISTORY ? contentOf(join(folder, "objects", id.slice(0, 2), id.slice(2))) : undefined;
    if (!stored) return id;
    const object = inflateSync(stored).toString();
    const [header = "", ...paragraphs] = object.slice(object.indexOf("\0") + 1).split("\n\n");
    const timeless = header
      .replace(/> \d+ [+-]\d{4}$/gm, ">")
      .replace(/(?<=^(?:parent|object) )[\da-f]{40}$/gm, (other) => digestOf(describe(other, depth + 1)).slice(0, 12));
    const description = [timeless, ...paragraphs].join("\n\n").replace(/\n$/, "");
    known.set(id, description);
    return description;
  }

  return describe;
}

/** As `git ls-files --stage` prints them. */
function stagedFiles(folder: string): string {
  const index = contentOf(join(folder, "index"));
  if (!index) return "";
  if (index.readUInt32BE(4) > 3) throw new RangeError("The index has compressed paths.");
  const lines: string[] = [];
  for (let left = index.readUInt32BE(8), at = 12; left > 0; left--) {
    const flags = index.readUInt16BE(at + 60);
    const start = at + (flags & 0x4000 ? 64 : 62);
    const end = index.indexOf(0, start);
    const [mode, id] = [index.readUInt32BE(at + 24).toString(8), index.toString("hex", at + 40, at + 60)];
    lines.push(`${mode} ${id} ${(flags >> 12) & 3}\t${index.toString("utf8", start, end)}\n`);
    at += (end - at + 8) & ~7;
  }
  return lines.join("");
}
