// Replies that lead to a next page, and the page that they lead to.

import { escapePlaceholders } from "../../base/json/placeholders.ts";
import { isObject, type Json, mapStrings } from "../../base/json/value.ts";
import type { UpstreamReply } from "../../model/upstream.ts";
import { type Endpoint, replyWithEach } from "./endpoints.ts";
import { isOfAPage, kindOfValue, nameAt } from "./guesses.ts";

/** As base 64 has them, with signs that a query must escape. */
const CURSOR = "page+2==";
/** One item shows whether a filter or an order minds the case. */
const WITH_CAPITALS = 3;

/** The same with other texts and numbers, as a second item or page has. */
export function another(value: Json, number: number): Json {
  const other = (text: string): string =>
    text
      .replace(/^\d{5}$/, (id) => `${Number(id) + number}`)
      .replace(/^[a-z][a-z-]*-1$/, (plain) =>
        number === WITH_CAPITALS ? plain.replace(/\b[a-z]/g, (first) => first.toUpperCase()) : plain,
      )
      .replace(/-1(?=$|@)/, `-${number}`)
      .replace(/^\d{4}(?=-\d\d-\d\d)/, (year) => `${Number(year) + number}`);
  const { json } = replyWithEach({ json: mapStrings(value, other) }, (one, at) =>
    typeof one === "number" && !isOfAPage(at) && !isOfACount(at) ? one + number : undefined,
  );
  return json ?? null;
}

export function isOfACount(at: Parameters<typeof nameAt>[0]): boolean {
  return /\b(?:total|count|size|pages?|start)\b/.test(nameAt(at));
}

/** The endpoint with another reply for so many requests, and then one with other items. */
export function followed(endpoint: Endpoint, first: UpstreamReply, times = 1): Endpoint {
  const { reply, later = [] } = endpoint;
  const last = { ...reply, json: another(reply.json ?? null, 9) };
  return { ...endpoint, reply: first, later: [...Array<UpstreamReply>(times - 1).fill(first), last, ...later] };
}

function urlOf({ origin, path }: Endpoint): string {
  return `${origin}${escapePlaceholders(encodeURI(path))}?page=2&cursor=${encodeURIComponent(CURSOR)}`;
}

/** With each member that is about pages saying that there is another. A text that may be either is given as `form`. */
export function nextPageOf(endpoint: Endpoint, form: "cursor" | "URL" | "empty cursor" = "cursor"): UpstreamReply {
  return replyWithEach(endpoint.reply, (value, at) => {
    if (!at.some((_, depth) => isOfAPage(at.slice(0, depth + 1))) || (typeof value === "object" && value))
      return undefined;
    if (typeof value === "boolean") return !/\blast\b/.test(nameAt(at));
    if (typeof value === "number") return 2;
    if (form === "empty cursor") return "";
    return form === "URL" || kindOfValue(value) === "url" ? urlOf(endpoint) : CURSOR;
  });
}

/** For a server whose reading is being learnt, which gets no second page. */
export function withNextPage(endpoint: Endpoint): Endpoint {
  return { ...endpoint, reply: nextPageOf(endpoint), later: [{ status: 404 }] };
}

export function withLinkHeader(endpoint: Endpoint): UpstreamReply {
  return { ...endpoint.reply, headers: { ...endpoint.reply.headers, link: `<${urlOf(endpoint)}>; rel="next"` } };
}

/** In the words of the commonest APIs at once, for a server whose reading cannot be watched. */
export function inCommonWords(endpoint: Endpoint, hasNext: boolean): UpstreamReply {
  const { reply } = endpoint;
  const each = (names: string[], value: Json) => Object.fromEntries(names.map((name) => [name, value]));
  const lists = each(["items", "results", "data", "value", "values"], [{ name: hasNext ? "name-1" : "name-2" }]);
  const cursors = each(["next_cursor", "nextCursor", "nextPageToken", "next_page_token"], CURSOR);
  const next = { ...cursors, ...each(["next", "nextLink", "@odata.nextLink"], urlOf(endpoint)), has_more: true };
  return isObject(reply.json) ? { ...reply, json: { ...lists, ...reply.json, ...(hasNext && next) } } : reply;
}
