import { escapePlaceholders } from "../../base/json/placeholders.ts";
import { mapStrings } from "../../base/json/value.ts";
import { distinct, distinctBy, least } from "../../base/lists.ts";
import type { Attempt } from "../../engine/cell.ts";
import { upstreamsOf } from "../../engine/column.ts";
import { isIdName } from "../../ids/names.ts";
import type { StepAnswer } from "../../model/answer.ts";
import { isRefusal, reasonOf, textOfRefusal } from "../../model/refusal.ts";
import { hasNoReplies, type Route, type SentRequest, type Upstream, type UpstreamReply } from "../../model/upstream.ts";
import type { Search } from "../context.ts";
import type { Engine } from "../engine/engine.ts";
import type { Operation } from "../operations.ts";
import { ownWordsOf } from "../progress/reading.ts";
import { lastCall, type Scenario, withArguments, withExamples } from "../scenario.ts";
import type { CodeOfATool } from "../values/literals/code-of-a-tool.ts";
import { slotsOf, takesFreeText } from "../values/slots.ts";
import { type Endpoint, hasMembers, matchOf, routesOfEndpoints } from "./endpoints.ts";
import { hintsOfQuery, isGraphql } from "./graphql.ts";
import { type CallOutcome, ENDLESS } from "./grow.ts";
import { guess, kindByName } from "./guesses.ts";
import { type Hint, hintsOfNamedKind, hintsOfRefusal } from "./hints.ts";
import { LearningSession, marked } from "./session.ts";

type Heard = CallOutcome & { sent: SentRequest[] };
type Caching = Operation["cachesReplies"];

const END: UpstreamReply = { status: 404 };
const OF_UNKNOWN_ENDPOINTS: Route = { match: "*", replies: [...Array(2 * ENDLESS).fill({ json: {} }), END] };

export class Asker {
  readonly session: LearningSession | undefined;
  readonly upstreams: Upstream[];
  readonly #search: Search;
  /** By their match, those that have worked for some tool. */
  readonly #working = new Map<string, Endpoint>();
  /** The tools that have sent a request in the session. */
  readonly #haveAsked = new Set<Operation>();

  constructor(search: Search) {
    this.#search = search;
    this.upstreams = upstreamsOf(search.setup.columns);
    this.session = LearningSession.of(search);
  }

  /** Asks the server that has a probe. A call that sends nothing is made again in ways that get past a cache. */
  async askSession(scenario: Scenario, endpoints: Endpoint[]): Promise<Heard | undefined> {
    const { operation } = lastCall(scenario);
    const first = await this.#askPast(operation.cachesReplies, scenario, endpoints);
    if (!first || operation.cachesReplies || first.sent.length > 0) return first;
    // Another tool may have filled the cache, but only one that has asked before is worth a start.
    const guesses: Caching[] = this.#haveAsked.has(operation) ? ["by arguments", "for good"] : ["by arguments"];
    for (const caching of guesses) {
      const heard = await this.#askPast(caching, scenario, endpoints);
      if (!heard?.sent.length) continue;
      operation.cachesReplies = caching;
      this.#search.facts.readsKeepState = true;
      return heard;
    }
    return first;
  }

