// For a tool that has not succeeded: makes what it may need with other tools, and mends its arguments by its refusals.

import { stringifyJson } from "../../base/json/stringify.ts";
import { type Json, type JsonObject, omit, withMember } from "../../base/json/value.ts";
import { isIdName } from "../../ids/names.ts";
import { formOf } from "../../json-schema/read/form.ts";
import { firstArguments, linked } from "../calls/arguments.ts";
import { approach, follow } from "../calls/follow.ts";
import { withReadBack } from "../calls/read-back.ts";
import { helpersOf, relatedness } from "../calls/related.ts";
import type { Search } from "../context.ts";
import type { Engine } from "../engine/engine.ts";
import type { Calls, Walk } from "../engine/walk.ts";
import { type Operation, referencesOf } from "../operations.ts";
import type { Example, ToolProgress } from "../progress/tool-progress.ts";
import type { Random } from "../random.ts";
import { type Call, lastCall } from "../scenario.ts";
import { LAST, least, type Strategy } from "../scheduler.ts";
import { withEverything } from "../values/boundaries.ts";
import { FRESH_NAME, Renaming, refersTo } from "../values/fresh-names.ts";
import { listedCalls } from "../values/listed-in-description.ts";
import { blamedAmong } from "../values/refusals.ts";
import { seenIn } from "../values/seen.ts";
import { type Slot, slotsOf, withSingleItems, withSlotsChanged } from "../values/slots.ts";
import { valuesFor } from "../values/sources.ts";
import { inWorkingOrder } from "./first-calls.ts";

const ATTEMPTS = { ifHanging: 1, early: 3, withoutEffect: 5, least: 12, perRun: 1 / 8 };
const TRIES_IN_AN_ATTEMPT = 10;
const TURNS_FOR_AN_ATTEMPT = 4;
const MOST_HELPERS = 3;
const VALUES_FOR_A_SLOT = 30;
/** What makes a change less promising, against its value's place in the list of likely ones. */
const COST = {
  ofRank: 0.4,
  ofUnblamed: 3,
  ofAbsent: 4,
  ofRemoval: -0.1,
  ofFewerItems: 1,
  ofTried: 5,
  ofRefusedSort: 3,
  ofAnotherTry: 0.3,
  ofDepth: -3,
  most: 20,
};

/** Arguments that were refused in words of their own. */
interface Refusal {
  arguments: JsonObject;
  outline: string;
  text: string;
  /** The places of the arguments that it is about. */
  blamed: string;
  /** Those of them that were given. */
  given: string;
  /** How many checks they seem to have passed. */
  depth: number;
  tries: number;
}

/** What is made before the tool is tried: all that another tool's example works on, and what some helpers make. */
interface Setting {
  like?: Example;
  helpers: Example[];
}

interface Change {
  from: Refusal;
  arguments(): JsonObject;
  slot?: Slot;
  /** It puts a made-up value in place of one that the walk has seen. */
  isSpoiling?: boolean;
  /** The same for the same change in another walk. */
  key: string;
  /** The same for values of one sort in one place, such as any new name or any new path. */
  sort: string;
  cost: number;
}

export function wayIn(search: Search): Strategy[] {
  const most = Math.max(ATTEMPTS.least, search.setup.runs * ATTEMPTS.perRun);
  const operations = inWorkingOrder(search.operations.filter(({ isTarget, changesState }) => isTarget || changesState));
  const all = operations.map((operation) => new WayIn(operation, search));
  const tasks = (limit: number, hanging = false) =>
    all.map((one) => ({
      subject: one.operation.name,
      isReady: () => one.attempts < limit && search.progress.of(one.operation).seemsToHang === hanging && one.isNeeded,
      turn: (engine: Engine) => one.attempt(engine),
    }));
  const name = "the way in";
  // A tool that cannot work here must not take the time of those that can.
  return [
    { name, share: () => search.shareForGettingIn / 2, tasks: tasks(ATTEMPTS.early) },
    {
      name,
      share: () => (search.isClosing && search.findings.confirmed.length > 0 ? 0 : search.shareForGettingIn / 8 + 2),
      tasks: tasks(most),
    },
    { name, share: () => LAST, tasks: tasks(ATTEMPTS.ifHanging, true) },
  ];
}

class WayIn {
  readonly operation: Operation;
  attempts = 0;
  readonly #search: Search;
  readonly #tool: ToolProgress;
  readonly #random: Random;
  /** How often each helper and each change has been tried, and each sort of value refused. */
  readonly #tried = new Map<Operation | string | undefined, number>();
  /** By outline and blamed arguments. */
  readonly #depths = new Map<string, number>();
  #furthest: Refusal | undefined;
  /** One in which the last attempt got further than any before. */
  #promising: Setting | undefined;

