// Makes a few things of one sort that differ by design, changes some, and asks each reader all that it can be asked.
// Filters, searches, orders and totals show their mistakes only there.

import type { Counts } from "../../base/counts.ts";
import { jsonEquals } from "../../base/json/stringify.ts";
import { isSeeking } from "../../ids/affinity.ts";
import { singularWordsOf } from "../../ids/names.ts";
import { nounsOf } from "../../ids/verbs.ts";
import type { Search } from "../context.ts";
import type { Calls, Walk, WalkStep } from "../engine/walk.ts";
import { type Operation, referencesOf, seemsToClose, seemsToMake, seemsToRemove } from "../operations.ts";
import { blamedCall, type Call } from "../scenario.ts";
import { freshNamesIn, refersTo } from "../values/fresh-names.ts";
import { choicesFor, ODD_ROW, ROWS, withValuesOfRow } from "../values/rows.ts";
import { likeliestOf, seenIn } from "../values/seen.ts";
import { type Slot, slotsOf } from "../values/slots.ts";
import { untilTaken } from "./all-at-once.ts";
import { firstArguments, linked } from "./arguments.ts";
import { approach, LATEST, type Reuse } from "./follow.ts";
import type { FreeCalls } from "./free-calls.ts";
import { askAbout } from "./queries.ts";
import { CLOSE, helpersOf, readersOf } from "./related.ts";

const MOST_PARTINGS = 2;
const LIKELY_HELPERS = 4;
/** Each is one more than a usual limit. */
const SIZES_TO_READ = [11, 21, 51];
/** Of the budget, for a single reader. Several get less each. */
const SHARE_FOR_QUERIES = 0.05;
/** What a thing needs is made anew for it. */
const NO_REUSE: Reuse = () => undefined;

/** By its name, or since it writes and needs nothing that another tool has made. */
export function makesThings(operation: Operation, { progress }: Search): boolean {
  const { way } = progress.of(operation);
  if (!way || way.sentRequests || !progress.writes(operation)) return false;
  const standsAlone = way.calls.every((call) => call.operation === operation || !call.operation.changesState);
  const hasOtherVerb = seemsToRemove(operation) || seemsToClose(operation);
  return seemsToMake(operation) || (standsAlone && operation.takesArguments && !hasOtherVerb);
}

interface Shared {
  search: Search;
  free: FreeCalls;
  /** By tool, how often the servers have parted on a row's values. */
  partings: Counts<Operation>;
}

/** The things that one tool makes in one walk. */
export class Collection {
  readonly #walk: Walk;
  readonly #maker: Operation;
  readonly #search: Search;
  readonly #free: FreeCalls;
  readonly #partings: Counts<Operation>;
  readonly #things: WalkStep[] = [];
  /** By tool, the places of the arguments that have refused a row's value. */
  readonly #spared = new Map<Operation, string[]>();

  constructor(walk: Walk, maker: Operation, { search, free, partings }: Shared) {
    this.#partings = partings;
    this.#walk = walk;
    this.#maker = maker;
    this.#search = search;
    this.#free = free;
  }

  /** The rounds differ in their rows. Every third leaves most options out, and changes nothing. */
  *ofAFew(round: number): Calls {
    const readers = this.#readers();
    if (readers.length === 0) return;
    const isSparse = round % 3 === 1;
    // It has no options, and belongs to other things than the rest do.
    yield* this.#write(this.#maker, NO_REUSE);
    for (let row = 0; row < ROWS; row++) yield* this.#make(row + round, row === 0 ? NO_REUSE : LATEST, isSparse);
    // A mistake in one of the changes must not hide those of the readers in every walk.
    if (!isSparse) yield* this.#change(round);
    yield* this.#ask(readers, this.#things.keys(), () => true);
    yield* this.#tryTheRest();
    yield* this.#make(ODD_ROW, LATEST);
    yield* this.#ask(readers, [this.#things.length - 1], ({ form }) => isSeeking(form.name));
  }

