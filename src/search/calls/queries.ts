// Asks a reader about what a walk has made, one argument at a time. Filters that are drawn at random and sent together
// find nothing, and an empty answer is the same on every server.

import { interleave } from "../../base/iterate.ts";
import type { PathKey } from "../../base/json/path.ts";
import { valueAt, withValueAt } from "../../base/json/places.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import type { Json, JsonObject } from "../../base/json/value.ts";
import { distinct, distinctBy, groupBy, least } from "../../base/lists.ts";
import { LEADING_DATE } from "../../base/text/times.ts";
import { isChoosing, isSeeking, OF_LIKE_NAMES } from "../../ids/affinity.ts";
import { valuesIn } from "../../ids/leaves.ts";
import { type Form, fits } from "../../json-schema/read/form.ts";
import { ordinaryScalars } from "../../json-schema/values/ordinary.ts";
import type { Search } from "../context.ts";
import type { Calls, Walk } from "../engine/walk.ts";
import type { Operation } from "../operations.ts";
import { withoutFleeting } from "../progress/reading.ts";
import type { Call } from "../scenario.ts";
import { freshNamesIn, refersTo } from "../values/fresh-names.ts";
import { type Offer, seenIn } from "../values/seen.ts";
import { isASwitch, isItem, type Slot, slotsOf, takesItems, withItems } from "../values/slots.ts";
import { TELLING_SOURCES, valuesFor } from "../values/sources.ts";

/** A limit or an offset shows only where it is smaller than the number of things. */
const SMALL_COUNTS = [2, 0, 1, 3, -1];
const MOST = { stored: 3, keywords: 16, pairs: 24 };
const UNKNOWN_WORD = "quartz";

/** Every query of each argument, and then two arguments at a time with the values that have narrowed the answer. */
export function* askAbout(
  walk: Walk,
  search: Search,
  plain: Call,
  isAsked: (slot: Slot) => boolean,
  isOver: () => boolean,
): Calls {
  const { operation, input } = plain;
  const answers = new Map<string, Found>();
  function* ask(given: JsonObject): Calls<Found> {
    const key = stringifyJson(given);
    if (answers.has(key) || !walk.isCompared || (answers.size > 0 && isOver())) return answers.get(key) ?? NOTHING;
    const step = yield { ...plain, takes: undefined, input: { arguments: given } };
    const texts = step?.isRefused === false ? distinct(search.progress.textsOf(step).map(withoutFleeting)) : [];
    answers.set(key, { answer: texts[0] ?? "", isAgreed: texts.length === 1 });
    return answers.get(key) as Found;
  }
  function* askEach(slots: Slot[]): Calls<Asked[]> {
    const asked: Asked[] = [];
    const all = slots.map((slot) =>
      queriesOf(slot, operation, walk, search).map((given) => ({ at: placeOf(slot), given })),
    );
    for (const query of interleave(all)) asked.push({ ...query, ...(yield* ask(query.given)) });
    return asked;
  }

  const slotsOfBase = (base: Asked[]): Slot[] => slotsToAsk(operation, longestOf(base)?.given ?? input.arguments);
  const plainest = slotsToAsk(operation, input.arguments).reduce(withoutOption, input.arguments);
  const asked: Asked[] = [];
  for (const given of [plainest, input.arguments]) asked.push({ given, ...(yield* ask(given)) });
  // A filter shows most where all else finds most things, so what may widen the answer goes first.
  for (const goesNow of [isRequired, isASwitch, (slot: Slot) => !isRequired(slot) && !isASwitch(slot)])
    asked.push(...(yield* askEach(slotsOfBase(asked).filter(goesNow).filter(isAsked))));

  const widest = longestOf(asked)?.answer;
  const narrowing = asked.filter(({ at, answer }) => at && answer !== "" && answer !== widest);
  const best = groupBy(narrowing, ({ at }) => `${at}`).flatMap((all) => longestOf(all) ?? []);
  const pairs = best.flatMap((one, index) => best.slice(index + 1).map((other) => together(one, other)));
  for (const given of pairs.slice(0, MOST.pairs)) yield* ask(given);
}

const isRequired = ({ without }: Slot): boolean => !without;

function withoutOption(given: JsonObject, slot: Slot): JsonObject {
  return slot.without ? ((withValueAt(given, placeOf(slot), undefined) ?? given) as JsonObject) : given;
}

/** Of its list, where it is an item. */
function placeOf(slot: Slot): PathKey[] {
  return isItem(slot) ? slot.at.slice(0, -1) : slot.at;
}

interface Found {
  /** The first server's, as a text. Empty where the call was refused or not sent. */
  answer: string;
  isAgreed: boolean;
}

interface Asked extends Found {
  /** The place of the argument that it tries. */
  at?: PathKey[];
  given: JsonObject;
}

const NOTHING: Found = { answer: "", isAgreed: false };

