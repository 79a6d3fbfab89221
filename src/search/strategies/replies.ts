// For servers that call an API: learns the replies with which each tool succeeds, and then varies them.

import { interleave, mapped } from "../../base/iterate.ts";
import { follow } from "../calls/follow.ts";
import { Variations } from "../calls/variations.ts";
import type { Search } from "../context.ts";
import type { Engine } from "../engine/engine.ts";
import { type Calls, hasFallen, type Walk, type WalkStep } from "../engine/walk.ts";
import type { Start } from "../engine/workers.ts";
import type { Operation } from "../operations.ts";
import { requestsAt } from "../replies/asker.ts";
import { branchesOf } from "../replies/branches.ts";
import { type Endpoint, matchOf, routesOfEndpoints } from "../replies/endpoints.ts";
import { failsThroughout, failuresOf } from "../replies/failures.ts";
import { Learner, type Learnt, type Unanswered, WHAT_IS_READ } from "../replies/learner.ts";
import { questionsAbout } from "../replies/questions.ts";
import { dependsOnArrival, invitesRetry } from "../replies/replies.ts";
import { repliesAround, type Variant } from "../replies/variants.ts";
import { hasOddReplies, lastCall, withExamples } from "../scenario.ts";
import { LAST, type Strategy, type Task } from "../scheduler.ts";

/** Other arguments may lead a tool to other endpoints. */
const MOST_CALLS_LEARNT = 6;
const MOST_BRANCHES = 5;
const TELLING_TURNS = 3;
/** Of the budget: for the first replies of all tools, and for each sort of reply that makes a server wait or fall. */
const SHARE = { learning: 0.3, waiting: 0.05 };
const TIMES_AS_LONG = 6;
const SLOW_MS = 400;
const PLAIN_SEGMENTS = /^[\w./@:~-]*$/;

interface Shared {
  learner: Learner;
  /** By sort of reply, the time that servers have lost by it. */
  waited: Map<string | undefined, number>;
  /** How many tools have begun to meet failures. */
  turns: number;
}

/** The first two strategies learn, and the last varies. */
export function replies(search: Search): [Strategy, Strategy, Strategy] {
  const learner = new Learner(search);
  const shared: Shared = { learner, waited: new Map(), turns: 0 };
  const tools = new Map<Operation, ToolReplies>();
  // There is one session to learn in, however many engines there are.
  let isLearning = false;
  search.listen((walk, step) => {
    const { operation } = step.call;
    if (operation.prelude && !tools.has(operation)) include(operation);
    tools.get(operation)?.hear(walk, step);
  });
  search.closers.push(async () => learner.asker.session?.close());
  // It starts while the first calls are made.
  void learner.asker.session?.start();

  const [first, later, tasks]: [Task[], Task[], Task[]] = [[], [], []];
  function include(operation: Operation): void {
    const [tool, subject] = [new ToolReplies(operation, search, shared), operation.name];
    tools.set(operation, tool);
    for (const learning of [first, later]) {
      learning.push({
        subject,
        isReady: () => !isLearning && tool.hasMoreToLearn && operation.awaitsReplies === (learning === first),
        async turn(engine) {
          isLearning = true;
          await tool.learn(engine).finally(() => {
            isLearning = false;
          });
        },
      });
    }
    tasks.push({ subject, isReady: () => tool.canVary, turn: (engine) => tool.vary(engine) });
  }
  for (const operation of search.operations) include(operation);

  const learning = (isFirst: boolean): Strategy => ({
    name: "the learning of replies",
    share() {
      if (search.isClosing && !isFirst) return 0;
      return learner.asker.session?.isStarting ? LAST : search.shareForGettingIn / (isFirst ? 1 : 16);
    },
    tasks: isFirst ? first : later,
  });
  const isBehind = (): boolean =>
    search.progress.all.some(({ way, operation }) => operation.awaitsReplies || (way && !way.isVaried));
  const share = (turns: number): number => (search.isClosing ? 0 : isBehind() ? 2 : turns < TELLING_TURNS ? 20 : 10);
  return [learning(true), learning(false), { name: "the upstreams' replies", share, tasks }];
}

