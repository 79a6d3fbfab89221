// Statements on tables that it makes or finds. It only reads those that it finds, unless they are in the sandbox.

import { leavesOf } from "../../ids/leaves.ts";
import type { Search } from "../context.ts";
import type { Calls, Walk, WalkStep } from "../engine/walk.ts";
import { FIRST, type Strategy } from "../scheduler.ts";
import {
  LONE_SELECTS,
  OWN_COLUMNS,
  quotedIfNeeded,
  type SqlScript,
  scripts,
  selectsFrom,
  type Table,
} from "../sql/statements.ts";
import { verbOf } from "../sql/text.ts";
import { SqlTools } from "../sql/tools.ts";
import { FRESH_NAME } from "../values/fresh-names.ts";

type Plan = (walk: Walk) => Calls;

const MOST = { tables: 6, columns: 12, limits: 6, selectsInAWalk: 12 };
/** Its first walks are the way into every tool that needs a table. */
const FIRST_WALKS = 2;
const SHARE = 12;
const NAMES_A_THING = /^(name|tables?|columns?|(table|column)_?name)?$/i;
const NAME_IN_PROSE = /(?<=name['"]: ['"])\w+|(?<=^[-*| ]*)[a-z_]\w*(?=\s*([|:(,]|$))/gim;

export function sql(search: Search): Strategy {
  const { setup, vocabulary } = search;
  const tools = new SqlTools(search, search.random("sql"));
  const found = new Set<string>();
  const readers = tools.others.filter(({ changesState }) => !changesState);

  /** The other tools are called after each change to what the tables are. */
  function* onOwnTable(walk: Walk, script: SqlScript, mayRetry = true): Calls {
    const table = { name: vocabulary.names.next(), columns: OWN_COLUMNS };
    const statements = script(table.name);
    const lastChange = statements.findLastIndex((one) => /^(CREATE|ALTER)/.test(verbOf(one) ?? ""));
    for (const [at, statement] of statements.entries()) {
      const step = yield* tools.run(walk, statement);
      if (at === 0 && step?.isRefused !== false) {
        // A used server may have lost its database, and then refuses any table.
        if (mayRetry && walk.start !== "fresh") plans.push((later) => onOwnTable(later, script, false));
        return;
      }
      if (at === Math.max(1, lastChange)) for (const reader of readers) yield* tools.ask(walk, reader, table);
    }
    for (const writer of tools.others) if (writer.changesState) yield* tools.ask(walk, writer, table);
    yield* tools.run(walk, `DROP TABLE ${table.name}`);
  }

  function* finding(walk: Walk): Calls {
    for (const lister of readers.filter((one) => !tools.takesTable(one))) {
      for (const name of namesIn(yield* tools.ask(walk, lister))) note({ name, columns: [] });
    }
    const [first] = (yield* tools.run(walk, "SELECT 1"))?.cells.values() ?? [];
    for (const { database } of Object.values(first?.answer?.files ?? {})) {
      for (const [name, columns] of Object.entries(database?.columns ?? {})) note({ name, columns }, true);
    }
  }

  function note(table: Table, isInSandbox = false): void {
    const key = `${table.name} ${isInSandbox}`;
    if (table.name.match(FRESH_NAME) || found.has(key) || found.size >= 2 * MOST.tables) return;
    found.add(key);
    plans.splice(2, 0, (walk) => (isInSandbox ? changing(walk, table) : reading(walk, table)));
  }

  function* reading(walk: Walk, table: Table): Calls {
    let { columns } = table;
    for (const reader of readers.filter((one) => tools.takesTable(one))) {
      const named = namesIn(yield* tools.ask(walk, reader, { ...table, columns }));
      if (columns.length === 0) columns = named.filter((name) => name !== table.name).slice(0, MOST.columns);
    }
    for (const select of selectsFrom({ name: quotedIfNeeded(table.name), columns })) yield* tools.run(walk, select);
  }

  function* changing(walk: Walk, table: Table): Calls {
    yield* reading(walk, table);
    const [name, key = "", last = key] = [table.name, table.columns[0], table.columns.at(-1)].map((one) =>
      quotedIfNeeded(`${one}`),
    );
    const first = `WHERE ${key} = (SELECT MIN(${key}) FROM ${name})`;
    const changes = [`UPDATE ${name} SET ${last} = NULL ${first}`, `DELETE FROM ${name} ${first}`];
    for (const change of setup.selection.writes ? changes : []) yield* tools.run(walk, change);
  }

  const limits = vocabulary.literals.numbers.filter((one) => Number.isInteger(one) && one >= 10).slice(0, MOST.limits);
  const own = (setup.selection.writes ? scripts(limits) : []).map((script) => (walk: Walk) => onOwnTable(walk, script));
  const selects = [...LONE_SELECTS];
  function* selecting(walk: Walk): Calls {
    for (let count = 0; count < MOST.selectsInAWalk && selects.length > 0 && walk.canGoOn; count++) {
      yield* tools.run(walk, selects.shift() as string);
    }
    if (selects.length > 0) plans.splice(2, 0, selecting);
  }
  const plans: Plan[] = tools.runners.length > 0 ? [finding, ...own.slice(0, 2), selecting, ...own.slice(2)] : [];

  let walks = 0;
  return {
    name: "the statements of SQL",
    share: () => (search.isClosing ? 0 : walks < FIRST_WALKS ? FIRST : SHARE),
    tasks: [
      {
        isReady: () => plans.length > 0 && tools.runners.some((one) => search.isOpen(one) && tools.canBeReached(one)),
        turn(engine) {
          walks++;
          return engine.walk(vocabulary.contents, search.liveColumns, plans.shift() as Plan);
        },
      },
    ],
  };
}

/** What an answer seems to list. A wrong guess costs a few refused statements. */
function namesIn(step: WalkStep | undefined): string[] {
  const [first] = step?.isRefused === false ? step.cells.values() : [];
  const names = [...leavesOf(first?.answer?.steps[0]?.result ?? null)].flatMap(({ name, value, isProse }) =>
    isProse ? (String(value).match(NAME_IN_PROSE) ?? []) : NAMES_A_THING.test(name) ? String(value) : [],
  );
  return [...new Set(names)].filter((name) => /^[\p{L}_][\p{L}\w ]{0,62}$/u.test(name));
}
