// Each tool's edges, invalid and random inputs, from the call that got in and on what the calls before it have made.

import type { Json } from "../../base/json/value.ts";
import { plural } from "../../base/text/words.ts";
import type { Form } from "../../json-schema/read/form.ts";
import { fits } from "../../json-schema/read/form.ts";
import { ordinary } from "../../json-schema/values/ordinary.ts";
import { allAtOnce } from "../calls/all-at-once.ts";
import { firstArguments } from "../calls/arguments.ts";
import { approach } from "../calls/follow.ts";
import { readAfterWrites, withReadBack } from "../calls/read-back.ts";
import { helpersOf } from "../calls/related.ts";
import { aboutTheSameThing } from "../calls/same-thing.ts";
import { Variations } from "../calls/variations.ts";
import type { Search } from "../context.ts";
import type { Engine } from "../engine/engine.ts";
import { foldersOf } from "../engine/own-folders.ts";
import { type Calls, hasFallen, type Walk } from "../engine/walk.ts";
import type { Operation } from "../operations.ts";
import type { Example, ToolProgress } from "../progress/tool-progress.ts";
import type { Random } from "../random.ts";
import { type Call, lastCall } from "../scenario.ts";
import type { Strategy } from "../scheduler.ts";
import { traitsOfScenario } from "../shrink/traits.ts";
import { inputsAround } from "../values/edges.ts";
import { Mutation } from "../values/mutation.ts";
import { blamedAmong } from "../values/refusals.ts";
import { seenIn } from "../values/seen.ts";
import { type Slot, slotsOf } from "../values/slots.ts";
import { TELLING_SOURCES, valuesFor } from "../values/sources.ts";

/** How often a walk first makes more than its tool needs. What reads shows little of one thing, and nothing of none. */
const OF_ENRICHING = { reader: 0.8, writer: 0.3 };
/** A tool's first edges are its most telling. */
const SHARE = { first: 20, later: 9, ofRefusals: 0.5 };
const MOST_HELPERS = 3;
const MENDINGS = { atOnce: 2, most: 6 };
/** A trait that has this often crashed or hung a server, and never failed to, is not sent again. */
const FALLS_TO_AVOID = 2;

export function edges(search: Search): Strategy[] {
  const isShared = ({ columns }: Operation): boolean => columns.length >= Math.min(2, search.liveColumns.length);
  const all = search.targets.filter(isShared).map((operation) => new Edges(operation, search));
  const tasks = (hasWay: boolean) =>
    all.map((one) => ({
      subject: one.operation.name,
      callMs: () => one.operation.patience.usualMs,
      weight: Math.sqrt(1 + slotsOf({}, one.operation.space.shape).length),
      isReady: () => one.hasWay === hasWay && one.isReady,
      turn: (engine: Engine) => one.turn(engine),
    }));
  // Of a tool that refuses everything, only the refusals can be compared.
  return [
    {
      name: "the inputs",
      share: (turns) => (search.isClosing ? 0 : SHARE[turns < 1 ? "first" : "later"]),
      tasks: tasks(true),
    },
    { name: "the inputs", share: () => (search.isClosing ? 0 : SHARE.ofRefusals), tasks: tasks(false) },
  ];
}

class Edges {
  readonly operation: Operation;
  readonly #search: Search;
  readonly #tool: ToolProgress;
  readonly #random: Random;
  /** By trait, how often an input with it has made a server fall. Below zero once one has not. */
  readonly #falls = new Map<string, number>();
  readonly #mendings = new Map<Form, Set<Json>>();
  #variations: Variations | undefined;
  #spared = 0;

  constructor(operation: Operation, search: Search) {
    this.operation = operation;
    this.#search = search;
    this.#tool = search.progress.of(operation);
    this.#random = search.random("edges", operation.name);
    search.notes.push(() =>
      this.#spared > 0
        ? [
            `${operation.name}: ${plural(this.#spared, "input was", "inputs were")} left out, since others of the kind crash or hang a server.`,
          ]
        : [],
    );
  }

  get hasWay(): boolean {
    return this.#tool.way !== undefined;
  }

  get isReady(): boolean {
    const { way, validInputs, seemsToHang } = this.#tool;
    if (validInputs === 0 || seemsToHang || (way && !way.isVaried) || !this.#search.isOpen(this.operation))
      return false;
    return this.#hasBetterExample || !this.#variations?.isDone;
  }

  get #hasBetterExample(): boolean {
    const { way } = this.#tool;
    const used = this.#variations?.example;
    if (!used || !way || way === used) return !used;
    const isLost = !this.#tool.examples.includes(used);
    return (
      isLost ||
      (this.#tool.isProven(way) && !this.#tool.isProven(used)) ||
      Boolean(way.hasSubstance && !used.hasSubstance)
    );
  }

  turn(engine: Engine): Promise<void> {
    if (!this.#variations || this.#hasBetterExample) {
      const example = this.#tool.way ?? this.#refusedExample();
      const until = this.#search.setup.runs + (this.#variations ? this.#tool.singleCalls : 0);
      this.#variations = new Variations(this.#search, example, this.#proposals(example, until), {
        enrich: (walk) => this.#enrich(walk),
        finish: (walk) => readAfterWrites(walk, this.#search, this.operation, this.#random),
        send: (walk, call) => withReadBack(walk, this.#search, call, this.#random),
      });
    }
    return this.#variations.turn(engine);
  }

  #refusedExample(): Example {
    const { operation } = this;
    const { contents, names } = this.#search.vocabulary;
    const calls = [{ operation, input: { arguments: firstArguments(operation, names) ?? {} } }];
    return { ...contents, calls, answers: [], hadEffect: false, isShared: false, sentRequests: false };
  }

