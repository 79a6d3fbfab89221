// The likeliest arguments for a tool: at first sight, and on what a walk has made.

import { extname } from "node:path";
import { take } from "../../base/iterate.ts";
import { SANDBOX } from "../../base/json/placeholders.ts";
import { valueAt } from "../../base/json/places.ts";
import { jsonEquals } from "../../base/json/stringify.ts";
import { entriesOf, isObject, type Json, type JsonObject, mapStrings, objectFrom } from "../../base/json/value.ts";
import { isChoosing, isNaming, OF_LIKE_NAMES, OF_THE_SAME_NAME } from "../../ids/affinity.ts";
import { isIdName, singularWordsOf } from "../../ids/names.ts";
import { nounsOf } from "../../ids/verbs.ts";
import { type Form, fits, type Shape } from "../../json-schema/read/form.ts";
import { isOfAKind } from "../../json-schema/values/described.ts";
import { ordinary, WORDS } from "../../json-schema/values/ordinary.ts";
import { endingsOfExamplesIn, fileEndingsIn } from "../../json-schema/values/prose.ts";
import { randomValues } from "../../json-schema/values/random.ts";
import { SEED_FILES } from "../../json-schema/values/sample-files.ts";
import { argumentWordsOf, type Operation, seemsToMake } from "../operations.ts";
import type { Call } from "../scenario.ts";
import { boundariesOf } from "../values/boundaries.ts";
import { type FreshNames, freshNamesIn, isFreshName, refersTo } from "../values/fresh-names.ts";
import { listedCalls } from "../values/listed-in-description.ts";
import type { Offer, Seen } from "../values/seen.ts";
import { isItem, type Slot, slotsOf, takesFreeText, withSingleItems, withSlotsChanged } from "../values/slots.ts";
import type { Vocabulary } from "../values/vocabulary.ts";
import { shortestWaitFor } from "./waits.ts";

const POSITION = /\b(index|position|offset)$/;
const RANGE = { start: /^(start|begin|from)\b|\b(start|from)$/, end: /^(end|to)\b|\b(end|to)$/ };
/** Some servers count these from 0, and others from 1. */
const NUMBERED = /\b(page|line)( number)?$/;
const OUTPUT = /\b(new|out|output|dest|destination)\b/;
const CREATING = /^(create|new)[_-]?(file|note|doc(ument)?)$|^export/i;
const GIVES_EXAMPLES = /\be\.g\.|\bexamples?\b|\bsuch as\b/i;
const RANGE_ENDS = { start: { date: "2024-01-01", time: "08:00" }, end: { date: "2024-03-31", time: "18:00" } };
/** Of the plainest address and URL, which many stores take only once. */
const OWN_PART = /^a(?=@example\.invalid$)|(?<=\/\/example\.invalid\/)a$/;
const MOST_TRIES = 300;

/** Undefined where nothing can be made that fits the schema and the hints. */
export function firstArguments(operation: Operation, names: FreshNames): JsonObject | undefined {
  const { space, changesState } = operation;
  const { shape, seeds } = space;
  function* candidates(): Generator<Json | undefined> {
    yield seeds.find(({ files, fixture }) => !files && fixture === undefined)?.arguments;
    const plain = ordinary(shape);
    // What the description of a tool without arguments shows may be its answer.
    const listed = isObject(plain) && operation.takesArguments ? listedCalls(operation, plain, () => names.next()) : [];
    for (const usual of isObject(plain) ? [...listed.slice(0, 1), plain] : []) {
      const placed = withSlotsChanged(usual, shape, (slot) => leastFor(slot) ?? newFileFor(slot, operation, names));
      // A thing that is made without a name can be made only once, and other calls cannot name it.
      const name = ({ at, form, value }: Slot) =>
        value === undefined && at.length === 1 && form.name === "name" && takesFreeText({ form })
          ? WORDS[0]
          : undefined;
      const named = seemsToMake(operation) ? withSlotsChanged(placed, shape, name) : placed;
      const fresh =
        changesState &&
        mapStrings(named, (text) => (WORDS.includes(text) ? names.next() : text.replace(OWN_PART, () => names.next())));
      if (fresh && seemsToMake(operation)) yield withOwnName(fresh as JsonObject, shape, names);
      if (fresh) yield fresh;
      yield placed;
    }
    yield* take(boundariesOf(shape, undefined), MOST_TRIES);
    for (const [value] of take(randomValues(shape, 1), MOST_TRIES)) yield value;
  }
  for (const value of candidates()) if (isObject(value) && space.admits({ arguments: value })) return value;
  return undefined;
}

/** A name that the description gives as an example could be made only once. */
function withOwnName(given: JsonObject, shape: Shape, names: FreshNames): JsonObject | undefined {
  const isAnExample = ({ at, form, value }: Slot): boolean =>
    at.length === 1 &&
    takesFreeText({ form }) &&
    !isOfAKind(form) &&
    !isChoosing(form.name) &&
    /^[a-z ]+(\.\w+)?$/i.test(String(value ?? "")) &&
    GIVES_EXAMPLES.test(form.description);
  const slots = slotsOf(given, shape);
  // A fresh tag does not set the thing apart.
  if (slots.some((slot) => !isItem(slot) && freshNamesIn(slot.value ?? null).length > 0)) return undefined;
  const example = slots.find(isAnExample);
  return example?.with(names.next() + extname(String(example.value)));
}

