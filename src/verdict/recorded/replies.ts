// A recorded answer says how a server took its upstreams' replies of that day. Once those change, it says nothing.

import type { Lookup } from "../../base/json/placeholders.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { RouteTable } from "../../engine/upstreams/routes.ts";
import type { Answer } from "../../model/answer.ts";
import type { Case } from "../../model/case.ts";
import { REDACTION_MARK } from "../../model/redacted.ts";
import type { RouteDigest } from "../../model/result.ts";
import type { Route, SentRequest } from "../../model/upstream.ts";

/** Whether a request of a recorded answer would get another reply from the registry's routes than it did then. */
export function repliesChanged(
  { upstream: ofCase = [], steps }: Case,
  answer: Answer,
  routes: { recorded: RouteDigest[]; today: RouteDigest[] },
  lookup: Lookup,
): boolean {
  const digestFor = (request: SentRequest, all: RouteDigest[]): string | undefined => {
    const own = all.filter(({ upstream }) => upstream === request.upstream);
    // Where part of the address was hidden, any route may be the one that matched.
    const address = stringifyJson([request.path, request.query]);
    if (address.includes(REDACTION_MARK) || address.includes("${")) return own.map(({ digest }) => digest).join();
    const table = own.map(({ match, digest }): Route => ({ match, replies: [{ text: digest }] }));
    return new RouteTable(table, lookup).replyTo(request)?.text;
  };
  const anyChanged = (requests: SentRequest[] = [], ofSpec: Route[] = []): boolean => {
    // The spec's routes come first, and are part of the case's input.
    const first = new RouteTable(
      ofSpec.map((route) => ({ ...route, replies: [{}] })),
      lookup,
    );
    return requests.some(
      (one) => !first.replyTo(one) && digestFor(one, routes.recorded) !== digestFor(one, routes.today),
    );
  };
  return (
    anyChanged(answer.startup) ||
    steps.some(({ upstream = [] }, at) => anyChanged(answer.steps[at]?.sent, [...upstream, ...ofCase]))
  );
}