  *ofMany(count: number, isOver: () => boolean): Calls {
    for (let size = 1; size <= count && this.#walk.isCompared && !isOver(); size++) {
      yield* this.#make(size, LATEST);
      // The fewer things a finding has, the sooner it is confirmed.
      if (SIZES_TO_READ.includes(size)) yield* this.#ask(this.#readers(), [0], () => false);
    }
    yield* this.#ask(this.#readers(), [0], ({ form }) => form.type !== "string");
  }

  /** A tool that reads one thing reads those at these places. Then each tool gets the queries of these arguments. */
  *#ask(readers: Operation[], places: Iterable<number>, isAsked: (slot: Slot) => boolean): Calls {
    const [walk, search] = [this.#walk, this.#search];
    const things = [...places].reverse();
    const plain: Call[] = [];
    for (const reader of readers) {
      const calls: Call[] = [];
      for (const place of things) {
        const call = yield* this.#approach(reader, this.#about(place));
        if (!call || calls.some(({ input }) => jsonEquals(input.arguments, call.input.arguments))) break;
        calls.push(call);
        yield call;
      }
      if (reader.takesArguments) plain.push(...calls.slice(0, 1));
    }
    const msForEach = (search.clock.budgetMs * SHARE_FOR_QUERIES) / Math.sqrt(plain.length);
    for (const call of plain) yield* askAbout(walk, search, call, isAsked, search.clock.timer(msForEach));
  }

  /** Those that are known to differ come last, since a difference straight after a write is blamed on that write. */
  #readers(): Operation[] {
    const [search, maker] = [this.#search, this.#maker];
    const close = readersOf(maker, search, CLOSE);
    const isNamedAfter = (one: Operation, other: Operation): boolean =>
      makesThings(other, search) && nounsOf(other.name).some((noun) => nounsOf(one.name).includes(noun));
    const isOfAnother = (one: Operation): boolean =>
      !isNamedAfter(one, maker) && search.operations.some((other) => isNamedAfter(one, other));
    const isItsReader = (one: Operation): boolean =>
      this.#needsTheMaker(one) ||
      (close.includes(one) && !isOfAnother(one)) ||
      helpersOf(one, search).find(([helper]) => makesThings(helper, search))?.[0] === maker;
    const { usable } = this.#free;
    const readers = readersOf(maker, search).filter((one) => usable.includes(one) && isItsReader(one));
    return readers.sort((a, b) => this.#differencesOf(a).length - this.#differencesOf(b).length);
  }

  #needsTheMaker(operation: Operation): boolean {
    return this.#search.progress.of(operation).way?.calls.some((call) => call.operation === this.#maker) === true;
  }

