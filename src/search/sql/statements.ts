// Statements for SQLite, DuckDB and PostgreSQL alike. Each has one thing that is special, and gives its rows in one order.
// None is recursive, since other strategies change texts blindly and could take away its end.

import { interleave } from "../../base/iterate.ts";

export interface Table {
  name: string;
  /** Empty where they are not known. */
  columns: string[];
}

/** Statements that belong together, on a table of the given name. They leave nothing behind but that table. */
export type SqlScript = (table: string) => string[];

/** A type, and values of it. A database that lacks one refuses it, which is compared too. */
const TYPES: [string, ...string[]][] = [
  ["TEXT", "''", "'é😀'", `'it''s "a", b|c'`, "'a\nb'", "'a; b'", "'DROP TABLE a'", "'NULL'", "'007'"],
  ["BIGINT", "0", "-1", "9007199254740993", "9223372036854775807"],
  ["DOUBLE PRECISION", "1.0", "0.1", "1e21", "1e-7", "CAST('Infinity' AS REAL)", "CAST('NaN' AS REAL)"],
  ["BLOB", "CAST('abc' AS BLOB)", "X'00FF'", "CAST('' AS BLOB)"],
  ["BOOLEAN", "TRUE", "FALSE"],
  ["DECIMAL(30, 2)", "1.50", "12345678901234567890.12"],
  ["DATE", "CAST('2024-02-29' AS DATE)"],
  ["TIMESTAMP", "CAST('2024-01-15 10:20:30.123456' AS TIMESTAMP)", "CAST('2024-01-15 00:00:00' AS TIMESTAMP)"],
  ["TIME", "CAST('10:20:30' AS TIME)"],
  ["INTERVAL", "CAST('1 day 2 hours' AS INTERVAL)"],
  ["UUID", "CAST('00000000-0000-4000-8000-000000000001' AS UUID)"],
  ["JSON", `CAST('{"a":[1,null]}' AS JSON)`],
  ["INTEGER[]", "ARRAY[1, NULL]"],
  ["BYTEA", "CAST('abc' AS BYTEA)"],
];
export const OWN_COLUMNS = ["id", "name", "amount"];
const USUAL_LIMITS = [100, 1000];
/** Joined with itself, a table of so many rows gives 121, 1,331 and 14,641. */
const ROWS = 11;

/** These need no table. */
export const LONE_SELECTS: string[] = [
  "SELECT NULL AS x",
  "SELECT 1 AS x WHERE 1 = 0",
  "SELECT 1 AS x, 2 AS x",
  `SELECT 1 AS "b c", 2 AS "1", 3 AS "É"`,
  "SELECT 1 AS x UNION ALL SELECT 2 ORDER BY 1",
  "WITH x AS (SELECT 1 AS y) SELECT y FROM x",
  "VALUES (1)",
  "(SELECT 1)",
  "SELECT 1; SELECT 2",
  "SELECT",
  "SELECT * FROM missing",
  ...respelled("SELECT 1"),
  ...interleave(TYPES.map(([, ...values]) => values.map((value) => `SELECT ${value} AS x`))),
];

function respelled(statement: string): string[] {
  const [verb = "", rest = ""] = statement.split(/ (.*)/s);
  return [
    `${verb.toLowerCase()} ${rest}`,
    ` \n${statement}`,
    `${statement};`,
    `-- note\n${statement}`,
    `${verb}\n/* note */ ${rest}`,
  ];
}

export function selectsFrom({ name, columns }: Table): string[] {
  const all = columns.map(quotedIfNeeded);
  const order = `ORDER BY ${all.join(", ") || 1}`;
  // A table that was found may be large.
  const some = `(SELECT * FROM ${name} ${order} LIMIT 5)`;
  const ofColumn = (column: string): string[] => [
    `SELECT ${column}, COUNT(*) AS n FROM ${name} GROUP BY 1 ORDER BY 1 LIMIT 20`,
    `SELECT MIN(${column}), MAX(${column}) FROM ${name}`,
    `SELECT x.${column}, y.${column} FROM ${some} x LEFT JOIN ${some} y ON x.${column} < y.${column} ORDER BY 1, 2`,
    `SELECT * FROM ${name} WHERE ${column} IS NULL ${order} LIMIT 20`,
  ];
  return [
    `SELECT * FROM ${name} ${order} LIMIT 200`,
    `SELECT * FROM ${name} WHERE 1 = 0`,
    `SELECT COUNT(*) FROM ${name}`,
    ...all.slice(0, 2).flatMap(ofColumn),
  ];
}

export function quotedIfNeeded(name: string): string {
  return /^[a-z_]+$/.test(name) ? name : `"${name.replaceAll('"', '""')}"`;
}

const created = (t: string, type = "INTEGER"): string =>
  `CREATE TABLE ${t} (id INTEGER PRIMARY KEY, name TEXT, amount ${type})`;
