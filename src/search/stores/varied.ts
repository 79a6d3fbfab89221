// Files of a sandbox that were made from a server's store. Each says how, so that a finding can be named and shrunk by that.

import type { SandboxContents } from "../../engine/held-session.ts";
import type { SandboxEntry } from "../../model/case.ts";

/** One way in which a person or another program has left a store. */
export interface Edit {
  /** Follows "a store with". */
  name: string;
  /** The record that it changes, counted in the store as it was. */
  record?: number;
  field?: string;
}

export interface StoreVariation {
  /** The file as it was: a text, or a SQLite file in base 64. An unrelated file has none. */
  plain?: { text: string } | { database: string };
  edits: Edit[];
  /** The records that are left out. */
  without?: number[];
}

export type VariedEntry = SandboxEntry & { variation?: StoreVariation };
export type VariedFiles = Record<string, VariedEntry>;

export function isVaried(entry: VariedEntry): boolean {
  return entry.variation !== undefined;
}

/** Nothing says how a server must take such files, so it may refuse to start. It may also read them only as it starts. */
export function hasVariedStore({ files = {} }: SandboxContents): boolean {
  return Object.values(files).some(isVaried);
}

/** Such as `CRLF line ends`, each once. */
export function odditiesOf({ files = {} }: SandboxContents): string[] {
  const edits = Object.values<VariedEntry>(files).flatMap(({ variation }) => variation?.edits ?? []);
  return [...new Set(edits.map(labelOf))];
}

export function labelOf({ name, field }: Edit): string {
  return field === undefined ? name : `${name} (${field})`;
}

/** As a spec has them. */
export function plainFiles(files: VariedFiles): Record<string, SandboxEntry> {
  return Object.fromEntries(Object.entries(files).map(([name, { variation, ...entry }]) => [name, entry]));
}
