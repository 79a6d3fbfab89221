import { stringifyJson } from "../../base/json/stringify.ts";
import { type JsonObject, member } from "../../base/json/value.ts";
import type { Database, FileState } from "../../model/answer.ts";
import { type DomContent, h } from "../dom.ts";
import { count, joined } from "../format.ts";
import { note, paged } from "../widgets.ts";
import { type JsonLine, jsonLines, type Paths } from "./json-lines.ts";
import { listing } from "./listing.ts";
import { isMarked, marksBelow } from "./marks.ts";

const ROWS_AT_FIRST = 20;

/** The files left in a sandbox. Those that differ come first, and are open. */
export function fileList(files: Record<string, FileState>, marks: Paths): DomContent {
  const named = [...marks.differs, ...marks.absent].flatMap(([first]) =>
    first?.selector.kind === "key" ? [String(first.selector.key)] : [],
  );
  const names = [...new Set([...named, ...Object.keys(files)])];
  if (names.length === 0) return note("None.");
  return paged(h("ul", { class: "files" }), names, 20, (name) => {
    const file = Object.hasOwn(files, name) ? files[name] : undefined;
    const differs = named.includes(name);
    const title = [differs ? h("mark", {}, `≠ ${name}`) : name, " ", h("small", {}, file ? describe(file) : "absent")];
    const content = file && contentOf(file, marksBelow(marks, name, undefined));
    return h("li", {}, content ? h("details", { open: differs }, h("summary", {}, title), content) : title);
  });
}

function contentOf({ database, archive, text }: FileState, marks: Paths): DomContent {
  if (database) return [tables(database, marks), database.schema && schemaOf(database.schema)];
  if (archive) return archive.members ? fileList(archive.members, marks) : note(`The ZIP file ${archive.unread}`);
  return text && listing(text.split("\n").map((text): JsonLine => ({ depth: 0, text })));
}

function schemaOf({ database, tables }: NonNullable<Database["schema"]>): DomContent {
  return h("details", {}, h("summary", {}, "Schema"), listing(jsonLines({ ...database, tables })));
}

function tables({ tables = {}, columns = {}, unread }: Database, marks: Paths): DomContent {
  if (unread !== undefined) return note(`The database ${unread}`);
  return Object.entries(tables).map(([name, rows]) => {
    // Of a large table, only the start of its text is stored.
    if (!Array.isArray(rows)) return note(`Table ${name} is cut for display.`);
    const own = marksBelow(marks, name, rows);
    const names = Array.isArray(columns[name]) ? columns[name] : Object.keys(rows[0] ?? {});
    const firstMarked = rows.findIndex((row, at) => isMarked(marksBelow(own, at, row, rows.length)));
    const size = ROWS_AT_FIRST + Math.max(0, firstMarked);
    return h(
      "div",
      { class: "rows", tabindex: 0, role: "group", "aria-label": `Table ${name}` },
      h(
        "table",
        {},
        h(
          "caption",
          {},
          isMarked(own) ? h("mark", {}, `≠ ${name}`) : name,
          " ",
          h("small", {}, count(rows.length, "row")),
        ),
        h(
          "thead",
          {},
          h(
            "tr",
            {},
            names.map((column) => h("th", { scope: "col" }, column)),
          ),
        ),
        paged(h("tbody"), [...rows.entries()], size, ([at, row]) =>
          tableRow(row, names, marksBelow(own, at, row, rows.length)),
        ),
      ),
    );
  });
}

function tableRow(row: JsonObject, columns: string[], marks: Paths): HTMLElement {
  const cells = columns.map((column) => {
    const value = member(row, column);
    const own = marksBelow(marks, column, value);
    const text = value === undefined ? "" : value === null ? "NULL" : stringifyJson(value);
    const isHidden = own.masked.some(({ length }) => length === 0);
    return h("td", { class: isHidden && "line-masked" }, isMarked(own) && !isHidden ? h("mark", {}, text) : text);
  });
  return h("tr", {}, cells);
}

function describe({ kind, executable, text, bytes, digest, target, database, archive, access }: FileState): string {
  return joined([
    kind !== "file" && kind,
    database && "SQLite",
    archive && "ZIP",
    executable && "executable",
    access && `access: ${access}`,
    text === "" && "empty",
    bytes !== undefined && count(bytes, "byte"),
    !database && !archive && digest && `#${digest.slice(0, 16)}`,
    target && `→ ${target}`,
  ]);
}