  *#proposals(example: Example, until: number): Calls {
    const { vocabulary, setup, facts, liveColumns } = this.#search;
    const base: Call = { ...lastCall(example), takes: undefined };
    const leadsAlike = ({ calls }: Example): boolean => calls.length === 1 && example.calls.length === 1;
    const inputs = inputsAround({
      example,
      vocabulary,
      random: this.#random,
      round: setup.corpus?.round,
      accepted: () => this.#tool.examples.filter(leadsAlike).map((one) => lastCall(one).input.arguments),
      arePathsAlike: example.sentRequests || foldersOf(liveColumns).length === 1,
    });
    const usual = traitsOfScenario(example);
    const traitsOf = (call: Call): string[] =>
      [...traitsOfScenario({ ...example, calls: example.calls.with(-1, call) })].filter((trait) => !usual.has(trait));

    if (this.hasWay) {
      yield* aboutTheSameThing(example);
      yield* allAtOnce(example, this.#search);
    }
    for (const input of inputs) {
      if (this.#tool.singleCalls >= until) return;
      // Other files would cost a restart.
      if (input.files && facts.hasOwnFiles && !facts.isRefillClean && facts.startMs > this.#search.clock.budgetMs / 100)
        continue;
      const call = { ...base, input };
      const traits = this.#falls.size > 0 ? traitsOf(call) : undefined;
      if (traits?.some((trait) => (this.#falls.get(trait) ?? 0) >= FALLS_TO_AVOID)) {
        if (++this.#spared > until) return;
        continue;
      }
      const step = yield call;
      if (step && (traits || hasFallen(step))) this.#noteFall(traits ?? traitsOf(call), hasFallen(step));
      if (step?.isRefused && !input.breach) yield* this.#mended(call, this.#search.progress.saidTo(step));
    }
  }

  /** The code behind an argument runs only once it has had a value that is taken, and a refusal often says which is. */
  *#mended(call: Call, refusal: string): Calls {
    const { operation } = this;
    const { vocabulary } = this.#search;
    const blamed = blamedAmong(slotsOf(call.input.arguments, operation.space.shape), refusal);
    const slot = blamed.find(({ form, value }) => value !== undefined && !vocabulary.taken.hasAny(operation, form));
    yield* this.#withWhatItRequires(call, blamed, refusal);
    if (!slot) return;
    const tried = this.#triedFor(slot.form);
    const values = valuesFor({ slot, operation, vocabulary, refusal }, TELLING_SOURCES);
    for (const value of values.filter((one) => !tried.has(one) && fits(slot.form, one)).slice(0, MENDINGS.atOnce)) {
      if (tried.add(value).size > MENDINGS.most) return;
      const step = yield { ...call, input: { ...call.input, arguments: slot.with(value) } };
      if (step?.isRefused === false) return;
    }
  }

  /** An option may be taken only together with another, which its refusal then names. */
  *#withWhatItRequires(call: Call, blamed: Slot[], refusal: string): Calls {
    for (const slot of blamed.filter(({ value }) => value === undefined).slice(0, MENDINGS.atOnce)) {
      const tried = this.#triedFor(slot.form);
      const value = slot.form.type === "boolean" || ordinary(slot.shape);
      if (value === undefined || tried.has(refusal) || tried.add(refusal).size > MENDINGS.most) continue;
      yield { ...call, input: { ...call.input, arguments: slot.with(value) } };
    }
  }

  #triedFor(form: Form): Set<Json> {
    const tried = this.#mendings.get(form) ?? new Set();
    this.#mendings.set(form, tried);
    return tried;
  }

  #noteFall(traits: string[], hasFallen: boolean): void {
    for (const trait of traits)
      this.#falls.set(trait, hasFallen ? (this.#falls.get(trait) ?? 0) + 1 : Number.NEGATIVE_INFINITY);
  }

  *#enrich(walk: Walk): Calls {
    const { operation } = this;
    const [search, random] = [this.#search, this.#random];
    const { progress, vocabulary } = search;
    if (!random.chance(OF_ENRICHING[progress.writes(operation) ? "writer" : "reader"])) return;
    const helpers = helpersOf(operation, search).filter(
      ([helper]) =>
        progress.writes(helper) && progress.of(helper).way?.hadEffect && progress.of(helper).way?.isShortened,
    );
    for (let count = 1 + random.below(MOST_HELPERS); count > 0 && walk.canGoOn; count--) {
      const [helper] = random.pickEarly(helpers) ?? [];
      const way = helper && progress.of(helper).way;
      if (!way) return;
      const call = yield* approach(walk, search, way);
      const mutation = new Mutation({ operation: helper, seen: seenIn(walk), vocabulary, random, oddness: 0.5 });
      const changed = random.chance(0.5) ? mutation.of(call.input.arguments) : undefined;
      const step = changed && (yield { ...call, input: { arguments: changed as typeof call.input.arguments } });
      if (!step || step.isRefused) yield call;
    }
  }
}
