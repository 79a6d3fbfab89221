// Names that no earlier call has used. With them, a scenario works on a server that remembers other scenarios.

import { type Json, type JsonObject, mapStrings } from "../../base/json/value.ts";
import { valuesIn } from "../../ids/leaves.ts";
import type { Call, Scenario } from "../scenario.ts";

/** Only letters, which every rule for names allows. They go beyond f, so that no random id holds one. */
export const FRESH_NAME = /(?<![a-z])abc[g-z]{1,5}(?![a-z])/g;
const IN_CAPITALS = /(?<![A-Z])ABC[G-Z]{1,5}(?![A-Z])/g;
const CAPTURE = /(?<!\$)\$\{\w+\d\}/g;
const LETTERS = "ghijklmnopqrstuvwxyz";

export class FreshNames {
  #count = 0;

  next(): string {
    const digits = (this.#count++).toString(LETTERS.length);
    return `abc${digits.replace(/./g, (digit) => LETTERS[Number.parseInt(digit, LETTERS.length)] as string)}`;
  }
}

export function freshNamesIn(value: Json): string[] {
  return [...valuesIn(value, Number.POSITIVE_INFINITY)].flatMap((one) => String(one.value).match(FRESH_NAME) ?? []);
}

export function isFreshName(value: Json): boolean {
  return freshNamesIn(value)[0] === value;
}

/** One that is written in capitals stays so, and still stands for the same thing. */
export function withFreshNamesChanged(text: string, change: (name: string) => string): string {
  return text.replace(FRESH_NAME, change).replace(IN_CAPITALS, (name) => change(name.toLowerCase()).toUpperCase());
}

/** Whether a value holds a capture, or one of these names. */
export function refersTo(value: Json, names: readonly string[]): boolean {
  const hasCapture = [...valuesIn(value)].some((one) => String(one.value).match(CAPTURE));
  return hasCapture || freshNamesIn(value).some((name) => names.includes(name));
}

/** Carries calls over from one walk to another, whose names and captures are different ones. */
export class Renaming {
  readonly #names: FreshNames;
  readonly #known: Map<string, string>;

  constructor(names: FreshNames, known: ReadonlyMap<string, string> = new Map()) {
    this.#names = names;
    this.#known = new Map(known);
  }

  /** One that goes on from here, and leaves this one as it is. */
  copy(): Renaming {
    return new Renaming(this.#names, this.#known);
  }

  /** A fresh name that it has not met gets a new one. */
  apply(call: Call): Call {
    const renamed = (name: string): string => {
      if (!this.#known.has(name)) this.#known.set(name, this.#names.next());
      return this.#known.get(name) as string;
    };
    const rewrite = (text: string): string =>
      this.#known.get(text) ??
      withFreshNamesChanged(text, renamed).replace(CAPTURE, (capture) => this.#known.get(capture) ?? capture);
    const { breach } = call.input;
    const input = { ...call.input, arguments: mapStrings(call.input.arguments, rewrite) as JsonObject };
    if (typeof breach?.value === "string") input.breach = { ...breach, value: rewrite(breach.value) };
    return { ...call, input };
  }

  /** Learns that `now` stands for `before`: its texts and its captures are used in their place. */
  pair(before: Call, now: Call): void {
    const texts = [...valuesIn(now.input.arguments)].filter(({ value }) => typeof value === "string");
    for (const { name, value } of valuesIn(before.input.arguments)) {
      const other = texts.find((text) => text.name === name);
      const [oldName, newName] = [value, other?.value ?? ""].map((text) => freshNamesIn(text)[0]);
      if (oldName && newName) this.#known.set(oldName, newName);
      if (other && typeof value === "string") this.#known.set(value, String(other.value));
    }
    this.pairCaptures(before, now);
  }

  pairCaptures(before: Call, { takes = [] }: Call): void {
    for (const { capture: old, example } of before.takes ?? []) {
      const same =
        takes.find(
          ({ capture: { path, pattern, type } }) => path === old.path && pattern === old.pattern && type === old.type,
        ) ?? takes.find((taken) => taken.example === example);
      // A used server may not give again what it still holds. Any other capture that was not taken must not pass for another of that name.
      const otherwise = !old.opaque && typeof example === "string" ? example : "${lost0}";
      this.#known.set(`\${${old.name}}`, same ? `\${${same.capture.name}}` : otherwise);
    }
  }
}

/** The scenario with a new name for each of its fresh ones. */
export function renamed(scenario: Scenario, names: FreshNames): Scenario {
  const renaming = new Renaming(names);
  return { ...scenario, calls: scenario.calls.map((call) => renaming.apply(call)) };
}
