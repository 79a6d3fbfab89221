import { stringifyJson } from "../../base/json/stringify.ts";
import { entriesOf, isObject, type Json, type JsonObject, member, objectFrom, omit } from "../../base/json/value.ts";
import { clip } from "../../base/text/clip.ts";
import type { Limits } from "../../model/limits.ts";
import type { Reply, RequestOptions, Session } from "../../model/session.ts";
import { type List, listOf } from "../../model/surface.ts";
import { fault, limitFault } from "../wire/transport.ts";

/** A server that filters as it goes can give some empty pages for one cursor, and then more. */
const MOST_EMPTY_REPEATS = 10;

/**
 * Gives a function to be shown each page of a list, which says whether the pages go round in a circle. A cursor alone
 * may repeat, since its value means nothing and the server may keep the position itself.
 */
export function loopDetector(list: List): (cursor: string, items: Json[]) => boolean {
  const seen = new Map<string, number>();
  return (cursor, items) => {
    const page = stringifyJson([cursor, items.map((item) => member(item, list.identity) ?? null)]);
    const repeats = seen.get(page) ?? 0;
    seen.set(page, repeats + 1);
    return repeats > (items.length > 0 ? 0 : MOST_EMPTY_REPEATS);
  };
}

/** Follows `nextCursor`, all within one time limit. The result is the first page's, with the items of every page. */
export async function requestAllPages(
  session: Pick<Session, "request">,
  method: string,
  params: JsonObject | undefined,
  options: RequestOptions,
  limits: Limits,
): Promise<Reply> {
  const deadline = performance.now() + options.timeoutMs;
  const first = await session.request(method, params, options);
  const list = listOf(method);
  if (!list || first.kind !== "result" || !isObject(first.result)) return first;
  const { key } = list;
  if (!Array.isArray(first.result[key])) return first;
  const pages: Json[][] = [first.result[key]];
  const loops = loopDetector(list);
  let length = 0;
  for (let cursor = first.result.nextCursor; cursor !== undefined && cursor !== null; ) {
    if (typeof cursor !== "string") return fault("protocol", `The nextCursor of ${method} is not a string.`);
    if (loops(cursor, pages.at(-1) ?? [])) {
      const repeated = `repeats the cursor "${clip(cursor, 100)}" with the same page`;
      return fault("protocol", `${method} ${repeated}, so its pages never end.`);
    }
    if (pages.length >= limits.pages) return limitFault(`${method} has too many pages.`, "pages", limits);
    length += stringifyJson(pages.at(-1)).length + cursor.length;
    if (length > limits.messageBytes) {
      return limitFault(`The pages of ${method} are too large together.`, "messageBytes", limits);
    }
    const timeoutMs = Math.max(1, Math.ceil(deadline - performance.now()));
    const reply = await session.request(method, { ...params, cursor }, { ...options, timeoutMs });
    if (reply.kind === "fault" && reply.reason === "timeout") {
      return fault("timeout", `No page ${pages.length + 1} of ${method} within ${options.timeoutMs} ms.`);
    }
    if (reply.kind !== "result") return reply;
    const items = member(reply.result, key);
    if (!Array.isArray(items)) return fault("protocol", `Page ${pages.length + 1} of ${method} has no "${key}" array.`);
    pages.push(items);
    cursor = member(reply.result, "nextCursor");
  }
  // A null cursor breaks the result's shape, which is for the caller to see.
  if (pages.length === 1) return first;
  return { ...first, result: objectFrom([...entriesOf(omit(first.result, "nextCursor")), [key, pages.flat()]]) };
}
