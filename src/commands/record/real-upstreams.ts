import { isUtf8 } from "node:buffer";
import type { IncomingHttpHeaders } from "node:http";
import { embeddedJson } from "../../base/json/parse.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { messageOf, suggest } from "../../base/text/words.ts";
import type { RealUpstream } from "../../engine/context.ts";
import { readBody, unpacked } from "../../engine/upstreams/body.ts";
import { targetOf, withoutConnection } from "../../engine/upstreams/request.ts";
import { UsageError } from "../../model/diagnostic.ts";
import type { Implementation } from "../../model/implementation.ts";
import type { Limits } from "../../model/limits.ts";
import type { SentRequest, UpstreamReply } from "../../model/upstream.ts";
import type { Conversation, RecordedCall } from "./conversation.ts";
import { forward } from "./relay/forward.ts";

/** The headers of a reply that a server is likely to act on. */
const TELLING_HEADER =
  /^(?:content-type|content-range|location|link|retry-after|etag|last-modified|x-.*(?:page|pages|total|cursor|next|count).*)$/;

/** Reads `[NAME=]URL` for each upstream of the entry that is to be passed on. Throws a `UsageError`. */
export function realAddressesOf(given: readonly string[], { id, upstreams = [] }: Implementation): Map<string, URL> {
  const names = upstreams.map(({ name }) => name);
  const entries = given.map((text): [string, URL] => {
    const [, named, address = ""] = /^(?:([\w.-]+)=)?(.*)$/s.exec(text) ?? [];
    const name = named ?? (names.length === 1 ? names[0] : undefined);
    const refuse = (message: string, fix: string): never => {
      throw new UsageError({ message, fix });
    };
    if (names.length === 0) refuse(`${id} has no upstream.`, "Put ${upstream} where it takes its API's address.");
    if (name === undefined) refuse(`${id} has several upstreams.`, `Write --upstream ${names[0]}=URL for each.`);
    if (!names.includes(name as string)) refuse(`${id} has no upstream "${name}".`, suggest(name as string, names));
    if (!/^https?:\/\/[^?#]+$/i.test(address) || !URL.canParse(address)) {
      refuse(`--upstream takes an http:// or https:// URL without a query.`, "Give the API's base URL.");
    }
    return [name as string, new URL(address)];
  });
  return new Map(entries);
}

interface Listener {
  conversation: Conversation;
  limits: Limits;
  warn(message: string): void;
}

/** Passes an upstream's requests on to its real address, and adds each exchange to its call. */
export function passingOn(real: URL, { conversation, limits, warn }: Listener): RealUpstream {
  return async (request, message, body, origin) => {
    const exchange = { request, reply: { drop: true } as UpstreamReply };
    const call = callBehind(request, conversation.inFlight);
    call?.exchanges.push(exchange);
    if (!call)
      warn(`A request to ${request.upstream} belonged to no call. A replay needs a route for it in the registry.`);

    const base = real.href.replace(/\/$/, "");
    const headers = { ...withoutConnection(message), "accept-encoding": "identity", "content-length": body.length };
    try {
      const response = await forward(
        real,
        real.pathname.replace(/\/$/, "") + targetOf(message),
        message,
        headers,
        body,
      );
      const packed = await readBody(response, `A reply of the upstream "${request.upstream}"`, limits);
      // A link to the real address, as to a next page, would lead the server past us.
      const local = (text: string): string =>
        text.replaceAll(base, origin).replaceAll(base.replaceAll("/", "\\/"), origin);
      const { "content-encoding": encoding, ...own } = withoutConnection(response);
      const bytes = Buffer.from(local(unpacked(packed, encoding, limits).toString("latin1")), "latin1");
      const reply = {
        status: response.statusCode ?? 200,
        headers: JSON.parse(local(JSON.stringify(own))),
        body: bytes,
      };
      if (!isUtf8(bytes)) warn(`A reply of ${request.upstream} is not text, so its route has no body.`);
      exchange.reply = replyOf(reply.status, reply.headers, isUtf8(bytes) ? bytes.toString() : "");
      return reply;
    } catch (error) {
      warn(`${request.upstream} could not be reached at ${real.origin}: ${messageOf(error)}`);
      return undefined;
    }
  };
}

/** Nothing says which of several calls made a request, but it mostly holds their arguments. */
function callBehind(request: SentRequest, calls: RecordedCall[]): RecordedCall | undefined {
  const wordsIn = (value: unknown): string[] => stringifyJson(value).match(/[\p{L}\p{N}]+/gu) ?? [];
  const sent = new Set(wordsIn([request.path, request.query, request.body]));
  const score = ({ params, exchanges }: RecordedCall): number =>
    wordsIn(params).filter((word) => sent.has(word)).length + (exchanges.length === 0 ? 0.5 : 0);
  return calls.toSorted((a, b) => score(b) - score(a))[0];
}

function replyOf(status: number, all: IncomingHttpHeaders, text: string): UpstreamReply {
  const json = embeddedJson(text);
  const isImplied = (name: string, value: unknown): boolean =>
    name === "content-type" && json !== undefined && /^application\/json\b/.test(String(value));
  const headers = Object.entries(all).filter(([name, value]) => TELLING_HEADER.test(name) && !isImplied(name, value));
  return {
    ...(status !== 200 && { status }),
    ...(headers.length > 0 && { headers: Object.fromEntries(headers.map(([name, value]) => [name, String(value)])) }),
    ...(json === undefined ? { text } : { json }),
  };
}
