// For a tool that has not succeeded: makes what it may need with other tools, and mends its arguments by its refusals.

import { stringifyJson } from "../../base/json/stringify.ts";
import type { Json, JsonObject } from "../../base/json/value.ts";
import { formOf } from "../../json-schema/read/form.ts";
import { firstArguments, linked } from "../calls/arguments.ts";
import { approach } from "../calls/follow.ts";
import { withReadBack } from "../calls/read-back.ts";
import { helpersOf } from "../calls/related.ts";
import type { Search } from "../context.ts";
import type { Engine } from "../engine/engine.ts";
import type { Calls, Walk } from "../engine/walk.ts";
import { type Operation, referencesOf } from "../operations.ts";
import type { Example, ToolProgress } from "../progress/tool-progress.ts";
import type { Random } from "../random.ts";
import type { Call } from "../scenario.ts";
import { LAST, least, type Strategy } from "../scheduler.ts";
import { withEverything } from "../values/boundaries.ts";
import { FRESH_NAME, Renaming, refersTo } from "../values/fresh-names.ts";
import { isBlamed } from "../values/refusals.ts";
import { seenIn } from "../values/seen.ts";
import { type Slot, slotsOf, withSingleItems, withSlotsChanged } from "../values/slots.ts";
import { valuesFor } from "../values/sources.ts";
import { inWorkingOrder } from "./first-calls.ts";

const ATTEMPTS = { ifHanging: 1, early: 3, withoutEffect: 5, least: 12, perRun: 1 / 8 };
const TRIES_IN_AN_ATTEMPT = 8;
const VALUES_FOR_A_SLOT = 30;
/** What makes a change less promising, against its value's place in the list of likely ones. */
const COST = { ofRank: 0.4, ofUnblamed: 3, ofAbsent: 4, ofRemoval: 1, ofTried: 5, ofAnotherTry: 0.3, ofDepth: -3 };

/** Arguments that were refused in words of their own. */
interface Refusal {
  arguments: JsonObject;
  outline: string;
  text: string;
  /** How many checks they seem to have passed. */
  depth: number;
  tries: number;
}

interface Change {
  from: Refusal;
  arguments(): JsonObject;
  slot?: Slot;
  /** The same for the same change in another walk. */
  key: string;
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
    { name, share: () => 12, tasks: tasks(ATTEMPTS.early) },
    { name, share: () => (search.isClosing && search.findings.confirmed.length > 0 ? 0 : 4), tasks: tasks(most) },
    { name, share: () => LAST, tasks: tasks(ATTEMPTS.ifHanging, true) },
  ];
}

class WayIn {
  readonly operation: Operation;
  attempts = 0;
  readonly #search: Search;
  readonly #tool: ToolProgress;
  readonly #random: Random;
  /** How often each helper, and each change, has been tried. */
  readonly #tried = new Map<Operation | string | undefined, number>();
  #furthest: Refusal | undefined;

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
    const { vocabulary, facts } = this.#search;
    const helpers = this.#chooseHelpers();
    // A server may have read its sandbox as it started, and the first one started on an empty one.
    const needsStart =
      this.attempts === ATTEMPTS.early && facts.starts === 0 && vocabulary.contents.files !== undefined;
    const start = needsStart ? "fresh" : this.#tool.needsCleanExamples ? "clean" : undefined;
    this.attempts++;
    const beginning = { ...vocabulary.contents, circumstance: this.operation.circumstance };
    await engine.walk(beginning, this.operation.columns, (walk) => this.#calls(walk, helpers, engine), start);
  }