  async #askPast(caching: Caching, given: Scenario, endpoints: Endpoint[]): Promise<Heard | undefined> {
    const scenario = this.pastItsCache(given, caching);
    const run = await this.session?.run(withEndpoints(scenario, endpoints, true), caching === "for good");
    if (!run) return undefined;
    const { operation } = lastCall(scenario);
    const code = this.#search.vocabulary.codeOf(operation);
    const hints = run.hints.map((hint) => withChoicesOfCode(hint, code));
    const heard = await this.#heard([run.attempt], hints, scenario, endpoints);
    if (heard.sent.length > 0) this.#haveAsked.add(operation);
    return heard;
  }

  /** With a fresh name in the argument that a server is most likely to keep its replies by. */
  pastItsCache(scenario: Scenario, caching = lastCall(scenario).operation.cachesReplies): Scenario {
    const { operation, input } = lastCall(scenario);
    const slots = caching === "by arguments" ? slotsOf(input.arguments, operation.space.shape) : [];
    const texts = slots.filter((slot) => slot.value !== undefined && takesFreeText(slot));
    const key = texts.find(({ form }) => isIdName(form.name)) ?? texts[0];
    return key ? withArguments(scenario, key.with(this.#search.vocabulary.names.next())) : scenario;
  }

  /** Asks the servers as they are. These calls are not compared either. */
  async askAll(engine: Engine, given: Scenario, endpoints: Endpoint[]): Promise<Heard> {
    const scenario = this.pastItsCache(given);
    const start = lastCall(scenario).operation.cachesReplies === "for good" ? "fresh" : "any";
    const { cells } = await engine.evaluate(withEndpoints(scenario, endpoints, false), { start });
    return this.#heard([...cells.values()], [], scenario, endpoints);
  }

  /** Another tool that asks one of them begins with its reply. */
  noteWorking(endpoints: Endpoint[]): void {
    for (const one of endpoints.filter(({ reply }) => hasMembers(reply))) this.#working.set(one.match, one);
  }

  async #heard(attempts: Attempt[], read: Hint[], scenario: Scenario, known: Endpoint[]): Promise<Heard> {
    const call = lastCall(scenario);
    const answers = attempts.map(({ answer }) => answer?.steps[scenario.calls.length - 1] ?? undefined);
    const refusals = answers.filter(
      (answer, at) => !answer || isRefusal(answer) || attempts[at]?.cell.reason === "shape",
    );
    const sent = requestsAt(scenario.calls.length - 1, attempts);
    const asked = await this.endpointsOf(sent, scenario, known);
    const reasons = refusals.map((answer) => reasonOf(answer) ?? "");
    const replies = known.map(({ reply }) => reply);
    // A probe says where a validator's complaint belongs, and its words do not.
    const wordsOf = (answer?: StepAnswer): string => textOfRefusal(answer) ?? reasonOf(answer) ?? "";
    const told = (read.some(({ isRefused }) => isRefused) ? [] : distinctBy(refusals, wordsOf)).flatMap((answer) => {
      const reason = reasonOf(answer) ?? "";
      // Where a validator's list of complaints is the whole text, the reason is only its first message.
      const texts = distinct([reason, textOfRefusal(answer) ?? reason]);
      const placed = texts.map(hintsOfRefusal).find((hints) => hints.length > 0);
      return placed ?? hintsOfNamedKind(reason, read, replies);
    });
    const queried = (read.length > 0 ? [] : asked).flatMap((endpoint, at) =>
      known.includes(endpoint)
        ? hintsOfQuery(sent[at] as SentRequest, known.indexOf(endpoint), endpoint.reply.json)
        : [],
    );
    return {
      works: refusals.length === 0,
      said: `${refusals.map((answer) => answer && ownWordsOf(answer, call.input.arguments).outline)}`,
      refusal: reasons.join("\n"),
      hints: [...queried, ...read, ...told].map(withChoicesAsText),
      asked,
      sent,
    };
  }

  async endpointsOf(sent: SentRequest[], scenario: Scenario, known: Endpoint[]): Promise<Endpoint[]> {
    const { declaredReplies } = await import("../../engine/upstreams/declared.ts");
    const given = withExamples(lastCall(scenario).input, scenario.calls).arguments;
    const values = [given, ...known.map(({ reply }) => reply.json ?? null)];
    const hasSeveral = new Set(this.upstreams.map(({ name }) => name)).size > 1;
    const all = [...known];
    const asked: Endpoint[] = [];
    for (const request of sent.slice(0, ENDLESS * ENDLESS)) {
      const declaration = this.upstreams.find(({ name }) => name === request.upstream) as Upstream;
      // A value that a reply has gained since must not make another endpoint of the same request.
      const matches = [matchOf(request, values), matchOf(request, [given])];
      const match = matches.find((one) => known.some((endpoint) => endpoint.match === one)) ?? (matches[0] as string);
      const upstream = hasSeveral ? request.upstream : undefined;
      const isIt = (one: Endpoint | undefined): boolean => one?.match === match && one.upstream === upstream;
      if (!all.some(isIt)) {
        const host = request.headers.host ?? declaration.hosts.find((one) => !one.startsWith("*"));
        const origin = host ? `https://${host}` : upstream ? `\${upstream.${upstream}}` : "${upstream}";
        const replies = await declaredReplies(declaration, request);
        // Only a single success is a seed. The others are left as they are.
        const declared = replies && ((replies.length === 1 && (replies[0]?.status ?? 200) < 300 && replies[0]) || {});
        const reply = declared ?? { json: guess([], "object", origin) };
        // One address serves every query, and a reply for all of them would be huge.
        const working = isGraphql(request) ? undefined : [this.#working.get(match)].find(isIt);
        all.push((!declared && working) || { match, upstream, origin, path: request.path, reply, declared });
      }
      asked.push(all.find(isIt) as Endpoint);
    }
    return asked;
  }
}

/** Those of the server that sent most. */
export function requestsAt(step: number, attempts: Iterable<Attempt>): SentRequest[] {
  const all = [...attempts].map(({ answer, sentInVain }) => answer?.steps[step]?.sent ?? sentInVain ?? []);
  return least(all, ({ length }) => -length) ?? [];
}

/** A reply is written as in a spec, where a server's own `${` would begin a placeholder. */
function withChoicesAsText(hint: Hint): Hint {
  return { ...hint, choices: hint.choices?.map((one) => mapStrings(one, escapePlaceholders)) };
}

/** No probe sees `===`, `>` or `typeof`, but the source does. */
function withChoicesOfCode(hint: Hint, code: CodeOfATool): Hint {
  const name = hint.at.at(-1);
  if (typeof name !== "string" || hint.choices || hint.isRefused) return hint;
  const choices = code.equatedWith(name);
  // Dates have bounds too.
  const tested = kindByName(hint.at) === "date" ? undefined : code.typeOf(name);
  return { tested, ...hint, ...(choices.length > 0 && { choices }) };
}

/** Each endpoint ends in a failure, so that a server which follows pages or waits for a job cannot go on for ever. */
function withEndpoints(scenario: Scenario, endpoints: Endpoint[], isMarked: boolean): Scenario {
  const bounded = endpoints.map((endpoint, number) => {
    if (!hasMembers(endpoint.reply)) return endpoint;
    const reply = isMarked ? marked(endpoint.reply, number) : endpoint.reply;
    const { later = [reply] } = endpoint;
    const padded = Array.from({ length: ENDLESS }, (_, at) => later[at] ?? (later.at(-1) as UpstreamReply));
    return { ...endpoint, reply, later: [...padded, END] };
  });
  const declared = upstreamsOf(lastCall(scenario).operation.columns);
  const others = declared.every(hasNoReplies) ? [OF_UNKNOWN_ENDPOINTS] : [];
  const upstream = { name: "", routes: [...routesOfEndpoints(bounded), ...others] };
  return { ...scenario, calls: scenario.calls.with(-1, { ...lastCall(scenario), takes: undefined, upstream }) };
}
