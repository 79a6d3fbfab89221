// The ways to change refused arguments, each with how unpromising it is.

import { withValueAt } from "../../base/json/places.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { type Json, type JsonObject, omit, withMember } from "../../base/json/value.ts";
import { distinct } from "../../base/lists.ts";
import { formOf, type Shape } from "../../json-schema/read/form.ts";
import { isHarmless } from "../../json-schema/values/prose.ts";
import { leastFor, linked } from "../calls/arguments.ts";
import { type Operation, seemsToMake } from "../operations.ts";
import { guess } from "../replies/guesses.ts";
import { hintsOfRefusal } from "../replies/hints.ts";
import { withEverything } from "../values/boundaries.ts";
import { FRESH_NAME, isFreshName } from "../values/fresh-names.ts";
import { listedCalls } from "../values/listed-in-description.ts";
import { blamedAmong } from "../values/refusals.ts";
import { withRelativePaths } from "../values/rewrite-paths.ts";
import { likeliestOf, type Seen } from "../values/seen.ts";
import { type Slot, slotsOf, withoutOptions, withSingleItems, withSlotsChanged } from "../values/slots.ts";
import { TELLING_SOURCES, valuesFor } from "../values/sources.ts";
import type { Vocabulary } from "../values/vocabulary.ts";

const VALUES_FOR_A_SLOT = 30;
/** Against a value's place in the list of likely ones. */
const COST = {
  ofWhatIsDemanded: -1,
  ofRank: 0.4,
  ofUnblamed: 3,
  ofAbsent: 4,
  ofRemoval: -0.1,
  ofFewerItems: 1,
  ofAnItem: 0.3,
  ofEverything: 2,
};
const ASKS_FOR_RELATIVE_PATHS = /relative|absolute|separator|outside|traversal|\$\{sandbox\}.*\$\{sandbox\}/i;
const ASKS_FOR_A_COUNT = /\d|least|two|three/;

export interface Change {
  arguments(): JsonObject;
  /** The same for the same change in another walk. */
  label: string;
  cost: number;
  slot?: Slot;
  /** The same for values that are likely to be refused alike, by any tool. */
  sort?: string;
  /** It puts a made-up value in place of one that the walk has seen. */
  isSpoiling?: boolean;
}

/** A refused call, and what its walk had done before. */
export interface Refused {
  operation: Operation;
  given: JsonObject;
  refusal: string;
  vocabulary: Vocabulary;
  seen: Seen;
  /** The names of the tools that have prepared for it. */
  helpers: string[];
}

export function changesOf(refused: Refused): Change[] {
  const { operation, given, refusal, vocabulary, seen, helpers } = refused;
  const { shape } = operation.space;
  const slots = slotsWithSingleItems(given, shape);
  const blamed = blamedAmong(slots, refusal);
  const form = formOf(shape, given);
  const listed = listedCalls(operation, given, () => vocabulary.names.next());
  function everything(): JsonObject {
    const all = withSlotsChanged(form ? withEverything(form, given) : given, shape, leastFor);
    return linked(operation, { ...all, ...given }, seen, vocabulary, "all");
  }
  return [
    ...listed.map((one, rank) => ({ label: `listed ${rank}`, cost: COST.ofRank * rank, arguments: () => one })),
    {
      label: `relative paths ${helpers}`,
      cost: ASKS_FOR_RELATIVE_PATHS.test(refusal) ? COST.ofWhatIsDemanded : COST.ofFewerItems,
      arguments: () => withRelativePaths(withSingleItems(given) as JsonObject, operation.space.shape, "all"),
    },
    { label: "single items", cost: COST.ofFewerItems, arguments: () => withSingleItems(given) as JsonObject },
    { label: `no options ${helpers}`, cost: COST.ofFewerItems, arguments: () => withoutOptions(given, shape) },
    ...slots.flatMap((slot) => withDemandedMembers(slot, refused)),
    ...(blamed.length > 0 ? blamed : slots).flatMap((slot) => withMoreItems(slot, refused)),
    ...slots.flatMap((slot) => changesAt(slot, blamed, refused)),
    { label: `everything ${helpers}`, cost: COST.ofEverything, arguments: everything },
  ];
}

/** One bad item spoils a list, so a value in a list is changed with the other items taken out. */
function slotsWithSingleItems(given: JsonObject, shape: Shape): Slot[] {
  return slotsOf(withSingleItems(given) as JsonObject, shape).map((slot) => {
    const name = `${slot.at[0]}`;
    const onlyThere = (all: JsonObject): JsonObject =>
      name in all ? withMember(given, name, all[name] as Json) : omit(given, name);
    const { without } = slot;
    return { ...slot, with: (value) => onlyThere(slot.with(value)), without: without && (() => onlyThere(without())) };
  });
}

