import { escapePlaceholders } from "../../base/json/placeholders.ts";
import { canonicalJson } from "../../base/json/stringify.ts";
import { type Json, member } from "../../base/json/value.ts";
import { groupBy } from "../../base/lists.ts";
import { DEFAULT_UPSTREAM, type Route, type SentRequest, type UpstreamReply } from "../../model/upstream.ts";
import { isCredentialName } from "../../secrets/secrets.ts";
import type { UpstreamExchange } from "./conversation.ts";
import { type SlotFinder, templateOf } from "./template.ts";

export interface RouteContext {
  /** For what stands in a reply. */
  finders: SlotFinder[];
  /** Takes the secrets out of a reply. A made-up token serves as well as a real one, offline. */
  redact(reply: Json): Json;
  /** Whether a part of a request is a secret, or would be another in a replay. */
  varies(text: string): boolean;
}

/** Routes that give these replies again, in their order. They match loosely, since `sent` compares the requests. */
export function routesOfExchanges(exchanges: readonly UpstreamExchange[], context: RouteContext): Route[] {
  const endpointOf = ({ upstream, method, path }: SentRequest): string =>
    `${upstream} ${method} ${pathOf(path, context)}`;
  return groupBy(exchanges, ({ request }) => endpointOf(request)).flatMap((atOneEndpoint) => {
    const requests = atOneEndpoint.map(({ request }) => request);
    const telling = tellingFields(requests, context);
    const matchOf = ({ method, path, query }: SentRequest): string => {
      const fields = telling.flatMap((name) =>
        [member(query, name) ?? []].flat().map((value) => [name, String(value)]),
      );
      return `${method} ${pathOf(path, context)}${fields.length > 0 ? `?${new URLSearchParams(fields)}` : ""}`;
    };
    const routes = groupBy(atOneEndpoint, ({ request }) => matchOf(request)).map((same): Route => {
      const { request } = same[0];
      return {
        match: escapePlaceholders(matchOf(request)),
        replies: same.map(({ reply }) => templateOf(context.redact(reply as Json), context.finders) as UpstreamReply),
        ...(request.upstream !== DEFAULT_UPSTREAM && { upstream: request.upstream }),
      };
    });
    // A route also matches a request with more fields, so the one with the most comes first.
    const fieldsIn = ({ match }: Route): number => match.split(/[?&]/).length;
    return routes.sort((a, b) => fieldsIn(b) - fieldsIn(a));
  });
}

function pathOf(path: string, { varies }: RouteContext): string {
  const literal = (segment: string): string =>
    segment.replace(/[*{}\s]/g, (character) => (character === "*" ? "%2A" : encodeURIComponent(character)));
  return path
    .split("/")
    .map((segment) => (varies(segment) ? "*" : literal(segment)))
    .join("/");
}

/** The fields of the query that tell these requests apart. */
function tellingFields(requests: SentRequest[], { varies }: RouteContext): string[] {
  const names = new Set(requests.flatMap(({ query }) => Object.keys(query)));
  return [...names].filter((name) => {
    const values = requests.map(({ query }) => member(query, name) ?? null);
    const isSteady = !isCredentialName(name) && !values.flat().some((value) => varies(String(value)));
    return isSteady && new Set(values.map(canonicalJson)).size > 1;
  });
}
