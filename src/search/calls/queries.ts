// Asks a reader about what a walk has made, one argument at a time. Filters that are drawn at random and sent together
// find nothing, and an empty answer is the same on every server.

import { Counts } from "../../base/counts.ts";
import { withValueAt } from "../../base/json/places.ts";
import type { Json, JsonObject } from "../../base/json/value.ts";
import { isSeeking, OF_LIKE_NAMES } from "../../ids/affinity.ts";
import { type NamedValue, valuesIn } from "../../ids/leaves.ts";
import { type Form, fits } from "../../json-schema/read/form.ts";
import { ordinaryScalars } from "../../json-schema/values/ordinary.ts";
import type { Search } from "../context.ts";
import type { Walk } from "../engine/walk.ts";
import type { Operation } from "../operations.ts";
import type { Random } from "../random.ts";
import { freshNamesIn, refersTo } from "../values/fresh-names.ts";
import { nearMiss } from "../values/near-misses.ts";
import { type Offer, seenIn } from "../values/seen.ts";
import { type Slot, slotsOf } from "../values/slots.ts";
import { TELLING_SOURCES, valuesFor } from "../values/sources.ts";

const CHANCE = { ofBuildingOn: 0.3, ofAKeyword: 0.3, ofAnUnknownItem: 0.5 };
/** In turn, the ways to ask for a text that is stored. The last may be any near miss. */
const SPELLINGS: ((text: string, random: Random) => Json)[] = [
  (text) => text,
  (text) => text.toLowerCase(),
  (text) => text.replace(/(?<=\S)\s.*|(?<=^\S+)\S$/su, ""),
  (text) => text.toUpperCase(),
  (text) => text.replace(/^.*\s(?=\S)|^./su, ""),
  (text) => text.split(" ").reverse().join(" "),
  nearMiss,
];
/** A limit or an offset shows only where it is smaller than the number of things. */
const SMALL_COUNTS = [1, 2, 0, 3];
const TURNS_FOR_SEEKING = 3;
const OF_SEVERAL_WORDS = /^\w+ \w+ \w*[A-Z]/;
const MOSTLY_SEARCHED = /name|title|content|text|body|description/i;
const DATE = /^\d{4}-\d\d-\d\d/;

export class Queries {
  readonly #search: Search;
  readonly #random: Random;
  /** By tool and argument. */
  readonly #asked = new Counts<string>();

  constructor(search: Search, random: Random) {
    this.#search = search;
    this.#random = random;
  }

  /** `plain` with a new value in the argument that has had fewest, of those that there is a value for. */
  next(operation: Operation, plain: JsonObject, walk: Walk): JsonObject | undefined {
    const base = (this.#random.chance(CHANCE.ofBuildingOn) && this.#latestFind(operation, walk)) || plain;
    const slots = slotsOf(base, operation.space.shape).filter(
      ({ form, value = null }) =>
        !form.role && form.type !== "object" && (isSeeking(form.name) || !refersTo(value, freshNamesIn(plain))),
    );
    const keyOf = ({ at }: Slot): string => `${operation.name} ${at}`;
    const turnsOf = (one: Slot): number =>
      this.#asked.of(keyOf(one)) / (isSeeking(one.form.name) ? TURNS_FOR_SEEKING : 1);
    for (const slot of slots.sort((a, b) => turnsOf(a) - turnsOf(b))) {
      const value = this.#valueFor(slot, operation, walk, this.#asked.of(keyOf(slot)));
      if (value === undefined) continue;
      this.#asked.add(keyOf(slot));
      return this.#filled(slot, value);
    }
    return undefined;
  }

  /** Whether any or all of a list must match shows only with one item that does not. */
  #filled({ at, with: put }: Slot, value: Json): JsonObject {
    const isTextInAList = typeof at.at(-1) === "number" && typeof value === "string";
    if (!isTextInAList || !this.#random.chance(CHANCE.ofAnUnknownItem)) return put(value);
    return withValueAt(put(value), at.slice(0, -1), [value, this.#search.vocabulary.names.next()]) as JsonObject;
  }

  /** The arguments of the tool's latest call that has shown something of the walk's. */
  #latestFind(operation: Operation, { steps }: Walk): JsonObject | undefined {
    const { progress } = this.#search;
    const find = steps.findLast((step) => {
      if (step.call.operation !== operation || step.isRefused) return false;
      const sent = freshNamesIn(step.call.input.arguments);
      return freshNamesIn(progress.saidTo(step)).some((name) => !sent.includes(name));
    });
    return find?.call.input.arguments;
  }

  #valueFor(slot: Slot, operation: Operation, walk: Walk, turn: number): Json | undefined {
    const { form } = slot;
    const inTurn = (values: Json[]): Json | undefined => values[turn % values.length];
    if (form.members || form.type === "boolean") return inTurn(ordinaryScalars(form));

    const stored = this.#storedFor(form, operation, walk);
    if (form.type !== "string") {
      const near = typeof stored === "number" ? [stored, stored + 1, stored - 1] : SMALL_COUNTS;
      return inTurn(near.filter((one) => fits(form, one)));
    }
    if (stored === undefined || this.#random.chance(CHANCE.ofAKeyword)) {
      const keywords = valuesFor({ slot, operation, vocabulary: this.#search.vocabulary }, TELLING_SOURCES);
      if (stored === undefined || keywords.length > 0) return inTurn(keywords.filter((one) => fits(form, one)));
    }
    const isPlainText = typeof stored === "string" && !stored.includes("${") && !DATE.test(stored);
    const spelt = isPlainText ? SPELLINGS[turn % SPELLINGS.length]?.(stored, this.#random) : undefined;
    return spelt !== undefined && fits(form, spelt) ? spelt : stored;
  }

  /** A date is the bound of any other. */
  #storedFor(form: Form, operation: Operation, walk: Walk): Json | undefined {
    const takesADate = DATE.test(String(ordinaryScalars(form)[0]));
    const suits = ({ affinity, value, wasOnlyAsked }: Offer): boolean =>
      !wasOnlyAsked && (takesADate ? DATE.test(String(value)) : affinity >= OF_LIKE_NAMES - 1);
    const offers = seenIn(walk).offersFor(operation.name, form).filter(suits);
    const all = [...offers, ...(form.type === "string" && isSeeking(form.name) ? textsWrittenIn(walk) : [])];
    const worthOf = ({ name, value }: Pick<Offer, "name" | "value">): number =>
      (OF_SEVERAL_WORDS.test(String(value)) ? 4 : Number(value !== "")) * (MOSTLY_SEARCHED.test(name) ? 3 : 1);
    return this.#random.weighted(all, worthOf)?.value;
  }
}

/** A search may find any of them. */
function textsWrittenIn({ steps }: Walk): NamedValue[] {
  const writes = steps.filter(({ call, isRefused }) => call.operation.changesState && !isRefused);
  const values = writes.flatMap(({ call }) => [...valuesIn(call.input.arguments)]);
  return values.filter(({ value }) => typeof value === "string" && !value.includes("${"));
}
