import Table from "cli-table3";
import { clip } from "../../base/text/clip.ts";
import type { Tone } from "../lines.ts";
import { defuse, visible } from "../visible.ts";
import type { Paint } from "./style.ts";
import { widthOf, wrapHard } from "./wrap.ts";

export interface TableCell {
  text: string;
  tone?: Tone;
}

const LONGEST_CELL = 300;
// cli-table3 takes quadratic time in its rows.
const ROWS_AT_ONCE = 50;
const BORDERS =
  "top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid";

export function cellText(text: string): string {
  return defuse(visible(clip(text, LONGEST_CELL)));
}

export function widest(texts: readonly string[]): number {
  return texts.reduce((most, text) => Math.max(most, widthOf(cellText(text))), 1);
}

export function tableWidth(widths: readonly number[], gap: number): number {
  return widths.reduce((sum, width) => sum + width + gap, -gap);
}

/** Each block of rows is parted from the next by a rule. A cell that is wider than its column is wrapped. */
export function drawTable(blocks: TableCell[][][], widths: number[], gap: number, paint: Paint): string[] {
  const chars = { ...Object.fromEntries(BORDERS.split(" ").map((name) => [name, ""])), middle: " ".repeat(gap) };
  const style = { head: [], border: [], "padding-left": 0, "padding-right": 0 };
  const content = ({ text, tone }: TableCell, column: number): string =>
    wrapHard(cellText(text), widths[column] ?? 1)
      .map((part) => paint(part, tone))
      .join("\n");
  const lines: string[] = [];
  for (const rows of blocks.filter((block) => block.length > 0)) {
    if (lines.length > 0) lines.push(paint("─".repeat(tableWidth(widths, gap)), "dim"));
    for (let at = 0; at < rows.length; at += ROWS_AT_ONCE) {
      const table = new Table({ chars, style, colWidths: [...widths] });
      table.push(...rows.slice(at, at + ROWS_AT_ONCE).map((row) => row.map(content)));
      for (const line of table.toString().split("\n")) lines.push(defuseWrapped(line.trimEnd()));
    }
  }
  return lines;
}

// Wrapping may have moved a `::` to the start of a line, behind a colour code or not.
function defuseWrapped(line: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are the colour codes written above
  const start = /^(?:\s|\x1b\[\d+m)*/.exec(line)?.[0] ?? "";
  return start + defuse(line.slice(start.length));
}
