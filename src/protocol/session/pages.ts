import { stringifyJson } from "../../base/json/stringify.ts";
import { entriesOf, isObject, type Json, type JsonObject, member, objectFrom, omit } from "../../base/json/value.ts";
import { clip } from "../../base/text/clip.ts";
import type { Limits } from "../../model/limits.ts";
import type { Reply, RequestOptions, Session } from "../../model/session.ts";
import { listOf } from "../../model/surface.ts";
import { fault, limitFault } from "../wire/transport.ts";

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
  const key = listOf(method)?.key;
  if (!key || first.kind !== "result" || !isObject(first.result) || !Array.isArray(first.result[key])) return first;
  const pages: Json[][] = [first.result[key]];
  const cursors = new Set<string>();
  let length = 0;
  for (let cursor = first.result.nextCursor; cursor !== undefined && cursor !== null; ) {
    if (typeof cursor !== "string") return fault("protocol", `The nextCursor of ${method} is not a string.`);
    if (cursors.has(cursor)) {
      return fault("protocol", `${method} repeats the cursor "${clip(cursor, 100)}", so its pages never end.`);
    }
    if (pages.length >= limits.pages) return limitFault(`${method} has too many pages.`, "pages", limits);
    length += stringifyJson(pages.at(-1)).length + cursor.length;
    if (length > limits.messageBytes) {
      return limitFault(`The pages of ${method} are too large together.`, "messageBytes", limits);
    }
    cursors.add(cursor);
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
  if (cursors.size === 0) return first;
  return { ...first, result: objectFrom([...entriesOf(omit(first.result, "nextCursor")), [key, pages.flat()]]) };
}