/** For an object of no declared members, which the tool's own code gives to a validator. */
function withDemandedMembers({ at, form, value, with: put }: Slot, { refusal, vocabulary }: Refused): Change[] {
  if (form.type !== "object" || value === undefined) return [];
  const hints = hintsOfRefusal(refusal).filter((one) => one.at.length > 0);
  if (hints.length === 0) return [];
  const mended = hints.reduce<Json>((all, { at, type = "string", choices, isUnwanted }) => {
    const choice = choices?.find((one) => isHarmless(String(one)) && !String(one).includes("${"));
    const wanted = choice ?? (type === "string" ? vocabulary.names.next() : guess(at, type, ""));
    return withValueAt(all, at, isUnwanted ? undefined : wanted) ?? all;
  }, value);
  return [{ label: `demanded of ${at}`, cost: COST.ofWhatIsDemanded, arguments: () => put(mended) }];
}

function withMoreItems(
  { at, form, value, with: put }: Slot,
  { operation, refusal, vocabulary, seen }: Refused,
): Change[] {
  if (value === undefined || typeof at.at(-1) !== "number") return [];
  const offers = seen.has(value) ? seen.offersFor(operation.name, form) : [];
  const alike = distinct(likeliestOf(offers).map((one) => one.value));
  const another = (_: unknown, number: number): Json =>
    alike[number] ?? (isFreshName(value) && !seen.has(value) ? vocabulary.names.next() : value);
  return [2, 3].map((count) => ({
    label: `${count} items of ${at} ${alike.length}`,
    cost: COST.ofAnItem * count + (ASKS_FOR_A_COUNT.test(refusal) ? 0 : COST.ofUnblamed),
    arguments: () => withValueAt(put(value), at.slice(0, -1), Array.from({ length: count }, another)) as JsonObject,
  }));
}

function changesAt(slot: Slot, blamed: Slot[], { operation, refusal, vocabulary, seen, helpers }: Refused): Change[] {
  const { form, value: present, without } = slot;
  const isBlamed = blamed.includes(slot);
  const isAccepted = (value: Json): boolean =>
    typeof value === "string" && vocabulary.acceptedFor(form).includes(value);
  const hasWorked = (value: Json): boolean => isAccepted(value) || seen.has(value);
  // What a walk has made, or other tools have taken, is seldom the fault.
  const isSound =
    typeof present === "string" &&
    (isAccepted(present) || (seen.has(present) && (vocabulary.namesSomething(form) || !isBlamed)));
  const ofSlot = isBlamed ? 0 : present === undefined ? COST.ofAbsent : blamed.length > 0 ? COST.ofUnblamed : 1;
  const ofLosingIt = isSound ? COST.ofUnblamed : 0;

  const wanted = { slot, operation, vocabulary, seen, refusal: isBlamed || blamed.length === 0 ? refusal : "" };
  const told = [...valuesFor(wanted, TELLING_SOURCES), ...vocabulary.describedFor(operation)];
  const values = valuesFor(wanted).filter((value) => value !== present);
  const labels = values.slice(0, VALUES_FOR_A_SLOT).map((value) => labelOf(value, helpers));
  const changes = labels.map((label, rank): Change => {
    const value = values[rank] as Json;
    const isGuess = typeof value === "string" && !form.members && !hasWorked(value) && !told.includes(value);
    // What makes a thing wants the very names that the other tools refuse.
    const judge = isGuess && !seemsToMake(operation) ? "any tool" : operation.name;
    return {
      slot,
      label: `${label} ${labels.slice(0, rank).filter((one) => one === label).length}`,
      sort: `${judge} ${form.name} ${isGuess ? patternOf(value) : label}`,
      cost: ofSlot + COST.ofRank * rank + (isAccepted(value) ? 0 : ofLosingIt),
      isSpoiling: isSound && !hasWorked(value),
      arguments: () => slot.with(value),
    };
  });
  if (!without || present === undefined) return changes;
  const sort = `${operation.name} ${form.name} absent`;
  return [...changes, { slot, label: "absent", sort, cost: ofSlot + COST.ofRemoval + ofLosingIt, arguments: without }];
}

/** A value that depends on what the walk has made is worth another try after other helpers. */
function labelOf(value: Json, helpers: string[]): string {
  const text = stringifyJson(value).replace(FRESH_NAME, "NAME");
  return typeof value === "number" || /NAME|\$\{\w+\d\}/.test(text) ? `${text} ${helpers}` : text;
}

/** The same for all plain words, for all new paths with one ending, and so on. */
function patternOf(text: string): string {
  return text.replace(/(?<![.\p{L}])\p{L}+/gu, "a").replace(/\d+/g, "0");
}
