import { clip } from "../base/text/clip.ts";
import { plural } from "../base/text/words.ts";
import { defuse, visible } from "./visible.ts";

export type Tone = "good" | "bad" | "warn" | "dim" | "strong";

/** A line of a report before any format escapes it. */
export interface Line {
  /** Stands in a gutter before the text. An empty one continues the line above. */
  label?: string;
  text: string;
  tone?: Tone;
  /** Values, commands and diffs, which are never wrapped. */
  verbatim?: boolean;
}

const GUTTER = 10;
const LONGEST_LINE = 400;

/** What stands before a line's text. */
export function gutterOf({ label }: Line): string {
  return label === undefined ? "" : `${label} `.padEnd(GUTTER);
}

export function plainText(lines: readonly Line[]): string {
  return lines.map((line) => defuse(gutterOf(line) + visible(line.text)).trimEnd()).join("\n");
}

export function prose(label: string | undefined, text: string | undefined, tone?: Tone): Line[] {
  if (!text) return [];
  return text.split(/\r?\n/).map((part, index) => ({ label: index > 0 && label ? "" : label, text: part, tone }));
}

export function verbatim(label: string, text: string | undefined, tone?: Tone): Line[] {
  return text === undefined ? [] : [{ label, text, tone, verbatim: true }];
}

/** The last lines of a process's output. */
export function tailLines(label: string, text: string | undefined, most: number): Line[] {
  if (!text?.trim()) return [];
  const all = text.trimEnd().split(/\r?\n/);
  const shown = all.slice(-most).map((line) => fit(line.replaceAll("\t", "    "), most));
  if (all.length > most) shown.unshift(`(${plural(all.length - most, "earlier line")})`);
  return shown.flatMap((line, index) => verbatim(index === 0 ? label : "", line, "dim"));
}

export function diffLines(diff: string | undefined, most: number): Line[] {
  if (!diff) return [];
  const all = diff.replace(/\n$/, "").split("\n");
  const shown = all.slice(0, most).map((line) => fit(line, most));
  if (all.length > most) shown.push(`(${plural(all.length - most, "more line")})`);
  const tones: Record<string, Tone> = { "-": "good", "+": "bad" };
  return shown.flatMap((line, index) => verbatim(index === 0 ? "diff" : "", line, tones[line.charAt(0)] ?? "dim"));
}

function fit(line: string, most: number): string {
  return Number.isFinite(most) ? clip(line, LONGEST_LINE) : line;
}
