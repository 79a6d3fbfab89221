import sqlite from "node-sqlite3-wasm";
import { expect, onTestFinished, test } from "vitest";
import { LONE_SELECTS, scripts } from "../../src/search/sql/statements.ts";
import { explored, json, object, refusal, STRING, spaceFor } from "./support.ts";

/** It splits reading, writing and creating among three tools, and has one table to begin with. */
function database(...mistakes) {
  const open = [];
  const has = (mistake) => mistakes.includes(mistake);
  onTestFinished(() => open.forEach((one) => void one.close()));
  const using = (run) => (input, state) => {
    if (!state.db) {
      state.db = new sqlite.Database();
      open.push(state.db);
      state.db.exec("CREATE TABLE people (id INTEGER, town TEXT); INSERT INTO people VALUES (1, 'York')");
    }
    try {
      return run(input, state.db);
    } catch (error) {
      return refusal(error.message);
    }
  };
  const spell = (value) => {
    if (value instanceof Uint8Array) return Buffer.from(value).toString(has("blobs") ? "base64" : "hex");
    if (has("a found table") && value === "York") return "";
    return typeof value === "bigint" ? String(has("big numbers") ? Number(value) : value) : value;
  };
  const tool = (description, verbs, writes, run) => ({
    description,
    ms: 20,
    writes,
    input: object({ query: STRING }),
    run: using(({ query }, db) => (verbs.test(query) ? run(query, db) : refusal("Not for this tool."))),
  });
  return {
    read_query: tool(
      "Runs a SELECT on the SQLite database",
      has("case") ? /^\s*SELECT/ : /^\s*select/i,
      false,
      (query, db) =>
        json({
          rows: db
            .all(query)
            .slice(0, has("the limit") ? 99 : 100)
            .map((row) => Object.values(row).map(spell)),
        }),
    ),
    write_query: tool("Runs an INSERT, UPDATE or DELETE", /^(insert|update|delete|drop|alter)/i, true, (query, db) => {
      const { changes } = db.run(query);
      if (has("batches") && query.includes("; INSERT")) db.exec(query.replace(/.*?;/, ""));
      return json({ changes: has("counts") && query.startsWith("DELETE") ? 1 : changes });
    }),
    create_table: tool(
      "Takes a CREATE TABLE statement",
      /^create table/i,
      true,
      (query, db) => db.run(query) && "Made.",
    ),
    list_tables: {
      run: using((_, db) => json({ tables: db.all("SELECT name FROM sqlite_schema WHERE type = 'table'") })),
    },
    describe_table: {
      input: object({ table_name: STRING }),
      run: using(({ table_name }, db) => {
        const columns = db.all("SELECT name, pk FROM pragma_table_info(?)", [table_name]);
        if (columns.length === 0) return refusal("No such table.");
        const links = db.all('SELECT "from" FROM pragma_foreign_key_list(?)', [table_name]);
        return json({
          links: has("links") ? [] : links,
          columns: columns.map(({ name, pk }) => ({ name, pk: has("keys") ? 0 : pk })),
        });
      }),
    },
  };
}

const against = (...mistakes) =>
  explored({ a: database(), b: database(...mistakes) }, { runs: 5, startMs: 200, budgetMs: 60_000 });
const sqlIn = (log) => log.flatMap(({ input }) => input?.query ?? []);

test("every tool of a database is compared, copies agree, and a table that it did not make is only read", async () => {
  const { ids, uncompared, log } = await against();
  expect([ids, uncompared]).toEqual([[], {}]);
  const onPeople = sqlIn(log).filter((sql) => /\b(FROM|INTO|TABLE|UPDATE) people/.test(sql));
  expect(onPeople).toContain("SELECT * FROM people ORDER BY id, town LIMIT 200");
  expect(onPeople.filter((sql) => !sql.startsWith("SELECT"))).toEqual([]);
});

test.each([
  {
    blobs: /^read_query.*(BLOB|X')/,
    "big numbers": /^read_query.*SELECT \d{16}/,
    case: /^read_query.*select 1/,
    "a found table": /^read_query.*FROM people/,
    keys: /^describe_table.*after create_table/,
  },
  { "the limit": /^read_query.*SELECT x\.id/, counts: /^write_query.*DELETE/ },
  { batches: /after create_table, write_query/, links: /^describe_table.*after create_table/ },
])("each mistake of a port is a finding: %o", async (mistakes) => {
  const { ids } = await against(...Object.keys(mistakes));
  for (const id of Object.values(mistakes)) expect(ids).toContainEqual(expect.stringMatching(id));
});

test("its own statements pass the guard, and none that reaches outside the database does", async () => {
  const { admits } = await spaceFor(object({ query: STRING }), { writes: true });
  const isAdmitted = (query) => admits({ arguments: { query } });
  const own = [...LONE_SELECTS, ...scripts([]).flatMap((script) => script("abcg"))];
  expect(own.filter((query) => !isAdmitted(query))).toEqual([]);
  const outside = [
    "COPY a TO 'a.csv'",
    "SELECT 1; attach 'a.db' AS a",
    "INSTALL httpfs",
    "SELECT * FROM read_csv('a.csv')",
    "SELECT * FROM 'a.parquet'",
    "SELECT pg_read_file('a')",
    "VACUUM INTO 'a.db'",
  ];
  expect(outside.filter(isAdmitted)).toEqual([]);
});