const filled = (t: string): string[] => [
  created(t),
  `INSERT INTO ${t} VALUES (1, 'b', 10), (2, 'a', NULL), (3, 'a', 5)`,
];
const shown = (t: string): string => `SELECT * FROM ${t} ORDER BY 1`;

/** Each is run on a table of three rows, which is read after it. */
const CHANGES: SqlScript[] = [
  (t) => [`UPDATE ${t} SET amount = 7 WHERE name = 'a'`],
  (t) => [`DELETE FROM ${t} WHERE id = 2`],
  (t) => [`UPDATE ${t} SET name = NULL WHERE id = 9`, `DELETE FROM ${t} WHERE id = 9`],
  (t) => [`INSERT INTO ${t} (id) VALUES (4); INSERT INTO ${t} (id) VALUES (5)`],
  (t) => [`INSERT INTO ${t} (id) VALUES (4); INSERT INTO ${t} (id) VALUES (1)`],
  (t) => [`SELECT 1; DELETE FROM ${t} WHERE id = 1`],
  (t) => [`INSERT INTO ${t} (id) VALUES (4), (1)`, `INSERT INTO ${t} (missing) VALUES (1)`, created(t)],
  (t) => [`INSERT INTO ${t} (id) VALUES (4) RETURNING id`, `DELETE FROM ${t} WHERE id = 1 RETURNING name`],
  (t) => [`INSERT INTO ${t} (id) VALUES (1) ON CONFLICT (id) DO UPDATE SET name = 'c'`],
  (t) => [`INSERT INTO ${t} (id) SELECT id + 3 FROM ${t}`],
  (t) => [`WITH x AS (SELECT 1 AS y) DELETE FROM ${t} WHERE id IN (SELECT y FROM x)`],
  (t) => [`DELETE FROM ${t}`],
  (t) => respelled(`UPDATE ${t} SET amount = amount + 1`),
  (t) => [`ALTER TABLE ${t} ADD COLUMN note TEXT DEFAULT 'a'`],
  (t) => [`ALTER TABLE ${t} RENAME COLUMN name TO "Full name"`, `ALTER TABLE ${t} DROP COLUMN amount`],
  (t) => [`CREATE INDEX ${t}_index ON ${t} (name)`],
  (t) => [`DROP TABLE ${t}`],
];

const OTHERS: SqlScript[] = [
  (t) => [
    `CREATE TABLE ${t} (id INTEGER UNIQUE, name TEXT, parent INTEGER REFERENCES ${t} (id), PRIMARY KEY (name, id))`,
    `INSERT INTO ${t} VALUES (1, 'a', 9)`,
  ],
  (t) => [...filled(t), ...selectsFrom({ name: t, columns: OWN_COLUMNS }), `SELECT SUM(amount), AVG(amount) FROM ${t}`],
  (t) => [...filled(t), `CREATE VIEW ${t}_view AS SELECT name FROM ${t}`, shown(`${t}_view`), `DROP VIEW ${t}_view`],
  (t) => [`CREATE TABLE ${t} (id INTEGER NOT NULL, name VARCHAR(5) DEFAULT 'a' UNIQUE, "Full name" TEXT)`, shown(t)],
  (t) => [`CREATE TABLE ${t} AS SELECT 1 AS id`, shown(t), `COMMENT ON TABLE ${t} IS 'a'`],
  (t) => respelled(`CREATE TABLE IF NOT EXISTS ${t} (id INTEGER)`),
];

/** The plainest first. `limits` are numbers at which a server may cut its rows. */
export function scripts(limits: readonly number[]): SqlScript[] {
  const changes = CHANGES.map((change) => (t: string) => [...filled(t), ...change(t), shown(t)]);
  const typed = TYPES.map(([type, ...values]) => (t: string) => [
    created(t, type),
    `INSERT INTO ${t} (id, amount) VALUES ${[...values, "NULL"].map((value, at) => `(${at + 1}, ${value})`).join(", ")}`,
    shown(t),
  ]);
  const cuts = [...new Set([...USUAL_LIMITS, ...limits])].filter((one) => one > 1 && one < ROWS ** 4);
  return [...interleave([changes, OTHERS, cuts.map(manyRows), typed])];
}

function manyRows(limit: number): SqlScript {
  const rows = Array.from({ length: ROWS }, (_, at) => `(${at}, '${"a".repeat(at * 10)}')`);
  return (t) => {
    const aliases = ["x", "y", "z", "w"].filter((_, at) => ROWS ** at <= limit);
    const from = `FROM ${aliases.map((alias) => `${t} ${alias}`).join(", ")} ORDER BY 1`;
    return [
      created(t),
      `INSERT INTO ${t} (id, name) VALUES ${rows.join(", ")}`,
      ...[limit, limit + 1].map((count) => `SELECT x.id ${from} LIMIT ${count}`),
      // Some servers count characters, and not rows.
      `SELECT x.name ${from} DESC LIMIT ${Math.min(2 * limit, 1500)}`,
    ];
  };
}
