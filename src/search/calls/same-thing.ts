// Calls that name one thing twice, or name or seek it in another spelling. Fresh names never meet by themselves.

import { jsonEquals } from "../../base/json/stringify.ts";
import { type JsonObject, mapStrings } from "../../base/json/value.ts";
import { isReferring, isSeeking, linksToAThing } from "../../ids/affinity.ts";
import { isIdName } from "../../ids/names.ts";
import { WORDS } from "../../json-schema/values/ordinary.ts";
import type { Calls } from "../engine/walk.ts";
import { type Call, lastCall, type Scenario } from "../scenario.ts";
import { FRESH_NAME, freshNamesIn, refersTo } from "../values/fresh-names.ts";
import { type Slot, slotsOf, takesFreeText, withoutOptions, withSlotsChanged } from "../values/slots.ts";

/** In pairs, since a slow server gets only two in one walk. */
const SPELLINGS = ["twin", "twin", "pair", "PAIR"];

export function* aboutTheSameThing(example: Scenario): Calls {
  const base: Call = { ...lastCall(example), takes: undefined };
  const { operation, input } = base;
  const made = freshNamesIn(example.calls.slice(0, -1).map((call) => call.input.arguments));
  // A plain word that a tool requires may be part of what tells its things apart.
  const required = withoutOptions(input.arguments, operation.space.shape);
  const named = (spelling: string): JsonObject =>
    mapStrings(
      {
        ...input.arguments,
        ...(mapStrings(required, (text) => (WORDS.includes(text) ? spelling : text)) as JsonObject),
      },
      (text) => text.replace(FRESH_NAME, (name) => (made.includes(name) ? name : spelling)),
    ) as JsonObject;
  const slots = slotsOf(input.arguments, operation.space.shape);
  /** One at a time, since the first that is not found would keep the others from being looked up. */
  const respelt = (change: (text: string) => string): JsonObject[] =>
    slots.flatMap(({ form, value, with: put }) =>
      typeof value === "string" &&
      form.type === "string" &&
      !form.role &&
      (refersTo(value, made) || isIdName(form.name))
        ? [put(change(value))]
        : [],
    );
  const taken = example.calls.flatMap(({ takes = [] }) => takes);
  /** An id that each server makes up has no other case that all of them share. */
  const recased = (text: string): string => {
    const id = taken.find(({ capture }) => `\${${capture.name}}` === text && !capture.opaque)?.example ?? text;
    if (typeof id !== "string" || refersTo(id, [])) return text;
    const other = id === id.toLowerCase() ? id.toUpperCase() : id.toLowerCase();
    return other === id ? text : other;
  };
  // All fresh names begin with these letters, and the sample files hold them.
  const seeking = (text: string): JsonObject =>
    withSlotsChanged(input.arguments, operation.space.shape, (slot) =>
      takesFreeText(slot) && isSeeking(slot.form.name) ? text : undefined,
    );
  const searches = operation.changesState ? [] : ["abc", "ABC"].map(seeking);
  const writes = operation.changesState && !operation.replies;
  // A thing as its own parent, blocker or successor.
  const own = slots.find(({ value = null }) => refersTo(value, made));
  const mayNameIt = ({ form }: Slot): boolean =>
    form.type === own?.form.type &&
    (linksToAThing(form) || /ed by$/.test(form.name) || form.name.split(" ").some(isReferring));
  const withItself = slots.filter(mayNameIt).map((slot) => slot.with(own?.value ?? null));
  for (const given of [
    ...(writes ? [...SPELLINGS.map(named), ...withItself] : []),
    ...searches,
    ...respelt((text) => ` ${text} `),
    ...respelt(recased),
  ]) {
    if (!jsonEquals(given, input.arguments)) yield { ...base, input: { ...input, arguments: given } };
  }
}
