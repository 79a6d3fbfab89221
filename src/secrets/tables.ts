// In a table, a value's name stands at the head of its column.

import { type Json, type JsonObject, member } from "../base/json/value.ts";
import { credentialKindOf } from "./credentials.ts";

interface TableCell {
  text: string;
  start: number;
}

/** Of Markdown and database shells, of TSV and CSV, and of columns that are aligned by spaces. */
const SEPARATORS = ["[|│]", "\\t", ",", ";", " {2,}"];
/** A line is read with a tab in front, so that its first cell has a separator too. */
const CELLS = SEPARATORS.map((one) => new RegExp(`(^\\t *|${one})( *"(?:[^"]|"")*"|(?:(?!${one}).)*)`, "g"));
const MAY_BE_A_HEAD = /^[\w .#,;|│\t"*`-]{3,4000}$/;
/** A list of parameters or imports in code. */
const CODE = /^\s.*,|[,;]\s*$/;
const COLUMN_NAME = /^(?:[\w.#-]+(?: [\w.-]+){0,2})?$/;
const KEYS_OF_COLUMNS = ["columns", "cols", "fields", "headers", "header"];

/** The cells of the tables in a text, each with the name that it stands under. */
export function* namedCellsIn(text: string): Generator<[name: string, cell: TableCell]> {
  let table: { pattern: RegExp; names: string[] } | undefined;
  for (const { 0: line, index } of text.includes("\n") ? text.matchAll(/^.*$(?:\r?\n)?/gm) : []) {
    const content = line.replace(/\r?\n$/, "");
    const row = table ? cellsOf(content, index, table.pattern) : [];
    if (table && row.length === table.names.length) {
      for (const [at, cell] of row.entries()) {
        const name = table.names[at] ?? "";
        yield [/^value$/i.test(name) ? (row[at - 1]?.text ?? "") : name, cell];
      }
    } else if (content.trim() === "") table = undefined;
    else table = headOf(content) ?? table;
  }
}

function headOf(line: string): { pattern: RegExp; names: string[] } | undefined {
  if (!MAY_BE_A_HEAD.test(line) || !/[a-z]/i.test(line) || CODE.test(line)) return undefined;
  return CELLS.map((pattern) => ({ pattern, names: cellsOf(line, 0, pattern).map(({ text }) => text) })).find(
    ({ names }) => isHead(names),
  );
}

function cellsOf(line: string, offset: number, pattern: RegExp): TableCell[] {
  return [...`\t${line}`.matchAll(pattern)].map(({ 1: separator = "", 2: written = "", index }) => {
    const text = written.trim().replace(/^("|`|\*\*)(.*)\1$/, "$2");
    return { text, start: offset + index - 1 + separator.length + written.indexOf(text) };
  });
}

/** Two cells that begin with a credential's name are rather a name and its value. */
function isHead(cells: Json[]): cells is string[] {
  const areNames = cells.every((cell) => typeof cell === "string" && COLUMN_NAME.test(cell));
  return areNames && cells.length > (credentialKindOf(String(cells[0])) ? 2 : 1);
}

/** The names in an object such as `{ columns: ["id", "password"], rows: [[1, "…"]] }`. */
export function columnsIn(object: JsonObject): string[] | undefined {
  const columns = KEYS_OF_COLUMNS.map((key) => object[key]).find(Array.isArray);
  const names = columns?.map((column: Json) => member(column, "name") ?? column);
  return names?.every((name): name is string => typeof name === "string") ? names : undefined;
}

/** The names for a row's values, where it is one of several lists of which the first is the head. */
export function columnsAbove(row: Json, [first]: Json[]): string[] | undefined {
  return row !== first && Array.isArray(first) && isHead(first) ? first : undefined;
}
