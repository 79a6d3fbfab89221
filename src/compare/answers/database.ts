// SQLite files, which are compared by their tables and their schema.

import { type PathKey, parsePath } from "../../base/json/path.ts";
import { type Json, type JsonObject, member } from "../../base/json/value.ts";
import { underOneTimer } from "../../base/text/pattern.ts";
import type { Database } from "../../model/answer.ts";
import { byText } from "../../model/sides.ts";
import { type Container, container, type Node, SCHEMA } from "./node.ts";
import type { Normalizer } from "./normalize.ts";
import { type PathRule, type RulesInReach, reachBelow } from "./reach.ts";

const COMPANION_ENDS = ["-wal", "-shm", "-journal"];
export const MOST_KEPT_ROWS = 1000;

/** SQL gives rows no order. */
const IN_ANY_ORDER: PathRule = { effect: "unordered", remainder: [] };
/** It leads into each value of each row, so a text that holds JSON is read as that. */
const INTO_VALUES: PathRule = { effect: "fileFormats", remainder: parsePath("$[*].*.*").segments };

/** An object of tables. */
export function databaseNode(
  { tables, columns = {}, schema, unread }: Database,
  reach: RulesInReach,
  normalizer: Normalizer,
): Node["contents"] {
  if (!tables) return { format: "database", unread };
  const withSchema = (node: Node, facts: JsonObject | undefined, above: RulesInReach): Node => {
    const about = facts && normalizer.node(facts, reachBelow(above, SCHEMA, facts, 0), false);
    return about ? { ...node, about: [SCHEMA, about] } : node;
  };
  const children = new Map<PathKey, Node>();
  for (const [name, rows] of Object.entries(tables)) {
    if (schema?.derived.includes(name)) continue;
    const below = reachBelow(reach, name, rows, 0);
    // A table that was stored without its schema has the digest of its texts as they are.
    const table = tableNode(rows, [IN_ANY_ORDER, ...(schema ? [INTO_VALUES] : []), ...below], normalizer);
    if (!table) continue;
    const ofARow = reachBelow(below, 0, {}, 1);
    const counted = (columns[name] ?? []).filter(
      (column) => !normalizer.apply(reachBelow(ofARow, column, null, 0), "ignore"),
    );
    const named =
      table.kind === "array" && !table.isEmpty ? container({ ...table, columns: counted.sort(byText) }) : table;
    children.set(name, withSchema(named, member(schema?.tables, name) as JsonObject | undefined, below));
  }
  const node = container({ kind: "object", children, ordered: false, inText: false, reach });
  return { format: "database", node: withSchema(node, schema?.database, reach) };
}

function tableNode(rows: JsonObject[], reach: RulesInReach, normalizer: Normalizer): Node | undefined {
  const isLarge = Array.isArray(rows) && rows.length > MOST_KEPT_ROWS;
  const table = normalizer.node(isLarge ? [] : rows, reach, false);
  if (!isLarge || !table) return table;
  const forPlainRows = reach.filter((rule) => rule !== INTO_VALUES);
  // A comparison asks for the same row many times in a row.
  let last: { at: number; node?: Node } | undefined;
  const read = (at: number): Node | undefined => {
    const row = rows[at] as JsonObject;
    if (last?.at === at) return last.node;
    const rules = Object.values(row).some(mayBeJson) ? reach : forPlainRows;
    last = { at, node: normalizer.node(row, reachBelow(rules, at, row, rows.length), false) };
    return last.node;
  };
  const children = new Map<PathKey, Node>();
  for (let start = 0; start < rows.length; start += MOST_KEPT_ROWS) {
    underOneTimer(() => {
      for (let at = start; at < Math.min(start + MOST_KEPT_ROWS, rows.length); at++) {
        const row = read(at);
        if (row) children.set(at, row.kind === "object" && !row.isEmpty ? new LargeTableRow(row, at, read) : row);
      }
    });
  }
  return container({ kind: "array", children, ordered: false, inText: false, reach });
}

function mayBeJson(value: Json): boolean {
  return typeof value === "string" && /^\s*[[{]/.test(value);
}

/** It keeps its key, and reads its values again when they are asked for. Their nodes would take ten times the memory. */
class LargeTableRow implements Container {
  readonly kind = "object";
  readonly type = "object";
  readonly inText = false;
  readonly key: string;
  readonly reach: RulesInReach;
  readonly ordered: boolean;
  readonly doubtful: boolean;
  readonly holdsList: boolean;
  /** Of its first column, which is mostly its id. */
  readonly firstKey: string | undefined;
  readonly #at: number;
  readonly #read: (at: number) => Node | undefined;

  constructor(row: Container, at: number, read: (at: number) => Node | undefined) {
    ({ key: this.key, reach: this.reach, ordered: this.ordered } = row);
    ({ doubtful: this.doubtful, holdsList: this.holdsList } = row);
    this.firstKey = row.children.values().next().value?.key;
    this.#at = at;
    this.#read = read;
  }

  get children(): Container["children"] {
    return (this.#read(this.#at) as Container).children;
  }
}

/** Whether two large tables have the same ids in the same order, so that no row has to be read to find its partner. */
export function haveSameIds(left: Node[], right: Node[]): boolean {
  const idOf = (row: Node | undefined): string | undefined => (row instanceof LargeTableRow ? row.firstKey : undefined);
  const isSame = (row: Node, at: number): boolean => idOf(row) !== undefined && idOf(row) === idOf(right[at]);
  return left.length === right.length && left.every(isSame) && new Set(left.map(idOf)).size === left.length;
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
