// The likeliest arguments for a tool: at first sight, and on what a walk has made.

import { isObject, type Json, type JsonObject, mapStrings } from "../../base/json/value.ts";
import { isNaming, OF_LIKE_NAMES } from "../../ids/affinity.ts";
import { isIdName, wordsOf } from "../../ids/names.ts";
import { fits } from "../../json-schema/read/form.ts";
import { take } from "../../json-schema/values/iterate.ts";
import { ordinary, WORDS } from "../../json-schema/values/ordinary.ts";
import { randomValues } from "../../json-schema/values/random.ts";
import { type Operation, seemsToMake } from "../operations.ts";
import { boundariesOf } from "../values/boundaries.ts";
import { type FreshNames, freshNamesIn } from "../values/fresh-names.ts";
import type { Offer, Seen } from "../values/seen.ts";
import { type Slot, withSingleItems, withSlotsChanged } from "../values/slots.ts";

const POSITION = /\b(index|position|offset)$/;
const MOST_TRIES = 300;

/** Undefined where nothing can be made that fits the schema and the hints. */
export function firstArguments(operation: Operation, names: FreshNames): JsonObject | undefined {
  const { space, changesState } = operation;
  const { shape, seeds } = space;
  function* candidates(): Generator<Json | undefined> {
    yield seeds.find(({ files, fixture }) => !files && fixture === undefined)?.arguments;
    const usual = ordinary(shape);
    if (isObject(usual)) {
      const first = ({ form, value }: Slot) =>
        value !== undefined && POSITION.test(form.name) && fits(form, 0) ? 0 : undefined;
      const placed = withSlotsChanged(usual, shape, first);
      if (changesState) yield mapStrings(placed, (text) => (WORDS.includes(text) ? names.next() : text));
      yield placed;
    }
    yield* take(boundariesOf(shape, undefined), MOST_TRIES);
    for (const [value] of take(randomValues(shape, 1), MOST_TRIES)) yield value;
  }
  for (const value of candidates()) if (isObject(value) && space.admits({ arguments: value })) return value;
  return undefined;
}

/** The arguments with what the walk has seen in each place that names a thing, or with `all` in each that has a namesake. */
export function linked(operation: Operation, given: JsonObject, seen: Seen, all = false): JsonObject {
  const link = (start: JsonObject): JsonObject => {
    const used = new Set<Json>();
    return withSlotsChanged(start, operation.space.shape, (slot) => {
      const isScalar = /^(string|integer|number)$/.test(slot.form.type) && !slot.form.members;
      const offers = isScalar ? seen.offersFor(operation.name, slot.form) : [];
      const fitting = offers.filter((offer) => suits(offer, slot, operation, all));
      // Two arguments of a kind, such as the ends of a relation, mostly name two things.
      const offer = fitting.find(({ value }) => !used.has(value)) ?? fitting[0];
      if (offer) used.add(offer.value);
      return offer?.value;
    });
  };
  // Only the last item of a list is linked, and the others would spoil the call.
  const single = withSingleItems(given) as JsonObject;
  const result = link(single);
  return result === single ? given : result;
}

function suits(
  { value: offered, name: origin, affinity }: Offer,
  { form, value }: Slot,
  operation: Operation,
  all: boolean,
) {
  const { name, role } = form;
  if (role)
    return (
      role === "path" &&
      value !== undefined &&
      freshNamesIn(offered).length > 0 &&
      !namesWhatIsMade(name, operation, all)
    );
  if (value === undefined)
    return isIdName(name) && wordsOf(name).length > 1 && `${wordsOf(name)}` === `${wordsOf(origin)}`;
  if (affinity < OF_LIKE_NAMES - 1 || namesWhatIsMade(name, operation, all)) return false;
  return all || isNaming(name) || POSITION.test(name) || !operation.changesState;
}

/** As `name` and `sheet_name` do in `create_sheet`. */
function namesWhatIsMade(argument: string, operation: Operation, all: boolean): boolean {
  const [made] = wordsOf(operation.name).slice(-1);
  const words = wordsOf(argument);
  return !all && seemsToMake(operation) && (words.length === 1 ? isNaming(argument) : words.at(-2) === made);
}
