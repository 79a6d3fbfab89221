import { type Json, type JsonObject, member } from "../../base/json/value.ts";
import { limitAdvice } from "../../model/limits.ts";
import type { Frame } from "../../model/session.ts";
import { LISTS, type List } from "../../model/surface.ts";
import { type CheckedServer, shared } from "./checked-server.ts";
import type { Exchange } from "./link/exchange.ts";
import { inconclusive, notApplicable, type Verdict } from "./verdict.ts";

export const EXAMPLE_TEXT = "mcp-rigor";

/** One entry of a list, with the frames of its page. */
export interface ListItem {
  list: List;
  value: Json;
  /** Its name or URI, or its place where it has none. */
  name: string;
  frames: Frame[];
}

export interface Listing {
  list: List;
  pages: Exchange[];
  items: ListItem[];
  /** The same page came twice, with the same cursor. */
  loops: boolean;
  /** Why `items` may not be all. */
  doubt?: string;
}

async function walk(server: CheckedServer, list: List): Promise<Listing> {
  const listing: Listing = { list, pages: [], items: [], loops: false };
  if (!server.declares(list.capability)) return listing;
  const seen = new Set<string>();
  for (let params: JsonObject | undefined; ; ) {
    const page = await server.request(list.method, params);
    listing.pages.push(page);
    const values = member(page.result, list.key);
    if (!Array.isArray(values)) return { ...listing, doubt: `${list.method} gave no list.` };
    if (list.kind === "tool") server.callSettings.mirrored.learn(page.result ?? null, () => {});
    const cursor = member(page.result, "nextCursor");
    // A cursor alone may repeat, where the server keeps the position.
    const mark = JSON.stringify([cursor, values.map((value) => textAt(value, list.identity))]);
    if (typeof cursor === "string" && seen.has(mark)) {
      return { ...listing, loops: true, doubt: `The pages of ${list.method} never end.` };
    }
    for (const value of values) {
      const name = textAt(value, list.identity) ?? `number ${listing.items.length + 1}`;
      listing.items.push({ list, value, name, frames: page.frames });
    }
    if (typeof cursor !== "string") return listing;
    const { limits } = server.options;
    if (listing.pages.length >= limits.pages) {
      return { ...listing, doubt: `${list.method} has too many pages. ${limitAdvice("pages", limits)}` };
    }
    seen.add(mark);
    params = { cursor };
  }
}

const walks = new Map(LISTS.map((list) => [list.kind, shared((server) => walk(server, list))]));

/** Every page of a list, or none where the server does not declare it. */
export function listed(server: CheckedServer, kind: List["kind"]): Promise<Listing> {
  return walks.get(kind)?.(server) as Promise<Listing>;
}

export async function allListed(server: CheckedServer): Promise<Listing[]> {
  const listings: Listing[] = [];
  for (const { kind } of LISTS) listings.push(await listed(server, kind));
  return listings;
}

/** The verdict of a check that found no entry to judge. */
export function noneIn({ doubt, list }: Listing, what: string = list.kind): Verdict {
  return doubt ? inconclusive(doubt) : notApplicable(`The server lists no ${what}.`);
}

export function textAt(value: Json | undefined, key: string): string | undefined {
  const text = member(value, key);
  return typeof text === "string" ? text : undefined;
}

export function arrayAt(value: Json | undefined, key: string): Json[] {
  const array = member(value, key);
  return Array.isArray(array) ? array : [];
}

const MOST_READS = 10;

/** A few resources, the first of each media type. Those on the web are for a client to fetch. */
export const reads = shared(async (server): Promise<Exchange[]> => {
  const { items } = await listed(server, "resource");
  const own = items.filter(({ value }) => /^(?!https?:)/.test(textAt(value, "uri") ?? "http:"));
  const byType = new Map(own.toReversed().map(({ value, name }) => [textAt(value, "mimeType"), name]));
  const exchanges: Exchange[] = [];
  for (const uri of [...byType.values()].reverse().slice(0, MOST_READS)) {
    exchanges.push(await server.request("resources/read", { uri }));
  }
  return exchanges;
});

export function requiredArguments(prompt: Json | undefined): Record<string, string> {
  const required = arrayAt(prompt, "arguments").filter((argument) => member(argument, "required") === true);
  return Object.fromEntries(required.map((argument) => [textAt(argument, "name"), EXAMPLE_TEXT]));
}

const MOST_PROMPTS = 5;

export const promptGets = shared(async (server): Promise<Exchange[]> => {
  const exchanges: Exchange[] = [];
  for (const { name, value } of (await listed(server, "prompt")).items.slice(0, MOST_PROMPTS)) {
    exchanges.push(await server.request("prompts/get", { name, arguments: requiredArguments(value) }));
  }
  return exchanges;
});

export const unknownMethod = shared((server) => server.request("mcp-rigor/no-such-method"));

/** The server's answer to `initialize` or `server/discover`. */
export async function greeting(server: CheckedServer): Promise<Exchange> {
  return (await server.caller()).link.exchanges[0] as Exchange;
}