  constructor(operation: Operation, search: Search) {
    this.operation = operation;
    this.#search = search;
    this.#tool = search.progress.of(operation);
    this.#random = search.random("way in", operation.name);
  }

  get isNeeded(): boolean {
    const { way, hasSucceeded, hasDoneItsWork, validInputs } = this.#tool;
    if (hasDoneItsWork || validInputs === 0 || !this.#search.isOpen(this.operation)) return false;
    // Varying an example shows whether it is a success.
    if (way && !way.isVaried) return false;
    return !hasSucceeded || this.attempts < ATTEMPTS.withoutEffect;
  }

  async attempt(engine: Engine): Promise<void> {
    const { operation } = this;
    const { vocabulary, facts, clock } = this.#search;
    const depth = this.#furthest?.depth ?? 0;
    const setting = this.#promising ?? this.#chooseSetting();
    // A server may have read its sandbox as it started, and the first one started on an empty one.
    const needsStart =
      this.attempts === ATTEMPTS.early && facts.starts === 0 && vocabulary.contents.files !== undefined;
    const start = needsStart ? "fresh" : this.#tool.needsCleanExamples ? "clean" : undefined;
    const isOver = clock.timer(TURNS_FOR_AN_ATTEMPT * engine.turnMs);
    this.attempts++;
    const beginning = { ...vocabulary.contents, circumstance: operation.circumstance };
    await engine.walk(beginning, operation.columns, (walk) => this.#calls(walk, setting, isOver), start);
    if (this.#furthest && this.#furthest.depth > 0) this.#tool.furthestRefusal = this.#furthest.text;
    this.#promising = (this.#furthest?.depth ?? 0) > depth && setting !== this.#promising ? setting : undefined;
  }

  /** At first what a like tool works on. Then the likeliest helper that has been tried least, and later several. */
  #chooseSetting(): Setting {
    const { operation } = this;
    const { progress, vocabulary } = this.#search;
    const ranked = helpersOf(operation, this.#search, this.#furthest?.text).sort(([, a], [, b]) => b - a);
    const slots = slotsOf(firstArguments(operation, vocabulary.names) ?? {}, operation.space.shape);
    const needs = slots
      .filter(({ form, value }) => (value !== undefined || isIdName(form.name)) && vocabulary.namesSomething(form))
      .map(({ at }) => at[0] as string);
    const sharedWith = ({ calls }: Example): number =>
      needs.filter((name) => name in lastCall({ calls }).input.arguments).length;
    const ways = progress.all.flatMap(({ way, hasSucceeded }) =>
      hasSucceeded && way?.isShared && way.calls.length > 1 && sharedWith(way) > 0 ? way : [],
    );
    const likenessOf = (way: Example): number =>
      MOST_HELPERS * 4 * sharedWith(way) + relatedness(operation, lastCall(way).operation, this.#search);
    const like = least(ways, (way) => way.calls.length - likenessOf(way));
    if (like && this.#count(`like ${sharedWith(like)}`) === 1) return { like, helpers: [] };

    const alone: [undefined, number] = [
      undefined,
      needs.length > 0 ? -12 : operation.needsSomething && !operation.shouldWrite ? 2 : 9,
    ];
    const [first] = least([...ranked, alone], ([helper, worth]) => 6 * (this.#tried.get(helper) ?? 0) - worth) ?? [];
    this.#count(first);
    const count = this.attempts > ATTEMPTS.early ? this.#random.below(MOST_HELPERS) : 0;
    const more = Array.from({ length: count }, () => this.#random.pickEarly(ranked)?.[0]);
    return { like, helpers: [...more, first].flatMap((helper) => (helper && this.#exampleOf(helper)) ?? []) };
  }

  #exampleOf(helper: Operation): Example | undefined {
    const { way, examples } = this.#search.progress.of(helper);
    const others = examples.filter(({ hadEffect, isShared }) => hadEffect && isShared);
    return ((this.#tried.get(helper) ?? 0) > 1 && this.#random.pick(others)) || way;
  }

  *#calls(walk: Walk, { like, helpers }: Setting, isOver: () => boolean): Calls {
    const { operation } = this;
    const search = this.#search;
    const { vocabulary, progress } = search;
    const wayBefore = this.#tool.way;
    const known =
      this.#furthest && new Renaming(vocabulary.names).apply({ operation, input: this.#furthest }).input.arguments;
    if (like) yield* follow(walk, search, like.calls.slice(0, -1));
    for (const helper of helpers) {
      const call = yield* approach(walk, search, helper);
      // Now and then, a helper that needs nothing is asked to make the very thing that was found lacking.
      const isAsked =
        known &&
        helper.calls.length === 1 &&
        (this.#tried.get(call.operation) ?? 0) + this.attempts > 2 &&
        this.#random.chance(0.5);
      const step = isAsked ? yield this.#making(call, known) : undefined;
      if (!step || step.isRefused) yield call;
    }

    const refusals: Refusal[] = [];
    const changes: Change[] = [];
    const sent = new Set<string>();
    const plain = firstArguments(operation, vocabulary.names) ?? {};
    const first = known && this.attempts % ATTEMPTS.early !== 0 ? known : plain;
    const starts = (["names", "all"] as const).map((linking) =>
      linked(operation, first, seenIn(walk), vocabulary, linking),
    );
    // While other helpers wait for their turn, a refusal that stays the same is more likely about what is lacking.
    const patience = helpers.length > 0 || like ? this.attempts : Number.POSITIVE_INFINITY;
    for (let tries = 0; tries < TRIES_IN_AN_ATTEMPT && tries <= 2 * refusals.length + patience; ) {
      if (!walk.canGoOn || this.#tool.way !== wayBefore) return;
      const start = starts.shift();
      const change = start ? undefined : least(changes, this.#costOf);
      const value = start ?? change?.arguments();
      if (!value || (change && this.#costOf(change) > COST.most) || (tries > 0 && isOver())) return;
      if (change) this.#count(change.key);
      if (sent.size === sent.add(stringifyJson(value)).size) continue;

      const call = { operation, input: { arguments: value }, isInSequence: true } as const;
      const step = yield* withReadBack(walk, search, call, this.#random);
      const answers = step ? progress.answersTo(step) : [];
      if (!step || answers.length === 0) continue;
      tries++;
      if (change) change.from.tries++;
      const [outline, text] = [`${answers.map((one) => one.outline)}`, progress.saidTo(step)];
      const refusal = this.#refusalOf({ arguments: value, outline, text }, change, refusals.length === 0);
      if (change && refusal.blamed.split(" ").includes(`${change.slot?.at}`)) this.#count(change.sort);
      if (
        refusals.some((one) => one.outline === outline && one.blamed === refusal.blamed && one.given === refusal.given)
      )
        continue;
      refusals.push(refusal);
      changes.push(...this.#changesOf(refusal, walk, helpers));
      const { depth, blamed } = this.#furthest ?? refusal;
      if (refusal.depth > depth || (refusal.depth === depth && refusal.blamed === blamed)) this.#furthest = refusal;
    }
  }

  /** The call with the names that these arguments of our tool have, wherever it has the same argument. */
  #making(call: Call, wanted: JsonObject): Call {
    const references = referencesOf(this.operation, this.#search.operations, wanted).filter(
      ({ value }) => !refersTo(value ?? null, []),
    );
    const namesake = ({ form, value }: Slot): Json | undefined =>
      refersTo(value ?? null, []) ? undefined : references.find((one) => one.form.name === form.name)?.value;
    return {
      ...call,
      input: { arguments: withSlotsChanged(call.input.arguments, call.operation.space.shape, namesake) },
    };
  }

  /** A refusal that is about another argument than the one that was changed has passed that one's check. */
  #refusalOf(
    refused: Pick<Refusal, "arguments" | "outline" | "text">,
    change: Change | undefined,
    isFirst: boolean,
  ): Refusal {
    const slots = blamedAmong(slotsOf(refused.arguments, this.operation.space.shape), refused.text);
    const places = slots.map(({ at }) => `${at}`).sort();
    const given = `${slots.flatMap(({ at, value }) => (value === undefined ? [] : `${at}`))}`;
    const isStillBlamed = places.includes(`${change?.slot?.at}`);
    const wasBlamed = change?.from.blamed.split(" ").includes(`${change.slot?.at}`);
    const mayHaveBeenAtFault = wasBlamed || change?.from.blamed === "";
    const isSameComplaint =
      wasBlamed && (change?.from.blamed === places.join(" ") || change?.from.outline === refused.outline);
    const gain =
      change?.isSpoiling && !wasBlamed ? -1 : isStillBlamed ? (isSameComplaint ? 0 : -1) : mayHaveBeenAtFault ? 1 : 0;
    const key = `${refused.outline} ${places}`;
    // Other helpers may have got it further, but other links hardly have.
    const ofAStart = (this.#furthest?.depth ?? 0) + (isFirst ? 1 : -1);
    const depth = this.#depths.get(key) ?? (change ? change.from.depth + gain : ofAStart);
    this.#depths.set(key, depth);
    return { ...refused, blamed: places.join(" "), given, depth, tries: 0 };
  }

  readonly #costOf = ({ cost, key, sort, from }: Change): number =>
    cost +
    COST.ofTried * (this.#tried.get(key) ?? 0) +
    COST.ofRefusedSort * (this.#tried.get(sort) ?? 0) +
    COST.ofAnotherTry * from.tries +
    COST.ofDepth * from.depth;

  #changesOf(from: Refusal, walk: Walk, helpers: Example[]): Change[] {
    const { operation } = this;
    const { shape } = operation.space;
    const { vocabulary } = this.#search;
    const setting = helpers.map(({ calls }) => calls.at(-1)?.operation.name);
    const change = (label: string, cost: number, make: () => JsonObject, slot?: Slot, sort = label): Change => {
      const key = `${from.outline} ${from.blamed} ${slot?.at} ${label}`;
      return { from, arguments: make, slot, key, sort: `${slot?.at} ${sort}`, cost };
    };
    // A value that depends on what the walk has made is worth another try after other helpers.
    const labelOf = (value: Json): string => {
      const text = stringifyJson(value).replace(FRESH_NAME, "NAME");
      return typeof value === "number" || /NAME|\$\{\w+\d\}/.test(text) ? `${text} ${setting}` : text;
    };

    const sortOf = (value: Json): string =>
      seenIn(walk).has(value)
        ? labelOf(value)
        : stringifyJson(value)
            .replace(FRESH_NAME, "NAME")
            .replace(/NAME\.\w+/, "NAME");

    const start = from.arguments;
    const single = withSingleItems(start) as JsonObject;
    const form = formOf(shape, start);
    // One bad item spoils a list, so a value in a list is changed with the other items taken out.
    const slots = slotsOf(single, shape).map((slot): Slot => {
      const [name = ""] = slot.at;
      const onlyThere = (all: JsonObject): JsonObject =>
        name in all ? withMember(start, `${name}`, all[name] as Json) : omit(start, `${name}`);
      const { without } = slot;
      return {
        ...slot,
        with: (value) => onlyThere(slot.with(value)),
        without: without && (() => onlyThere(without())),
      };
    });
    const blamed = blamedAmong(slots, from.text);
    const ofSlots = slots.flatMap((slot) => {
      const unblamed = slot.value === undefined ? COST.ofAbsent : blamed.length > 0 ? COST.ofUnblamed : 1;
      // What a walk has made is seldom the fault.
      const isMade =
        typeof slot.value === "string" &&
        (vocabulary.namesSomething(slot.form) || !blamed.includes(slot)) &&
        seenIn(walk).has(slot.value);
      const base = (blamed.includes(slot) ? 0 : unblamed) + (isMade ? COST.ofUnblamed : 0);
      const refusal = blamed.includes(slot) || blamed.length === 0 ? from.text : "";
      const values = valuesFor({ slot, operation, vocabulary, seen: seenIn(walk), refusal });
      const others = values.filter((value) => value !== slot.value).slice(0, VALUES_FOR_A_SLOT);
      const labels = others.map(labelOf);
      const put = others.map((value, rank) => {
        const label = `${labels[rank]} ${labels.slice(0, rank).filter((one) => one === labels[rank]).length}`;
        const isSpoiling = isMade && !seenIn(walk).has(value);
        return { ...change(label, base + COST.ofRank * rank, () => slot.with(value), slot, sortOf(value)), isSpoiling };
      });
      const { without } = slot;
      return without && slot.value !== undefined
        ? [...put, change("absent", base + COST.ofRemoval, without, slot)]
        : put;
    });
    const everything = change("everything", COST.ofUnblamed, () => (form ? withEverything(form, start) : start));
    const listed = listedCalls(operation, start, () => vocabulary.names.next()).map((one, rank) =>
      change(`listed ${rank}`, COST.ofRank * rank, () => one),
    );
    return [...listed, change("single items", COST.ofFewerItems, () => single), ...ofSlots, everything];
  }

  #count(what: Operation | string | undefined): number {
    const count = (this.#tried.get(what) ?? 0) + 1;
    this.#tried.set(what, count);
    return count;
  }
}
