// A reply whose items differ by design. One call then meets every small number, the days round today, and each way
// in which a text can match a word. A server that filters, sorts or cuts a reply itself shows that only on such items.

import { dateIn } from "../../base/json/days.ts";
import type { PathKey } from "../../base/json/path.ts";
import { placesIn } from "../../base/json/places.ts";
import { isObject, type Json, keysOf, withMember } from "../../base/json/value.ts";
import { LEADING_DATE } from "../../base/text/times.ts";
import { isIdName } from "../../ids/names.ts";
import type { ReplyMember } from "./draft.ts";
import { isVaried } from "./edges.ts";
import { type Endpoint, replyWith, replyWithEach } from "./endpoints.ts";
import { isOfASort, isOfProse, kindOfValue, nameAt } from "./guesses.ts";
import { another } from "./pages.ts";
import { DOCUMENT } from "./texts.ts";

/** In no order, and with a tie. Each member begins at another place. */
const NUMBERS = [4, 0, 3, 1, 5, 2, 10, 3, 100, 7, 6];
const DAYS_FROM_TODAY = [-1, 0, -7, 1, -30, 7, 0, -8, -31, 30, 2];
const MOST_SINGLE_TEXTS = 10;
const MOST_SORTS = 20;

export interface Design {
  /** What the texts of the items are spellings of. */
  word: string;
  /** Flags and sorts stay as they were learnt, for a server that fails on others. */
  keepsBranches: boolean;
}

/** Each outermost list becomes a collection, and prose outside them a document. */
export function withCollections(endpoint: Endpoint, read: readonly ReplyMember[], design: Design): Endpoint {
  const members = new Map(read.filter(({ match }) => match === endpoint.match).map((one) => [`${one.at}`, one]));
  const reply = [...placesIn(endpoint.reply.json)].reduce((changed, [at, value]) => {
    if (at.some((key) => typeof key === "number") || !isVaried(at)) return changed;
    const [first] = Array.isArray(value) ? value : [];
    if (first === undefined) return replyWith(changed, at, asADocument(value, at) ?? value) ?? changed;
    const memberAt = (below: PathKey[]): ReplyMember | undefined => members.get(`${[...at, 0, ...below]}`);
    return replyWith(changed, at, itemsLike(first, [...at, 0], memberAt, design)) ?? changed;
  }, endpoint.reply);
  return { ...endpoint, reply };
}

function asADocument(value: Json, at: PathKey[]): string | undefined {
  return kindOfValue(value) === "string" && isOfProse(at) ? `${DOCUMENT}\n${value}` : undefined;
}

/** The first items have one spelling of the word in all their texts. Each of the others has it in one text alone. */
function itemsLike(
  first: Json,
  place: PathKey[],
  memberAt: (at: PathKey[]) => ReplyMember | undefined,
  { word, keepsBranches }: Design,
): Json[] {
  const leaves = [...placesIn(first)].filter(([at, value]) => typeof value !== "object" && isVaried([...place, ...at]));
  const keys = leaves.map(([at]) => `${at}`);
  const isId = (at: PathKey[]): boolean => isIdName(nameAt([...place, ...at]));
  const isSort = (at: PathKey[]): boolean => isOfASort([...place, ...at]) || Boolean(memberAt(at)?.sought.length);

  function item(number: number, textFor: (value: Json, at: PathKey[]) => Json | undefined): Json {
    const { json } = replyWithEach({ json: another(first, number + 1) }, (value, at) => {
      const turn = keys.indexOf(`${at}`);
      if (turn === -1) return undefined;
      const inTurn = <Value>(all: Value[]): Value => all[(number + turn) % all.length] as Value;
      const { choices = [], sought = [] } = memberAt(at) ?? {};
      if (choices.length > 0) return keepsBranches ? undefined : inTurn(choices);
      if (typeof value === "boolean") return keepsBranches ? undefined : ((number >> (turn % 3)) & 1) === 1;
      if (typeof value === "number") return isId(at) || (keepsBranches && isSort(at)) ? undefined : inTurn(NUMBERS);
      if (kindOfValue(value) === "date") return `${value}`.replace(LEADING_DATE, dateIn(inTurn(DAYS_FROM_TODAY)));
      if (kindOfValue(value) !== "string" || (keepsBranches && isSort(at))) return undefined;
      return textFor(value, at) ?? (keepsBranches ? undefined : inTurn([value, ...sought]));
    });
    return json ?? null;
  }

  const spellings = [`A ${word} b`, word.toUpperCase(), word, word.toLowerCase(), `${word}s`];
  const texts = leaves.filter(([, value]) => kindOfValue(value) === "string").slice(0, MOST_SINGLE_TEXTS);
  const designs: ((value: Json, at: PathKey[]) => Json | undefined)[] = [
    (value, at) => asADocument(value, [...place, ...at]),
    ...spellings.map((text) => (_: Json, at: PathKey[]) => (isId(at) || isSort(at) ? undefined : text)),
    ...texts.map(
      ([only]) =>
        (_: Json, at: PathKey[]) =>
          `${at}` === `${only}` ? word : undefined,
    ),
  ];
  const sorts = Math.max(...leaves.map(([at]) => (memberAt(at)?.sought.length ?? 0) + 1));
  const length = Math.max(designs.length, NUMBERS.length, Math.min(sorts, MOST_SORTS));
  const items = Array.from({ length }, (_, number) => item(number, designs[number] ?? (() => undefined)));
  return keepsBranches ? items : items.map((one) => withEachSort(one, memberAt));
}

/** Code may look for parts of one sort within items of another, so each list of an item gets a part of every sort. */
function withEachSort(item: Json, memberAt: (at: PathKey[]) => ReplyMember | undefined): Json {
  const { json } = replyWithEach({ json: item }, (value, at) => {
    const [part] = Array.isArray(value) && !at.includes(0) ? value : [];
    if (!isObject(part)) return undefined;
    const key = keysOf(part).find((name) => isOfASort([name])) ?? "";
    const sorts = memberAt([...at, 0, key])?.sought.slice(0, MOST_SORTS) ?? [];
    return [part, ...sorts.map((sort) => withMember(part, key, sort))];
  });
  return json ?? null;
}
