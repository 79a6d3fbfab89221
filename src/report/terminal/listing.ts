import { lookOf } from "./style.ts";
import { drawTable, type TableCell, tableWidth, widest } from "./table.ts";

const GAP = 2;
const NARROWEST = 6;

/** A plain table. The widest columns give way, and wrap, until it fits. */
export function renderListing(head: string[], rows: string[][], options: { columns?: number; color: boolean }): string {
  const { columns, paint } = lookOf(options);
  const body = rows.map((row) => head.map((_, column) => ({ text: (row[column] ?? "").replace(/\r?\n\s*/g, " ") })));
  const widths = head.map((title, column) => widest([title, ...body.map((row) => row[column]?.text ?? "")]));
  while (tableWidth(widths, GAP) > columns && Math.max(...widths) > NARROWEST) {
    const most = Math.max(...widths);
    widths[widths.lastIndexOf(most)] = most - 1;
  }
  const titles = head.map((text): TableCell => ({ text, tone: "strong" }));
  return `${drawTable([[titles], body], widths, GAP, paint).join("\n")}\n`;
}
