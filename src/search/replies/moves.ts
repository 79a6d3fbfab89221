// Other values to try in a call's replies, where no hint asks for one.

import type { PathKey } from "../../base/json/path.ts";
import { isAtOrBelow, valueAt } from "../../base/json/places.ts";
import type { Json } from "../../base/json/value.ts";
import { distinctBy } from "../../base/lists.ts";
import { valuesIn } from "../../ids/leaves.ts";
import { isIdName, singularWordsOf } from "../../ids/names.ts";
import type { UpstreamReply } from "../../model/upstream.ts";
import type { ReplyMember } from "./draft.ts";
import { type Endpoint, FIRST_XML, replyWith, replyWithEach } from "./endpoints.ts";
import { guess, isOfAFailure, isOfAPage, isOfASort, isOfProse, kindByName, nameAt } from "./guesses.ts";
import { withHeaders } from "./headers.ts";
import type { Hint } from "./hints.ts";

export interface Clues {
  /** The call's arguments, which the code may look for in a reply. */
  sent: Json;
  /** Texts of the servers' source. */
  literals: readonly string[];
  /** The headers of a reply that the source reads. */
  headers: readonly string[];
}

interface Known {
  endpoints: Endpoint[];
  read: Iterable<ReplyMember>;
}

const MOST_OF_A_MOVE = 4;
/** Code may take no other success than the one that its API gives. */
const STATUS_BY_METHOD: Record<string, number> = { POST: 201, DELETE: 204 };
const CODES_OF_SUCCESS = [0, 200];
const SORTS_OF_SUCCESS = ["success", "ok", "completed"];
const KINDS_TO_TRY = ["number", "array", "url", "uuid", "date"] as const;
const LIST_IS_MISSING = /properties of undefined \(reading '(?:map|flatMap|filter|forEach|find|slice|length)'\)/;
const TEXTS_TO_TRY = ["12", "2020-01-15", "{}"];
/** Code that reads nothing of a reply may want no JSON, or be asking whether a thing is there already. */
const OF_ANOTHER_SORT: UpstreamReply[] = [
  FIRST_XML,
  { json: { id: "id-1" }, as: "event" },
  { json: null },
  { status: 404 },
];

/** For a call that fails and gives no more hints. `last` is the endpoint that was asked last. */
export function movesFromAFailure({ endpoints, read }: Known, last: number, clues: Clues): Endpoint[][] {
  const members = [...read].reverse();
  const sorts = members.filter(({ at, choices }) => choices.length === 0 && isOfASort(at));
  const isOfOpenSort = (at: PathKey[]): boolean => sorts.some((member) => `${member.at}` === `${at}`);
  const isNaming = (at: PathKey[]): boolean => isIdName(nameAt(at)) || /\b(?:name|title)$/.test(nameAt(at));
  const { match = "", origin = "" } = endpoints[last] ?? {};
  const isUnread = !members.some((member) => member.match === match && member.at.length > 0);
  const status = isUnread ? STATUS_BY_METHOD[match.split(" ")[0] ?? ""] : undefined;
  return distinctMoves(endpoints, [
    ...(status ? [withReply(endpoints, match, (reply) => (status === 204 ? { status } : { ...reply, status }))] : []),
    ...withSought(endpoints, members),
    ...members.filter(({ at }) => isOfAFailure(at)).map((one) => withOne(endpoints, one, 0)),
    withArguments(endpoints, clues.sent),
    ...(isUnread ? [withOne(endpoints, { match, at: [] }, guess([], "array", origin))] : []),
    withEach(endpoints, () => true),
    // A number may be a position in a short list.
    withEach(endpoints, () => 1),
    ...(isUnread ? OF_ANOTHER_SORT : []).map((reply) => withReply(endpoints, match, () => reply)),
    endpoints.map((one) => ({ ...one, reply: withHeaders(one, clues.headers) })),
    ...sorts.slice(0, 2).flatMap((one) => CODES_OF_SUCCESS.map((code) => withOne(endpoints, one, code))),
    withListsOfTexts(endpoints, members),
    // Code may take the second item of a list.
    endpoints.map((one) => ({ ...one, reply: replyWithEach(one.reply, asAPair) })),
    ...plainValuesIn(clues.sent)
      .slice(0, MOST_OF_A_MOVE)
      .map(({ value }) => withEach(endpoints, (at) => (isNaming(at) ? value : undefined))),
    // An edit looks for its old text.
    withEach(endpoints, (at) =>
      isOfProse(at)
        ? plainValuesIn(clues.sent)
            .map(({ value }) => value)
            .join("\n")
        : undefined,
    ),
    ...[...SORTS_OF_SUCCESS, ...clues.literals.slice(0, MOST_OF_A_MOVE)].map((text) =>
      withEach(endpoints, (at) => (isOfOpenSort(at) ? text : undefined)),
    ),
    ...withOtherKinds(endpoints, members, origin),
  ]);
}

