// A reply that works is a seed, as an accepted input is. These are the replies round it.

import { interleave } from "../../base/iterate.ts";
import { formatPath, type PathKey } from "../../base/json/path.ts";
import { escapePlaceholders } from "../../base/json/placeholders.ts";
import { placesIn, valueAt } from "../../base/json/places.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { isNumber, isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import type { UpstreamReply } from "../../model/upstream.ts";
import type { Literals } from "../values/literals/literals.ts";
import { keyOfMember, type ReplyMember } from "./draft.ts";
import { type Endpoint, hasMembers, replyWith, replyWithEach, routesOfEndpoints } from "./endpoints.ts";
import { guess, isAddress, isOfAPage, isOfASort, kindByName, kindOfValue, nameAt } from "./guesses.ts";
import { withHeaders } from "./headers.ts";
import type { Learnt } from "./learner.ts";
import { another, followed, inCommonWords, isOfACount, nextPageOf, withLinkHeader } from "./pages.ts";
import type { Replies } from "./replies.ts";

type Edge = [name: string, change: (value: Json) => Json | undefined];

const BEYOND_ASCII = "Ünï cödé ß 日本 😀";
/** The start of an Office document, which is not UTF-8. */
const BYTES = "0M8R4KGxGuEA/w==";
/** As a log or a file has them. */
export const LINES = `Line one\r\nERROR: line Two failed\n\n  line three ${BEYOND_ASCII}  \nwarning: line four\nline five\n`;
const MANY = 30;
/** More than most servers will follow. */
const MANY_PAGES = 24;
const MOST_CHOICES = 12;

const ofText = (change: (text: string) => string) => (value: Json) =>
  kindOfValue(value) === "string" ? change(value as string) : undefined;
const ofNumber = (other: number) => (value: Json) => (isNumber(value) ? other : undefined);
const ofList = (numbers: number[]) => (value: Json) =>
  Array.isArray(value) && value.length > 0 ? numbers.map((number) => another(value[0] ?? null, number)) : undefined;

const SEVERAL_ITEMS = ofList([2, 1, 3]);

/** No text names a machine, or a path outside a folder: a server may go there. */
const EDGES: Edge[] = [
  ["several items", SEVERAL_ITEMS],
  ["empty", (value) => (typeof value === "string" ? "" : undefined)],
  ["without items", (value) => (Array.isArray(value) ? [] : undefined)],
  ["with bare items", (value) => (Array.isArray(value) && isObject(value[0]) ? [{}] : undefined)],
  ["zero", ofNumber(0)],
  ["the opposite", (value) => (typeof value === "boolean" ? !value : undefined)],
  ["beyond ASCII", ofText((text) => `${text} ${BEYOND_ASCII}`)],
  ["long", ofText((text) => `${text} ${"word ".repeat(2400)}end`)],
  ["in base64", ofText(() => Buffer.from(`${BEYOND_ASCII}???>>>`).toString("base64"))],
  ["with markup", ofText((text) => ` ${text.toUpperCase()} <b>a &amp; "b"</b> *c* d/e%20f?g-h_i\nj\tk `)],
  ["a fraction", ofNumber(1234.567)],
  ["negative", ofNumber(-1)],
  ["many items", ofList(Array.from({ length: MANY }, (_, at) => MANY - at))],
  ["with an offset", (value) => (kindOfValue(value) === "date" ? "2021-12-31T23:30:00+05:30" : undefined)],
  ["in the future", (value) => (kindOfValue(value) === "date" ? "2096-02-29T03:04:05.000Z" : undefined)],
  ["in seconds since 1970", (value) => (kindOfValue(value) === "date" ? 1_600_000_000 : undefined)],
  ["without members", (value) => (isObject(value) ? {} : undefined)],
];

const OTHER_BODIES: [string, UpstreamReply][] = [
  ["bytes", { base64: BYTES }],
  ["an image", { base64: BYTES, headers: { "content-type": "Image/PNG; q=1" } }],
  ["text that is not JSON", { text: `<html>${BEYOND_ASCII}</html>`, headers: { "content-type": "text/html" } }],
  ["lines of text", { text: LINES }],
  ["204", { status: 204 }],
  ["{}", { json: {} }],
];

export interface Variant {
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
    const whole = wholeChanges(endpoint, paged[number] ?? endpoint, own, headers);
    // Each of these tries every member at once, so they get several turns.
    const changes = interleave([
      whole,
      whole,
      withLiterals(endpoint, own, literals),
      whole,
      singleChanges(endpoint, own, literals.texts),
    ]);
    for (const [name, trait, changed] of changes) {
      const varied = endpoints.with(number, changed);
      yield { upstream: { name, trait, routes: routesOfEndpoints(varied) }, endpoints: varied };
    }
  });
  for (const variant of interleave(all))
    if (seen.size < seen.add(stringifyJson(variant.upstream.routes)).size) yield variant;
}

type Change = [name: string, trait: string, changed: Endpoint];

