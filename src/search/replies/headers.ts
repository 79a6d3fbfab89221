// The headers of a reply that a server reads, such as `Location` or `X-Next-Page`.

import { distinct } from "../../base/lists.ts";
import type { UpstreamReply } from "../../model/upstream.ts";
import type { Endpoint } from "./endpoints.ts";
import { isOfAPage } from "./guesses.ts";

const READ =
  /\b(?:r|res|resp|\w*[rR]esponse)\??\.[hH]eaders?(?:\(\))?(?:\??\.[gG]et\(|(?:\?\.)?\[)\s*["']([\w-]+)["']/g;
/** These tell the HTTP library how to read the reply, or have replies of their own. */
const NOT_GUESSED = /^(?:content-(?:type|length|encoding)|transfer-encoding|connection|link|retry-after|set-cookie)$/;
const MOST_HEADERS = 12;

export function headersReadIn(sources: readonly string[]): string[] {
  const names = sources.flatMap((source) => [...source.matchAll(READ)].map(([, name = ""]) => name.toLowerCase()));
  return distinct(names.filter((name) => !NOT_GUESSED.test(name))).slice(0, MOST_HEADERS);
}

/** With `hasNext`, those that count items or pages say that there are more. */
export function withHeaders({ reply, origin }: Endpoint, names: readonly string[], hasNext = false): UpstreamReply {
  function valueFor(name: string): string {
    if (name.endsWith("location")) return `${origin}/items/12/`;
    if (name === "content-disposition") return 'attachment; filename="name 1#&.txt"';
    if (isOfAPage([name])) return hasNext ? "2" : "";
    return hasNext && /total|count|pages/.test(name) ? "2" : "1";
  }
  const headers = Object.fromEntries(names.map((name) => [name, valueFor(name)]));
  return names.length > 0 ? { ...reply, headers: { ...headers, ...reply.headers } } : reply;
}