/** A member that a refusal quotes may be how the API tells of an error, whatever it is called. */
export function hintsOfQuotes({ endpoints, read }: Known, refusal: string): Hint[] {
  return [...read].flatMap(({ match, at, isRequired, sought }) => {
    const reply = endpoints.findIndex((one) => one.match === match);
    const value = valueOfMember(endpoints, { match, at });
    const isNeeded = isRequired || sought.length > 0 || isOfASort(at) || isIdName(nameAt(at));
    const isQuoted = typeof value === "string" && value !== "" && refusal.includes(value);
    return isQuoted && !isNeeded ? { reply, at, isUnwanted: true, isRefused: true } : [];
  });
}

/** No probe sees what is read of a copy of a reply, so a list that is missed there may be the one that the reply wraps. */
export function hintsOfMissingList(refusal: string): Hint[] {
  return LIST_IS_MISSING.test(refusal) ? [{ at: [], type: "array", isThere: false }] : [];
}

/** For a call that works. Its code may read more of an item that has a flag set, is of some sort, or is the one asked for. */
export function movesIntoBranches({ endpoints, read }: Known, sent: Json): Endpoint[][] {
  return distinctMoves(endpoints, [
    withEach(endpoints, (at) => (isOfAPage(at) ? undefined : true)),
    withArguments(endpoints, sent),
    ...withSought(endpoints, [...read]),
  ]);
}

function valueOfMember(endpoints: Endpoint[], { match, at }: Pick<ReplyMember, "match" | "at">): Json | undefined {
  return valueAt(endpoints.find((one) => one.match === match)?.reply.json, at);
}

function distinctMoves(endpoints: Endpoint[], moves: Endpoint[][]): Endpoint[][] {
  return distinctBy([endpoints, ...moves], (move) => JSON.stringify(move)).slice(1);
}

function withOne(endpoints: Endpoint[], { match, at }: Pick<ReplyMember, "match" | "at">, value: Json): Endpoint[] {
  return withReply(endpoints, match, (reply) => replyWith(reply, at, value) ?? reply);
}

function withReply(endpoints: Endpoint[], match: string, change: (reply: UpstreamReply) => UpstreamReply): Endpoint[] {
  return endpoints.map((one) => (one.match === match ? { ...one, reply: change(one.reply) } : one));
}

/** A value replaces only one of its own type. */
function withEach(endpoints: Endpoint[], valueFor: (at: PathKey[]) => Json | undefined): Endpoint[] {
  return endpoints.map((one) => ({
    ...one,
    reply: replyWithEach(one.reply, (old, at) => (typeof old === typeof valueFor(at) ? valueFor(at) : undefined)),
  }));
}

function withSought(endpoints: Endpoint[], members: ReplyMember[]): Endpoint[][] {
  return members.flatMap((one) => one.sought.slice(0, MOST_OF_A_MOVE).map((value) => withOne(endpoints, one, value)));
}

/** Each goes where its name fits, as `tableId` does `tables[0].id`. */
function withArguments(endpoints: Endpoint[], sent: Json): Endpoint[] {
  const given = plainValuesIn(sent);
  const argumentFor = (old: Json, at: PathKey[]): Json | undefined => {
    const words = at.filter((key) => key !== 0).flatMap((key) => singularWordsOf(`${key}`));
    const fitting = given.find(({ name }) => ` ${words.join(" ")}`.endsWith(` ${singularWordsOf(name).join(" ")}`));
    return typeof old === "object" ? undefined : fitting?.value;
  };
  return endpoints.map((one) => ({ ...one, reply: replyWithEach(one.reply, argumentFor) }));
}

function plainValuesIn(sent: Json): { name: string; value: Json }[] {
  return [...valuesIn(sent)].filter(({ value }) => !String(value).includes("${"));
}

/** With a text for each item of which no member is read. */
function withListsOfTexts(endpoints: Endpoint[], read: ReplyMember[]): Endpoint[] {
  return endpoints.map((one) => {
    const isReadInto = (at: PathKey[]): boolean =>
      read.some((member) => member.match === one.match && member.at.length > at.length && isAtOrBelow(member.at, at));
    const textFor = (_: Json, at: PathKey[]): Json | undefined =>
      at.length > 1 && at.at(-1) === 0 && !isReadInto(at)
        ? guess(at, kindByName(at.slice(0, -1)) === "date" ? "date" : "string", one.origin)
        : undefined;
    return { ...one, reply: replyWithEach(one.reply, textFor) };
  });
}

function asAPair(value: Json): Json | undefined {
  const [first] = Array.isArray(value) ? value : [];
  return first === undefined ? undefined : [first, first];
}

/** Code fails soon after it has read the member that it cannot use, and no probe sees what a built-in function wants. */
function withOtherKinds(endpoints: Endpoint[], latestFirst: ReplyMember[], origin: string): Endpoint[][] {
  const member = latestFirst.find(
    (one) => typeof one.at.at(-1) === "string" && valueOfMember(endpoints, one) !== undefined,
  );
  if (!member) return [];
  const values = KINDS_TO_TRY.map((kind) => guess(member.at, kind, origin));
  return [...values, ...TEXTS_TO_TRY].map((value) => withOne(endpoints, member, value));
}
