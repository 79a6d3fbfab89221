import { join } from "node:path";
import { clip } from "../base/text/clip.ts";
import type { Redacted } from "../model/redacted.ts";
import type { ImplementationResult, RunResult } from "../model/result.ts";
import { safeName, writeAll } from "./files.ts";
import { visible } from "./visible.ts";
import { xmlLine } from "./xml.ts";

const COLORS = { green: "#1a7f37", amber: "#9a6700", red: "#cf222e", grey: "#6e7781" };
const CHARACTER_WIDTH = 6.6;
const PADDING = 6;

/** Writes `badges/ID.svg` for each implementation, and returns the paths. */
export function writeBadges(result: Redacted<RunResult>, outputDir: string): Promise<string[]> {
  return writeAll(
    result.implementations.map((implementation) => ({
      file: join(outputDir, "badges", `${safeName(implementation.id)}.svg`),
      opening: /^<svg [^>]* aria-label="[^"]* parity: /,
      content: () => [badge(`${clip(implementation.id, 40)} parity`, ...standing(result, implementation))],
    })),
  );
}

function standing(result: RunResult, { status, parityPercent }: ImplementationResult): [string, string] {
  if (status === "error") return ["error", COLORS.red];
  if (result.interrupted) return ["interrupted", COLORS.grey];
  if (result.status === "inconclusive") return ["inconclusive", COLORS.amber];
  if (parityPercent === undefined) return [status === "skipped" ? "skipped" : "untested", COLORS.grey];
  return [`${parityPercent}%`, parityPercent === 100 ? COLORS.green : parityPercent >= 80 ? COLORS.amber : COLORS.red];
}

function badge(label: string, value: string, color: string): string {
  const widthOf = (text: string): number => Math.ceil([...visible(text)].length * CHARACTER_WIDTH) + 2 * PADDING;
  const [left, right] = [widthOf(label), widthOf(value)];
  const title = xmlLine(`${label}: ${value}`);
  const words = (text: string, x: number, width: number): string =>
    `<text x="${x + PADDING}" y="14" textLength="${width - 2 * PADDING}" lengthAdjust="spacingAndGlyphs">${xmlLine(text)}</text>`;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${left + right}" height="20" role="img" aria-label="${title}">
<title>${title}</title>
<rect width="${left + right}" height="20" rx="3" fill="${color}"/>
<path d="M${left} 0H3a3 3 0 0 0-3 3v14a3 3 0 0 0 3 3H${left}z" fill="#424a53"/>
<g fill="#fff" font-family="ui-monospace,Menlo,Consolas,monospace" font-size="11">
${words(label, 0, left)}
${words(value, left, right)}
</g>
</svg>
`;
}
