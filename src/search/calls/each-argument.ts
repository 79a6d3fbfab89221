// One other value for each argument of an example, which is the least that makes its tool compared.

import { take } from "../../base/iterate.ts";
import { withValueAt } from "../../base/json/places.ts";
import { jsonEquals } from "../../base/json/stringify.ts";
import type { JsonObject } from "../../base/json/value.ts";
import { isObject, type Json, keysOf, member } from "../../base/json/value.ts";
import { distinct } from "../../base/lists.ts";
import { isIdName } from "../../ids/names.ts";
import { fits, formOf, type Shape } from "../../json-schema/read/form.ts";
import { edgesOf } from "../../json-schema/values/edges.ts";
import { ordinary } from "../../json-schema/values/ordinary.ts";
import type { Search } from "../context.ts";
import type { Calls, WalkStep } from "../engine/walk.ts";
import { referencesOf } from "../operations.ts";
import type { Example } from "../progress/tool-progress.ts";
import { type Call, lastCall } from "../scenario.ts";
import { isFreshName } from "../values/fresh-names.ts";
import { type Slot, takesFreeText, undeclaredShape } from "../values/slots.ts";
import { untilTaken, withEmptyOptions } from "./all-at-once.ts";
import { isPosition } from "./arguments.ts";

/** Up to this many arguments are varied one by one, where a call is quick. */
const FEW_ARGUMENTS = 3;
const QUICK_MS = 20;
const MOST_VALUES = 60;
/** A slow server may get no other. Most tools take it, and it shows a trim, a change of case, an escape and an encoding. */
const ODD_TEXT = " Héllo  <wORLD> & 日本 ";

export function* eachArgument(example: Example, search: Search): Calls {
  const base: Call = { ...lastCall(example), takes: undefined };
  const { operation, input } = base;
  const references = referencesOf(operation, search.operations, input.arguments).map(({ at }) => `${at}`);
  const isReference = ({ at, shape, value }: Argument): boolean =>
    references.some((one) => `${one},`.startsWith(`${at},`)) || (value !== undefined && shape.forms.some(isPosition));
  const { hasSucceeded } = search.progress.of(operation);
  const otherValues = (one: Argument) => valuesBeside(one, hasSucceeded && !isReference(one));
  const withOthers = (changed: Argument[], values: (Json | undefined)[]): Call => {
    const given = changed.reduce<Json | undefined>(
      (all, { at }, index) => (values[index] === undefined ? all : withValueAt(all, at, values[index])),
      input.arguments,
    );
    return { ...base, input: { ...input, arguments: given as JsonObject } };
  };

  /** A call that is taken has tried many arguments at once. One that is refused may have tried only one of them. */
  function* varyAll(some: Argument[]): Calls {
    if (some.length <= (operation.patience.usualMs < QUICK_MS ? FEW_ARGUMENTS : 1)) {
      for (const one of some) for (const value of otherValues(one)) if (yield withOthers([one], [value])) break;
      return;
    }
    const step = yield withOthers(
      some,
      some.map((one) => otherValues(one).next().value),
    );
    if (answersAs(example, step, search)) return;
    yield* varyAll(some.slice(0, some.length >> 1));
    yield* varyAll(some.slice(some.length >> 1));
  }

  if (operation.isTarget && !search.progress.of(operation).isCompared) {
    const all = argumentsIn(input.arguments, operation.space.shape);
    yield* varyAll(all.filter((one) => !isReference(one)));
    for (const reference of all.filter(isReference)) yield* varyAll([reference]);
    // No slip of a port is more common than to take an empty value for an absent one.
    const isOption = ({ form, value }: Slot): boolean => value === undefined && !form.role && !isIdName(form.name);
    yield* untilTaken(base, (isFree) => withEmptyOptions(example, (slot) => isOption(slot) && isFree(slot)), search);
  }
  example.isVaried = true;
}

interface Argument {
  at: string[];
  shape: Shape;
  value: Json | undefined;
}

/** Many tools take one object, whose members are their real arguments. */
function argumentsIn(given: JsonObject, root: Shape): Argument[] {
  const declared = formOf(root, given)?.properties ?? new Map<string, Shape>();
  const names = distinct([...declared.keys(), ...keysOf(given)]);
  const properties = names.map((name) => [name, declared.get(name) ?? undeclaredShape(name)] as const);
  return properties.flatMap(([name, shape]) => {
    const value = member(given, name);
    const inner = properties.length === 1 && isObject(value) ? argumentsIn(value, shape) : [];
    return inner.length > 0 ? inner.map((one) => ({ ...one, at: [name, ...one.at] })) : { at: [name], shape, value };
  });
}

/** Until a tool has succeeded, only plain texts show how it answers. */
function* valuesBeside({ shape, value }: Argument, mayBeOdd: boolean): Generator<Json, undefined> {
  const form = mayBeOdd && value !== undefined && isFreshName(value) ? formOf(shape, value) : undefined;
  if (form && takesFreeText({ form }) && fits(form, ODD_TEXT)) yield ODD_TEXT;
  const usual = [1, 0, 2].map((turn) => ordinary(shape, turn, 1));
  for (const values of [usual, take(edgesOf(shape, value, []), MOST_VALUES)]) {
    for (const other of values) if (other !== undefined && !jsonEquals(other, value)) yield other;
  }
}

/** Whether a step has gone as well as the example did. */
export function answersAs({ answers }: Example, step: WalkStep | undefined, search: Search): boolean {
  const now = step ? search.progress.answersTo(step) : [];
  return now.some(({ isMarked }, at) => !isMarked && !answers[at]?.[1].isMarked) && step?.isRefused === false;
}
