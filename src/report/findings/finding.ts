import type { SourcePlace } from "../../model/diagnostic.ts";
import type { Line } from "../lines.ts";

/** One thing to tell the reader, in words that the terminal, Markdown and annotations share. */
export interface Finding {
  title: string;
  level: "error" | "warning" | "note";
  place?: SourcePlace;
  lines: Line[];
}

export interface Section {
  title: string;
  findings: Finding[];
  /** How many findings were left out. */
  more: number;
}

/** How much to show: it gives the bound to use in place of the usual one. */
export type Room = (usual: number) => number;
export const BRIEF: Room = (usual) => usual;
export const WHOLE: Room = () => Number.POSITIVE_INFINITY;

/** Describes only the items that are shown, since a run may have 100,000. */
export function sectionOf<T>(
  title: string,
  items: readonly T[],
  most: number,
  describe: (item: T, index: number) => Finding,
): Section {
  return { title, findings: items.slice(0, most).map(describe), more: Math.max(0, items.length - most) };
}

export function distinct(items: readonly string[]): string[] {
  return [...new Set(items)];
}
