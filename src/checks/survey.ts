import { type Json, type JsonObject, member } from "../base/json/value.ts";
import { limitAdvice } from "../model/limits.ts";
import type { Frame } from "../model/session.ts";
import { LISTS, type List } from "../model/surface.ts";
import { loopDetector } from "../protocol/session/pages.ts";
import { type CheckedServer, shared } from "./checked-server.ts";
import type { Caller } from "./link/caller.ts";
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

/** Follows the pages of a list, on the server's usual connection unless `via` is another. */
export async function walk(server: CheckedServer, list: List, via: Pick<Caller, "request"> = server): Promise<Listing> {
  const listing: Listing = { list, pages: [], items: [], loops: false };
  if (!server.declares(list.capability)) return listing;
  const loops = loopDetector(list);
  for (let params: JsonObject | undefined; ; ) {
    const page = await via.request(list.method, params);
    listing.pages.push(page);
    const values = member(page.result, list.key);
    if (!Array.isArray(values)) return { ...listing, doubt: `${list.method} gave no list.` };
    if (list.kind === "tool") server.callSettings.mirrored.learn(page.result ?? null, () => {});
    const cursor = member(page.result, "nextCursor");
    if (typeof cursor === "string" && loops(cursor, values)) {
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

export const unknownMethod = shared((server) => server.request("mcp-rigor/no-such-method"));

/** The server's answer to `initialize` or `server/discover`. */
export async function greeting(server: CheckedServer): Promise<Exchange> {
  return (await server.caller()).link.exchanges[0] as Exchange;
}
