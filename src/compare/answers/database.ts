// SQLite files, which are compared by their tables.

import type { PathKey } from "../../base/json/path.ts";
import type { Database } from "../../model/answer.ts";
import { byText } from "../../model/sides.ts";
import { type Container, container, leaf, type Node, tablesOf } from "./node.ts";
import type { Normalizer } from "./normalize.ts";
import { type RulesInReach, reachBelow } from "./reach.ts";

const COMPANION_ENDS = ["-wal", "-shm", "-journal"];

/** An object of tables. SQL gives rows no order, so each table is a list in any order. */
export function databaseNode(
  { tables, columns = {}, unread = "" }: Database,
  reach: RulesInReach,
  normalizer: Normalizer,
): Node["database"] {
  if (!tables) return { unread };
  const children = new Map<PathKey, Node>();
  for (const [name, rows] of Object.entries(tables)) {
    const below = reachBelow(reach, name, rows, 0);
    const inAnyOrder: RulesInReach = [{ effect: "unordered", remainder: [] }, ...below];
    const table = normalizer.node(rows, inAnyOrder, false);
    if (!table) continue;
    const ofARow = reachBelow(below, 0, {}, 1);
    const counted = (columns[name] ?? []).filter(
      (column) => !normalizer.apply(reachBelow(ofARow, column, null, 0), "ignore"),
    );
    children.set(
      name,
      table.kind === "array" && !table.isEmpty ? container({ ...table, columns: counted.sort(byText) }) : table,
    );
  }
  return container({ kind: "object", children, ordered: false, inText: false, reach });
}

/** The file, and those that SQLite keeps beside it. */
export function withCompanions(path: string): string[] {
  return [path, ...COMPANION_ENDS.map((end) => path + end)];
}

/** The database that a file such as `app.db-wal` belongs to, or else the file itself. */
export function databaseBeside(path: string): string {
  const end = COMPANION_ENDS.find((each) => path.endsWith(each));
  return end ? path.slice(0, -end.length) : path;
}

const NO_TABLES = container({ kind: "object", children: new Map(), ordered: false, inText: false, reach: [] });
const EMPTY_FILE = leaf("file", "", '""', []);

export interface FilesApart {
  /** The databases whose rows both sides have. Any other is compared by its bytes. */
  databases: { path: string; tables: [Node, Node] }[];
  /** Each side's other files. */
  rest: [Node, Node];
}

export function setDatabasesApart(a: Container, b: Container): FilesApart {
  const databases: FilesApart["databases"] = [];
  const apart = new Set<PathKey>();
  const paths = [a, b].flatMap(({ children }) =>
    [...children].flatMap(([path, file]) => (file.database ? String(path) : [])),
  );
  for (const path of new Set(paths)) {
    const files = [a.children.get(path), b.children.get(path)];
    // SQLite leaves a file without bytes until something is written.
    const [left, right] = files.map((file) => (file?.key === EMPTY_FILE.key ? NO_TABLES : tablesOf(file)));
    const isComparable = left && right && files[0]?.type === files[1]?.type;
    if (isComparable) databases.push({ path, tables: [left, right] });
    if (isComparable || files.includes(undefined)) {
      for (const name of withCompanions(path).slice(isComparable ? 0 : 1)) apart.add(name);
    }
  }
  const rest = (files: Container): Node =>
    apart.size === 0
      ? files
      : container({ ...files, children: new Map([...files.children].filter(([path]) => !apart.has(path))) });
  return { databases, rest: [rest(a), rest(b)] };
}
