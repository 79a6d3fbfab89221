import { escapePattern } from "../../base/text/pattern.ts";
import { isWithin } from "../../compare/answers/paths.ts";
import type { BaselineEntry } from "../../model/baseline.ts";

export const SUBJECT_KEYS = ["case", "tool", "surface", "check"] as const;

/** What an entry can be about. A tool case has both its id and its tool. */
export type EntrySubject = Pick<BaselineEntry, (typeof SUBJECT_KEYS)[number]>;

const partsOfGlob = new Map<string, string[]>();

/** The literal texts around each `*`. `\*` is a star itself. */
export function literalPartsOf(glob: string): string[] {
  let parts = partsOfGlob.get(glob);
  if (!parts) {
    parts = glob.split(/(?<!\\)\*/).map((part) => part.replaceAll("\\*", "*"));
    partsOfGlob.set(glob, parts);
  }
  return parts;
}

export function literalGlob(text: string): string {
  return text.replaceAll("*", "\\*");
}

export function matchesGlob(glob: string, text: string): boolean {
  const parts = literalPartsOf(glob);
  const [first = "", last = ""] = [parts[0], parts.at(-1)];
  if (parts.length === 1) return text === first;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const part of parts.slice(1, -1)) {
    const found = text.indexOf(part, at);
    if (found === -1) return false;
    at = found + part.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

/** An entry for `go` is also for `go@2026-07-28`. */
export function isFor({ implementation }: BaselineEntry, id: string): boolean {
  return matchesGlob(implementation, id) || id.startsWith(`${implementation}@`);
}

export function isAbout(entry: BaselineEntry, subject: EntrySubject): boolean {
  return SUBJECT_KEYS.some((key) => {
    const [glob, text] = [entry[key], subject[key]];
    return glob !== undefined && text !== undefined && matchesGlob(glob, text);
  });
}

const WILDCARD = /\[\*\]|\.\*(?=$|[.[])/;
const ANY_KEY = String.raw`(?:\[\d+\]|\["(?:[^"\\]|\\.)*"\]|\.[^.[]+)`;

export function hasWildcard(path: string): boolean {
  return WILDCARD.test(path);
}

/** Whether `path` is the entry's path or lies below it. `[*]` and `.*` stand for any one index or key. */
export function coversPath(pattern: string, path: string): boolean {
  if (isWithin(path, pattern)) return true;
  if (!hasWildcard(pattern)) return false;
  return new RegExp(`^${pattern.split(WILDCARD).map(escapePattern).join(ANY_KEY)}(?:$|[.[])`).test(path);
}
