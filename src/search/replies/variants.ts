// A reply that works is a seed, as an accepted input is. These are the replies round it.

import { STATUS_CODES } from "node:http";
import { interleave } from "../../base/iterate.ts";
import { formatPath, type PathKey } from "../../base/json/path.ts";
import { valueAt } from "../../base/json/places.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import type { Json, JsonObject } from "../../base/json/value.ts";
import type { UpstreamReply } from "../../model/upstream.ts";
import { isALength, type Literals } from "../values/literals/literals.ts";
import type { ReplyMember } from "./draft.ts";
import { EDGES, type Edge, isVaried, ofNumber, ofText, type ReplyChange, withEdges } from "./edges.ts";
import { type Endpoint, hasMembers, replyWith, replyWithEach, routesOfEndpoints } from "./endpoints.ts";
import { guess, isOfASort, kindByName } from "./guesses.ts";
import { withHeaders } from "./headers.ts";
import type { Learnt } from "./learner.ts";
import { followed, inCommonWords, isOfACount, nextPageOf, withLinkHeader } from "./pages.ts";
import type { Replies } from "./replies.ts";
import { BEYOND_ASCII, LINES } from "./texts.ts";

/** The start of an Office document, which is not UTF-8. */
const BYTES = "0M8R4KGxGuEA/w==";
/** More than most servers will follow. */
const MANY_PAGES = 24;
const MOST_CHOICES = 12;

const OTHER_BODIES: [string, UpstreamReply][] = [
  ["bytes", { base64: BYTES }],
  ["an image", { base64: BYTES, headers: { "content-type": "Image/PNG; q=1" } }],
  ["text that is not JSON", { text: `<html>${BEYOND_ASCII}</html>`, headers: { "content-type": "text/html" } }],
  ["lines of text", { text: LINES }],
  ["204", { status: 204 }],
  ["null", { json: null }],
  ["a blank line", { text: " \n" }],
  ["{}", { json: {} }],
];

export interface Variant extends Pick<ReplyChange, "onRefusal"> {
  upstream: Replies;
  endpoints?: Endpoint[];
  /** In place of those that the replies were learnt with. */
  arguments?: JsonObject;
}

/** Replies that a call may well succeed with, the most telling first. */
export function* repliesAround(learnt: Learnt, literals: Literals, headers: readonly string[]): Generator<Variant> {
  const { endpoints, read, paged } = learnt;
  const seen = new Set([stringifyJson(routesOfEndpoints(endpoints))]);
  const all = endpoints.map(function* (endpoint, number): Generator<Variant> {
    const own = read.filter(({ match }) => match === endpoint.match);
    const edges = withEdges(endpoint, own, EDGES);
    // One iterator in several seats gets several turns.
    const changes = interleave([
      ...[edges, edges, otherReplies(endpoint, paged[number] ?? endpoint, own, headers)],
      ...[
        edges,
        withChoices(endpoint, own, literals.texts),
        edges,
        withEdges(endpoint, own, edgesOfLiterals(literals)),
      ],
    ]);
    for (const { name, trait, changed, onRefusal } of changes) {
      const varied = endpoints.with(number, changed);
      yield { upstream: { name, trait, routes: routesOfEndpoints(varied) }, endpoints: varied, onRefusal };
    }
  });
  for (const variant of interleave(all))
    if (seen.size < seen.add(stringifyJson(variant.upstream.routes)).size) yield variant;
}

/** Pages, headers and other bodies. */
function* otherReplies(
  endpoint: Endpoint,
  paged: Endpoint,
  read: ReplyMember[],
  headers: readonly string[],
): Generator<ReplyChange> {
  const change = (name: string, reply: UpstreamReply): ReplyChange => ({
    name,
    trait: name,
    changed: { ...endpoint, reply },
  });
  const page = (name: string, first: UpstreamReply, last = endpoint, times = 1): ReplyChange => ({
    name,
    trait: "a next page",
    changed: followed(last, first, times),
  });
  const { reply } = endpoint;
  if (hasMembers(reply)) {
    const hasPages = nextPageOf(paged) !== paged.reply;
    for (const form of ["cursor", "URL", "empty cursor"] as const) {
      const first = nextPageOf(paged, form);
      if (first !== reply) yield page(`a next page by ${form}`, first);
    }
    yield change("headers", withHeaders(endpoint, headers));
    if (hasPages) yield page("many pages", nextPageOf(paged), endpoint, MANY_PAGES);
    if (endpoint.match.startsWith("GET")) {
      yield page("a next page by Link header", withLinkHeader(endpoint));
      if (headers.length > 0) yield page("a next page by headers", withHeaders(endpoint, headers, true));
      yield page("a next page", inCommonWords(endpoint, true), { ...endpoint, reply: inCommonWords(endpoint, false) });
    }
    yield page(
      "a larger total",
      replyWithEach(reply, (value, at) => (value === 1 && isOfACount(at) ? 2 : undefined)),
    );
    if (read.length === 0) yield change("a list", { ...reply, json: [reply.json ?? null] });
  }
  for (const [name, other] of OTHER_BODIES) yield change(name, other);
}

/** A text that holds what the source replaces, and each number that it compares with, also as the length of a text. */
function edgesOfLiterals({ replaced, numbers }: Literals): Edge[] {
  const text = { name: "with what it replaces", change: ofText(() => replaced ?? "") };
  const atLimit = (number: number): Edge => {
    const ofLength = ofText((old) => old.padEnd(number, "a").slice(0, number));
    return {
      name: `at ${number}`,
      change: (value) => ofNumber(number)(value) ?? (isALength(number) ? ofLength(value) : undefined),
    };
  };
  return [
    ...(replaced ? [text] : []),
    ...numbers.filter((number) => number < 400 || number % 100 === 0 || !STATUS_CODES[number]).map(atLimit),
  ];
}

/** Each member that was held back, and each value that the code or a validator has for a member. */
export function* withChoices(
  endpoint: Endpoint,
  read: ReplyMember[],
  literals: readonly string[],
): Generator<ReplyChange> {
  const { reply, origin } = endpoint;
  function* at(place: PathKey[], how: string, trait: string, value: Json): Generator<ReplyChange> {
    const changed = replyWith(reply, place, value);
    if (changed) yield { name: `${formatPath("$", place)} ${how}`, trait, changed: { ...endpoint, reply: changed } };
  }

  for (const { at: place, kind, choices, sought } of read.filter((member) => isVaried(member.at))) {
    const value = valueAt(reply.json, place);
    if (value === undefined) yield* at(place, "given", "given", guess(place, kind ?? kindByName(place), origin));
    const known = value === undefined ? sought : [...new Set([...sought, ...choices])];
    const others = known.length > 0 || typeof value !== "string" || !isOfASort(place) ? known : literals;
    for (const other of others.slice(0, MOST_CHOICES)) yield* at(place, stringifyJson(other), `${other}`, other);
  }
}
