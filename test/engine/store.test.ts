import { execFileSync } from "node:child_process";
import { expect, onTestFinished } from "vitest";
import { testNeeding } from "../support/needs.ts";
import { stateful, tool } from "./stateful.ts";
import { run } from "./upstreams/support.ts";

const withShell = testNeeding("a POSIX shell", process.platform !== "win32");
const note = (text, isolation = "test") => ({ name: text, isolation, steps: [tool("note", { text })] });
const inFile = {
  env: { STORE: "store" },
  reset: `sh -c ': > "$STORE"'`,
  observe: { text: `sh -c 'echo "\\"$(cat "$STORE")\\""'` },
};

withShell("entries that share a store take turns, and each fresh session finds it empty", async () => {
  const { result, cases } = await run(
    { implementations: [stateful("plain", inFile), stateful("upper", inFile)] },
    { tests: [note("1", "shared"), note("2"), note("3", "shared"), note("a")] },
    { parallelTests: 4 },
  );
  const observed = (id) => result.cases.map(({ cells }) => result.answers[cells[id].answer].observed.text);
  expect([observed("plain"), observed("upper")]).toEqual([
    ["1", "2", "13", "a"],
    ["1", "2", "13", "A"],
  ]);
  expect(cases.a.differences.map(({ path }) => path)).toEqual(["observed.text"]);
});

withShell("a reset or an observer that fails is never agreement", async () => {
  const implementations = [
    stateful("reset", { reset: "sh -c 'echo no database >&2; exit 2'" }),
    stateful("exits", { observe: { rows: "sh -c 'echo no table >&2; exit 1'" } }),
    stateful("prose", { observe: { rows: "echo 3 rows" } }),
  ];
  const { result, cell } = await run(
    { implementations },
    { isolation: "shared", tests: [{ name: "t", steps: [tool("count")] }] },
  );
  expect(result.implementations[0].diagnosis).toMatchObject({
    message: "The reset exited with code 2.",
    stderr: "no database\n",
  });
  expect(["exits", "prose"].map((id) => [cell("t", id).reason, cell("t", id).message])).toEqual([
    ["observe", "The command observe.rows exited with code 1. stderr: no table"],
    ["observe", "The command observe.rows must print one JSON value, but printed 3 rows"],
  ]);
  expect(result.exitCode).toBe(3);
});

// .ci/run starts the server, and sets this to the folder of its socket.
const PGHOST = process.env.MCP_RIGOR_PGHOST;

testNeeding("PostgreSQL", PGHOST !== undefined)(
  "'' against NULL is found in PostgreSQL, with its row and column",
  async () => {
    const env = { PGHOST, PGUSER: "postgres", PGDATABASE: `notes_${process.pid}` };
    const psql = (database, sql) =>
      execFileSync("psql", ["-qc", sql], { env: { ...process.env, ...env, PGDATABASE: database } });
    psql("postgres", `CREATE DATABASE ${env.PGDATABASE}`);
    onTestFinished(() => void psql("postgres", `DROP DATABASE ${env.PGDATABASE}`));
    psql(env.PGDATABASE, "CREATE TABLE notes (id serial, body text); INSERT INTO notes (body) VALUES ('left over')");

    const entry = {
      env,
      reset: 'psql -qc "TRUNCATE notes RESTART IDENTITY"',
      observe: { rows: `psql -Atc "SELECT coalesce(json_agg(n ORDER BY id), '[]') FROM notes n"` },
    };
    const tests = ["hello", ""].map((body) => ({ name: body || "empty", steps: [tool("insert", { body })] }));
    const { result, cases, cell } = await run(
      { implementations: [stateful("plain", entry), stateful("nulls", entry)] },
      { tests },
    );
    expect(result.answers[cell("hello").answer].observed).toEqual({ rows: [{ id: 1, body: "hello" }] });
    expect(cases.hello.parity).toBe("agree");
    expect(cases.empty.differences).toMatchObject([
      { path: "observed.rows[0].body", sides: [{ value: '""' }, { value: "null" }] },
    ]);
  },
);
