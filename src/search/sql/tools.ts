// The tools of a database: those that run statements, and those that list or describe its tables.

import { type JsonObject, member } from "../../base/json/value.ts";
import { least } from "../../base/lists.ts";
import { isSeeking } from "../../ids/affinity.ts";
import { isIdName, singularWordsOf } from "../../ids/names.ts";
import { firstArguments, linked } from "../calls/arguments.ts";
import { follow, LATEST } from "../calls/follow.ts";
import type { Search } from "../context.ts";
import type { Calls, Walk, WalkStep } from "../engine/walk.ts";
import type { Operation } from "../operations.ts";
import type { Example } from "../progress/tool-progress.ts";
import type { Random } from "../random.ts";
import { lastCall } from "../scenario.ts";
import { refersTo } from "../values/fresh-names.ts";
import { seenIn } from "../values/seen.ts";
import { type Slot, slotsOf, takesFreeText, withSingleItems, withSlotsChanged } from "../values/slots.ts";
import type { Table } from "./statements.ts";
import { mayTakeSql, verbOf } from "./text.ts";

const SPEAKS_OF_SQL = /\b(SQL(ite)?|sql(ite)?|DuckDB|Postgre\w+|MySQL|SELECT|INSERT|CREATE TABLE)\b/;
const [TABLE, COLUMN] = [/\b(table|view)( name)?s?$/, /\bcolumn( name)?s?$/];
/** How often a statement goes first to a tool that may not be meant for it, and should then refuse it. */
const OF_ANOTHER_TOOL = 0.15;

export class SqlTools {
  /** Those that take a statement. */
  readonly runners: Operation[];
  /** Those that take a table's name, or have tables in their own. */
  readonly others: Operation[];
  readonly #search: Search;
  readonly #random: Random;
  /** By verb, the tool that first took it. */
  readonly #takers = new Map<string, Operation>();

  constructor(search: Search, random: Random) {
    this.#search = search;
    this.#random = random;
    const shared = search.operations.filter(
      ({ kind, columns }) => !kind && columns.length === search.liveColumns.length,
    );
    this.runners = shared.filter((one) => this.#slotsOf(one).some((slot) => takesSql(slot, one)));
    const isAboutTables = (one: Operation): boolean =>
      this.takesTable(one) || singularWordsOf(one.name).some((word) => word === "table" || word === "schema");
    this.others = shared.filter((one) => !this.runners.includes(one) && isAboutTables(one));
  }

  takesTable(operation: Operation): boolean {
    return this.#slotsOf(operation).some(({ form }) => TABLE.test(form.name));
  }

  /** One that needs a connection has to wait until something has given one. */
  canBeReached(operation: Operation): boolean {
    const needsAnId = operation.space.shape.forms.some(({ required }) => required.some(isIdName));
    return !needsAnId || this.#wayFor(operation) !== undefined;
  }

  /** Its own, or that of another tool which needs the same ids. */
  #wayFor(operation: Operation): Example | undefined {
    const { progress } = this.#search;
    const ids = operation.space.shape.forms.flatMap(({ required }) => required.filter(isIdName));
    const hasThem = (way: Example): boolean =>
      ids.length > 0 && ids.every((name) => refersTo(member(lastCall(way).input.arguments, name) ?? null, []));
    const others = progress.all.flatMap(({ way }) => (way && hasThem(way) ? way : []));
    return progress.of(operation).way ?? least(others, ({ calls }) => calls.length);
  }

  /** Sends a statement to the tool that takes its verb, or to each in turn until that is known. */
  *run(walk: Walk, statement: string): Calls<WalkStep | undefined> {
    const verb = verbOf(statement) ?? "";
    const taker = this.#takers.get(verb);
    const other = this.#random.chance(OF_ANOTHER_TOOL) ? this.#random.pick(this.runners) : undefined;
    const fitOf = ({ description, changesState }: Operation): number =>
      Number(description.includes(verb)) + Number(changesState !== (verb === "SELECT"));
    const likeliest = taker ? [other ?? taker, taker] : this.runners.toSorted((a, b) => fitOf(b) - fitOf(a));
    let step: WalkStep | undefined;
    for (const operation of new Set(likeliest)) {
      step = yield* this.#call(walk, operation, (slot) => (takesSql(slot, operation) ? statement : undefined));
      if (step?.isRefused !== false) continue;
      if (!taker) this.#takers.set(verb, operation);
      // A tool named `query` was taken for one that only reads.
      if (!taker && verb === "CREATE") operation.changesState = true;
      break;
    }
    return step;
  }

  /** Calls one of the other tools, with this table and one of its columns wherever it takes one. */
  ask(walk: Walk, operation: Operation, table?: Table): Calls<WalkStep | undefined> {
    return this.#call(walk, operation, ({ form: { name }, value }) => {
      if (TABLE.test(name)) return table?.name;
      if (table && value !== undefined && isSeeking(name))
        return this.#random.pick([table.name, table.name.toUpperCase()]);
      return COLUMN.test(name) && value !== undefined ? this.#random.pick(table?.columns ?? []) : undefined;
    });
  }

  /** A tool may need a connection or a database's name, which its way in has. */
  *#call(walk: Walk, operation: Operation, fill: (slot: Slot) => string | undefined): Calls<WalkStep | undefined> {
    const way = this.#wayFor(operation);
    const before = way?.calls
      .slice(0, -1)
      .filter((call) => ![...this.runners, ...this.others].includes(call.operation));
    const renaming = yield* follow(walk, this.#search, before ?? [], LATEST);
    const given =
      way && lastCall(way).operation === operation
        ? renaming.apply(lastCall(way)).input.arguments
        : linked(operation, this.#plainArguments(operation), seenIn(walk), this.#search.vocabulary, "ids");
    const input = { arguments: withSlotsChanged(withSingleItems(given) as JsonObject, operation.space.shape, fill) };
    return yield { operation, input, isInSequence: true };
  }

  #plainArguments(operation: Operation): JsonObject {
    return firstArguments(operation, this.#search.vocabulary.names) ?? {};
  }

  #slotsOf(operation: Operation): Slot[] {
    const mayMatter = [...operation.space.memberNames].some((name) => /sql|statement|quer|table|view/i.test(name));
    return mayMatter ? slotsOf(this.#plainArguments(operation), operation.space.shape).filter(takesFreeText) : [];
  }
}

function takesSql({ form }: Slot, { name, description }: Operation): boolean {
  const prose = `${form.name} ${form.description} ${singularWordsOf(name).join(" ")} ${description}`;
  return mayTakeSql(form) && takesFreeText({ form }) && SPEAKS_OF_SQL.test(prose);
}
