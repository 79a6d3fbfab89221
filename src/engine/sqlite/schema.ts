// What a SQLite schema enforces and does, in a form that does not depend on how its SQL was written.

import type { Database as Connection } from "node-sqlite3-wasm";
import type { JsonObject } from "../../base/json/value.ts";
import { digestOf } from "../../base/text/digest.ts";
import type { Database } from "../../model/answer.ts";
import { conditionsOf, parseSql, type Sql, spellSql, splitAt } from "./text.ts";

type Entry = { type: string; name: string; owner: string; sql: string };

export class SqliteSchemaReader {
  readonly #connection: Connection;
  readonly #entries: Entry[];

  constructor(connection: Connection) {
    this.#connection = connection;
    this.#entries = this.#all("SELECT type, name, tbl_name AS owner, sql FROM sqlite_schema WHERE sql NOT NULL");
  }

  read(tables: string[]): Database["schema"] {
    const views = this.#entries
      .filter(({ type }) => type === "view")
      .map(({ name, sql }) => [name, [spellSql(parseSql(sql).slice(3)), ...this.#triggersOn(name)].join("; ")]);
    const tokenizers = this.#entries.flatMap(({ name }) => {
      const tokenizer = this.searchOptionsOf(name)?.get("tokenize");
      return tokenizer && !/^(?:simple|unicode61)$/.test(tokenizer) ? [[name, tokenizer]] : [];
    });
    return {
      database: withoutEmpty({
        user_version: Number(this.#connection.get("PRAGMA user_version")?.user_version),
        application_id: Number(this.#connection.get("PRAGMA application_id")?.application_id),
        views: Object.fromEntries(views),
        tokenizers: Object.fromEntries(tokenizers),
      }),
      tables: Object.fromEntries(tables.map((table) => [table, this.#ofTable(table)])),
      derived: this.#entries.flatMap(({ name }) => this.#segmentsOf(name, tables)),
    };
  }

  /** Of a table for full-text search: its `module`, and such options as `content`. */
  searchOptionsOf(table: string): Map<string, string> | undefined {
    const sql = this.#sqlOf(table);
    const [using, module, list] = /^CREATE VIRTUAL/i.test(sql) ? parseSql(sql).slice(4) : [];
    if (using !== "using" || !/^fts[345]$/.test(String(module))) return undefined;
    const options = splitAt(",", Array.isArray(list) ? list : [])
      .filter((option) => option[1] === "=")
      .map(([name, , ...value]): [string, string] => [String(name), value.join(" ").replaceAll("'", "")]);
    return new Map([...options, ["module", String(module)]]);
  }

  #ofTable(table: string): JsonObject {
    const search = this.searchOptionsOf(table);
    if (search) return search.has("content") ? { index: this.#indexOf(table, search.get("content") !== "") } : {};
    type Column = { name: string; required: number; value: string | null; pk: number };
    const columns = this.#all<Column>(
      'SELECT lower(name) AS name, "notnull" AS required, dflt_value AS value, pk FROM pragma_table_xinfo(?) ORDER BY 1',
      table,
    );
    const names = [table, ...columns.map(({ name }) => name)];
    const key = columns.filter(({ pk }) => pk).map(({ name }) => name);
    const body = parseSql(this.#sqlOf(table), names).find(Array.isArray) ?? [];
    const after = (word: string): Sql => body.filter((_, at) => body[at - 1] === word);
    const defaults = columns
      // A column's affinity makes one value of 0 and '0'.
      .map(({ name, value }) => [name, spellSql(parseSql(value ?? "null", [])).replace(/^'([\d.]+)'$/, "$1")])
      .filter(([, value]) => value !== "null");
    const collations = splitAt(",", body)
      .filter((column) => column.includes("collate"))
      .map((column) => [column[0], column[column.indexOf("collate") + 1]])
      .filter(([, collation]) => collation !== "binary");
    return withoutEmpty({
      primaryKey: key.join(", "),
      autoincrement: body.includes("autoincrement"),
      unique: setOf(this.#uniqueIn(table).filter((one) => one !== key.join(", "))),
      notNull: columns.filter(({ required, pk }) => required && !pk).map(({ name }) => name),
      defaults: Object.fromEntries(defaults),
      collations: Object.fromEntries(collations),
      foreignKeys: setOf(this.#foreignKeysOf(table)),
      checks: setOf(after("check").filter(Array.isArray).flatMap(conditionsOf)),
      onConflict: setOf(after("conflict").map(String)).filter((action) => action !== "abort"),
      triggers: this.#triggersOn(table),
    });
  }

  /** A constraint and a unique index are the same. Any other index changes only the speed. */
  #uniqueIn(table: string): string[] {
    return this.#all<{ name: string }>('SELECT name FROM pragma_index_list(?) WHERE "unique"', table).map((index) => {
      const sql = parseSql(this.#sqlOf(index.name));
      const expressions = splitAt(",", sql.find(Array.isArray) ?? []);
      const parts = this.#all<{ name: string | null; collation: string }>(
        'SELECT lower(name) AS name, lower(coll) AS collation FROM pragma_index_xinfo(?) WHERE "key"',
        index.name,
      ).map(({ name, collation }, at) => {
        if (name === null) return spellSql(expressions[at] ?? []);
        return collation === "binary" ? name : `${name} collate ${collation}`;
      });
      const [, condition] = splitAt("where", sql);
      return parts.sort().join(", ") + (condition ? ` where ${conditionsOf(condition).sort().join(" and ")}` : "");
    });
  }

  #foreignKeysOf(table: string): string[] {
    return this.#all<{ text: string }>(
      `SELECT lower(group_concat(link, ', ' ORDER BY link)
         || iif(on_delete = 'NO ACTION', '', ' on delete ' || on_delete)
         || iif(on_update = 'NO ACTION', '', ' on update ' || on_update)) AS text
       FROM (SELECT *, "from" || ' references ' || "table" || '.' ||
         coalesce("to", (SELECT name FROM pragma_table_info(list."table") WHERE pk = list.seq + 1), '') AS link
         FROM pragma_foreign_key_list(?) AS list) GROUP BY id`,
      table,
    ).map(({ text }) => text);
  }

  /** Without their names, which change nothing. */
  #triggersOn(table: string): string[] {
    return this.#entries
      .filter(({ type, owner }) => type === "trigger" && owner.toLowerCase() === table.toLowerCase())
      .map(({ sql }) => spellSql(parseSql(sql).slice(3)))
      .sort();
  }

  /** With `content=`, the rows of an FTS5 table are another's or are blank, and say nothing of what a search finds. */
  #indexOf(table: string, hasRows: boolean): string {
    const name = quotedIdentifier(table);
    try {
      if (hasRows) this.#connection.run(`INSERT INTO ${name} (${name}, rank) VALUES ('integrity-check', 1)`);
      if (hasRows) return "in step with its rows";
    } catch {
      // What it holds instead is told below.
    }
    this.#connection.exec(
      `DROP TABLE IF EXISTS temp.words; CREATE VIRTUAL TABLE temp.words USING fts5vocab(main, ${name}, instance)`,
    );
    const [{ count, words }] = this.#all<{ count: number; words: string }>(
      "SELECT count(*) AS count, coalesce(group_concat(concat_ws(' ', term, doc, col, offset)), '') AS words FROM temp.words",
    ) as [{ count: number; words: string }];
    // The words themselves could be the pieces of a secret, which no redaction would know.
    return count === 0 ? "empty" : `${hasRows ? "out of step with its rows: " : ""}${count} words #${digestOf(words)}`;
  }

  /** The tables in which FTS3 and FTS4 keep a segment for each transaction, where other tables say what was indexed. */
  #segmentsOf(table: string, tables: string[]): string[] {
    const options = this.searchOptionsOf(table);
    const isTold = options && tables.includes(options.get("content") ? `${table}_docsize` : `${table}_content`);
    return isTold ? ["segments", "segdir", "stat"].map((end) => `${table}_${end}`) : [];
  }

  #sqlOf(name: string): string {
    return this.#entries.find((entry) => entry.name === name && entry.type !== "trigger")?.sql ?? "";
  }

  #all<Row>(sql: string, ...values: string[]): Row[] {
    return this.#connection.all(sql, values) as Row[];
  }
}

export function quotedIdentifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

function setOf(texts: string[]): string[] {
  return [...new Set(texts)].sort();
}

function withoutEmpty(facts: JsonObject): JsonObject {
  const has = (value: unknown): boolean => (typeof value === "object" ? Object.keys(value ?? {}).length > 0 : !!value);
  return Object.fromEntries(Object.entries(facts).filter(([, value]) => has(value)));
}