class ToolReplies {
  readonly operation: Operation;
  readonly #waiting: Unanswered[] = [];
  /** Those whose branches have not been looked for. */
  readonly #unbranched: Learnt[] = [];
  readonly #search: Search;
  readonly #shared: Shared;
  readonly #endpoints = new Map<string, Endpoint>();
  readonly #heard = new Set<string>();
  #variations: Variations[] = [];
  #count = 0;
  #branches = 0;

  constructor(operation: Operation, search: Search, shared: Shared) {
    this.operation = operation;
    this.#search = search;
    this.#shared = shared;
  }

  hear(walk: Walk, step: WalkStep): void {
    const { input, isControl } = step.call;
    const sent = requestsAt(0, step.cells.values());
    if (sent.length === 0 || input.breach || isControl || hasOddReplies(step.call)) return;
    if (this.#count >= MOST_CALLS_LEARNT) return;
    const scenario = { ...walk.contents, calls: walk.callsLeadingTo(step) };
    const values = [
      withExamples(input, scenario.calls).arguments,
      ...[...this.#endpoints.values()].map(({ reply }) => reply.json ?? null),
    ];
    // An odd argument makes an odd path, and that is no other endpoint.
    const matches = sent
      .filter(({ path }) => PLAIN_SEGMENTS.test(path) && !/\/\/|\/$/.test(path))
      .map((request) => matchOf(request, values));
    const isNew = matches.some((match) => !this.#heard.has(match) && !match.includes("**"));
    const { progress } = this.#search;
    // Other arguments may also get further with the same endpoints.
    const isFurther = !progress.of(this.operation).way && progress.answersTo(step).some(({ count }) => count === 1);
    if (this.#count > 0 && (!(isNew || (isFurther && this.#waiting.length === 0)) || this.operation.awaitsReplies))
      return;
    for (const match of matches) this.#heard.add(match);
    this.operation.awaitsReplies = this.#count++ === 0;
    this.#waiting.push({ seen: scenario, sent });
  }

  get hasMoreToLearn(): boolean {
    return this.#waiting.length + this.#unbranched.length > 0;
  }

  async learn(engine: Engine): Promise<void> {
    const { clock, operations } = this.#search;
    const { learner } = this.#shared;
    await learner.asker.session?.start();
    // Every tool gets replies that work before any gets all that it reads.
    const ownMs = (clock.budgetMs * SHARE.learning) / operations.length;
    const isLate = clock.timer(this.operation.awaitsReplies ? ownMs : TIMES_AS_LONG * Math.max(engine.turnMs, ownMs));
    const unanswered = this.#waiting.shift();
    if (unanswered) return this.#learnReplies(engine, unanswered, isLate);
    const branches = await branchesOf(learner.asker, this.#unbranched.shift() as Learnt, isLate);
    this.#waiting.push(...branches.filter(() => this.#branches++ < MOST_BRANCHES));
  }

  async #learnReplies(engine: Engine, unanswered: Unanswered, isLate: () => boolean): Promise<void> {
    const { operation } = this;
    const search = this.#search;
    const { progress } = search;
    const isFirst = operation.awaitsReplies;
    const learnt = await this.#shared.learner.learn(engine, unanswered, isLate);
    const isUnfinished = isFirst && learnt.isCutShort;
    if (isUnfinished) this.#waiting.push({ ...unanswered, known: learnt.endpoints });
    const isBetter = learnt.works && (this.#variations.length === 0 || !progress.of(operation).hasSucceeded);
    for (const endpoint of learnt.endpoints) {
      if (isBetter || !this.#endpoints.has(endpoint.match)) this.#endpoints.set(endpoint.match, endpoint);
      this.#heard.add(endpoint.match);
    }
    const routes = routesOfEndpoints([...this.#endpoints.values()]);
    if (routes.length > 0) operation.replies = { name: WHAT_IS_READ, routes, isUsual: true };
    operation.awaitsReplies = false;

    const { scenario } = learnt;
    const plan = (walk: Walk): Calls<unknown> => follow(walk, search, scenario.calls);
    const { steps } = await engine.walk(scenario, operation.columns, plan, this.#start);
    const example = { ...scenario, answers: [], hadEffect: false, isShared: false, sentRequests: true };
    if (!operation.isTarget || isUnfinished) return;
    if (learnt.works && learnt.isWatched && this.#branches < MOST_BRANCHES) this.#unbranched.push(learnt);
    const settings = { areAlone: this.#start !== undefined };
    this.#variations.push(new Variations(search, example, this.#proposals(learnt, steps.at(-1)), settings));
  }

  get #start(): Start | undefined {
    return this.operation.cachesReplies === "for good" ? "fresh" : undefined;
  }

  get canVary(): boolean {
    const { way } = this.#search.progress.of(this.operation);
    return (
      (!way || way.isVaried === true) &&
      this.#variations.some(({ isDone }) => !isDone) &&
      this.#search.isOpen(this.operation)
    );
  }

  vary(engine: Engine): Promise<void> {
    const next = this.#variations.find(({ isDone }) => !isDone) as Variations;
    this.#variations = [...this.#variations.filter((one) => one !== next), next];
    return next.turn(engine, this.#start);
  }

  *#proposals(learnt: Learnt, usual: WalkStep | undefined): Calls {
    const { clock, facts, vocabulary } = this.#search;
    const literals = vocabulary.literalsOf(this.operation);
    const { learner, waited } = this.#shared;
    const failures =
      this.#variations.length === 0 ? failuresOf(learnt, learner, literals.texts, this.#shared.turns++) : [];
    const around = repliesAround(learnt, literals, learner.headers);
    const variants = [learnt.works ? questionsAbout(learnt) : [], around, around];
    const base = { ...lastCall(learnt.scenario), takes: undefined, isInSequence: true } as const;
    const usualRequests = usual ? requestsAt(0, usual.cells.values()) : [];
    let hasLedOn = false;
    for (const { upstream, endpoints, onRefusal, arguments: given = base.input.arguments } of interleave<Variant>([
      ...variants,
      mapped(failures, (upstream) => ({ upstream })),
    ])) {
      if (dependsOnArrival(upstream, usualRequests)) continue;
      const sort = invitesRetry(upstream) ? "retry" : upstream.trait;
      if ((waited.get(sort) ?? 0) > clock.budgetMs * SHARE.waiting) continue;
      // Where no reply has worked, an odd one must not pass for a success because it fails in other words.
      const isControl =
        failsThroughout(upstream) || !(learnt.works || this.#search.progress.of(this.operation).hasSucceeded);
      const step = yield {
        ...base,
        input: { ...base.input, arguments: given },
        upstream,
        ...(isControl && { isControl }),
      };
      if (step?.isRefused && !isControl) onRefusal?.(this.#search.progress.saidTo(step));
      const sent = step ? requestsAt(0, step.cells.values()) : [];
      const places = new Set(sent.map(({ method, path }) => `${method} ${path}`));
      // A reply that leads to a further request is learnt on from.
      if (endpoints && !hasLedOn && places.size > learnt.endpoints.length && this.#count++ < MOST_CALLS_LEARNT + 2) {
        hasLedOn = true;
        this.#waiting.unshift({ seen: learnt.scenario, sent, known: endpoints });
      }
      const costsAStart = step !== undefined && hasFallen(step);
      const cost = (step?.durationMs ?? 0) - (usual?.durationMs ?? 0) + (costsAStart ? facts.startMs : 0);
      if (costsAStart || cost > SLOW_MS) waited.set(sort, (waited.get(sort) ?? 0) + cost);
    }
  }
}