/** The first position, the first range, and the shortest wait. */
export function leastFor({ form, value }: Slot): Json | undefined {
  const isFirst = POSITION.test(form.name) || RANGE.start.test(form.name);
  // The ends of a range have to be in order, and to hold the dates that other calls send.
  if (typeof value === "string" && (isFirst || RANGE.end.test(form.name))) {
    const { date, time } = RANGE_ENDS[isFirst ? "start" : "end"];
    const moved = value.replace(/^2024-\d\d-\d\d/, date).replace(/^\d\d:\d\d/, time);
    if (moved !== value && fits(form, moved)) return moved;
  }
  const least = isFirst ? [0, 1] : RANGE.end.test(form.name) || NUMBERED.test(form.name) ? [1] : [];
  return (value === undefined ? undefined : least.find((one) => fits(form, one))) ?? shortestWaitFor(form);
}

export function isPosition({ name }: Form): boolean {
  return POSITION.test(name);
}

/** For an output, and for a tool that creates a file. */
function newFileFor({ form, value }: Slot, operation: Operation, names: FreshNames): Json | undefined {
  const { name, description } = operation;
  const isTarget = /\btarget\b/.test(form.name) && argumentWordsOf(operation).has("source");
  const isNew = OUTPUT.test(form.name) || isTarget || CREATING.test(name);
  if (form.role !== "path" || form.isFolder || value === undefined || !isNew) return undefined;
  const [ending = ".txt"] = [
    ...fileEndingsIn(`${form.description} ${description}`),
    ...endingsOfExamplesIn(form.description),
  ];
  return `${SANDBOX}/${names.next()}${ending}`;
}

/**
 * Which places take what a walk has seen: those for ids, those that name a thing, or any with a namesake. `first` is
 * `names`, but keeps a seed file where the walk has only made a plainer one.
 */
export type Linking = "ids" | "first" | "names" | "all";

/** The arguments with what the walk has seen, and with values that have worked elsewhere in place of made-up ones. */
export function linked(
  operation: Operation,
  given: JsonObject,
  seen: Seen,
  vocabulary: Vocabulary,
  linking: Linking,
): JsonObject {
  const { shape } = operation.space;
  const used = new Set<Json>();
  function valueFor(slot: Slot): Json | undefined {
    const { form, value } = slot;
    if (isChoosing(form.name)) return undefined;
    const isScalar = /^(string|integer|number)$/.test(form.type) && !form.members;
    const offers = isScalar ? seen.offersFor(operation.name, form) : [];
    const fitting = offers.filter((offer) => suits(offer, slot, operation, linking, vocabulary.namesSomething(form)));
    const isSeeded = form.role && Object.hasOwn(SEED_FILES, String(value).replace(`${SANDBOX}/`, ""));
    const [sample] = isSeeded ? vocabulary.samplesFor(operation, form) : [];
    // Two arguments of a kind, such as the ends of a relation, mostly name two things.
    const offer = fitting.find((one) => !used.has(one.value)) ?? (form.role ? undefined : fitting[0]);
    // A sample holds more than a file that has just been made, and depends on no other tool.
    if (offer && !(sample && /ids|first/.test(linking))) return used.add(offer.value) && offer.value;
    if (sample) return sample;
    return isMadeUp(form, value) && !vocabulary.namesSomething(form) ? vocabulary.provenFor(form) : undefined;
  }
  // Only the last item of a list is linked, and the others would spoil the call.
  const single = withSingleItems(given) as JsonObject;
  const result = withSlotsChanged(single, shape, valueFor);
  return objectFrom(
    entriesOf(result).map(([name, value]) => [name, jsonEquals(value, single[name]) ? (given[name] as Json) : value]),
  );
}

/** The arguments with those of their namesakes in other calls, in place of made-up names and paths. The first call counts most. */
export function borrowed(operation: Operation, given: JsonObject, lenders: readonly Call[]): JsonObject {
  return withSlotsChanged(given, operation.space.shape, ({ at, form, value }) => {
    const isFree = isMadeUp(form, value) || (value !== undefined && refersTo(value, []));
    if (!isFree || isChoosing(form.name) || namesWhatIsMade(form.name, operation)) return undefined;
    return lenders.map(({ input }) => valueAt(input.arguments, at)).find((lent) => typeof lent === "string");
  });
}

function isMadeUp(form: Form, value: Json | undefined): boolean {
  return typeof value === "string" && (WORDS.includes(value) || isFreshName(value) || form.role === "path");
}

function suits(offer: Offer, { form, value }: Slot, operation: Operation, linking: Linking, isKnown: boolean): boolean {
  const { name, role } = form;
  const isMade = linking !== "all" && namesWhatIsMade(name, operation);
  const isReference = isKnown || linking === "all";
  if (role)
    return (
      role === "path" &&
      value !== undefined &&
      (freshNamesIn(offer.value).length > 0 || offer.hasItsOwnEnding === true) &&
      !isMade &&
      (linking !== "first" || /\.(?!txt$)\w+$/.test(String(offer.value))) &&
      (offer.affinity >= OF_LIKE_NAMES || isReference)
    );
  if (value === undefined)
    return (
      isIdName(name) &&
      singularWordsOf(name).length > 1 &&
      `${singularWordsOf(name)}` === `${singularWordsOf(offer.name)}`
    );
  if (offer.affinity < OF_LIKE_NAMES - 1 || isMade) return false;
  if (POSITION.test(name)) return offer.affinity >= OF_THE_SAME_NAME;
  if (linking === "ids") return offer.isId === true && isIdName(name) && offer.affinity > OF_THE_SAME_NAME;
  return isReference || isNaming(name) || !operation.changesState;
}

/** As `name` and `sheet_name` do in `create_sheet`. */
export function namesWhatIsMade(argument: string, operation: Operation): boolean {
  const made = nounsOf(operation.name).at(-1) ?? singularWordsOf(operation.name)[0];
  const words = singularWordsOf(argument);
  return (
    OUTPUT.test(words[0] ?? "") ||
    (seemsToMake(operation) && (words.length === 1 ? isNaming(argument) : words.at(-2) === made))
  );
}