/** What builds on a query that differs would mostly show that difference again. */
function longestOf(all: Asked[]): Asked | undefined {
  const agreed = all.filter(({ isAgreed }) => isAgreed);
  return least(agreed.length > 0 ? agreed : all, ({ answer }) => -answer.length);
}

function together(one: Asked, { at = [], given }: Asked): JsonObject {
  return (withValueAt(one.given, at, valueAt(given, at)) ?? one.given) as JsonObject;
}

/** All but those that name what the call is about. */
export function slotsToAsk(operation: Operation, given: JsonObject): Slot[] {
  const names = freshNamesIn(given);
  return slotsOf(given, operation.space.shape).filter(
    ({ form, value = null }) =>
      !form.role &&
      form.type !== "object" &&
      !isChoosing(form.name) &&
      (isSeeking(form.name) || !refersTo(value, names)),
  );
}

/** The arguments with each value that is worth asking for in one place, the most telling first. */
export function queriesOf(slot: Slot, operation: Operation, walk: Walk, search: Search): JsonObject[] {
  const values = distinct(valuesToAsk(slot, operation, walk, search));
  const single = values.filter((one) => refersTo(one, []) || fits(slot.form, one)).map(slot.with);
  const [first, second] = values;
  if (!takesItems(slot) || first === undefined || single.length === 0) return single;
  // Whether any or all of a list must match shows only with two items.
  const lists = [[first, second ?? first], [first, UNKNOWN_WORD], [], [first, first]].map((items) =>
    withItems(slot, items),
  );
  return [...interleave([single, lists])];
}

function valuesToAsk(slot: Slot, operation: Operation, walk: Walk, { vocabulary }: Search): Json[] {
  const { form } = slot;
  if (isASwitch(slot)) return ordinaryScalars(form);
  const stored = storedFor(form, operation, walk).slice(0, MOST.stored);
  if (form.type !== "string") {
    const numbers = stored.filter((one) => typeof one === "number");
    return [...stored, ...SMALL_COUNTS, ...numbers.flatMap((one) => [one + 1, one - 1])];
  }
  if (LEADING_DATE.test(`${stored[0]}`)) return stored;
  const keywords = valuesFor({ slot, operation, vocabulary }, TELLING_SOURCES).slice(0, MOST.keywords);
  const text = stored.find((one): one is string => typeof one === "string" && !refersTo(one, []));
  const searches = isSeeking(form.name) ? searchesIn(walk) : [];
  if (searches.length > 0) return [...interleave([searches, stored]), ...keywords.slice(0, MOST.stored)];
  return [...interleave([stored, text ? spellingsOf(text) : [], keywords])];
}

/** A date is the bound of any other. */
function storedFor(form: Form, operation: Operation, walk: Walk): Json[] {
  const takesADate = LEADING_DATE.test(String(ordinaryScalars(form)[0]));
  const suits = ({ affinity, value, wasOnlyAsked }: Offer): boolean =>
    !wasOnlyAsked && value !== "" && (takesADate ? LEADING_DATE.test(String(value)) : affinity >= OF_LIKE_NAMES - 1);
  return distinctBy(
    seenIn(walk)
      .offersFor(operation.name, form)
      .filter(suits)
      .map(({ value }) => value),
    (value) => `${value}`.toLowerCase(),
  );
}

/** Each shows one way of matching: without case, by the start, by the end, with a trim, and not at all. */
function spellingsOf(text: string): string[] {
  const letters = [...text];
  const otherCases = [text.toLowerCase(), text.toUpperCase()].filter((one) => one !== text);
  return [...otherCases, letters.slice(0, -1).join(""), letters.slice(1).join(""), ` ${text} `, "", " "];
}

/** A word of each field that has been written, and then what tells one way of searching from another. */
function searchesIn({ steps }: Walk): string[] {
  const writes = steps.filter(({ call, isRefused }) => call.operation.changesState && !isRefused);
  const texts = writes
    .flatMap(({ call }) => [...valuesIn(call.input.arguments)])
    .filter(({ value }) => typeof value === "string" && /\p{L}{3}/u.test(value) && !value.includes("${"))
    .map(({ name, value }) => ({ name, words: `${value}`.trim().split(/\s+/) }))
    .sort((a, b) => b.words.length - a.words.length);
  const ofFields = distinctBy(texts, ({ name }) => name).map(({ words }) => words[1] ?? (words[0] as string));
  const [[word, ofAnother], [first, second, third] = []] = [ofFields, texts[0]?.words];
  if (word === undefined) return [];
  const phrases = [
    [first, second],
    [second, first],
    [first, third],
    [word, ofAnother],
    [word, UNKNOWN_WORD],
  ];
  const withWildcards = [".", "_", "%", "*"].map((mark) => word.replace(/(?<=^.)./su, mark));
  const ofWords = phrases.flatMap((words) => (words.includes(undefined) ? [] : words.join(" ")));
  const hyphenated = second ? [`${first}-${second}`] : [];
  return [...interleave([ofFields, spellingsOf(word), [...ofWords, third ?? word, ...withWildcards, ...hyphenated]])];
}
