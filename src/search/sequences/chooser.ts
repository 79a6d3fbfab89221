// Chooses the next call of a walk.

import { expandJson, placeholderNames } from "../../base/json/placeholders.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { take } from "../../json-schema/values/iterate.ts";
import { ordinary } from "../../json-schema/values/ordinary.ts";
import { type FoundCause, traitsOfCall } from "../findings/findings.ts";
import { type Operation, seemsToAdd, takesArguments } from "../operations.ts";
import type { Trial } from "../run/sessions.ts";
import type { Walk } from "../run/walk.ts";
import { blamedCall, type Call, withExamples } from "../scenario.ts";
import { covers } from "../shrink/traits.ts";
import type { SearchState } from "../state.ts";
import { breachesOf } from "../values/breaches.ts";
import type { Breach } from "../values/input.ts";
import { ArgumentMaker } from "./arguments.ts";
import { Seen } from "./seen.ts";

const MOST_TRIES = 12;
const LONGEST_BASE = 1000;
/** How often a call is dropped that is like one known to end a walk. */
const AVOIDANCE = 0.9;
const OF_A_REPEAT = 0.08;
/** Some walks keep to a few plain values, which then meet often. Others are full of odd ones. */
const ODDNESS = [0.2, 1, 4];
const OF_AN_EDGE = 0.2;
const OF_A_BREACH = 0.05;
const MOST_BREACHES = 40;
/** A tool that works only on what others have made refuses most calls in which more than one argument is odd. */
const PLAINNESS_AFTER_OTHERS = 0.6;

export interface Wish {
  /** The call goes to one of these. */
  among?: readonly Operation[];
  /** An earlier call whose values it should ask after. */
  about?: Call;
  /** It is only to get in. */
  isPlain?: boolean;
}

export class Chooser {
  readonly #walk: Walk;
  readonly #operations: readonly Operation[];
  readonly #state: SearchState;
  readonly #seen = new Seen();
  readonly #examples = new Map<string, Json>();
  readonly #opaque = new Set<string>();
  readonly #oddness: number;
  #stepsSeen = 0;

  constructor(walk: Walk, operations: readonly Operation[], state: SearchState) {
    this.#walk = walk;
    this.#operations = operations;
    this.#state = state;
    this.#oddness = state.random.pick(ODDNESS) ?? 1;
  }

