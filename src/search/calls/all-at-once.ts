// The most telling values in all of a tool's arguments at once. A slow server gets a few dozen calls for each tool, and
// could not meet each value in each argument by itself. Shrinking finds the one that matters.

import { valueAt, withValueAt } from "../../base/json/places.ts";
import { jsonEquals, stringifyJson } from "../../base/json/stringify.ts";
import { isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { linksToAThing } from "../../ids/affinity.ts";
import { isIdName } from "../../ids/names.ts";
import { fits } from "../../json-schema/read/form.ts";
import { DENSE_TEXTS, sized } from "../../json-schema/values/text.ts";
import type { Search } from "../context.ts";
import type { Calls } from "../engine/walk.ts";
import { type Call, lastCall, type Scenario, withExamples } from "../scenario.ts";
import { freshNamesIn, refersTo } from "../values/fresh-names.ts";
import { blamedAmong } from "../values/refusals.ts";
import { type Slot, slotsOf, takesFreeText, withSlotsChanged } from "../values/slots.ts";

/** Gives the arguments with every slot changed that `isFree` allows. */
type Filling = (isFree: (slot: Slot) => boolean) => JsonObject;

const EMPTY_VALUES: Json[] = ["", 0, false];
/** Long enough to pass a check of its length, unless it is trimmed first. */
const BLANK = " ".repeat(12);
/** Longer than most bounds that only the code knows. */
const LONG_TEXT = "abc ".repeat(260).trim();
const OF_A_LIMIT = /\b(?:limit|max|top|per page|page size|results)\b/;
const HIGH_LIMIT = 1001;
const MOST_TRIES = 4;

export function* allAtOnce(example: Scenario, search: Search): Calls {
  const { taken } = search.vocabulary;
  const base: Call = { ...lastCall(example), takes: undefined };
  const { operation, input } = base;
  const { shape } = operation.space;
  const made = freshNamesIn(example.calls.slice(0, -1).map((call) => call.input.arguments));

  /** An argument that wants more than a text gets one of the values that it has taken. */
  const withText =
    (text: string, turn: number): Filling =>
    (isFree) =>
      withSlotsChanged(input.arguments, shape, (slot) => {
        const { form, value } = slot;
        if (!isFree(slot)) return undefined;
        if (takesFreeText(slot) && taken.hasTakenAnyWord(operation, form)) return sized(text, form.min, form.max);
        const others = value === undefined && taken.hasAny(operation, form) ? taken.of(operation, form) : [];
        return others[turn % others.length];
      });

  const withNothing: Filling = (isFree) => withEmptyOptions(example, isFree);

  const withOneValue =
    (value: Json, suits: (slot: Slot) => boolean): Filling =>
    (isFree) =>
      withSlotsChanged(input.arguments, shape, (slot) => (isFree(slot) && suits(slot) ? value : undefined));

  /** The least count, limit or page, where most checks of a bound stand. */
  const withOnes = withOneValue(1, ({ form }) => !isIdName(form.name) && !form.members && fits(form, 1));
  /** Many servers cut a limit down to one of their own. */
  const withHighLimits = withOneValue(HIGH_LIMIT, ({ form }) => OF_A_LIMIT.test(form.name) && fits(form, HIGH_LIMIT));
  /** A null often clears what an absent value leaves alone. */
  const withNulls = withOneValue(null, (slot) => slot.shape.forms.some(({ type }) => type === "null"));

  /** Where only certain texts are taken, this is how one meets a trim or a change of case. */
  const withOtherSpelling: Filling = (isFree) =>
    withSlotsChanged(input.arguments, shape, (slot) => {
      if (!isFree(slot) || !takesFreeText(slot) || taken.hasTakenAnyWord(operation, slot.form)) return undefined;
      const text = slot.value ?? taken.of(operation, slot.form).find(Boolean);
      return typeof text === "string" && !text.includes("${") ? ` ${text.toUpperCase()} ` : undefined;
    });

  const withBlanks: Filling = (isFree) =>
    withSlotsChanged(input.arguments, shape, (slot) =>
      isFree(slot) && takesFreeText(slot) ? BLANK.slice(0, slot.form.max) : undefined,
    );

  // An empty value shows most where it replaces another.
  const fillings = [...DENSE_TEXTS.filter(Boolean), LONG_TEXT]
    .map(withText)
    .toSpliced(1, 0, withNothing, withOnes, withHighLimits, withNulls, withBlanks, withOtherSpelling);
  const sent = new Set<string>();
  for (const filling of fillings) {
    const ofFree: Filling = (isFree) =>
      filling((slot) => !slot.form.role && !refersTo(slot.value ?? null, made) && isFree(slot));
    yield* untilTaken(base, ofFree, search, sent);
  }
}

/**
 * Sends a filling, and after each refusal again with the arguments left alone that seem to be at fault. Gives the places
 * of those, if it was taken in the end.
 */
export function* untilTaken(
  base: Call,
  filling: Filling,
  { progress, vocabulary }: Search,
  sent = new Set<string>(),
): Calls<string[] | undefined> {
  const { operation } = base;
  const waiting: string[][] = [[]];
  let taken: string[] | undefined;
  let tries = 0;
  for (const spared of waiting) {
    const filled = filling(({ at }) => !spared.includes(`${at}`));
    if (jsonEquals(filled, base.input.arguments) || sent.size === sent.add(stringifyJson(filled)).size) continue;
    const step = yield { ...base, input: { ...base.input, arguments: filled } };
    if (step?.isRefused === false) taken = spared;
    if (++tries === MOST_TRIES) break;
    const slots = slotsOf(filled, operation.space.shape);
    const isChanged = ({ at }: Slot): boolean => !jsonEquals(valueAt(filled, at), valueAt(base.input.arguments, at));
    // Where several have one value, only a name can tell which was refused.
    const told = slots.map((slot) =>
      slots.some((other) => other !== slot && other.value === slot.value) || !isChanged(slot)
        ? { ...slot, value: undefined }
        : slot,
    );
    const isUnproven = (slot: Slot): boolean =>
      isChanged(slot) && (linksToAThing(slot.form) || !vocabulary.taken.hasAny(operation, slot.form));
    // An argument that only one server blames may be the very one in which they differ.
    for (const refusal of step?.isRefused ? progress.textsOf(step) : []) {
      const blamed = blamedAmong(told, refusal);
      const suspected = blamed.length > 0 ? blamed : slots.filter(isUnproven);
      // Two that are blamed together, as `before` and `after` are, may each be taken without the other.
      const choices = blamed.length === 2 && blamed.every(isChanged) ? blamed.map((one) => [one]) : [];
      for (const some of [suspected, ...choices]) waiting.push([...spared, ...some.map(({ at }) => `${at}`)]);
    }
  }
  return taken;
}

/** The arguments of its last call, with each optional one that may be as `""`, 0, false or an empty list. */
export function withEmptyOptions(example: Scenario, isFree: (slot: Slot) => boolean): JsonObject {
  const { operation, input } = lastCall(example);
  const optional = slotsOf(input.arguments, operation.space.shape).filter((slot) => slot.without && isFree(slot));
  return optional.reduce((all, { at, form }) => {
    const list = at.findIndex((key) => typeof key === "number");
    const empty = list === -1 ? EMPTY_VALUES.find((one) => fits(form, one)) : [];
    const emptied = empty === undefined ? undefined : withValueAt(all, list === -1 ? at : at.slice(0, list), empty);
    return isObject(emptied) && operation.space.admits(withExamples({ arguments: emptied }, example.calls))
      ? emptied
      : all;
  }, input.arguments);
}
