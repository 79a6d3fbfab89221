// The lists of a server after a call: compares those that have changed, and takes the tools that are new into the search.

import { attempt } from "../../base/attempt.ts";
import { canonicalJson, stringifyJson } from "../../base/json/stringify.ts";
import { isObject, type JsonObject, member } from "../../base/json/value.ts";
import type { Column } from "../../engine/column.ts";
import { LISTS, type List } from "../../model/surface.ts";
import { circumstanceOf } from "../circumstances.ts";
import type { Search } from "../context.ts";
import type { Engine } from "../engine/engine.ts";
import type { Start } from "../engine/workers.ts";
import { laterOperationOf, type Operation } from "../operations.ts";
import { lastCall, type Scenario } from "../scenario.ts";
import { chooseAmong } from "../select.ts";
import { handIn } from "./sending.ts";

type Listings = Map<Column, JsonObject[]>;

const [TOOLS] = LISTS;

export class Lists {
  readonly #search: Search;
  readonly #onTools: (added: Operation[]) => void;
  /** What each held when it was last read. */
  readonly #last = new Map<List, string>();
  readonly #knownTools: Set<unknown>;

  constructor(search: Search, onTools: (added: Operation[]) => void) {
    this.#search = search;
    this.#onTools = onTools;
    this.#knownTools = new Set([...this.#atStart(TOOLS).values()].flat().map(({ name }) => name));
  }

  /** Reads the lists, from new servers if earlier calls have switched tools on already. */
  async begin(engine: Engine): Promise<void> {
    const { files, fixture } = this.#search.vocabulary.contents;
    const scenario = { files, fixture, calls: [] };
    const { listings } = await this.#read(TOOLS, scenario, engine);
    const start = namesIn(listings) === namesIn(this.#atStart(TOOLS)) ? "any" : "fresh";
    for (const list of this.#declared) await this.#read(list, scenario, engine, start);
  }

  /** For a scenario that has just been run. True if it has changed the tools. */
  async lookAfter(scenario: Scenario, engine: Engine): Promise<boolean> {
    if (circumstanceOf(scenario.calls)) return false;
    const changed = [];
    for (const list of this.#declared) {
      const reading = await this.#read(list, scenario, engine);
      if (reading.hasChanged) changed.push({ list, ...reading });
    }
    const tools = changed.find(({ list }) => list === TOOLS);
    if (tools) await this.#addTools(tools.listings, scenario);
    for (const { list, trial } of changed) {
      if (this.#search.noise.deviationsOf(trial).length === 0) continue;
      const whole = { ...scenario, calls: [...scenario.calls, lastCall(trial.scenario)] };
      await handIn(await engine.evaluate(whole), engine, this.#search, "clean");
      await this.#read(list, scenario, engine);
    }
    return tools !== undefined;
  }

  get #declared(): List[] {
    const declares = (list: List) => (column: Column) => member(column.server?.capabilities, list.capability);
    return LISTS.filter(
      (list) => list === TOOLS || (list.kind !== "template" && this.#search.liveColumns.every(declares(list))),
    );
  }

  #atStart(list: List): Listings {
    return new Map(this.#search.liveColumns.map((column) => [column, column.result.surface?.[list.key] ?? []]));
  }

  async #read(list: List, { files, fixture }: Scenario, engine: Engine, start: Start = "any") {
    const call = this.#search.callOf(list.method);
    const calls = [{ ...call, input: { ...call.input, compare: this.#rulesFor(list) } }];
    const trial = await engine.evaluate({ files, fixture, calls }, { start });
    const listings: Listings = new Map();
    for (const column of this.#search.liveColumns) {
      const items = member(trial.cells.get(column.id)?.answer?.steps[0]?.result, list.key);
      listings.set(column, Array.isArray(items) ? items.filter(isObject) : []);
    }
    const before = this.#last.get(list);
    this.#last.set(list, stringifyJson([...listings.values()]));
    return { trial, listings, hasChanged: before !== undefined && before !== this.#last.get(list) };
  }

  /** How the lists differed at the start is reported with the surface. */
  #rulesFor(list: List): { ignore: string[] } {
    const all = [...this.#atStart(list).values()];
    const texts = all.map((items) => new Set(items.map((item) => canonicalJson(item))));
    const unlike = all.flat().filter((item) => !texts.every((own) => own.has(canonicalJson(item))));
    const paths = unlike.map(
      (item) => `$.${list.key}[?(@.${list.identity} == ${stringifyJson(item[list.identity] ?? null)})]`,
    );
    return { ignore: ["$.ttlMs", "$.cacheScope", ...new Set(paths)] };
  }

  async #addTools(listings: Listings, scenario: Scenario): Promise<void> {
    const { setup, facts, operations, progress, leftOutLater } = this.#search;
    // Its server now remembers it, whatever it has promised.
    lastCall(scenario).operation.changesState = true;
    facts.keepsMemory = true;

    const isNew = ({ name }: JsonObject): boolean =>
      !this.#knownTools.has(name) && !operations.some((one) => one.name === name);
    const appeared = new Map([...listings].map(([column, tools]) => [column, tools.filter(isNew)]));
    // Where `--writes` would have been refused at the start, only what promises to read is called.
    const { selection } = setup;
    const choices =
      attempt(() => chooseAmong(appeared, selection)) ?? chooseAmong(appeared, { ...selection, writes: false });
    const added: Operation[] = [];
    for (const choice of choices) {
      this.#knownTools.add(choice.tool);
      if (choice.leftOut) leftOutLater.push(choice);
      else added.push(await laterOperationOf(choice, scenario.calls, setup));
    }
    for (const operation of added) progress.include(operation);
    operations.push(...added);
    this.#onTools(added);
  }
}

function namesIn(listings: Listings): string {
  return stringifyJson([...listings.values()].map((tools) => tools.map(({ name }) => name ?? null)));
}
