// Chooses the next call of a walk.

import { expandJson } from "../../../base/json/placeholders.ts";
import { stringifyJson } from "../../../base/json/stringify.ts";
import { isObject, type Json, type JsonObject } from "../../../base/json/value.ts";
import { ordinary } from "../../../json-schema/values/ordinary.ts";
import { traitsOfCall } from "../findings/findings.ts";
import type { Operation } from "../operations.ts";
import type { Trial } from "../run/sessions.ts";
import type { Walk } from "../run/walk.ts";
import { blamedCall, type Call } from "../scenario.ts";
import type { SearchState } from "../search.ts";
import { covers } from "../shrink/traits.ts";
import { ArgumentMaker } from "./arguments.ts";
import { Seen } from "./seen.ts";

const MOST_TRIES = 12;
const LONGEST_BASE = 1000;
/** How often a call is dropped that is like one known to end a walk. */
const AVOIDANCE = 0.9;
const OF_A_REPEAT = 0.08;

export class Chooser {
  readonly #walk: Walk;
  readonly #operations: readonly Operation[];
  readonly #state: SearchState;
  readonly #seen = new Seen();
  readonly #examples = new Map<string, Json>();
  #stepsSeen = 0;

  constructor(walk: Walk, operations: readonly Operation[], state: SearchState) {
    this.#walk = walk;
    this.#operations = operations;
    this.#state = state;
  }

  /** Makes up a call and sends it. Undefined where none could be made. */
  async step(): Promise<Trial | undefined> {
    const { random, experience } = this.#state;
    const operation = random.weighted(this.#operations, (one) => this.#weightOf(one));
    const made = operation && this.callTo(operation);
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
      for (const { capture, example } of call.takes ?? []) this.#examples.set(capture.name, example);
      this.#seen.add(call, steps[this.#stepsSeen] as Trial);
    }
  }

  callTo(operation: Operation): { call: Call; tried: string[] } | undefined {
    const { random, experience } = this.#state;
    this.see();
    const earlier = random.pick(this.#walk.calls.filter((call) => call.operation === operation));
    if (earlier && random.chance(OF_A_REPEAT)) return { call: { operation, input: earlier.input }, tried: [] };

    const setting = { operation, seen: this.#seen, links: experience.links, random, exampleOf: this.#exampleOf };
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const maker = new ArgumentMaker(setting);
      const made = maker.make(this.#baseFor(operation));
      if (!isObject(made)) continue;
      const call = { operation, input: { arguments: made } };
      if (!this.#walk.admits(call) || (this.#isLikeOneThatEndsAWalk(call) && random.chance(AVOIDANCE))) continue;
      return { call, tried: maker.tried };
    }
    return undefined;
  }

  readonly #exampleOf = (value: Json): Json => {
    const name = typeof value === "string" ? /^\$\{(\w+)\}$/.exec(value)?.[1] : undefined;
    const example = name === undefined ? undefined : this.#examples.get(name);
    return example === undefined ? value : expandJson(value, () => example);
  };

  /** A walk begins by making things. After that, the budget goes to what has seldom succeeded. */
  #weightOf(operation: Operation): number {
    const { accepted, successes, counts } = this.#state.reachOf(operation);
    const hasArguments = operation.inputs.space.shape.forms.some(({ properties }) => properties.size > 0);
    const isEarly = this.#walk.calls.filter((call) => call.operation.changesState).length < 2;
    const makes = operation.changesState && accepted.length > 0 && !/delete|remove|clear|reset/i.test(operation.name);
    const need = successes < 5 && (counts.sequenceCalls ?? 0) < 200 ? 2.5 : 1;
    return (hasArguments ? 1 : 0.25) * (isEarly && makes ? 5 : need);
  }

  #baseFor(operation: Operation): JsonObject {
    const { random } = this.#state;
    const { inputs } = operation;
    const accepted = random.chance(0.15) ? random.pick(this.#state.reachOf(operation).accepted)?.arguments : undefined;
    if (accepted && stringifyJson(accepted).length <= LONGEST_BASE) return accepted;
    const base = inputs.base()?.arguments ?? ordinary(inputs.space.shape);
    return isObject(base) ? base : {};
  }

  /** A crash or a failure ends a walk, and so does a call after which the servers hold different things. */
  #isLikeOneThatEndsAWalk(call: Call): boolean {
    const { findings } = this.#state.triage;
    const known = findings.filter(
      ({ blamed, symptoms, scenario }) =>
        blamed === call.operation &&
        !blamedCall(scenario).input.breach &&
        symptoms.some(({ difference, changesWhatExists }) => !difference || (changesWhatExists && blamed.changesState)),
    );
    if (known.length === 0) return false;
    const { exact } = traitsOfCall(call, { ...this.#walk.contents, calls: this.#walk.calls });
    return known.some(({ scenario }) => {
      const needed = traitsOfCall(blamedCall(scenario), scenario).exact;
      return needed.size > 0 && covers(exact, needed);
    });
  }
}