  /** The signatures of what has been seen in a tool. */
  #differencesOf(operation: Operation): string[] {
    const { confirmed, suspects } = this.#search.findings;
    return [...confirmed, ...suspects].flatMap(({ scenario, deviation }) =>
      blamedCall(scenario).operation === operation ? deviation.signature : [],
    );
  }

  *#make(row: number, reuse: Reuse, isSparse = false): Calls {
    const step = yield* this.#write(this.#maker, reuse, row, isSparse);
    if (step?.isRefused === false) this.#things.push(step);
  }

  /** Each tool that works on such a thing gets one or two of them, so that they differ in their state too. */
  *#change(round: number): Calls {
    const { progress } = this.#search;
    const changers = this.#free.usable.filter(
      (one) =>
        one !== this.#maker && progress.writes(one) && !this.#free.parting.plain.has(one) && this.#needsTheMaker(one),
    );
    const removers = changers.filter((one) => seemsToRemove(one) && one.needsSomething);
    for (const [at, changer] of changers.filter((one) => !seemsToRemove(one)).entries()) {
      const setsStates = this.#hasChoices(changer);
      const some = seemsToClose(changer) ? [2 + (at % 2)] : [1 + (at % 2), 3];
      for (const place of setsStates ? this.#things.keys() : some)
        yield* this.#write(changer, this.#about(place), place + at + round, !setsStates);
    }
    const remover = removers[round % removers.length];
    if (remover) yield* this.#write(remover, this.#about(0));
  }

  /** Whether it has an argument such as a status, for each value of which other tools may have code. */
  #hasChoices(operation: Operation): boolean {
    const { vocabulary } = this.#search;
    return slotsOf({}, operation.space.shape).some(
      (slot) =>
        slot.form.type === "string" &&
        (slot.form.members || vocabulary.isPicky(operation, slot.form)) &&
        choicesFor(slot, operation, vocabulary).length > 2,
    );
  }

  /** A tool that has never succeeded may want a thing in a certain state, which one of these may be in by now. */
  *#tryTheRest(): Calls {
    const [walk, search] = [this.#walk, this.#search];
    const { progress, vocabulary } = search;
    const isStuck = (one: Operation): boolean =>
      one.needsSomething && !progress.of(one).hasSucceeded && search.isOpen(one) && !one.patience.isSlow;
    const needsOurs = (one: Operation): boolean =>
      helpersOf(one, search).some(([helper], at) => helper === this.#maker && at < LIKELY_HELPERS);
    for (const operation of search.targets.filter((one) => isStuck(one) && needsOurs(one))) {
      const seen = seenIn(walk);
      const given = linked(operation, firstArguments(operation, vocabulary.names) ?? {}, seen, vocabulary, "names");
      const [slot] = referencesOf(operation, search.operations, given);
      const offers = slot ? seen.offersFor(operation.name, slot.form) : [];
      for (const { value } of likeliestOf(offers).slice(0, ROWS)) {
        const call = { operation, input: { arguments: (slot as Slot).with(value) }, isInSequence: true } as const;
        if (!walk.isCompared || (yield call)?.isRefused === false) break;
      }
    }
  }

  #about(place: number): Reuse {
    const thing = this.#things[place] ?? this.#things.at(-1);
    return (steps) => steps.find((one) => one === thing) ?? steps.at(-1);
  }

  /** Undefined where the walk cannot go on to it, or the tool has lost its way meanwhile. */
  *#approach(operation: Operation, reuse: Reuse): Calls<Call | undefined> {
    const [walk, { way }] = [this.#walk, this.#search.progress.of(operation)];
    const call = way && walk.isCompared ? yield* approach(walk, this.#search, way, reuse) : undefined;
    return walk.isCompared ? call : undefined;
  }

  /** With a row's values as far as they are taken, and else as its way in has it. */
  *#write(operation: Operation, reuse: Reuse, row?: number, isSparse = false): Calls<WalkStep | undefined> {
    const [walk, search, { parting }] = [this.#walk, this.#search, this.#free];
    const plain = yield* this.#approach(operation, reuse);
    if (!plain) return undefined;
    const ofOthers = walk.steps.filter(({ call }) => call.operation !== operation);
    const made = freshNamesIn(ofOthers.map(({ call }) => call.input.arguments));
    const setting = { operation, vocabulary: search.vocabulary, seen: seenIn(walk), isSparse };
    const known = this.#spared.get(operation) ?? [];
    // After a parting, the arguments that the differences name are left as they are.
    const named = this.#partings.of(operation) > 0 ? this.#differencesOf(operation).flatMap(singularWordsOf) : [];
    const mayChange = ({ at, form, value = null }: Slot): boolean =>
      !known.includes(`${at}`) &&
      !refersTo(value, made) &&
      !singularWordsOf(form.name).every((word) => named.includes(word));
    const spared =
      row === undefined || this.#partings.of(operation) >= MOST_PARTINGS
        ? undefined
        : yield* untilTaken(
            plain,
            (isFree) =>
              withValuesOfRow(plain.input.arguments, row, {
                ...setting,
                isFree: (slot) => isFree(slot) && mayChange(slot),
              }),
            search,
          );
    if (spared) this.#spared.set(operation, [...known, ...spared]);
    const isPlain = !spared && walk.isCompared;
    const step = isPlain ? yield plain : walk.steps.at(-1);
    if (!walk.isCompared && isPlain) parting.plain.add(operation);
    else if (!walk.isCompared && row !== ODD_ROW) this.#partings.add(operation);
    return step;
  }
}
