// Makes the replies of a finding as small as they can be.

import type { PathKey } from "../../base/json/path.ts";
import { placesIn, valueAt } from "../../base/json/places.ts";
import { isNumber, type Json } from "../../base/json/value.ts";
import type { Route, UpstreamReply } from "../../model/upstream.ts";
import { replyWith } from "../replies/endpoints.ts";
import { failsThroughout, isFailedReply, NOT_FOUND } from "../replies/failures.ts";
import { isAddress, isOfAPage, kindOfValue } from "../replies/guesses.ts";
import type { Replies } from "../replies/replies.ts";
import { lastCall, type Scenario } from "../scenario.ts";
import type { Shrinker } from "./shrink.ts";

function withReplies(scenario: Scenario, at: number, upstream: Replies | undefined): Scenario {
  return { ...scenario, calls: scenario.calls.map((call, own) => (own === at ? { ...call, upstream } : call)) };
}

/** None at all, then the usual ones. */
export function* withPlainerReplies(scenario: Scenario): Generator<Scenario> {
  for (const [at, { upstream }] of scenario.calls.entries()) if (upstream) yield withReplies(scenario, at, undefined);
  const { upstream, operation } = lastCall(scenario);
  const last = scenario.calls.length - 1;
  if (upstream?.trait === undefined) return;
  if (failsThroughout(upstream)) yield withReplies(scenario, last, NOT_FOUND);
  if (operation.replies) yield withReplies(scenario, last, operation.replies);
}

/** One sweep over the routes of the last call, and over the values in them from the outside in. */
export async function smallerReplies(shrinker: Shrinker): Promise<void> {
  const current = (): Route[] => lastCall(shrinker.best).upstream?.routes ?? [];
  const holds = (routes: Route[]): Promise<boolean> => shrinker.consider(withRoutes(shrinker.best, routes));
  for (const route of current().length > 1 ? current() : []) await holds(current().filter((one) => one !== route));

  for (const number of current().keys()) {
    const fewer = (count: number): Route[] =>
      current().map((one, at) => (at === number ? { ...one, replies: one.replies.slice(count) } : one));
    const length = (): number => current()[number]?.replies.length ?? 0;
    for (let count = length() >> 1; count > 0; count >>= 1) if (count < length() - 1) await holds(fewer(count));
  }

  for (const [number, { replies }] of current().entries()) {
    for (const turn of replies.keys()) {
      const route = (): Route => current()[number] as Route;
      const holdsWith = (reply: UpstreamReply): Promise<boolean> =>
        holds(current().with(number, { ...route(), replies: route().replies.with(turn, reply) }));
      const usual = usualBodyOf(shrinker.best, route());
      await sweep(replies[turn] as UpstreamReply, { usual, isLast: turn === replies.length - 1 }, holdsWith);
    }
  }
}

function usualBodyOf(scenario: Scenario, { match }: Route): Json | undefined {
  return lastCall(scenario).operation.replies?.routes.find((one) => one.match === match)?.replies[0]?.json;
}

async function sweep(
  first: UpstreamReply,
  { usual, isLast }: { usual: Json | undefined; isLast: boolean },
  holds: (reply: UpstreamReply) => Promise<boolean>,
): Promise<void> {
  const { headers, ...withoutHeaders } = first;
  let reply = headers && (await holds(withoutHeaders)) ? withoutHeaders : first;
  const { json, ...bare } = reply;
  if (json === undefined || (isFailedReply(reply) && (await holds(bare)))) return;
  const holdsWith = async (at: PathKey[], value: Json | undefined): Promise<boolean> => {
    const other = replyWith(reply, at, value);
    if (!other || !(await holds(other))) return false;
    reply = other;
    return true;
  };
  for (const [at] of placesIn(json)) {
    // Without what ends the pages, a server may ask for ever.
    if (valueAt(reply.json, at) === undefined || (isLast && isOfAPage(at))) continue;
    if ((await holdsWith(at, undefined)) || isAddress(at)) continue;
    // Two replies that show one mistake then end as the same.
    const plain = valueAt(usual, at);
    const isScalar = plain !== undefined && typeof plain !== "object";
    if (isScalar && (plain === valueAt(reply.json, at) || (await holdsWith(at, plain)))) continue;
    for (let isSmaller = true; isSmaller; ) {
      isSmaller = false;
      for (const value of smallerThan(valueAt(reply.json, at) ?? null)) isSmaller ||= await holdsWith(at, value);
    }
  }
}

/** Once only a part of the usual replies is left, they no longer are what their name says. */
function withRoutes(scenario: Scenario, routes: Route[]): Scenario {
  const { upstream } = lastCall(scenario);
  const isPart = (route: Route): boolean => {
    const [usual, [reply, ...later]] = [usualBodyOf(scenario, route), route.replies];
    const isAsUsual = ([at, value]: [PathKey[], Json]): boolean =>
      (typeof value === "object" && value !== null) || valueAt(usual, at) === value;
    return !later.length && !reply?.status && reply?.json !== undefined && [...placesIn(reply.json)].every(isAsUsual);
  };
  const named =
    upstream?.trait && routes.every(isPart) ? { name: "less than the server reads" } : (upstream as Replies);
  return withReplies(scenario, scenario.calls.length - 1, { ...named, routes });
}

function smallerThan(value: Json): Json[] {
  if (Array.isArray(value)) {
    const half = Math.ceil(value.length / 2);
    // The first and the last item may both be needed, and none between them.
    const ends = value.length > 2 ? [value.toSpliced(1, value.length - 2)] : [];
    if (value.length > 1) return [[], value.slice(0, half), value.slice(half), ...ends, value.slice(0, -1)];
    return value.length === 1 ? [[]] : [];
  }
  if (isNumber(value)) return Number.isInteger(value) && Number(value) > 0 && Number(value) < 100 ? [] : [1];
  // A guessed text is plain enough, and says where it stands.
  if (typeof value !== "string" || kindOfValue(value) !== "string" || /^[\w-]{0,40}$/.test(value)) return [];
  const letters = [...value];
  return [
    "a",
    ...[0.5, 0.75].map((share) => letters.slice(0, letters.length * share).join("")),
    letters.slice(letters.length / 2 + 0.5).join(""),
  ].filter((text) => text !== value);
}
