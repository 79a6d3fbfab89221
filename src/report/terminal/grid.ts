import { type Grid, legendOf, markText } from "../grids.ts";
import { layOut } from "./layout.ts";
import type { Appearance } from "./style.ts";
import { cellText, drawTable, type TableCell, tableWidth, widest } from "./table.ts";
import { wrapHard } from "./wrap.ts";

const WIDEST_NAME = 44;
const NARROWEST_NAME = 18;
const NARROW_HEADING = "@2026-07-28".length;

/** One table where it fits: with whole ids, else with ids on several lines, else with numbers and a key. */
export function drawGrid(grid: Grid, look: Appearance): string[] {
  const caption = [legendOf(grid), grid.caption].flatMap((text) =>
    text ? layOut({ text, tone: "dim" }, "", look) : [],
  );
  return (drawNamed(grid, look) ?? drawNumbered(grid, look)).concat(caption);
}

function drawNamed(grid: Grid, look: Appearance): string[] | undefined {
  const { columns, rows, footer } = grid;
  const bodies = columns.map((_, column) =>
    widest([
      footer?.texts[column] ?? "",
      ...rows.flatMap(({ marks }) => marks.slice(column, column + 1).map(markText)),
    ]),
  );
  const whole = columns.map((id) => widest([id]));
  const broken = columns.map((id) => widest(wrapHard(cellText(id), NARROW_HEADING)));
  const name = nameWidth(grid);
  for (const [headings, least] of [
    [whole, name],
    [broken, Math.min(name, NARROWEST_NAME)],
  ] as const) {
    const rest = [...bodies.map((width, column) => Math.max(width, headings[column] ?? 0)), ...lastWidth(grid)];
    const room = look.columns - tableWidth([0, ...rest], 2);
    if (room < least) continue;
    const head = headOf(grid, columns);
    const body = rows.map((row) =>
      rowOf(
        row,
        row.marks.map((mark) => ({ text: markText(mark), tone: mark.tone })),
      ),
    );
    const foot = footer ? [[footer.name, ...footer.texts, ...(grid.last ? [""] : [])].map((text) => ({ text }))] : [];
    return drawTable([[head], body, foot], [Math.min(name, room), ...rest], 2, look.paint);
  }
  return undefined;
}

function drawNumbered(grid: Grid, look: Appearance): string[] {
  const { columns, rows, footer } = grid;
  const digits = Math.max(2, String(columns.length).length);
  const last = lastWidth(grid);
  const free = look.columns - tableWidth([0, ...last], 1);
  const name = Math.min(nameWidth(grid), Math.max(NARROWEST_NAME, free - columns.length * (digits + 1)));
  const perTable = Math.max(1, Math.floor((free - name) / (digits + 1)));
  let lines: string[] = [];
  for (let at = 0; at < columns.length; at += perTable) {
    const numbers = columns.slice(at, at + perTable).map((_, index) => `${at + index + 1}`);
    const body = rows.map((row) =>
      rowOf(
        row,
        row.marks.slice(at, at + perTable).map(({ symbol, tone }) => ({ text: symbol, tone })),
      ),
    );
    const widths = [name, ...numbers.map(() => digits), ...last];
    lines = lines.concat(drawTable([[headOf(grid, numbers)], body], widths, 1, look.paint), "");
  }
  const key = columns.map((id, index) => [`${index + 1}`, id, footer?.texts[index] ?? ""].map((text) => ({ text })));
  const head = ["", "implementation", footer?.name ?? ""].map((text): TableCell => ({ text, tone: "strong" }));
  const value = widest([footer?.name ?? "", ...(footer?.texts ?? [])]);
  const id = Math.min(widest(["implementation", ...columns]), look.columns - tableWidth([digits, 0, value], 2));
  return lines.concat(drawTable([[head, ...key]], [digits, id, value], 2, look.paint));
}

function headOf({ corner, last }: Grid, headings: string[]): TableCell[] {
  return [corner, ...headings, ...(last ? [last] : [])].map((text) => ({ text, tone: "strong" }));
}

function rowOf({ name, last }: Grid["rows"][number], marks: TableCell[]): TableCell[] {
  return [{ text: name }, ...marks, ...(last ? [last] : [])];
}

function nameWidth({ corner, footer, rows }: Grid): number {
  return Math.min(WIDEST_NAME, widest([corner, footer?.name ?? "", ...rows.map(({ name }) => name)]));
}

function lastWidth({ last, rows }: Grid): number[] {
  return last ? [widest([last, ...rows.map((row) => row.last?.text ?? "")])] : [];
}
