// The rows of a SQLite file as the records of a store.

import { readFileSync, writeFileSync } from "node:fs";
import type { Database as Connection, SQLiteValue } from "node-sqlite3-wasm";
import { attempt } from "../../base/attempt.ts";
import type { JsonObject } from "../../base/json/value.ts";
import { withConnection, withPathForCopy } from "../../engine/sqlite/connection.ts";
import { quotedIdentifier } from "../../engine/sqlite/schema.ts";
import type { Records } from "./formats.ts";

const MOST_OF_A_TABLE = 12;
const TABLES = `SELECT name FROM pragma_table_list
  WHERE schema = 'main' AND type = 'table' AND NOT wr AND name NOT LIKE 'sqlite%' ORDER BY name`;

/** A database with what its `-wal` holds, as one file in base 64. */
export function wholeDatabase(file: Buffer, log?: Buffer): string {
  return changed(file, (connection) => connection.exec("PRAGMA journal_mode = DELETE"), log);
}

/** A field that is left out becomes NULL. What the schema forbids is not done. */
export function recordsOfDatabase(base64: string): Records {
  const file = Buffer.from(base64, "base64");
  const rows: { table: string; rowid: SQLiteValue; fields: JsonObject }[] = [];
  changed(file, (connection) => {
    for (const table of connection.all(TABLES).map(({ name }) => quotedIdentifier(String(name)))) {
      const all = connection.all(`SELECT rowid AS _rowid_, * FROM ${table} ORDER BY 1 LIMIT ${MOST_OF_A_TABLE}`);
      for (const { _rowid_: rowid, ...row } of all) {
        const plain = Object.entries(row).filter(([, value]) => /string|number/.test(typeof value));
        rows.push({ table, rowid: rowid as SQLiteValue, fields: Object.fromEntries(plain) as JsonObject });
      }
    }
  });
  return {
    records: rows.map(({ fields }) => fields),
    write: (some) =>
      changed(file, (connection) => {
        for (const [at, { table, rowid, fields }] of rows.entries()) {
          const run = (sql: string, ...values: unknown[]) =>
            attempt(() => connection.run(`${sql} WHERE rowid = ?`, [...(values as SQLiteValue[]), rowid]));
          const now = some.find((one) => one.at === at)?.fields;
          if (!now) run(`DELETE FROM ${table}`);
          for (const name of now ? Object.keys({ ...fields, ...now }) : []) {
            if (!(name in fields)) attempt(() => connection.exec(`ALTER TABLE ${table} ADD ${quotedIdentifier(name)}`));
            if (now?.[name] !== fields[name])
              run(`UPDATE ${table} SET ${quotedIdentifier(name)} = ?`, now?.[name] ?? null);
          }
        }
      }),
  };
}

function changed(file: Buffer, change: (connection: Connection) => void, log?: Buffer): string {
  return withPathForCopy((copy) => {
    writeFileSync(copy, file);
    if (log) writeFileSync(`${copy}-wal`, log);
    withConnection(copy, (connection) => {
      connection.exec("PRAGMA foreign_keys = OFF");
      change(connection);
    });
    return readFileSync(copy, "base64");
  });
}
