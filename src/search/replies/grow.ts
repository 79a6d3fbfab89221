// Grows the replies to one call until it succeeds, and then until they have all that its code reads.

import type { Draft } from "./draft.ts";
import { type Endpoint, emptied, FIRST_XML, hasMembers } from "./endpoints.ts";
import type { Hint } from "./hints.ts";
import { type Clues, hintsOfMissingList, hintsOfQuotes, movesFromAFailure } from "./moves.ts";

/** What came of one call. */
export interface CallOutcome {
  works: boolean;
  /** Its own words. */
  said: string;
  /** Why it was refused, whole. */
  refusal: string;
  hints: Hint[];
  /** The endpoint of each request, in order. One that is not among those given is new. */
  asked: Endpoint[];
}

export interface Growth extends Clues {
  /** Undefined where the call can no longer be made. */
  ask(endpoints: Endpoint[]): Promise<CallOutcome | undefined>;
  /** It gives up as soon as a failure says nothing of the reply. */
  followsOnlyHints?: boolean;
  /** Whether to settle for replies that work. */
  isLate(): boolean;
}

/** An endpoint that is asked this often in one call is taken to be asked for ever. */
export const ENDLESS = 8;
/** Code that checks one member at a time takes a call for each. */
const CALLS = { most: 200, guesses: 30, whenLate: 12 };

/** Leaves the best replies in the draft, and tells whether the call works with them. */
export async function grow(draft: Draft, growth: Growth): Promise<boolean> {
  let best: { endpoints: Endpoint[]; hints: Hint[]; last: number; asked: Endpoint[] } | undefined;
  let stuck: { endpoints: Endpoint[]; moves: Iterator<Endpoint[]> } | undefined;
  const reached = new Set<string>();
  let guesses = 0;
  const mayGoOn = (calls: number): boolean => (growth.isLate() ? !best && calls < CALLS.whenLate : calls < CALLS.most);
  for (let calls = 0; mayGoOn(calls); calls++) {
    const given = draft.endpoints;
    const heard = await growth.ask(given);
    // A server that has kept an earlier reply asks no more, and what it had shown by then is the best guess.
    if (heard?.asked.length === 0) stuck = undefined;
    if (!heard?.asked.length) break;
    const { asked } = heard;
    const endless = given.find((one) => asked.filter((other) => other === one).length >= ENDLESS);
    const works = heard.works && !endless;
    const last = given.indexOf(asked.at(-1) as Endpoint);
    if (works) {
      best = { endpoints: given, hints: heard.hints, last, asked };
      draft.added = [];
    }
    draft.endpoints = [...new Set([...given, ...asked])].map((one) =>
      one === endless && !one.later ? { ...one, later: [emptied(one.reply)] } : one,
    );
    const isNew = draft.endpoints.some((one) => !given.includes(one));
    // A route that is left open may have answered a request for another endpoint.
    const hints = heard.hints.filter(
      ({ reply }) => !isNew || reply === undefined || asked.includes(given[reply] as Endpoint),
    );
    const ofXml = given[hints.find(({ isXml }) => isXml)?.reply ?? -1];
    if (ofXml && !ofXml.declared) {
      draft.endpoints = draft.endpoints.map((one) => (one === ofXml ? { ...one, reply: FIRST_XML } : one));
      continue;
    }
    if (draft.apply(hints, last, works) || isNew) continue;
    // A refusal does not say which reply it is about.
    if (!works && asked.some((one) => draft.apply(hints, given.indexOf(one), false))) continue;
    if (works || growth.followsOnlyHints || guesses++ === CALLS.guesses) break;

    if (best) {
      // One of the members that have been added since is to blame, and halving finds it.
      const [first, ...others] = draft.added;
      if (!first) break;
      const isFound = others.length === 0;
      if (isFound) draft.harmful.add(first);
      draft.room = isFound ? Number.POSITIVE_INFINITY : Math.ceil(others.length / 2);
      draft.revert(best.endpoints);
      if (!draft.apply(best.hints, best.last, true)) break;
      continue;
    }
    const indirect = [...hintsOfQuotes(draft, heard.refusal), ...hintsOfMissingList(heard.refusal)];
    if (draft.apply(indirect, last, false)) continue;
    // A call that says or reads something new has got further, unless it only could not parse the reply.
    const place = `${heard.said} ${draft.read.size}`;
    const { reply = {} } = given[last] ?? {};
    const isParsed = reply.as ? hints.some((hint) => hint.reply === last) : hasMembers(reply);
    const isFurther = !reached.has(place) && isParsed;
    if (!stuck || isFurther) stuck = { endpoints: given, moves: movesFromAFailure(draft, last, growth).values() };
    reached.add(place);
    const move = stuck.moves.next();
    if (move.done) break;
    draft.revert(move.value);
  }
  draft.endpoints = (best && [...new Set(best.asked)]) ?? stuck?.endpoints ?? draft.endpoints;
  return best !== undefined;
}
