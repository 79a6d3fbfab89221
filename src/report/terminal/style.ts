import type { Tone } from "../lines.ts";

export type Paint = (text: string, tone: Tone | undefined) => string;

const CODES: Record<Tone, [number, number]> = {
  good: [32, 39],
  bad: [31, 39],
  warn: [33, 39],
  dim: [2, 22],
  strong: [1, 22],
};

/** FORCE_COLOR wins over NO_COLOR, as it does in Node. */
export function wantsColor(stream: { isTTY?: boolean }, env: Record<string, string | undefined>): boolean {
  if (env.FORCE_COLOR) return env.FORCE_COLOR !== "0" && env.FORCE_COLOR !== "false";
  return !env.NO_COLOR && env.TERM !== "dumb" && stream.isTTY === true;
}

export function painter(color: boolean): Paint {
  return (text, tone) => (color && tone && text ? `\x1b[${CODES[tone][0]}m${text}\x1b[${CODES[tone][1]}m` : text);
}

export interface Appearance {
  columns: number;
  paint: Paint;
}

export function lookOf({ columns, color }: { columns?: number; color: boolean }): Appearance {
  return { columns: Math.max(40, columns || 80), paint: painter(color) };
}
