// Learns the replies with which a call succeeds, those that lead to a next page, and the errors that a server reads.

import { placesIn, valueAt } from "../../base/json/places.ts";
import type { JsonObject } from "../../base/json/value.ts";
import { mapStrings } from "../../base/json/value.ts";
import { isIdName } from "../../ids/names.ts";
import type { SentRequest, UpstreamReply } from "../../model/upstream.ts";
import type { Search } from "../context.ts";
import type { Engine } from "../engine/engine.ts";
import { lastCall, type Scenario, withExamples } from "../scenario.ts";
import { FRESH_NAME } from "../values/fresh-names.ts";
import { Asker } from "./asker.ts";
import { Draft, type ReplyMember, type ReplyMembers } from "./draft.ts";
import { type Endpoint, replyWith, routesOfEndpoints } from "./endpoints.ts";
import { type CallOutcome, type Growth, grow } from "./grow.ts";
import { isOfAPage, isOfASort, nameAt } from "./guesses.ts";
import { headersReadIn } from "./headers.ts";
import type { Hint } from "./hints.ts";
import { hintsOfNames, namesInOutput, namesInSource } from "./names.ts";
import { withNextPage } from "./pages.ts";
import { otherStatusesIn } from "./statuses.ts";

export interface Learnt {
  /** Its last call is the one that the replies are for. */
  scenario: Scenario;
  endpoints: Endpoint[];
  works: boolean;
  /** They were learnt in the session with a probe. */
  isWatched: boolean;
  /** The time ended, so there may be more to learn. */
  isCutShort: boolean;
  /** What its code asks of them. */
  read: ReplyMember[];
  /** The same endpoints, with the members that their code looks at for a next page. */
  paged: Endpoint[];
}

/** A call whose requests have no replies yet. */
export interface Unanswered {
  /** It is the last call of this. */
  seen: Scenario;
  sent: SentRequest[];
  /** The replies that led it to those requests. */
  known?: Endpoint[];
}

export const WHAT_IS_READ = "what the server reads";
const MOST_ASKED_ONCE = 2;
const ROUNDS_OF_READING = 4;
/** Most servers read all their errors in one place. */
const CALLS_TO_LEARN_ERRORS_FROM = 3;

export class Learner {
  readonly asker: Asker;
  /** The bodies of errors, each with what is read of it. */
  readonly errors: { reply: UpstreamReply; read: ReplyMember[] }[] = [];
  /** The headers of a reply that the source reads. */
  readonly headers: string[];
  /** The unusual statuses that it looks for. */
  readonly statuses: number[];
  /** Those that a server asks only once in its life, for a token or its project, whichever tool is called first. */
  readonly #askedOnce: Endpoint[] = [];
  readonly #search: Search;
  readonly #members: ReplyMembers = new Map();
  readonly #names: string[];
  #errorsAsked = 0;

  constructor(search: Search) {
    this.#search = search;
    this.asker = new Asker(search);
    const sources = this.asker.upstreams.length > 0 ? search.vocabulary.ownSources : [];
    this.headers = headersReadIn(sources);
    this.statuses = otherStatusesIn(sources);
    this.#names = namesInSource(sources);
  }

