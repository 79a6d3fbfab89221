import type { Json } from "../base/json/value.ts";
import { partsOfMatch, type Route, type UpstreamReply } from "../model/upstream.ts";
import { checkHeaders } from "./implementation.ts";
import type { ReplyInput, RouteInput } from "./input.ts";
import type { Document } from "./read/document.ts";
import { checkBase64 } from "./spec/sandbox-files.ts";
import { checkPlaceholders, durationAt, type PlaceholderNames, withoutUndefined, withStandIns } from "./values.ts";

/** The routes of an upstream, or of a spec. */
export function routesOf(document: Document, written: RouteInput[], names: PlaceholderNames): Route[] {
  return written.filter(Boolean).map((route) => {
    const { match = "*", reply, replies, upstream } = route;
    for (const key of ["match", "reply", "replies"]) checkPlaceholders(document, route, key, names);
    if (!partsOfMatch(withStandIns(match))) {
      const fix = 'Write a method and a path from its first /, as in "GET /issues/*", or "*" for every request.';
      document.report(route, "match", `"${match}" cannot match a request.`, fix);
    }
    if (reply && replies) {
      document.report(route, "replies", 'This route has both "reply" and "replies".', "Keep one of the two.", "key");
    } else if (!reply && !replies) {
      document.reportLack(route, "This route has no reply.", 'Add "reply", as in reply: { json: {} }, or "replies".');
    }
    const all = (replies ?? [reply ?? {}]).filter(Boolean);
    return withoutUndefined({ match, replies: all.map((one) => replyOf(document, one)), upstream });
  });
}

function replyOf(document: Document, reply: ReplyInput): UpstreamReply {
  const { status, headers, json, text, base64, drop } = reply;
  checkHeaders(document, headers);
  checkBase64(document, reply);
  const [body, another] = (["json", "text", "base64"] as const).filter((key) => reply[key] !== undefined);
  if (another) {
    document.report(reply, another, `This reply has both "${body}" and "${another}".`, "Keep one of the two.", "key");
  }
  if (reply.as && json === undefined) {
    document.report(reply, "as", 'This reply has "as", but no "json".', 'Give its body as "json", or leave "as" out.');
  }
  if (drop && [status, headers, body].some((part) => part !== undefined)) {
    document.report(reply, "drop", "A dropped connection has no status, headers or body.", 'Keep "drop" or the rest.');
  }
  return withoutUndefined({
    status,
    headers,
    json: json as Json,
    as: reply.as,
    text,
    base64,
    delayMs: durationAt(document, reply, "delayMs", 0),
    drop,
  });
}