/** Pages, other bodies, and each edge in all places at once. */
function* wholeChanges(
  endpoint: Endpoint,
  paged: Endpoint,
  read: ReplyMember[],
  headers: readonly string[],
): Generator<Change> {
  const change = (name: string, reply: UpstreamReply, trait = name): Change => [name, trait, { ...endpoint, reply }];
  const page = (name: string, first: UpstreamReply): Change => [name, "a next page", followed(endpoint, first)];
  const { reply } = endpoint;
  if (hasMembers(reply)) {
    const everywhere = EDGES.map(([name, edge]) =>
      change(`everything ${name}`, withEverywhere(endpoint, read, edge), name),
    );
    yield* everywhere.slice(0, 2);
    for (const form of ["cursor", "URL", "empty cursor"] as const) {
      const first = nextPageOf(paged, form);
      if (first !== reply) yield page(`a next page by ${form}`, first);
    }
    yield change("headers", withHeaders(endpoint, headers));
    yield* everywhere.slice(2);
    if (nextPageOf(paged) !== paged.reply)
      yield ["many pages", "a next page", followed(endpoint, nextPageOf(paged), MANY_PAGES)];
    if (endpoint.match.startsWith("GET")) {
      yield page("a next page by Link header", withLinkHeader(endpoint));
      if (headers.length > 0) yield page("a next page by headers", withHeaders(endpoint, headers, true));
      const last = { ...endpoint, reply: inCommonWords(endpoint, false) };
      yield ["a next page", "a next page", followed(last, inCommonWords(endpoint, true))];
    }
    yield page(
      "a larger total",
      replyWithEach(reply, (value, at) => (value === 1 && isOfACount(at) ? 2 : undefined)),
    );
    if (read.length === 0) yield change("a list", { ...reply, json: [reply.json ?? null] });
  }
  for (const [name, other] of OTHER_BODIES) yield change(name, other);
}

/** With every text holding what the source replaces, or every number at one that it compares with. */
function* withLiterals(endpoint: Endpoint, read: ReplyMember[], { replaced, numbers }: Literals): Generator<Change> {
  const edges = numbers.map((number): Edge => [`every number ${number}`, ofNumber(number)]);
  if (replaced) edges.unshift(["texts with what it replaces", ofText(() => escapePlaceholders(replaced))]);
  for (const [name, edge] of edges) yield [name, name, { ...endpoint, reply: withEverywhere(endpoint, read, edge) }];
}

export function withSeveralItems(endpoint: Endpoint, read: ReplyMember[]): Endpoint {
  return { ...endpoint, reply: withEverywhere(endpoint, read, SEVERAL_ITEMS) };
}

function withEverywhere(endpoint: Endpoint, read: ReplyMember[], edge: Edge[1]): UpstreamReply {
  // With another value there, the reply would be refused, or miss the branch that it was learnt for.
  const isFixed = ({ at, choices, sought, isRequired }: ReplyMember): boolean =>
    (isRequired && choices.length > 0) || sought.includes(valueAt(endpoint.reply.json, at) ?? null);
  const fixed = new Set(read.filter(isFixed).map(keyOfMember));
  const isFree = (at: PathKey[]): boolean => isVaried(at) && !fixed.has(keyOfMember({ ...endpoint, at }));
  // The outermost list is enough, and lists of lists would multiply.
  const isInner = (value: Json, at: PathKey[]): boolean => Array.isArray(value) && at.includes(0);
  return replyWithEach(endpoint.reply, (value, at) => (isFree(at) && !isInner(value, at) ? edge(value) : undefined));
}

/** What says how many pages there are could make a server ask for ever. */
function isVaried(at: PathKey[]): boolean {
  return !isAddress(at) && !isOfAPage(at) && !/\b(?:total|pages?)\b/.test(nameAt(at));
}

/** One place at a time. What a validator demands comes last, since most such changes only meet that validator. */
export function* singleChanges(
  endpoint: Endpoint,
  read: ReplyMember[],
  literals: readonly string[],
): Generator<Change> {
  const { reply, origin } = endpoint;
  const members = new Map(read.map((member) => [`${member.at}`, member]));
  const present = [...placesIn(reply.json)].map(([at]) => at).filter((at) => read.length === 0 || members.has(`${at}`));
  const isRequired = (at: PathKey[]): number => Number(members.get(`${at}`)?.isRequired ?? false);
  const places = present.filter((at) => at.length > 0 && isVaried(at)).sort((a, b) => isRequired(a) - isRequired(b));
  function* at(place: PathKey[], how: string, trait: string, value: Json | undefined): Generator<Change> {
    const changed = replyWith(reply, place, value);
    if (changed) yield [`${formatPath("$", place)} ${how}`, trait, { ...endpoint, reply: changed }];
  }

  for (const { at: place, kind, choices, sought } of read.filter((member) => isVaried(member.at))) {
    const value = valueAt(reply.json, place);
    if (value === undefined) yield* at(place, "given", "given", guess(place, kind ?? kindByName(place), origin));
    const known = value === undefined ? sought : [...new Set([...sought, ...choices])];
    const others = known.length > 0 || typeof value !== "string" || !isOfASort(place) ? known : literals;
    for (const other of others.slice(0, MOST_CHOICES)) yield* at(place, stringifyJson(other), `${other}`, other);
  }
  const edges: Edge[] = [["absent", () => undefined], ["null", () => null], ...EDGES];
  for (const tier of [0, 1]) {
    for (const [name, edge] of edges) {
      for (const place of places.filter((one) => isRequired(one) === tier)) {
        const value = edge(valueAt(reply.json, place) ?? null);
        if (value !== undefined || name === "absent") yield* at(place, name, name, value);
      }
    }
  }
}