  async learn(engine: Engine, { seen, sent, known = [] }: Unanswered, isLate: () => boolean): Promise<Learnt> {
    const alone = withLastingNames(seen);
    const first = await this.asker.endpointsOf(sent, seen, known);
    const draft = new Draft([...new Set(first)], this.#members);
    const { texts: literals } = this.#search.vocabulary.literals;
    const growth = { sent: lastCall(alone).input.arguments, literals, headers: this.headers, isLate };
    let [isAlone, hasStoppedAsking] = [false, false];
    const rounds: CallOutcome["asked"][] = [];
    let given = draft.endpoints;
    const askSession: Growth["ask"] = async (endpoints) => {
      const heard = await this.asker.askSession(alone, endpoints);
      isAlone ||= Boolean(heard?.asked.length);
      hasStoppedAsking = heard?.asked.length === 0;
      if (heard?.asked.length) rounds.push(heard.asked);
      given = endpoints;
      return heard;
    };
    const askWithNames: Growth["ask"] = async (endpoints) => {
      const heard = await askSession(endpoints);
      if (!heard?.works || heard.hints.length > 0) return heard;
      return { ...heard, hints: hintsOfNames([...namesInOutput(lastCall(seen).operation), ...this.#names], draft) };
    };
    let works = await grow(draft, { ...growth, ask: askWithNames });
    const isCutShort = isLate();
    const scenario = this.asker.pastItsCache(isAlone ? alone : seen);
    await this.#noteAskedOnce(rounds, given, engine);
    draft.endpoints = this.#withThoseAskedOnce(draft.endpoints);

    const before = draft.endpoints;
    if (works && isAlone && !isCutShort) await readFallbacks(draft, askSession);

    // A type that was only guessed may be wrong for a server that checks it.
    const askAll: Growth["ask"] = (endpoints) => this.asker.askAll(engine, scenario, endpoints);
    if (works || !isAlone || hasStoppedAsking) {
      const suitsAll = await grow(draft, { ...growth, ask: askAll, followsOnlyHints: works });
      if (works && !suitsAll) draft.endpoints = before;
      works ||= suitsAll;
    }

    const endpoints = this.#withThoseAskedOnce(draft.endpoints);
    const read = [...draft.read];
    if (works) this.asker.noteWorking(endpoints);
    const pages = new Draft(endpoints, this.#members, "page");
    if (works && isAlone && !isCutShort && read.some(({ at }) => isOfAPage(at)))
      await readOn(pages, askSession, withNextPage);
    if (isAlone && this.#errorsAsked++ < CALLS_TO_LEARN_ERRORS_FROM) await this.#learnErrors(endpoints, askSession);
    return { scenario, endpoints, works, isWatched: isAlone, isCutShort, read, paged: pages.endpoints };
  }

  /** `rounds` are the requests of one call after another. */
  async #noteAskedOnce(rounds: Endpoint[][], grown: Endpoint[], engine: Engine): Promise<void> {
    const { match } = rounds[0]?.[0] ?? {};
    const isAskedNoMore = rounds.length > 1 && !rounds.at(-1)?.some((one) => one.match === match);
    const endpoint = isAskedNoMore ? grown.find((one) => one.match === match) : undefined;
    if (!endpoint || this.#askedOnce.length >= MOST_ASKED_ONCE || this.#askedOnce.some((one) => one.match === match))
      return;
    this.#askedOnce.push(endpoint);
    const routes = routesOfEndpoints(this.#askedOnce);
    for (const operation of this.#search.operations)
      operation.replies ??= { name: WHAT_IS_READ, routes, isUsual: true };
    // They have kept what an empty reply told them.
    await engine.workers.closeAll();
  }

  #withThoseAskedOnce(endpoints: Endpoint[]): Endpoint[] {
    return [...endpoints, ...this.#askedOnce.filter(({ match }) => !endpoints.some((one) => one.match === match))];
  }

  async #learnErrors([first]: Endpoint[], ask: Growth["ask"]): Promise<void> {
    if (!first) return;
    const draft = new Draft(
      [{ ...first, reply: { status: 400, json: { id: "" } }, later: undefined }],
      new Map(),
      "failure",
    );
    // A server that ignores the status goes on to read what a success has.
    const isOfAnError = ({ at: [key = ""] }: Hint): boolean =>
      key === "message" || valueAt(first.reply.json, [key]) === undefined;
    await readOn(draft, async (endpoints) => {
      const heard = await ask(endpoints);
      return heard && { ...heard, hints: heard.hints.filter((hint) => hint.at.length > 0 && isOfAnError(hint)) };
    });
    const { reply } = draft.endpoints[0] as Endpoint;
    const isKnown = this.errors.some((one) => JSON.stringify(one.reply) === JSON.stringify(reply));
    if (draft.read.size > 0 && !isKnown) this.errors.push({ reply, read: [...draft.read] });
  }
}

/** Adds what is read to replies with which the call need not succeed. */
async function readOn(draft: Draft, ask: Growth["ask"], prepare = (one: Endpoint): Endpoint => one): Promise<void> {
  for (let round = 0; round < ROUNDS_OF_READING; round++) {
    const heard = await ask(draft.endpoints.map((one) => prepare(one)));
    const read = heard?.hints.filter(({ reply }) => reply !== undefined) ?? [];
    if (!draft.apply(read, 0, false)) return;
  }
}

/** Adds what the code reads only where a member is absent. A validator would refuse such a reply before that. */
async function readFallbacks(draft: Draft, ask: Growth["ask"]): Promise<void> {
  const { endpoints: whole, read } = draft;
  if (whole.some(({ declared }) => declared) || [...read].some(({ isRequired }) => isRequired)) return;
  await readOn(draft, ask, (endpoint) => {
    const first = whole.find(({ match }) => match === endpoint.match)?.reply.json;
    const scalars = [...placesIn(first)].filter(
      ([at, value]) => typeof at.at(-1) === "string" && typeof value !== "object",
    );
    const without = scalars.filter(
      ([at]) => !isOfASort(at) && !isIdName(nameAt(at)) && !/^(ok|success)$/.test(nameAt(at)),
    );
    return {
      ...endpoint,
      reply: without.reduce((reply, [at]) => replyWith(reply, at, undefined) ?? reply, endpoint.reply),
    };
  });
}

/** The last call alone, with names that no walk changes, since a reply may have to repeat one. */
function withLastingNames(scenario: Scenario): Scenario {
  const { operation, input } = lastCall(scenario);
  const given = withExamples(input, scenario.calls).arguments;
  const lasting = mapStrings(given, (text) => text.replace(FRESH_NAME, (name) => `x${name}`)) as JsonObject;
  const fitting = operation.space.admits({ arguments: lasting }) ? lasting : given;
  return { ...scenario, calls: [{ operation, input: { arguments: fitting } }] };
}