  /** One at first, the likeliest that has been tried least, and later several. */
  #chooseHelpers(): Example[] {
    const { operation } = this;
    const ranked = helpersOf(operation, this.#search, this.#furthest?.text).sort(([, a], [, b]) => b - a);
    const alone: [undefined, number] = [undefined, operation.needsSomething && !operation.shouldWrite ? 2 : 7];
    const [first] = least([...ranked, alone], ([helper, worth]) => 6 * (this.#tried.get(helper) ?? 0) - worth) ?? [];
    this.#count(first);
    const count = this.attempts > ATTEMPTS.early ? this.#random.below(3) : 0;
    const more = Array.from({ length: count }, () => this.#random.pickEarly(ranked)?.[0]);
    return [...more, first].flatMap((helper) => (helper && this.#exampleOf(helper)) ?? []);
  }

  #exampleOf(helper: Operation): Example | undefined {
    const { way, examples } = this.#search.progress.of(helper);
    const others = examples.filter(({ hadEffect, isShared }) => hadEffect && isShared);
    return ((this.#tried.get(helper) ?? 0) > 1 && this.#random.pick(others)) || way;
  }

  *#calls(walk: Walk, helpers: Example[], engine: Engine): Calls {
    const { operation } = this;
    const search = this.#search;
    const [wayBefore, { names }] = [this.#tool.way, search.vocabulary];
    const refusals: Refusal[] = [];
    const sent = new Set<string>();
    const plain = firstArguments(operation, names) ?? {};
    const known = this.#furthest && new Renaming(names).apply({ operation, input: this.#furthest }).input.arguments;
    // Every other time, the helper is asked to make the very thing that was found lacking.
    const asked = this.attempts % 2 === 0 ? known : undefined;
    for (const helper of helpers) {
      const call = yield* approach(walk, search, helper);
      const step = asked && helper === helpers.at(-1) ? yield this.#making(call, asked) : undefined;
      if (!step || step.isRefused) yield call;
    }

    const starts = [known ?? plain, known && this.attempts % 2 === 0 ? plain : undefined].flatMap((start) =>
      start ? [false, true].map((all) => linked(operation, start, seenIn(walk), all)) : [],
    );
    for (let tries = 0; tries < TRIES_IN_AN_ATTEMPT && walk.canGoOn && this.#tool.way === wayBefore; ) {
      const start = starts.shift();
      const change = start
        ? undefined
        : least(
            refusals.flatMap((one) => this.#changesOf(one, walk, helpers)),
            ({ cost }) => cost,
          );
      const value = start ?? change?.arguments();
      if (!value || (change && change.cost > COST.ofTried * 4) || (tries > 2 && engine.isTurnOver())) return;
      if (change) this.#count(change.key);
      if (sent.size === sent.add(stringifyJson(value)).size) continue;

      const call = { operation, input: { arguments: value }, isInSequence: true } as const;
      const step = yield* withReadBack(walk, search, call, this.#random);
      const answers = step ? search.progress.answersTo(step) : [];
      if (answers.length === 0) continue;
      tries++;
      if (change) change.from.tries++;
      const [outline, text] = [
        `${answers.map((one) => one.outline)}`,
        [...new Set(answers.map((one) => one.text))].join("\n"),
      ];
      if (refusals.some((one) => one.outline === outline)) continue;
      refusals.push(this.#refusalOf({ arguments: value, outline, text }, change));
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

  /** A new refusal that is about another argument than the one that was changed has passed that one's check. */
  #refusalOf(refused: Pick<Refusal, "arguments" | "outline" | "text">, change: Change | undefined): Refusal {
    const changed = slotsOf(refused.arguments, this.operation.space.shape).find(
      ({ at }) => `${at}` === `${change?.slot?.at}`,
    );
    const isForward = change && !(changed && isBlamed(changed, refused.text));
    const furthest = this.#furthest;
    const known = furthest?.outline === refused.outline ? furthest.depth : 0;
    const depth = change ? change.from.depth + (isForward ? 1 : -0.5) : known;
    const refusal = { ...refused, depth, tries: 0 };
    if (!furthest || depth >= furthest.depth || this.attempts % ATTEMPTS.early === 0) this.#furthest = refusal;
    return refusal;
  }

  #changesOf(from: Refusal, walk: Walk, helpers: Example[]): Change[] {
    const { operation } = this;
    const { shape } = operation.space;
    const { vocabulary } = this.#search;
    const setting = helpers.map(({ calls }) => calls.at(-1)?.operation.name);
    const change = (label: string, cost: number, make: () => JsonObject, slot?: Slot): Change => {
      const key = `${from.outline} ${slot?.at} ${label}`;
      const earned =
        COST.ofTried * (this.#tried.get(key) ?? 0) + COST.ofAnotherTry * from.tries + COST.ofDepth * from.depth;
      return { from, arguments: make, slot, key, cost: cost + earned };
    };
    // A value that depends on what the walk has made is worth another try after other helpers.
    const labelOf = (value: Json): string => {
      const text = stringifyJson(value).replace(FRESH_NAME, "NAME");
      return typeof value === "number" || /NAME|\$\{\w+\d\}/.test(text) ? `${text} ${setting}` : text;
    };

    const start = withSingleItems(from.arguments) as JsonObject;
    const form = formOf(shape, start);
    const slots = slotsOf(start, shape);
    const isAnyBlamed = slots.some((slot) => isBlamed(slot, from.text));
    const ofSlots = slots.flatMap((slot) => {
      const isSuspect = isBlamed(slot, from.text);
      const base = isSuspect ? 0 : slot.value === undefined ? COST.ofAbsent : isAnyBlamed ? COST.ofUnblamed : 1;
      const values = valuesFor({ slot, operation, vocabulary, seen: seenIn(walk), refusal: from.text });
      const others = values.filter((value) => value !== slot.value).slice(0, VALUES_FOR_A_SLOT);
      const labels = others.map(labelOf);
      const put = others.map((value, rank) => {
        const label = `${labels[rank]} ${labels.slice(0, rank).filter((one) => one === labels[rank]).length}`;
        return change(label, base + COST.ofRank * rank, () => slot.with(value), slot);
      });
      const { without } = slot;
      return without && slot.value !== undefined
        ? [...put, change("absent", base + COST.ofRemoval, without, slot)]
        : put;
    });
    const everything = change("everything", COST.ofUnblamed, () => (form ? withEverything(form, start) : start));
    return [change("single items", 0, () => start), ...ofSlots, everything];
  }

  #count(what: Operation | string | undefined): void {
    this.#tried.set(what, (this.#tried.get(what) ?? 0) + 1);
  }
}