  /** Makes up a call and sends it. */
  async step(wish: Wish = {}): Promise<Trial | undefined> {
    const { random, experience } = this.#state;
    const operation = random.weighted(wish.among ?? this.#operations, (one) => this.#weightOf(one));
    const made = operation && this.#callTo(operation, wish);
    if (!made) return undefined;
    const step = await this.#walk.send(made.call);
    experience.learn(this.#walk.calls, step, made.tried);
    return step;
  }

  /** Takes in the steps that the walk has made since it was last asked. */
  see(): void {
    const { calls, steps } = this.#walk;
    for (; this.#stepsSeen < steps.length; this.#stepsSeen++) {
      const call = calls[this.#stepsSeen] as Call;
      for (const { capture, example } of call.takes ?? []) {
        this.#examples.set(capture.name, example);
        if (capture.opaque) this.#opaque.add(capture.name);
      }
      this.#seen.add(call, steps[this.#stepsSeen] as Trial);
    }
  }

  #callTo(operation: Operation, { about, isPlain }: Wish): { call: Call; tried: string[] } | undefined {
    const { random, experience, reachOf } = this.#state;
    this.see();
    const earlier = random.pick(this.#walk.calls.filter((call) => call.operation === operation));
    const repeat = earlier && !isPlain && random.chance(OF_A_REPEAT) ? { operation, input: earlier.input } : undefined;
    if (repeat && this.#walk.admits(repeat)) return { call: repeat, tried: [] };

    const setting = {
      operation,
      seen: this.#seen,
      links: experience.links,
      random,
      exampleOf: this.#exampleOf,
      isOpaque: this.#isOpaque,
      oddness: this.#oddness,
      plainness: isPlain ? 1 : reachOf(operation).needsOthers ? PLAINNESS_AFTER_OTHERS : 0,
    };
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const edge = !isPlain && random.chance(OF_AN_EDGE) ? this.#edgeFor(operation) : undefined;
      const maker = new ArgumentMaker(setting, about);
      const made = edge ? maker.withIds(edge) : maker.make(this.#baseFor(operation));
      if (!isObject(made)) continue;
      const call = {
        operation,
        input: { arguments: made, breach: isPlain ? undefined : this.#breachOf(operation, made) },
      };
      if (!this.#walk.admits(call) || random.chance(this.#avoidanceOf(call))) continue;
      return { call, tried: maker.tried };
    }
    return undefined;
  }

  readonly #isOpaque = (value: Json): boolean =>
    this.#opaque.size > 0 && placeholderNames(value).some((name) => this.#opaque.has(name));

  readonly #exampleOf = (value: Json): Json => {
    const name = typeof value === "string" ? /^\$\{(\w+)\}$/.exec(value)?.[1] : undefined;
    const example = name === undefined ? undefined : this.#examples.get(name);
    return example === undefined ? value : expandJson(value, () => example);
  };

  /** A walk begins by making things. After that, the budget goes to what has seldom succeeded. */
  #weightOf(operation: Operation): number {
    const { accepted, successes, counts } = this.#state.reachOf(operation);
    const isEarly = this.#walk.calls.filter((call) => call.operation.changesState).length < 2;
    const makes = seemsToAdd(operation) && accepted.length > 0;
    const need = successes < 5 && (counts.sequenceCalls ?? 0) < 200 ? 2.5 : 1;
    return (takesArguments(operation) ? 1 : 0.25) * (isEarly && makes ? 5 : need);
  }

  #baseFor({ inputs }: Operation): JsonObject {
    const { random } = this.#state;
    const base = (random.chance(0.7) ? inputs.base() : random.pick(inputs.accepted))?.arguments;
    const start = base && stringifyJson(base).length <= LONGEST_BASE ? base : ordinary(inputs.space.shape);
    return isObject(start) ? start : {};
  }

  /** One of the single calls. On its own it may have been refused only for want of something to work on. */
  #edgeFor(operation: Operation): JsonObject | undefined {
    const edge = this.#state.random.pick(this.#state.reachOf(operation).sent)?.arguments;
    return edge && stringifyJson(edge).length <= LONGEST_BASE ? edge : undefined;
  }

  /** A tool that refused every single call may check the rest of its arguments only once it has found its record. */
  #breachOf(operation: Operation, valid: JsonObject): Breach | undefined {
    const { random, reachOf } = this.#state;
    if (reachOf(operation).accepted.length > 0 || !operation.inputs.hasSucceeded || !random.chance(OF_A_BREACH)) {
      return undefined;
    }
    const plain = withExamples({ arguments: valid }, this.#walk.calls).arguments;
    return random.pick([...take(breachesOf(operation.inputs.space.shape, plain), MOST_BREACHES)]);
  }

  /** A crash or a failure ends a walk, and so does a call after which the servers hold different things. */
  #avoidanceOf(call: Call): number {
    const known = this.#state.findings.all.filter(
      ({ blamed, symptoms, scenario }) =>
        blamed === call.operation &&
        blamedCall(scenario).input.breach?.kind === call.input.breach?.kind &&
        symptoms.some((one) => !one.difference || (blamed.changesState && this.#state.findings.partsState(one))),
    );
    if (known.length === 0) return 0;
    const { exact } = traitsOfCall(call, { ...this.#walk.contents, calls: this.#walk.calls });
    const isLike = ({ scenario, earlier }: FoundCause): boolean => {
      const needed = traitsOfCall(blamedCall(scenario), scenario).exact;
      // With no trait, it is the earlier calls that matter, if there are any.
      return (needed.size > 0 || earlier.size === 0) && covers(exact, needed);
    };
    return known.some(isLike) ? AVOIDANCE : 0;
  }
}
